//! The workshop log, which students write from their own harness. Near spellings are accepted.

use std::collections::VecDeque;

use ctxview_core::count::Family;
use ctxview_core::model::{Block, BlockId, Call, Category, Missing, Role, Thread};
use serde_json::{Value, json};

use crate::json::{Fields, as_text, seconds_in};
use crate::outline::title_from;
use crate::wire::{anthropic, openai_chat, text_block, tools};
use crate::{Format, Reader};

pub const FORMAT: Format = Format {
    name: "workshop",
    description: "a workshop log of user_msg, assistant_msg and tool_result lines",
    recognises,
    reader: |_| Box::<Workshop>::default(),
    ..Format::DEFAULTS
};

const TYPE: [&str; 4] = ["type", "event", "kind", "role"];
const CONTENT: [&str; 4] = ["content", "text", "message", "msg"];
const CALL_ID: [&str; 5] = ["tool_use_id", "tool_call_id", "toolUseId", "call_id", "id"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    System,
    User,
    Assistant,
    ToolCall,
    ToolResult,
}

fn type_names(record: &Value) -> impl Iterator<Item = &str> {
    TYPE.iter().filter_map(|key| record.text(key))
}

/// The first name that means something, as in `{"type": "message", "role": "user"}`.
fn kind_of(record: &Value) -> Option<Kind> {
    type_names(record).find_map(kind_named)
}

fn kind_named(name: &str) -> Option<Kind> {
    let letters = name.chars().filter(char::is_ascii_alphabetic);
    let name = letters.collect::<String>().to_ascii_lowercase();
    match name.trim_end_matches("msg").trim_end_matches("message") {
        "system" | "systemprompt" => Some(Kind::System),
        "user" | "human" | "prompt" | "userinput" | "userprompt" => Some(Kind::User),
        "assistant" | "asst" | "ai" | "model" | "agent" | "assistantresponse" => {
            Some(Kind::Assistant)
        }
        "toolcall" | "tooluse" | "functioncall" => Some(Kind::ToolCall),
        "tool" | "toolresult" | "toolresults" | "toolresponse" | "tooloutput" => {
            Some(Kind::ToolResult)
        }
        _ => None,
    }
}

/// Other harnesses have `user` records too, but give each an id.
fn recognises(record: &Value) -> bool {
    let is_message = matches!(kind_of(record), Some(Kind::User | Kind::Assistant));
    let has_id = record.first_of(&["id", "uuid", "messageId"]).is_some();
    is_message && record.first_of(&CONTENT).is_some() && (!has_id || record.get("ts").is_some())
}

#[derive(Default)]
struct Workshop {
    thread: Thread,
    /// The history up to the end of the last reply.
    history: Vec<BlockId>,
    /// What has arrived since. It is stored only when a call carries it.
    arrivals: Vec<Block>,
    unanswered: VecDeque<String>,
    model: Option<String>,
    /// The time of the line being read.
    time: Option<i64>,
    prompts: u32,
    /// Whether `tool_call` lines belong to the last reply, as they do after an `assistant_msg`.
    reply_is_open: bool,
}

impl Reader for Workshop {
    fn read(&mut self, record: Value, line: u32) -> Result<(), String> {
        if let Some(model) = record.text("model") {
            self.model = Some(model.to_owned());
        }
        let time = record.first_of(&["ts", "timestamp", "time"]);
        self.time = time.and_then(|time| seconds_in(time).or(Some(time.as_f64()? as i64)));
        let content = record.first_of(&CONTENT).unwrap_or(&Value::Null);
        let id = record.first_of(&CALL_ID).map(as_text);
        match kind_of(&record) {
            Some(Kind::System) => {
                self.arrive(anthropic::content_blocks(Role::System, content, None), line)
            }
            Some(Kind::User) => {
                self.arrive(anthropic::content_blocks(Role::User, content, None), line)
            }
            Some(Kind::Assistant) => {
                self.start_call(line);
                self.reply_is_open = true;
                let reply = json!({"role": "assistant", "content": content, "tool_calls": record["tool_calls"]});
                for block in openai_chat::message_blocks(&reply) {
                    self.add_to_reply(block, line);
                }
            }
            Some(Kind::ToolCall) => {
                let name = record
                    .first_of(&["name", "tool", "tool_name"])
                    .and_then(Value::as_str);
                let arguments = record.first_of(&["args", "input", "arguments", "params"]);
                self.add_tool_call(
                    tools::call(id.as_deref(), name, arguments.unwrap_or(&Value::Null), None),
                    line,
                );
            }
            Some(Kind::ToolResult) => {
                let output = match record.first_of(&["result", "output"]).unwrap_or(content) {
                    Value::Array(parts) if parts.iter().all(|part| part.text("type").is_some()) => {
                        anthropic::content_blocks(Role::User, &Value::from(parts.clone()), None)
                    }
                    other => vec![text_block(Role::User, &as_text(other))],
                };
                let id = id.or_else(|| self.unanswered.front().cloned());
                self.arrive(tools::result(id.as_deref(), Role::User, output), line);
            }
            None => {
                let kind = type_names(&record).next().unwrap_or("no type");
                let name = format!("Unknown line, perhaps not sent: {kind}");
                self.arrive(
                    vec![Block::new(Role::User, Category::Other, as_text(&record)).named(name)],
                    line,
                );
            }
        }
        Ok(())
    }

