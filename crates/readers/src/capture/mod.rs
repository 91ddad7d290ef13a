//! Captures of whole requests. The plain format and the engine that all capture formats share: a
//! format turns its records into [`Exchange`]s, and [`Capture`] sorts those into threads.

mod call_kind;
mod compaction;
mod conversation;
mod held;
mod http;
mod labels;
mod lists;
mod plain;
mod profile;
mod shape;
mod side_prompts;
mod socket;
mod stream;
mod tasks;
mod threads;

use std::collections::HashSet;

use ctxview_core::model::{Block, Call, CallKind, Problem, Thread, Tokens};
use serde_json::Value;

use crate::wire::{is_unknown, unknown_part_problem};
use crate::{LogLocation, Outline, Reader, Skimmer, parse_records};
use held::Held;
pub use held::id_in;
pub use http::{Traffic, forget_logins, is_model_path, is_model_request, may_store, parse_body};
pub use labels::label_later;
use lists::Lists;
pub use plain::FORMAT;
pub use socket::socket_exchanges;
pub use stream::whole_response;
use threads::Threads;

/// One request with its reply, before it is known which thread it belongs to.
pub struct Exchange {
    pub call: Call,
    pub request: Vec<Block>,
    /// Empty where the capture holds no response.
    pub reply: Vec<Block>,
    pub hints: Hints,
}

/// What a capture records about a request. The rest is worked out from the text.
#[derive(Clone, Default)]
pub struct Hints {
    pub kind: Option<CallKind>,
    /// Names the request's conversation.
    pub thread: Option<String>,
    /// The `thread` of the conversation that started this one.
    pub parent: Option<String>,
    /// Names a conversation together with its sub-agents.
    pub session: Option<String>,
    pub window: Option<Tokens>,
    /// Whether the request asks to keep or to drop the thinking of earlier turns.
    pub keeps_thinking: Option<bool>,
}

/// A capture, with the function that reads one record of its format into it.
pub struct CaptureReader<F> {
    capture: Capture,
    read_record: F,
}

#[derive(Default)]
pub struct Capture {
    pub log: LogLocation,
    threads: Threads,
    held: Held,
    lists: Lists,
    has_requests: bool,
    /// The names of the unknown parts that were reported. Every request repeats them.
    unknown_parts: HashSet<Option<String>>,
    problems: Vec<Problem>,
    /// What to report while the capture holds no call.
    pub if_empty: Option<&'static str>,
    /// Another file stands for this one in a listing.
    is_unlisted: bool,
}

impl Capture {
    /// A file of nothing but faults would otherwise yield a problem for each.
    const MOST_PROBLEMS: usize = 1000;

    pub fn reader<F>(log: &LogLocation, read_record: F) -> Box<CaptureReader<F>>
    where
        F: FnMut(&mut Self, Value, u32) -> Result<(), String>,
    {
        let capture = Self {
            log: log.clone(),
            ..Self::default()
        };
        Box::new(CaptureReader {
            capture,
            read_record,
        })
    }

    /// For a capture that says in which folder its agent worked.
    pub fn set_project(&mut self, project: Option<&str>) {
        self.threads.project = project.map(str::to_owned);
    }

    pub fn add(&mut self, exchange: Exchange) {
        self.report_unknown_parts(&exchange);
        self.threads.add(exchange);
    }

    /// Adds a request as it went over the wire, unless it failed.
    pub fn add_traffic(&mut self, traffic: Traffic) {
        let line = traffic.line;
        self.has_requests = true;
        let (exchanges, problem) = traffic.into_exchanges(&mut self.held).unwrap_or_default();
        if let Some(problem) = problem {
            self.report(line, problem.into());
        }
        exchanges.into_iter().for_each(|it| self.add(it));
    }

    /// Takes note of a request that only stores something on the server, and says whether it was one.
    pub fn add_if_stored(&mut self, url: Option<&str>, request: &Value, response: &Value) -> bool {
        let path = url.map(http::path_of).unwrap_or_default();
        self.held.store(path, request, response)
    }

    pub fn add_list(&mut self, record: &Value, line: u32) {
        let mut exchanges = self.lists.exchanges(record, line).into_iter();
        let Some(first) = exchanges.next() else {
            let message = "no reply here follows a message, so this record was skipped";
            return self.report(line, message.into());
        };
        self.add(first);
        for exchange in exchanges {
            self.report_unknown_parts(&exchange);
            self.threads.add_next_turn(exchange);
        }
    }

    fn report_unknown_parts(&mut self, exchange: &Exchange) {
        let blocks = exchange.request.iter().chain(&exchange.reply);
        for block in blocks.filter(|block| is_unknown(block)) {
            if self.unknown_parts.insert(block.name.clone()) {
                self.report(exchange.call.line.unwrap_or(1), unknown_part_problem(block));
            }
        }
    }

    /// Notes a problem that does not cost the whole record.
    pub fn report(&mut self, line: u32, message: String) {
        if self.problems.len() < Self::MOST_PROBLEMS {
            let line = Some(line);
            self.problems.push(Problem { line, message });
        }
    }
}

impl<F: FnMut(&mut Capture, Value, u32) -> Result<(), String> + Send> Reader for CaptureReader<F> {
    fn read(&mut self, record: Value, line: u32) -> Result<(), String> {
        (self.read_record)(&mut self.capture, record, line)
    }

    fn problems(&self) -> Vec<Problem> {
        let is_empty = self.threads().iter().all(|(_, it)| it.calls().is_empty());
        let emptiness = self
            .capture
            .if_empty
            .filter(|_| is_empty)
            .map(|message| Problem {
                line: None,
                message: message.into(),
            });
        self.capture
            .problems
            .iter()
            .cloned()
            .chain(emptiness)
            .collect()
    }

    /// Side requests stand in for the main thread until a conversation starts, which is no mere append.
    fn can_read_on(&self) -> bool {
        !self.capture.threads.has_only_side_calls()
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        self.capture.threads.all()
    }
}

/// Only whole requests tell which threads there are, so listing a capture reads it.
impl<F: FnMut(&mut Capture, Value, u32) -> Result<(), String> + Send> Skimmer for CaptureReader<F> {
    fn skim(&mut self, record: &[u8], line: u32) {
        for record in parse_records(record) {
            // A file with problems is still listed: opening it reports them.
            let _ = self.read(record, line);
        }
    }

    fn outlines(&self) -> Vec<Outline> {
        if self.capture.is_unlisted {
            return Vec::new();
        }
        self.capture.threads.outlines()
    }
}
