//! Captures of whole requests. The plain format and the engine that all capture formats share: a
//! format turns its records into [`Exchange`]s, and [`Capture`] sorts those into threads.

mod chains;
mod conversation;
mod exchange;
mod http;
mod labels;
mod plain;
mod purpose;
mod shape;
mod stream;
mod tasks;
mod threads;
mod traits;

use ctxview_core::model::{Problem, Thread};
use serde_json::Value;

use crate::{LogLocation, Outline, Reader, Skimmer, parse_record};
use chains::Chains;
pub use exchange::{Exchange, Hints};
pub use http::{Traffic, is_model_request, parse_body};
pub use plain::FORMAT;
use threads::Threads;

/// Reads one record of a format into the capture.
type Feed = fn(&mut Capture, Value, u32) -> Result<(), String>;

pub struct Capture {
    feed: Feed,
    pub log: LogLocation,
    threads: Threads,
    chains: Chains,
    problems: Vec<Problem>,
    /// Another file stands for this one in a listing.
    is_unlisted: bool,
}

impl Capture {
    /// A file of nothing but faults would otherwise yield a problem for each.
    const MOST_PROBLEMS: usize = 1000;

    pub fn new(log: &LogLocation, feed: Feed) -> Box<Self> {
        Box::new(Self {
            feed,
            log: log.clone(),
            threads: Threads::default(),
            chains: Chains::default(),
            problems: Vec::new(),
            is_unlisted: false,
        })
    }

    pub fn add(&mut self, exchange: Exchange) {
        self.threads.add(exchange);
    }

    /// Adds a request as it went over the wire, unless it failed.
    pub fn add_traffic(&mut self, traffic: Traffic) {
        let line = traffic.line;
        let Some((exchange, is_whole)) = traffic.into_exchange(&mut self.chains) else {
            return;
        };
        if !is_whole {
            let message = "this request continues a response that the capture does not hold, \
                so the earlier turns are not shown";
            self.report(line, message.into());
        }
        self.add(exchange);
    }

    /// Notes a problem that does not cost the whole record.
    pub fn report(&mut self, line: u32, message: String) {
        if self.problems.len() < Self::MOST_PROBLEMS {
            let line = Some(line);
            self.problems.push(Problem { line, message });
        }
    }
}

impl Reader for Capture {
    fn read(&mut self, record: Value, line: u32) -> Result<(), String> {
        (self.feed)(self, record, line)
    }

    fn problems(&self) -> Vec<Problem> {
        self.problems.clone()
    }

    /// Side calls stand in for the main thread until a conversation starts, which is no mere append.
    fn can_read_on(&self) -> bool {
        !self.threads.has_only_side_calls()
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        self.threads.all()
    }
}

/// Only whole requests tell which threads there are, so listing a capture reads it.
impl Skimmer for Capture {
    fn skim(&mut self, record: &[u8], line: u32) {
        if let Ok(record) = parse_record(record) {
            // A file with problems is still listed: opening it reports them.
            let _ = self.read(record, line);
        }
    }

    fn outlines(&self) -> Vec<Outline> {
        if self.is_unlisted {
            return Vec::new();
        }
        self.threads.outlines()
    }
}
