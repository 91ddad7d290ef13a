//! Turns the events of one agent into calls.

mod replies;
mod rewrites;

use ctxview_core::model::{Missing, Role};
use serde_json::Value;

use super::history::{ResultOrder, withdraw};
use super::stash::Stash;
use super::{Event, messages, system};
use crate::Outline;
use crate::builder::{Checkpoint, Key, ThreadBuilder};
use crate::json::Fields;
use crate::wire::text_block;

#[derive(Default)]
pub struct Agent {
    pub builder: ThreadBuilder,
    results: ResultOrder,
    /// The place before each event, by the event's number, for a rewind.
    checkpoints: Vec<(usize, Checkpoint)>,
    model: Option<String>,
    /// Over Anthropic's API, tool results travel as the user's.
    uses_anthropic_api: bool,
    /// The usage records since the last reply.
    usages: Vec<Value>,
    /// Whether a further `assistant.message` may be another chunk of the last reply.
    reply_is_open: bool,
    /// The user messages with their first keys, for a summary to quote.
    typed: Vec<(Key, String)>,
    /// A skill's bare content, which gives way if the text as sent is logged too.
    bare_skill: Vec<Key>,
    /// The same for the message with which a cleared context starts.
    first_message: Option<(Vec<Key>, String)>,
    /// An instruction file was found beside a file that a tool read. Only its path is logged.
    lacks_instructions: bool,
    compaction_start: Option<Checkpoint>,
    first_truncation: Option<u32>,
}

impl Agent {
    pub fn read(&mut self, event: Event, stash: &Stash) {
        let data = event.data;
        self.builder.line = Some(event.line);
        self.checkpoints
            .push((event.number, self.builder.checkpoint()));
        match event.kind {
            "session.start" => self.use_model(data.text("selectedModel")),
            "session.model_change" => self.use_model(data.text("newModel")),
            "subagent.started" | "subagent.configured" => self.use_model(data.text("model")),
            "session.resume" => self.resume(data),
            "system.message" => {
                let blocks = system::blocks(data.text("content").unwrap_or_default());
                let head = self.builder.intern(blocks);
                self.builder.set_head(head);
            }
            "user.message" => self.read_user(event, stash),
            "assistant.turn_start" => self.reply_is_open = false,
            "session.usage_record" => self.usages.push(data["usage"].clone()),
            "assistant.message" => self.read_reply(event, stash),
            "tool.execution_complete" if !data.flag("isUserRequested") => {
                self.read_result(event, stash)
            }
            "skill.invoked" | "skill.invoked_ref" => {
                if let Some(content) = data.text("content").or(stash.skill(data)) {
                    let skill = messages::skill(data.text("name"), content);
                    self.bare_skill = self.builder.add_message(vec![skill]);
                }
            }
            "skill.context_delivered" | "skill.context_delivered_ref" => {
                self.deliver_skill(event, stash)
            }
            "system.notification" if data["kind"]["type"] == "instruction_discovered" => {
                self.lacks_instructions = true;
            }
            "system.notification" => {
                self.builder.add_message(vec![messages::notification(data)]);
            }
            "session.compaction_start" => self.compaction_start = Some(self.builder.checkpoint()),
            "session.compaction_complete" => self.compact(event),
            "session.truncation" => self.truncate(event),
            "session.context_cleared" => self.clear(event),
            _ => {}
        }
    }

    pub fn pause(&mut self, outline: &Outline) {
        self.builder.thread.title = outline.title.clone();
        self.builder.pause(Vec::new());
    }

    fn use_model(&mut self, model: Option<&str>) {
        self.model = model.map(str::to_owned).or(self.model.take());
    }

    fn missing(&self) -> Vec<Missing> {
        let lacks_prompt = self.builder.head().is_empty();
        let parts = [
            lacks_prompt.then_some(Missing::SystemPrompt),
            Some(Missing::ToolDefinitions),
            (lacks_prompt || self.lacks_instructions).then_some(Missing::InstructionFiles),
        ];
        parts.into_iter().flatten().collect()
    }

    fn read_user(&mut self, event: Event, stash: &Stash) {
        let content = event.data.text("content").unwrap_or_default();
        if messages::skill_in_source(event.data).is_some() {
            self.withdraw_bare_skill();
        } else if messages::is_typed(event.data) {
            if let Some((first, _)) = self
                .first_message
                .take()
                .filter(|(_, text)| text == content)
            {
                withdraw(&mut self.builder, &first);
                self.typed.pop();
            }
            self.note_prompt(content);
        }
        self.builder.add_message(messages::user(event.data, stash));
    }

    /// Call this just before the prompt's blocks are drafted.
    fn note_prompt(&mut self, text: &str) {
        self.typed.push((self.builder.next_key(), text.to_owned()));
    }

    /// Adds a prompt that has no event of its own.
    fn push_prompt(&mut self, text: &str) -> Vec<Key> {
        self.note_prompt(text);
        self.builder.add_message(vec![text_block(Role::User, text)])
    }

    fn read_result(&mut self, event: Event, stash: &Stash) {
        let role = if self.uses_anthropic_api {
            Role::User
        } else {
            Role::Tool
        };
        let result = messages::result(event.data, role, stash);
        self.results.insert(&mut self.builder, result);
    }

    fn deliver_skill(&mut self, event: Event, stash: &Stash) {
        let data = event.data;
        let Some(content) = data.text("content").or(stash.skill(data)) else {
            return;
        };
        let [prefix, suffix] = ["prefix", "suffix"].map(|key| data.text(key).unwrap_or_default());
        let name = messages::skill_in_source(data);
        self.withdraw_bare_skill();
        let skill = messages::skill(name, &format!("{prefix}{content}{suffix}"));
        self.builder.add_message(vec![skill]);
    }

    fn withdraw_bare_skill(&mut self) {
        withdraw(&mut self.builder, &std::mem::take(&mut self.bare_skill));
    }
}
