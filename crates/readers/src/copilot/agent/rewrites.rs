//! The events that take something out of the history.

use ctxview_core::model::{Block, Call, CallKind, Category, Missing, Origin, Problem, Role};
use serde_json::Value;

use super::Agent;
use super::replies::{count_in, usage_in};
use crate::copilot::{Event, messages};
use crate::json::Fields;

impl Agent {
    /// The history is rebuilt from the log, which loses reasoning and discovered instructions.
    pub(super) fn resume(&mut self, data: &Value) {
        self.use_model(data.text("selectedModel"));
        self.history.drop_thinking();
        self.lacks_instructions = false;
        self.compaction_start = None;
    }

    /// A compaction runs in the background, so what came after its start is kept.
    pub(super) fn compact(&mut self, event: Event) {
        let start = self.compaction_start.take().unwrap_or(event.number);
        let summary = event.data.text("summaryContent");
        let Some(summary) = summary.filter(|_| event.data["success"] != false) else {
            return;
        };
        let length = self.history.len_before(start);
        self.add_summary_request(length, start, summary, event);

        let automatic = event
            .data
            .text("trigger")
            .is_some_and(|trigger| trigger != "manual");
        self.compaction.get_or_insert_default().automatic = automatic;
        let earlier = self.typed.iter().filter(|(at, _)| *at < start);
        let prompts: Vec<_> = earlier.map(|(_, text)| text.as_str()).collect();
        let summary = messages::summary(&prompts, summary);
        self.history.compact(length, summary, event);
        self.lacks_instructions = false;
    }

    fn add_summary_request(&mut self, length: usize, start: usize, summary: &str, event: Event) {
        let known = self.thread.blocks().len();
        let sequence = self.request(length);
        let is_swept = |id: &&_| {
            let block = self.thread.block(**id);
            block.role != Role::System && block.origin != Origin::Compaction
        };
        let swept = sequence
            .iter()
            .filter(|id| id.index() >= known)
            .filter(is_swept);
        self.compaction.get_or_insert_default().swept.extend(swept);

        let usage = &event.data["compactionTokensUsed"];
        let reply = Block {
            line: Some(event.line),
            ..Block::new(Role::Assistant, Category::Summary, summary)
        };
        let before = self.lineage.iter().rfind(|(at, _)| *at < start);
        let call = Call {
            prompt: self.prompts.max(1),
            kind: CallKind::Compaction,
            model: usage
                .text("model")
                .map(str::to_owned)
                .or(self.model.clone()),
            line: Some(event.line),
            time: event.time,
            usage: usage_in(usage),
            follows: before.map(|(_, call)| *call),
            // The instruction to summarise is not logged.
            missing: [self.missing(), vec![Missing::Reminders]].concat(),
            reply: vec![self.thread.add_block(reply, self.family())],
            ..Call::default()
        };
        self.thread.add_call(call, &sequence);
    }

    pub(super) fn truncate(&mut self, event: Event) {
        if let Some(messages) = count_in(event.data, "messagesRemovedDuringTruncation") {
            self.history.truncate(messages.0);
            self.compaction.get_or_insert_default().automatic = true;
            self.first_truncation.get_or_insert(event.line);
        }
    }

    pub fn guessed_truncation(&self) -> Option<Problem> {
        self.first_truncation.map(|line| Problem {
            line: Some(line),
            message: "Copilot dropped messages here without logging which, \
                      so later calls are shown without the oldest replies and their results"
                .into(),
        })
    }

    pub(super) fn clear(&mut self, event: Event) {
        self.history.clear();
        self.typed.clear();
        self.lineage.clear();
        self.compaction = None;
        self.compaction_start = None;
        self.lacks_instructions = false;
        if let Some(text) = event.data.text("initialMessage") {
            self.push_prompt(text, event);
            self.first_message = Some((event.number, text.to_owned()));
        }
    }

    /// Forgets an event and all that came after it.
    pub fn rewind(&mut self, event: usize) {
        if self.history.rewind(event) {
            self.compaction = None;
        }
        self.typed.retain(|(at, _)| *at < event);
        self.lineage.retain(|(at, _)| *at < event);
        self.compaction_start = None;
        self.reply_is_open = false;
    }
}
