//! The workshop log, which students write from their own harness. Near spellings are accepted.

use std::collections::{HashSet, VecDeque};

use ctxview_core::model::{Block, Call, Category, Missing, Role, Thread, Usage};
use serde_json::Value;

use crate::builder::ThreadBuilder;
use crate::json::{Fields, as_text, one_or_many};
use crate::outline::title_from;
use crate::wire::{
    is_unknown, openai_chat, openai_responses, saved_reply, text_block, time_of, tools,
    unknown_block, unknown_part_problem,
};
use crate::{Format, Reader};

pub const FORMAT: Format = Format {
    name: "workshop",
    description: "a workshop log of user_msg, assistant_msg and tool_result lines",
    recognises,
    reader: |_| Box::<Workshop>::default(),
    ..Format::OF_OWN_PROGRAM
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
    Tools,
    /// An item of OpenAI's Responses API.
    Reasoning,
    Usage,
    Compaction,
    /// mini-swe-agent's closing note, which is not sent.
    Exit,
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
        "system" | "systemprompt" | "developer" => Some(Kind::System),
        "user" | "human" | "prompt" | "userinput" | "userprompt" => Some(Kind::User),
        "assistant" | "asst" | "ai" | "model" | "agent" | "assistantresponse" => {
            Some(Kind::Assistant)
        }
        "toolcall" | "tooluse" | "functioncall" => Some(Kind::ToolCall),
        "tool" | "toolresult" | "toolresults" | "toolresponse" | "tooloutput" | "function"
        | "functioncalloutput" => Some(Kind::ToolResult),
        "tools" | "tooldefinitions" => Some(Kind::Tools),
        "reasoning" | "thinking" => Some(Kind::Reasoning),
        "usage" | "tokenusage" => Some(Kind::Usage),
        "compaction" | "compact" | "compacted" | "summary" => Some(Kind::Compaction),
        "exit" => Some(Kind::Exit),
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
    builder: ThreadBuilder,
    /// Where in the history the last reply ends.
    reply_end: usize,
    has_system: bool,
    /// A compaction was logged without its summary.
    lacks_summary: bool,
    unanswered: VecDeque<String>,
    model: Option<String>,
    /// The time of the line being read.
    time: Option<i64>,
    /// Usage that was logged before its reply.
    next_usage: Option<Usage>,
    /// Whether `tool_call` lines belong to the last reply, as they do after an `assistant_msg`.
    reply_is_open: bool,
    /// The names of the unknown parts that were reported.
    unknown_parts: HashSet<Option<String>>,
    /// What is wrong with the line being read.
    problem: Option<String>,
}

impl Reader for Workshop {
    fn read(&mut self, record: Value, line: u32) -> Result<(), String> {
        self.builder.line = Some(line);
        self.model = saved_reply::model(&record).or(self.model.take());
        self.time = time_of(&record);
        let usage = saved_reply::usage(&record);
        // A line may wrap the provider's own message.
        let message = Some(&record["message"]).filter(|inner| inner.get("content").is_some());
        let message = message.unwrap_or(&record);
        let content = message.first_of(&CONTENT).unwrap_or(&Value::Null);
        match kind_of(&record) {
            Some(Kind::System) => self.arrive(openai_chat::content_blocks(Role::System, content)),
            Some(Kind::User) => self.arrive(blocks_of("user", message, content)),
            Some(Kind::Assistant) => {
                self.read_reply(blocks_of("assistant", message, content), usage);
                self.reply_is_open = true;
            }
            Some(Kind::Reasoning) => self.read_reply(reasoning_blocks(&record, content), usage),
            Some(Kind::ToolCall) => {
                self.add_tool_call(tool_call(&record));
                self.set_usage(usage);
            }
            Some(Kind::ToolResult) => self.read_result(&record, content),
            Some(Kind::Tools) => self.set_tools(record.first_of(&["tools"]).unwrap_or(content)),
            Some(Kind::Usage) => self.read_usage(usage),
            Some(Kind::Compaction) => self.compact(&record, content),
            Some(Kind::Exit) => {}
            None => self.arrive(vec![unknown_block(Role::User, &record)]),
        }
        self.problem.take().map_or(Ok(()), Err)
    }

    fn pause(&mut self) {
        self.builder.pause(Vec::new());
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        vec![(None, &self.builder.thread)]
    }
}

/// A message's blocks, whatever the log calls its role and its content.
fn blocks_of(role: &str, message: &Value, content: &Value) -> Vec<Block> {
    let mut message = message.clone();
    message["role"] = role.into();
    message["content"] = content.clone();
    openai_chat::message_blocks(&message)
}

fn reasoning_blocks(record: &Value, content: &Value) -> Vec<Block> {
    match content.as_str().or(record.text("thinking")) {
        Some(text) => vec![Block::new(Role::Assistant, Category::Thinking, text)],
        None => openai_responses::item_blocks(record, None),
    }
}

fn call_id(record: &Value) -> Option<String> {
    let mut ids = CALL_ID.iter().map(|key| as_text(&record[key]));
    ids.find(|id| !id.is_empty())
}

fn tool_call(record: &Value) -> Block {
    let name = record.first_of(&["name", "tool", "tool_name"]);
    let arguments = record.first_of(&["args", "input", "arguments", "params"]);
    tools::call(
        call_id(record).as_deref(),
        name.and_then(Value::as_str),
        arguments.unwrap_or(&Value::Null),
        None,
    )
}

