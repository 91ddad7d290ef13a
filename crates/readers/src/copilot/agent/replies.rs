//! Each reply is the end of one call, and the usage record before it gives that call's size.

use ctxview_core::model::{Call, Role, Tokens, Usage};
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
            self.builder.thread.project.as_deref(),
        );
        let call = continued.unwrap_or_else(|| self.add_call(event, &usage, stash));
        if continued.is_some() {
            let reported = &mut self.builder.thread.call_mut(call).usage;
            *reported = reported.or(usage_in(&usage));
        }
        self.reply_is_open = true;

        let reply = match continued {
            Some(_) => self.builder.draft_all(blocks),
            None => self.builder.draft_message(blocks),
        };
        self.results.note_calls(&self.builder, &reply);
        self.builder.add_to_reply(call, &reply);
        self.builder.extend(&reply);
    }

    /// The call of which this message is a further chunk.
    fn open_call(&self, id: Option<&str>) -> Option<usize> {
        let builder = &self.builder;
        let call = builder.follows().filter(|_| self.reply_is_open)?;
        let has_same_id = builder.thread.calls()[call].response_id.as_deref() == id;
        let last = builder.history().last().copied();
        let has_no_news = !builder.is_compacted() && last.is_none_or(|key| builder.is_stored(key));
        let ends_with_reply = last.is_some_and(|key| builder.block(key).role == Role::Assistant);
        (has_same_id && has_no_news && (id.is_some() || ends_with_reply)).then_some(call)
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
            self.builder
                .thread
                .recorded_windows
                .insert(model.clone(), window);
        }
        if let Some(task) = stash
            .task(event.data)
            .filter(|_| self.builder.history().is_empty())
        {
            self.push_prompt(task);
        }
        let id = event.data.text("apiCallId").or(usage.text("apiCallId"));
        let call = Call {
            model: self.model.clone(),
            response_id: id.map(str::to_owned),
            time: event.time,
            usage: usage_in(usage),
            reply_reserve: reply_reserve(usage),
            missing: self.missing(),
            ..Call::default()
        };
        self.builder.add_call(call, &[])
    }
}