    fn pause(&mut self) {
        self.thread.set_unsent(self.arrivals.clone());
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        vec![(None, &self.thread)]
    }
}

impl Workshop {
    fn family(&self) -> Family {
        Family::of(self.model.as_deref())
    }

    fn arrive(&mut self, blocks: Vec<Block>, line: u32) {
        for block in blocks {
            self.unanswered
                .retain(|id| Some(id) != block.tool_call_id.as_ref());
            if block.category == Category::User {
                self.reply_is_open = false;
                self.unanswered.clear();
                self.thread.title = self.thread.title.take().or_else(|| title_from(&block.text));
            }
            self.arrivals.push(Block {
                line: Some(line),
                ..block
            });
        }
    }

    fn start_call(&mut self, line: u32) {
        self.prompts += u32::from(
            self.arrivals
                .iter()
                .any(|block| block.category == Category::User),
        );
        for block in std::mem::take(&mut self.arrivals) {
            self.history
                .push(self.thread.add_block(block, self.family()));
        }
        let has_system = self
            .history
            .iter()
            .any(|id| self.thread.block(*id).category == Category::System);
        let missing = [Missing::SystemPrompt, Missing::ToolDefinitions];
        let call = Call {
            prompt: self.prompts.max(1),
            model: self.model.clone(),
            line: Some(line),
            time: self.time,
            follows: self.thread.calls().len().checked_sub(1),
            missing: missing[usize::from(has_system)..].to_vec(),
            ..Call::default()
        };
        self.thread.add_call(call, &self.history);
    }

    fn add_to_reply(&mut self, mut block: Block, line: u32) {
        block.line = Some(line);
        if block.category == Category::ToolCalls {
            let made_up = format!("call-{}", self.thread.blocks().len());
            self.unanswered
                .push_back(block.tool_call_id.get_or_insert(made_up).clone());
        }
        let id = self.thread.add_block(block, self.family());
        self.history.push(id);
        self.thread
            .call_mut(self.thread.calls().len() - 1)
            .reply
            .push(id);
    }

    /// A `tool_call` line may repeat a call of the last reply, add one to it, or be a reply by itself.
    fn add_tool_call(&mut self, block: Block, line: u32) {
        let reply = self
            .thread
            .calls()
            .last()
            .map_or(&[][..], |call| &call.reply);
        // Once a call has its result, the same call again is a second one.
        let is_unanswered = |other: &Block| {
            other
                .tool_call_id
                .as_ref()
                .is_some_and(|id| self.unanswered.contains(id))
        };
        let repeats = |other: &Block| match &block.tool_call_id {
            Some(id) => other.tool_call_id.as_ref() == Some(id),
            None => is_unanswered(other) && is_same_call(other, &block),
        };
        if reply.iter().any(|id| repeats(self.thread.block(*id))) {
            return;
        }
        if self.thread.calls().is_empty() || !(self.reply_is_open || self.arrivals.is_empty()) {
            self.start_call(line);
        }
        self.add_to_reply(block, line);
    }
}

/// Arguments are compared as values, since one of the two may have been logged as a string.
fn is_same_call(one: &Block, other: &Block) -> bool {
    let arguments = |call: &Block| {
        serde_json::from_str(&call.text).unwrap_or_else(|_| Value::from(&*call.text))
    };
    one.name == other.name && arguments(one) == arguments(other)
}