impl Workshop {
    fn arrive(&mut self, blocks: Vec<Block>) {
        for block in &blocks {
            self.note_if_unknown(block);
            self.unanswered
                .retain(|id| Some(id) != block.tool_call_id.as_ref());
            self.has_system |= block.category == Category::System;
            if block.category == Category::User {
                self.reply_is_open = false;
                self.unanswered.clear();
                let title = &mut self.builder.thread.title;
                *title = title.take().or_else(|| title_from(&block.text));
            }
        }
        let keys = self.builder.draft_all(blocks);
        self.builder.extend(&keys);
    }

    fn note_if_unknown(&mut self, block: &Block) {
        if is_unknown(block) && self.unknown_parts.insert(block.name.clone()) {
            self.problem = Some(unknown_part_problem(block));
        }
    }

    fn read_result(&mut self, record: &Value, content: &Value) {
        let output = record.first_of(&["result", "output"]).unwrap_or(content);
        let is_part = |part: &Value| part.text("type").is_some();
        let parts = match output {
            Value::Array(parts) if parts.iter().all(is_part) => {
                openai_chat::content_blocks(Role::User, output)
            }
            other => vec![text_block(Role::User, &as_text(other))],
        };
        let id = call_id(record).or_else(|| self.unanswered.front().cloned());
        self.arrive(tools::result(id.as_deref(), Role::User, parts));
    }

    fn set_tools(&mut self, definitions: &Value) {
        let definitions = one_or_many(definitions).iter().map(tools::definition);
        let head = self.builder.intern(definitions.collect());
        self.builder.set_head(head);
    }

    /// The summary takes the place of all but the system prompt.
    fn compact(&mut self, record: &Value, content: &Value) {
        let summary = as_text(record.first_of(&["summary"]).unwrap_or(content));
        let mut kept = self.builder.history().to_vec();
        kept.retain(|key| self.builder.block(*key).category == Category::System);
        self.lacks_summary = summary.is_empty();
        if !self.lacks_summary {
            let summary = Block::new(Role::User, Category::Summary, summary);
            kept.push(
                self.builder
                    .draft(summary.named("Summary of earlier turns")),
            );
        }
        self.builder.compact(kept, record["trigger"] == "auto");
        self.reply_is_open = false;
        self.unanswered.clear();
    }

    fn has_arrivals(&self) -> bool {
        self.builder.is_compacted() || self.builder.history().len() > self.reply_end
    }

    /// Neighbouring lines are one reply, unless their counts show two requests.
    fn read_reply(&mut self, blocks: Vec<Block>, usage: Option<Usage>) {
        let is_other_request = |last: &Call| {
            let inputs = last.usage.zip(usage.or(self.next_usage));
            inputs.is_some_and(|(last, own)| last.input != own.input)
        };
        let last = self.builder.thread.calls().last();
        if last.is_none_or(is_other_request) || self.has_arrivals() {
            self.start_call();
        }
        self.set_usage(usage);
        blocks
            .into_iter()
            .for_each(|block| self.add_to_reply(block));
    }

    /// A line of usage is for the last reply if that has none, and else for the next.
    fn read_usage(&mut self, usage: Option<Usage>) {
        match self.builder.thread.calls().last() {
            Some(last) if last.usage.is_none() => self.set_usage(usage),
            _ => self.next_usage = usage,
        }
    }

    fn set_usage(&mut self, usage: Option<Usage>) {
        if let (Some(call), Some(_)) = (self.builder.follows(), usage) {
            self.builder.thread.call_mut(call).usage = usage;
        }
    }

    fn start_call(&mut self) {
        let missing = [
            (!self.has_system).then_some(Missing::SystemPrompt),
            (self.builder.head().is_empty()).then_some(Missing::ToolDefinitions),
            self.lacks_summary.then_some(Missing::EarlierMessages),
        ];
        let call = Call {
            model: self.model.clone(),
            time: self.time,
            usage: self.next_usage.take(),
            missing: missing.into_iter().flatten().collect(),
            ..Call::default()
        };
        self.builder.add_call(call, &[]);
        self.reply_end = self.builder.history().len();
    }

    /// A tool call that is logged after a result still goes before it.
    fn add_to_reply(&mut self, mut block: Block) {
        let Some(call) = self.builder.follows() else {
            return;
        };
        self.note_if_unknown(&block);
        if block.category == Category::ToolCalls {
            let made_up = format!("call-{}", self.builder.thread.blocks().len());
            self.unanswered
                .push_back(block.tool_call_id.get_or_insert(made_up).clone());
        }
        let key = self.builder.draft(block);
        self.builder.add_to_reply(call, &[key]);
        self.builder.insert(self.reply_end, &[key]);
        self.reply_end += 1;
    }

    /// A `tool_call` line may repeat a call of the last reply, add one to it, or be a reply by itself.
    fn add_tool_call(&mut self, block: Block) {
        let thread = &self.builder.thread;
        let reply = thread.calls().last().map_or(&[][..], |call| &call.reply);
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
        if reply.iter().any(|id| repeats(thread.block(*id))) {
            return;
        }
        if thread.calls().is_empty() || (self.has_arrivals() && !self.reply_is_open) {
            self.start_call();
        }
        self.add_to_reply(block);
    }
}

/// Arguments are compared as values, since one of the two may have been logged as a string.
fn is_same_call(one: &Block, other: &Block) -> bool {
    let arguments = |call: &Block| {
        serde_json::from_str(&call.text).unwrap_or_else(|_| Value::from(&*call.text))
    };
    one.name == other.name && arguments(one) == arguments(other)
}
