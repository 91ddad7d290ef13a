//! Feeds a file's records to its reader, and gathers the problems.

use std::collections::HashSet;
use std::io::Cursor;
use std::path::Path;

use ctxview_core::model::{Problem, Thread};

use crate::cursor::{Sink, detect_format};
use crate::database::{Database, Tables};
use crate::error::Error;
use crate::files::LogLocation;
use crate::foreign::ForeignFormat;
use crate::format::{Finished, Format, Formats, Reader};
use crate::framing::{self, Record};
use crate::line_parts::{LinePart, LineParts};
use crate::outline::Outline;
use crate::record::mended;

/// A file of nothing but damage would otherwise yield a problem for every line.
const MOST_PROBLEMS: usize = 1000;
const NOT_UTF_8: &str = "bytes that are not UTF-8 are shown as \u{fffd}, here and on any later line; \
    if the file has another encoding, convert it to UTF-8";

/// The threads that were read from one log.
pub struct Reading {
    pub format: &'static Format,
    reader: Box<dyn Reader>,
    problems: Vec<Problem>,
    problems_left_out: usize,
    has_invalid_bytes: bool,
}

impl Sink for Reading {
    /// Reads the thread `id`. Without an id, the thread is the newest that is no sub-agent.
    fn of_database(formats: Formats, database: &Database, id: Option<&str>) -> Result<Self, Error> {
        let id = match id {
            Some(id) => Some(id.to_owned()),
            None => {
                let outlines = database_outlines(formats, database)?.into_iter();
                let newest =
                    outlines.max_by_key(|outline| (outline.parent_key.is_none(), outline.updated));
                newest.and_then(|outline| outline.id)
            }
        };
        for (format, tables) in tables_in(formats, database) {
            let Some(id) = &id else { break };
            let found = (tables.thread)(database, id);
            if let Some((thread, problems)) =
                found.map_err(Error::in_database(&database.log.path))?
            {
                let reader = Finished(vec![(Some(id.clone()), thread)]);
                return Ok(Self::new(format, Box::new(reader), problems));
            }
        }
        let format = database_format(formats, database)?;
        Ok(Self::new(format, Box::<Finished>::default(), Vec::new()))
    }

    fn start(format: &'static Format, log: &LogLocation) -> Self {
        Self::new(format, (format.reader)(log), Vec::new())
    }

    fn take(&mut self, record: Result<Record, Problem>) {
        match record {
            Ok(record) => self.read_line(&record),
            Err(problem) => self.report(problem),
        }
    }

    fn pause(&mut self) {
        self.reader.pause();
    }

    fn can_read_on(&self) -> bool {
        self.reader.can_read_on()
    }
}

impl Reading {
    /// Reads a whole log that is in memory, in any encoding.
    pub fn of_bytes(formats: Formats, log: &LogLocation, bytes: &[u8]) -> Result<Self, Error> {
        let mut file = Cursor::new(bytes);
        let (format, mut cursor) = detect_format(formats, &log.path, &mut file)?;
        let mut reading = Self::start(format, log);
        cursor
            .read_on(&mut file, bytes.len() as u64, &mut reading)
            .map_err(|error| Error::reading(&log.path, error))?;
        reading.problems.extend(cursor.unfinished_line());
        Ok(reading)
    }

    pub(crate) fn of_thread(format: &'static Format, thread: Thread) -> Self {
        Self::new(format, Box::new(Finished(vec![(None, thread)])), Vec::new())
    }

    fn new(format: &'static Format, reader: Box<dyn Reader>, problems: Vec<Problem>) -> Self {
        Self {
            format,
            reader,
            problems,
            problems_left_out: 0,
            has_invalid_bytes: false,
        }
    }

