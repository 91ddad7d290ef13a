//! Turns the events of one agent into calls.

mod replies;
mod rewrites;

use ctxview_core::count::Family;
use ctxview_core::model::{BlockId, Compaction, Missing, Role, Thread};
use serde_json::Value;

use super::history::History;
use super::stash::Stash;
use super::system::SystemPrompt;
use super::{Event, messages};
use crate::Outline;
use crate::json::Fields;
use crate::wire::text_block;

#[derive(Default)]
pub struct Agent {
    pub thread: Thread,
    system: SystemPrompt,
    history: History,
    model: Option<String>,
    /// Over Anthropic's API, tool results travel as the user's.
    uses_anthropic_api: bool,
    /// The usage records since the last reply.
    usages: Vec<Value>,
    /// The main calls that led here, each with the event of its reply.
    lineage: Vec<(usize, usize)>,
    /// Whether a further `assistant.message` may be another chunk of the last reply.
    reply_is_open: bool,
    /// The user messages with their events, for a summary to quote.
    typed: Vec<(usize, String)>,
    prompts: u32,
    has_new_prompt: bool,
    /// The event of a skill's bare content, which gives way if the text as sent is logged too.
    bare_skill: Option<usize>,
    /// The same for the message with which a cleared context starts.
    first_message: Option<(usize, String)>,
    /// An instruction file was found beside a file that a tool read. Only its path is logged.
    lacks_instructions: bool,
    compaction_start: Option<usize>,
    /// A compaction that no call has followed yet.
    compaction: Option<Compaction>,
    first_truncation: Option<u32>,
}

impl Agent {
    pub fn read(&mut self, event: Event, stash: &Stash) {
        let data = event.data;
        match event.kind {
            "session.start" => self.use_model(data.text("selectedModel")),
            "session.model_change" => self.use_model(data.text("newModel")),
            "subagent.started" | "subagent.configured" => self.use_model(data.text("model")),
            "session.resume" => self.resume(data),
            "system.message" => self.system.replace(event),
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
                    self.history.push(vec![skill], event);
                    self.bare_skill = Some(event.number);
                }
            }
            "skill.context_delivered" | "skill.context_delivered_ref" => {
                self.deliver_skill(event, stash)
            }
            "system.notification" if data["kind"]["type"] == "instruction_discovered" => {
                self.lacks_instructions = true;
            }
            "system.notification" => self.history.push(vec![messages::notification(data)], event),
            "session.compaction_start" => self.compaction_start = Some(event.number),
            "session.compaction_complete" => self.compact(event),
            "session.truncation" => self.truncate(event),
            "session.context_cleared" => self.clear(event),
            _ => {}
        }
    }

    pub fn pause(&mut self, outline: &Outline) {
        self.thread.title = outline.title.clone();
        let unsent = self.system.unsent().chain(self.history.unsent());
        self.thread.set_unsent(unsent.collect());
    }

    fn use_model(&mut self, model: Option<&str>) {
        self.model = model.map(str::to_owned).or(self.model.take());
    }

    fn family(&self) -> Family {
        Family::of(self.model.as_deref())
    }

    /// The system prompt and the first `length` blocks of the history.
    fn request(&mut self, length: usize) -> Vec<BlockId> {
        let family = self.family();
        let mut sequence = self.system.store(&mut self.thread, family);
        sequence.extend(self.history.store(0..length, &mut self.thread, family));
        sequence
    }

    fn missing(&self) -> Vec<Missing> {
        let lacks_prompt = self.system.is_empty();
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
                self.history.withdraw(first);
                self.typed.pop();
            }
            self.note_prompt(content, event);
        }
        self.history.push(messages::user(event.data, stash), event);
    }

    fn note_prompt(&mut self, text: &str, event: Event) {
        self.typed.push((event.number, text.to_owned()));
        self.has_new_prompt = true;
    }

    /// Adds a prompt that has no event of its own.
    fn push_prompt(&mut self, text: &str, event: Event) {
        self.note_prompt(text, event);
        self.history.push(vec![text_block(Role::User, text)], event);
    }

    fn read_result(&mut self, event: Event, stash: &Stash) {
        let role = if self.uses_anthropic_api {
            Role::User
        } else {
            Role::Tool
        };
        self.history
            .insert_result(messages::result(event.data, role, stash), event);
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
        self.history.push(vec![skill], event);
    }

    fn withdraw_bare_skill(&mut self) {
        if let Some(event) = self.bare_skill.take() {
            self.history.withdraw(event);
        }
    }
}
