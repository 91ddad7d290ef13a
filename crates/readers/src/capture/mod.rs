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

use std::path::{Path, PathBuf};

use ctxview_core::model::{Problem, Thread};
use serde_json::Value;

use crate::{Outline, Reader, Skimmer, parse_record};
use chains::Chains;
pub use exchange::{Exchange, Hints, seconds_in};
pub use http::{Traffic, is_model_request, parse_body};
pub use plain::FORMAT;
use threads::Threads;

/// Reads one record of a format into the capture.
type Feed = fn(&mut Capture, Value, u32) -> Result<(), String>;

pub struct Capture {
    feed: Feed,
    path: PathBuf,
    threads: Threads,
    chains: Chains,
    problems: Vec<Problem>,
    side_files: Vec<PathBuf>,
    /// Another file stands for this one in a listing.
    is_unlisted: bool,
}

impl Capture {
    /// A file of nothing but faults would otherwise yield a problem for each.
    const MOST_PROBLEMS: usize = 1000;

    pub fn new(path: &Path, feed: Feed) -> Box<Self> {
        Box::new(Self {
            feed,
            path: path.to_owned(),
            threads: Threads::default(),
            chains: Chains::default(),
            problems: Vec::new(),
            side_files: Vec::new(),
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

    /// The path of a file in the capture's own folder, which is followed from now on.
    pub fn file_beside(&mut self, name: &str) -> PathBuf {
        let path = self.path.with_file_name(name);
        self.side_files.push(path.clone());
        path
    }
}

impl Reader for Capture {
    fn read(&mut self, record: Value, line: u32) -> Result<(), String> {
        (self.feed)(self, record, line)
    }

    fn problems(&self) -> Vec<Problem> {
        self.problems.clone()
    }

    fn side_files(&self) -> Vec<PathBuf> {
        let mut files = self.side_files.clone();
        // Side calls stand in for the main thread until a conversation starts. That is no mere
        // append, so until then the file is read again whenever it changes.
        if self.threads.has_only_side_calls() {
            files.push(self.path.clone());
        }
        files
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