    /// Frees what the reader keeps only in order to read on, which is about half of its memory.
    pub fn shrink(&mut self) {
        self.problems.extend(self.reader.problems());
        let threads = self.threads().into_iter();
        let copies = threads.map(|(id, thread)| (id.map(str::to_owned), thread.clone()));
        self.reader = Box::new(Finished(copies.collect()));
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

    /// Like [`thread`](Self::thread), but tells why the log at `path` does not hold it.
    pub fn require_thread(&self, path: &Path, id: Option<&str>) -> Result<&Thread, Error> {
        if let Some(thread) = self.thread(id) {
            return Ok(thread);
        }
        let path = path.to_owned();
        // A log that yields no thread at all is damaged, whichever was asked for.
        let first_problem = self.problems().into_iter().next();
        Err(
            match (id, first_problem.filter(|_| self.threads().is_empty())) {
                (_, Some(mut problem)) => {
                    problem.line = None;
                    Error::Damaged { path, problem }
                }
                (Some(id), None) => Error::NoSuchThread {
                    path,
                    id: id.to_owned(),
                },
                (None, None) => Error::Empty(path),
            },
        )
    }

    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = [self.problems.clone(), self.reader.problems()].concat();
        problems.sort_by_key(|problem| problem.line);
        problems.extend((self.problems_left_out > 0).then(|| Problem {
            line: None,
            message: format!("{} more records could not be read", self.problems_left_out),
        }));
        problems
    }

    fn read_line(&mut self, &Record { line, bytes }: &Record) {
        let Err(error) = self.read_record(bytes, line) else {
            return;
        };
        // A document's records are whole, so only a line can hold more than one.
        if bytes.contains(&b'\n') {
            return self.report(framing::damaged(line, &error));
        }
        for part in LineParts::new(bytes, true) {
            match part {
                LinePart::Padding => self.report(framing::padded(line)),
                LinePart::Record(bytes) => {
                    if let Err(error) = self.read_record(bytes, line) {
                        self.report(framing::damaged(line, &error));
                    }
                }
            }
        }
    }

    /// Fails if `bytes` are not one JSON value.
    fn read_record(&mut self, bytes: &[u8], line: u32) -> serde_json::Result<()> {
        let text = simdutf8::basic::from_utf8(bytes).ok();
        let outcome = match text.and_then(|text| self.reader.read_json(text, line).ok()) {
            Some(outcome) => outcome,
            None => self.reader.read_json(&mended(bytes), line)?,
        };
        let is_first_invalid = text.is_none() && !self.has_invalid_bytes;
        self.has_invalid_bytes |= is_first_invalid;
        let encoding = is_first_invalid.then(|| NOT_UTF_8.to_owned());
        for message in encoding.into_iter().chain(outcome.err()) {
            let line = Some(line);
            self.report(Problem { line, message });
        }
        Ok(())
    }

    fn report(&mut self, problem: Problem) {
        if self.problems.len() < MOST_PROBLEMS {
            self.problems.push(problem);
        } else {
            self.problems_left_out += 1;
        }
    }
}

/// The formats whose tables a database has. An upgraded database can hold those of two.
fn tables_in(formats: Formats, database: &Database) -> Vec<(&'static Format, &'static Tables)> {
    let all = formats.iter();
    all.filter_map(|format| Some((*format, format.tables.as_ref()?)))
        .filter(|(_, tables)| (tables.recognises)(database))
        .collect()
}

/// The newest of a database's formats.
pub fn database_format(formats: Formats, database: &Database) -> Result<&'static Format, Error> {
    let newest = tables_in(formats, database).first().map(|found| found.0);
    newest.ok_or_else(|| match ForeignFormat::of_database(database) {
        Some(foreign) => foreign.refusal(&database.log.path),
        None => Error::unknown_format(&database.log.path, formats),
    })
}

/// A thread that is in the tables of two formats is listed once.
pub fn database_outlines(formats: Formats, database: &Database) -> Result<Vec<Outline>, Error> {
    let mut all: Vec<Outline> = Vec::new();
    for (format, tables) in tables_in(formats, database) {
        let known: HashSet<_> = all.iter().map(|outline| outline.id.clone()).collect();
        let own = (tables.outlines)(database).map_err(Error::in_database(&database.log.path))?;
        let new = own.into_iter().filter(|it| !known.contains(&it.id));
        all.extend(new.map(|outline| Outline {
            format: Some(format.name),
            ..outline
        }));
    }
    Ok(all)
}
