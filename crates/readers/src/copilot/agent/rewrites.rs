//! The events that take something out of the history.

use ctxview_core::model::{Block, Call, Category, Missing, Problem, Role};
use serde_json::Value;

use super::Agent;
use super::replies::{count_in, usage_in};
use crate::builder::{Checkpoint, Key};
use crate::copilot::{Event, history, messages};
use crate::json::Fields;

impl Agent {
    /// The history is rebuilt from the log, which loses reasoning and discovered instructions.
    pub(super) fn resume(&mut self, data: &Value) {
        self.use_model(data.text("selectedModel"));
        self.builder
            .retain(|_, block| block.category != Category::Thinking);
        self.lacks_instructions = false;
        self.compaction_start = None;
    }

    /// A compaction runs in the background, so what came after its start is kept.
    pub(super) fn compact(&mut self, event: Event) {
        let start = self
            .compaction_start
            .take()
            .unwrap_or(self.builder.checkpoint());
        let summary = event.data.text("summaryContent");
        let Some(summary) = summary.filter(|_| event.data["success"] != false) else {
            return;
        };
        let length = history::length_before(&self.builder, start.next_key);
        let mut summarised = self.builder.history().to_vec();
        let kept = summarised.split_off(length);
        self.add_summary_call(&summarised, start, summary, event);

        let automatic = event
            .data
            .text("trigger")
            .is_some_and(|trigger| trigger != "manual");
        let earlier = self.typed.iter().filter(|(key, _)| *key < start.next_key);
        let prompts: Vec<_> = earlier.map(|(_, text)| text.as_str()).collect();
        let summary = messages::summary(&prompts, summary);
        let summary = self.builder.draft_message(vec![summary]);
        self.builder.compact([summary, kept].concat(), automatic);
        self.lacks_instructions = false;
    }

    fn add_summary_call(&mut self, sent: &[Key], start: Checkpoint, summary: &str, event: Event) {
        let usage = &event.data["compactionTokensUsed"];
        let model = usage.text("model").map(str::to_owned);
        let call = Call {
            model: model.or(self.model.clone()),
            time: event.time,
            usage: usage_in(usage),
            // The instruction to summarise is not logged.
            missing: [self.missing(), vec![Missing::Reminders]].concat(),
            ..Call::default()
        };
        let reply = Block::new(Role::Assistant, Category::Summary, summary);
        let reply = self.builder.draft(reply);
        let index = self.builder.add_summary_call(call, sent, &[reply]);
        // Other calls may have been made while this one ran.
        self.builder.thread.call_mut(index).follows = start.follows;
    }

    pub(super) fn truncate(&mut self, event: Event) {
        if let Some(messages) = count_in(event.data, "messagesRemovedDuringTruncation") {
            let kept = history::without_oldest_replies(&self.builder, messages.0);
            self.builder.compact(kept, true);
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
        self.builder.truncate(0);
        self.builder.continue_from(None);
        self.results.cleared_before = self.builder.next_key();
        self.checkpoints = vec![(event.number, self.builder.checkpoint())];
        self.typed.clear();
        self.compaction_start = None;
        self.lacks_instructions = false;
        if let Some(text) = event.data.text("initialMessage") {
            self.first_message = Some((self.push_prompt(text), text.to_owned()));
        }
    }

    /// Forgets an event and all that came after it.
    pub fn rewind(&mut self, event: usize) {
        let first = self.checkpoints.partition_point(|(at, _)| *at < event);
        if let Some((_, checkpoint)) = self.checkpoints.drain(first..).next() {
            self.builder.rewind(checkpoint);
            let kept = self
                .typed
                .partition_point(|(key, _)| *key < checkpoint.next_key);
            self.typed.truncate(kept);
        }
        self.compaction_start = None;
        self.reply_is_open = false;
    }
}
