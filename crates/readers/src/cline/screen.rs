//! What `ui_messages.json` adds to the history: each request's usage, and when messages were hidden.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use ctxview_core::model::Usage;
use serde_json::{Value, json};

use crate::json::Fields;
use crate::parse_record;
use crate::wire::{tokens_in, usage};

pub fn is_row(record: &Value) -> bool {
    let kind = record.text("type").filter(|it| ["say", "ask"].contains(it));
    kind.is_some_and(|kind| record.get(kind).is_some()) && record.get("ts").is_some()
}

#[derive(Default)]
pub struct Request {
    pub milliseconds: Option<u64>,
    /// The place of its reply in the history, which only Cline records.
    pub reply: Option<usize>,
    pub model: Option<String>,
    pub usage: Option<Usage>,
    /// The messages that Cline left out.
    pub hidden: Option<RangeInclusive<usize>>,
    /// The new text that it sent, and what the screen showed of the reply.
    sent: String,
    said: Vec<String>,
}

#[derive(Default)]
pub struct Screen {
    pub requests: Vec<Request>,
    /// When Roo made each summary or cut, by its id.
    pub cuts: HashMap<String, u64>,
}

impl Screen {
    pub fn of(rows: &[Value]) -> Self {
        let mut screen = Self::default();
        for row in rows {
            let ids = [
                &row["contextCondense"]["condenseId"],
                &row["contextTruncation"]["truncationId"],
            ];
            let id = ids.into_iter().find_map(Value::as_str).map(str::to_owned);
            screen.cuts.extend(id.zip(row["ts"].as_u64()));
            screen.take_late_range(row);
            match (row.text("say"), screen.requests.last_mut()) {
                (Some("api_req_started"), _) => screen.requests.push(request_in(row)),
                (Some("text" | "completion_result"), Some(last)) => {
                    last.said.extend(row.id("text").map(str::to_owned));
                }
                _ => {}
            }
        }
        screen
    }

    /// Cline writes a request's row before it cuts the history, so the range shows only on a later row.
    fn take_late_range(&mut self, row: &Value) {
        let ([.., before, last], Some(range)) = (&mut self.requests[..], range_in(row)) else {
            return;
        };
        let totals = before.usage.zip(last.usage);
        let has_fallen = totals.is_some_and(|(before, last)| last.input < before.input);
        if has_fallen && last.hidden == before.hidden {
            last.hidden = Some(range);
        }
    }

    /// The history as far as the screen shows it, for a task whose own is not at hand.
    pub fn messages(&self) -> Vec<Value> {
        let turn = |request: &Request| {
            let sent = json!({"role": "user", "content": request.sent});
            [
                sent,
                json!({"role": "assistant", "content": request.said, "ts": request.milliseconds}),
            ]
        };
        self.answered().flat_map(turn).collect()
    }

    pub fn answered(&self) -> impl Iterator<Item = &Request> {
        let requests = self.requests.iter();
        requests.filter(|it| it.usage.is_some() || !it.said.is_empty())
    }
}

fn range_in(row: &Value) -> Option<RangeInclusive<usize>> {
    let range = &row["conversationHistoryDeletedRange"];
    Some(range[0].as_u64()? as usize..=range[1].as_u64()? as usize)
}

fn request_in(row: &Value) -> Request {
    let text = row.text("text").unwrap_or_default();
    let counts = parse_record(text.as_bytes()).unwrap_or_default();
    // The index is that of the message before this request's own.
    let before = row["conversationHistoryIndex"].as_i64();
    Request {
        milliseconds: row["ts"].as_u64(),
        reply: before.and_then(|at| at.saturating_add(2).try_into().ok()),
        model: row["modelInfo"].id("modelId").map(str::to_owned),
        usage: usage_in(
            &counts,
            ["tokensIn", "cacheReads", "cacheWrites", "tokensOut"],
            counts.get("apiProtocol").is_some(),
        ),
        hidden: range_in(row),
        sent: counts.text("request").unwrap_or_default().to_owned(),
        said: Vec::new(),
    }
}

/// `keys` name the input, the cache's reads and writes, and the output. Cline's extension counts the cache
/// apart from the input. Roo and newer Cline may include it, and then the input is no smaller.
pub fn usage_in(counts: &Value, keys: [&str; 4], may_include_cache: bool) -> Option<Usage> {
    let [input, cache_read, cache_write, output] = keys.map(|key| tokens_in(&counts[key]));
    let cached = usage::sum(&[cache_read, cache_write]);
    let is_included = may_include_cache && input >= cached;
    let usage = Usage {
        input: usage::sum(&[input, cached.filter(|_| !is_included)])?,
        cache_read,
        cache_write,
        output,
        cost: usage::cost_in(counts).filter(|cost| *cost > 0.0),
        ..Usage::default()
    };
    Some(usage).filter(usage::is_counted)
}
