//! Feeds a file's records to its reader. While one batch is read, other cores parse the next.

use std::mem::take;
use std::ops::Range;
use std::path::{Path, PathBuf};

use ctxview_core::model::{Problem, Thread};
use ctxview_readers::database::{self, Database};
use ctxview_readers::framing::{self, Record};
use ctxview_readers::{Format, Reader, parse_record_without};
use rayon::prelude::*;
use serde_json::Value;

use crate::follower::Sink;

/// A file of nothing but damage would otherwise yield a problem for every line.
const MOST_PROBLEMS: usize = 1000;
const BATCH_BYTES: usize = 1 << 20;
const BATCH_RECORDS: usize = 1000;

/// A line's number and what it holds, or what is wrong with it.
type Line<T> = Result<(u32, T), Problem>;

pub struct Reading {
    reader: Box<dyn Reader>,
    problems: Vec<Problem>,
    problems_left_out: usize,
    /// The bytes that `unparsed` points into.
    bytes: Vec<u8>,
    unparsed: Vec<Line<Range<usize>>>,
    unread: Vec<Line<Value>>,
}

impl Sink for Reading {
    fn start(format: &'static Format, path: &Path) -> Self {
        Self::new(format.reader(path), Vec::new())
    }

    fn take(&mut self, record: Result<Record, Problem>) {
        self.unparsed.push(record.map(|Record { line, bytes }| {
            let start = self.bytes.len();
            self.bytes.extend_from_slice(bytes);
            (line, start..self.bytes.len())
        }));
        if self.bytes.len() >= BATCH_BYTES || self.unparsed.len() >= BATCH_RECORDS {
            self.advance();
        }
    }

    fn pause(&mut self) -> Vec<PathBuf> {
        self.catch_up();
        self.reader.pause();
        self.reader.side_files()
    }

    /// Without an id, the thread is the newest that is no sub-agent.
    fn from_database(database: &Database, id: Option<&str>) -> database::Result<Self> {
        let id = match id {
            Some(id) => Some(id.to_owned()),
            None => {
                let outlines = database.outlines()?.into_iter();
                let newest =
                    outlines.max_by_key(|outline| (outline.parent_key.is_none(), outline.updated));
                newest.and_then(|outline| outline.id)
            }
        };
        let (thread, problems) = id
            .as_ref()
            .map_or(Ok(None), |id| database.thread(id))?
            .unzip();
        let threads = id.zip(thread).map(|(id, thread)| (Some(id), thread));
        let reader = Stored(threads.into_iter().collect());
        Ok(Self::new(Box::new(reader), problems.unwrap_or_default()))
    }
}

impl Reading {
    fn new(reader: Box<dyn Reader>, problems: Vec<Problem>) -> Self {
        Self {
            reader,
            problems,
            problems_left_out: 0,
            bytes: Vec::new(),
            unparsed: Vec::new(),
            unread: Vec::new(),
        }
    }

    /// Reads every record that it has taken.
    pub fn catch_up(&mut self) {
        self.advance();
        self.advance();
        self.bytes = Vec::new();
    }

    /// Its threads and problems, without all that the reader keeps in order to read on.
    pub fn outcome(&self) -> Self {
        let threads = self.threads().into_iter();
        let copies = threads.map(|(id, thread)| (id.map(str::to_owned), thread.clone()));
        Self {
            problems_left_out: self.problems_left_out,
            ..Self::new(Box::new(Stored(copies.collect())), self.found_problems())
        }
    }

    pub fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        self.reader.threads()
    }

    /// Without an id, the first.
    pub fn thread(&self, id: Option<&str>) -> Option<&Thread> {
        let mut threads = self.threads().into_iter();
        let found = threads.find(|(other, _)| id.is_none() || *other == id);
        found.map(|(_, thread)| thread)
    }

    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = self.found_problems();
        problems.sort_by_key(|problem| problem.line);
        problems.extend((self.problems_left_out > 0).then(|| Problem {
            line: None,
            message: format!("{} more records could not be read", self.problems_left_out),
        }));
        problems
    }

    fn found_problems(&self) -> Vec<Problem> {
        [self.problems.clone(), self.reader.problems()].concat()
    }

    /// Reads the parsed batch and parses the other.
    fn advance(&mut self) {
        let unused = self.reader.unused_fields();
        let (mut bytes, unparsed) = (take(&mut self.bytes), take(&mut self.unparsed));
        let parse = |record: Line<Range<usize>>| {
            let (line, range) = record?;
            let value = parse_record_without(&bytes[range], unused);
            Ok((line, value.map_err(|error| framing::damaged(line, &error))?))
        };
        let unread = take(&mut self.unread);
        ((), self.unread) = rayon::join(
            || unread.into_iter().for_each(|record| self.read(record)),
            || unparsed.into_par_iter().map(parse).collect(),
        );
        bytes.clear();
        self.bytes = bytes;
    }

    fn read(&mut self, record: Line<Value>) {
        let read = |(line, value)| {
            self.reader.read(value, line).map_err(|message| Problem {
                line: Some(line),
                message,
            })
        };
        match record.and_then(read) {
            Err(problem) if self.problems.len() < MOST_PROBLEMS => self.problems.push(problem),
            Err(_) => self.problems_left_out += 1,
            Ok(()) => {}
        }
    }
}

/// Threads that were read whole, by id.
struct Stored(Vec<(Option<String>, Thread)>);

impl Reader for Stored {
    fn read(&mut self, _: Value, _: u32) -> Result<(), String> {
        Err("nothing can be added to a thread that was read whole".into())
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        let threads = self.0.iter();
        threads
            .map(|(id, thread)| (id.as_deref(), thread))
            .collect()
    }
}
