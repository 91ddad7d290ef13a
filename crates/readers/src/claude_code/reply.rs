//! One reply, which the log spreads over a line for each of its parts.

use ctxview_core::model::{Tokens, Usage};
use serde_json::Value;

use super::record::Record;
use super::rows::RowId;
use crate::record::parse_record;
use crate::wire::usage;

/// The model of the replies that the harness made up, which are history but no calls.
const SYNTHETIC: &str = "<synthetic>";

#[derive(Default)]
pub struct Reply {
    pub rows: Vec<RowId>,
    /// The results of the reply's tool calls, with their attachments.
    /// Parallel calls fork the chain, so some are on no chain.
    pub side_rows: Vec<RowId>,
    pub call: Option<usize>,
    pub usage: Option<Usage>,
    /// Some proxies count the output alone.
    pub output: Option<Tokens>,
    pub is_synthetic: bool,
    has_stopped: bool,
}

/// What one line tells of its reply.
pub struct ReplyLine {
    usage: Option<Usage>,
    output: Option<Tokens>,
    is_synthetic: bool,
    has_stopped: bool,
}

/// The usage that was parsed last, with its JSON.
#[derive(Default)]
pub struct LastUsage(String, Option<Usage>);

impl ReplyLine {
    pub fn of(record: &Record, last: &mut LastUsage) -> Self {
        let message = record.message.as_ref();
        let json = message.and_then(|it| it.usage).map_or("", |it| it.get());
        if last.0 != json {
            let fields = parse_record(json.as_bytes()).unwrap_or(Value::Null);
            json.clone_into(&mut last.0);
            last.1 = usage::anthropic(&fields);
        }
        Self {
            output: last
                .1
                .and_then(|it| it.output)
                .filter(|it| *it > Tokens::ZERO),
            usage: last.1.filter(usage::is_counted).map(|usage| Usage {
                cost: record.cost.as_f64(),
                miss_cause: message.and_then(|it| usage::miss_cause_in(&it.diagnostics)),
                ..usage
            }),
            is_synthetic: record.model() == Some(SYNTHETIC),
            has_stopped: message.is_some_and(|it| it.stop_reason.get().is_some()),
        }
    }
}

impl Reply {
    /// Early lines may hold the output that the stream opened with, so the largest counts.
    pub fn add(&mut self, row: RowId, line: &ReplyLine) {
        self.rows.push(row);
        self.is_synthetic = line.is_synthetic;
        self.has_stopped = line.has_stopped;
        self.output = self.output.max(line.output);
        if let Some(new) = line.usage {
            let old = self.usage.unwrap_or(new);
            self.usage = Some(Usage {
                output: new.output.max(old.output),
                cost: new.cost.into_iter().chain(old.cost).reduce(f64::max),
                miss_cause: new.miss_cause.or(old.miss_cause),
                ..new
            });
        }
    }

    /// Whether a line with this reply's id is part of it. Some proxies give every reply the same id.
    pub fn takes_line_with_its_id(&self, line: &ReplyLine, parent: Option<RowId>) -> bool {
        !self.has_stopped || self.ends_at(parent) || self.has_input_of(line) != Some(false)
    }

    /// Whether a line with no id is part of this reply, which is the last and has none either.
    pub fn takes_line_without_id(&self, line: &ReplyLine, parent: Option<RowId>) -> bool {
        let follows_a_result = parent.is_some_and(|row| self.side_rows.contains(&row));
        let is_alike = self.is_synthetic == line.is_synthetic;
        is_alike
            && match self.has_input_of(line) {
                Some(is_same) => is_same && (self.ends_at(parent) || follows_a_result),
                None => self.ends_at(parent),
            }
    }

    fn ends_at(&self, row: Option<RowId>) -> bool {
        self.rows.last().copied() == row
    }

    /// None unless both report an input.
    fn has_input_of(&self, line: &ReplyLine) -> Option<bool> {
        Some(self.usage?.input == line.usage?.input)
    }
}
