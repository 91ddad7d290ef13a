//! Each reply is the end of one call, and the usage record before it gives that call's size.

use ctxview_core::model::{Call, Tokens, Usage};
use serde_json::Value;

use super::Agent;
use crate::copilot::stash::Stash;
use crate::copilot::{Event, messages};
use crate::json::Fields;
use crate::wire::tokens_in;

pub(super) fn count_in(usage: &Value, key: &str) -> Option<Tokens> {
    tokens_in(&usage[key]).filter(|tokens| *tokens > Tokens::ZERO)
}

/// The record's `cost` is in premium requests and not in dollars, so it is left out.
pub(super) fn usage_in(counts: &Value) -> Option<Usage> {
    let count = |keys: &[&str]| tokens_in(counts.first_of(keys)?);
    Some(Usage {
        input: count_in(counts, "inputTokens").or(count_in(counts, "input"))?,
        cache_read: count(&["cacheReadTokens", "cachedInput"]),
        cache_write: count(&["cacheWriteTokens"]),
        output: count(&["outputTokens", "output"]),
        reasoning: count(&["reasoningTokens"]),
        is_sum: counts["requestCount"].as_u64() > Some(1),
        ..Usage::default()
    })
}

/// GitHub's own models have a prompt limit that already leaves room for the reply.
fn reply_reserve(usage: &Value) -> Option<Tokens> {
    if usage.flag("isByok") {
        count_in(usage, "maxOutputTokens")
    } else {
        count_in(usage, "maxPromptTokens").map(|_| Tokens::ZERO)
    }
}

impl Agent {
    pub(super) fn read_reply(&mut self, event: Event, stash: &Stash) {
        let id = event.data.text("apiCallId");
        let continued = self.open_call(id);
        let usage = self.take_usage(id);
        let blocks = messages::reply(
            event.data,
            count_in(&usage, "reasoningTokens"),
            self.thread.project.as_deref(),
        );
        let call = continued.unwrap_or_else(|| self.add_call(event, &usage, stash));
        if continued.is_some() {
            let reported = &mut self.thread.call_mut(call).usage;
            *reported = reported.or(usage_in(&usage));
        }
        self.reply_is_open = true;

        let (start, family) = (self.history.len(), self.family());
        self.history.extend(blocks, event, continued.is_none());
        let reply = self
            .history
            .store(start..self.history.len(), &mut self.thread, family);
        self.thread.call_mut(call).reply.extend(reply);
    }

    /// The call of which this message is a further chunk.
    fn open_call(&self, id: Option<&str>) -> Option<usize> {
        let (_, call) = *self.lineage.last().filter(|_| self.reply_is_open)?;
        let has_same_id = self.thread.calls()[call].response_id.as_deref() == id;
        let has_no_news = self.history.unsent().next().is_none();
        let is_chunk = has_no_news && (id.is_some() || self.history.ends_with_reply());
        (has_same_id && is_chunk).then_some(call)
    }

    fn take_usage(&mut self, id: Option<&str>) -> Value {
        let fits = |usage: &Value| {
            id.is_none() || usage.text("apiCallId").is_none_or(|own| Some(own) == id)
        };
        self.usages.drain(..).rfind(fits).unwrap_or_default()
    }

    fn add_call(&mut self, event: Event, usage: &Value, stash: &Stash) -> usize {
        self.use_model(event.data.text("model").or(usage.text("model")));
        if let Some(endpoint) = usage.text("apiEndpoint") {
            self.uses_anthropic_api = endpoint.ends_with("/messages");
        }
        if let (Some(model), Some(window)) = (&self.model, count_in(usage, "maxPromptTokens")) {
            self.thread.recorded_windows.insert(model.clone(), window);
        }
        if let Some(task) = stash.task(event.data).filter(|_| self.history.is_empty()) {
            self.push_prompt(task, event);
        }
        if std::mem::take(&mut self.has_new_prompt) || self.prompts == 0 {
            self.prompts += 1;
        }
        let id = event.data.text("apiCallId").or(usage.text("apiCallId"));
        let call = Call {
            prompt: self.prompts,
            model: self.model.clone(),
            response_id: id.map(str::to_owned),
            line: Some(event.line),
            time: event.time,
            usage: usage_in(usage),
            reply_reserve: reply_reserve(usage),
            follows: self.lineage.last().map(|(_, call)| *call),
            compaction: self.compaction.take(),
            missing: self.missing(),
            ..Call::default()
        };
        let sequence = self.request(self.history.len());
        let index = self.thread.add_call(call, &sequence);
        self.lineage.push((event.number, index));
        index
    }
}
