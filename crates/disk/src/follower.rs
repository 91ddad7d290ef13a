//! Follows one file. An append-only log is read on from where it stopped, and anything else again whole.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use ctxview_core::model::Problem;
use ctxview_readers::Format;
use ctxview_readers::database::{self, Database};
use ctxview_readers::decode::{self, LONGEST_LINE};
use ctxview_readers::framing::{self, Layout, Record};

use crate::Error;
use crate::lines::{Lines, long_document, long_line};
use crate::stamp::Stamp;

const FIRST_SAMPLE_BYTES: u64 = 16 * 1024;
/// A JSON document tells its format only once it is read whole.
const LARGEST_SAMPLE_BYTES: u64 = LONGEST_LINE + 1;

/// What a file is read into.
pub trait Sink: Sized {
    fn start(format: &'static Format, path: &Path) -> Self;
    fn take(&mut self, record: Result<Record, Problem>);
    /// Called when the records at hand are used up. Returns the other files that were read.
    fn pause(&mut self) -> Vec<PathBuf>;
    /// `id` is the thread that is wanted.
    fn from_database(database: &Database, id: Option<&str>) -> database::Result<Self>;
}

pub enum Change<S> {
    None,
    Appended,
    /// The file was read from its start, into a new sink. This is the old one.
    Restarted(Option<S>),
}

pub struct Follower<S> {
    path: PathBuf,
    /// The thread to read, if the file turns out to be a database.
    pub id: Option<String>,
    state: Option<Progress<S>>,
}

struct Progress<S> {
    sink: S,
    format: &'static Format,
    stamp: Stamp,
    /// Other files that the sink was read from.
    companions: Vec<(PathBuf, Option<Stamp>)>,
    /// None for a database.
    lines: Option<Lines>,
    can_read_on: bool,
}

impl<S: Sink> Follower<S> {
    pub fn new(path: &Path, id: Option<String>) -> Self {
        Self {
            path: path.to_owned(),
            id,
            state: None,
        }
    }

    pub fn sink(&self) -> Option<(&S, &'static Format)> {
        self.state.as_ref().map(|state| (&state.sink, state.format))
    }

    /// Puts another sink in place of the one that the file was read into.
    pub fn replace_sink(&mut self, replace: impl FnOnce(&S) -> S) {
        if let Some(state) = &mut self.state {
            state.sink = replace(&state.sink);
            // The new one has seen no records, so a change has the file read from its start.
            state.can_read_on = false;
        }
    }

    /// The number of a half-written last line, which waits for its end.
    pub fn unfinished_line(&self) -> Option<u32> {
        self.state.as_ref()?.lines.as_ref()?.unfinished_line()
    }

    /// The file's length when it was last read, if its lines can be read from an offset.
    pub fn plain_length(&self) -> Option<u64> {
        let state = self.state.as_ref()?;
        state
            .lines
            .as_ref()?
            .is_plain()
            .then_some(state.stamp.length)
    }

    pub fn companions(&self) -> impl Iterator<Item = &Path> {
        self.state
            .iter()
            .flat_map(|state| &state.companions)
            .map(|(path, _)| path.as_path())
    }

    /// Reads what is new. After an error, the sink still holds what was read before.
    pub fn poll(&mut self) -> Result<Change<S>, Error> {
        let failed = |error| Error::reading(&self.path, error);
        let metadata = self.path.metadata().map_err(failed)?;
        if !metadata.is_file() {
            return Err(Error::NotAFile(self.path.clone()));
        }
        let stamp = Stamp::of(&self.path, &metadata);
        let mut current = self.state.as_mut().filter(|state| {
            state
                .companions
                .iter()
                .all(|(path, stamp)| Stamp::at(path) == *stamp)
        });
        if current.as_ref().is_some_and(|state| state.stamp == stamp) {
            return Ok(Change::None);
        }
        let mut file = File::open(&self.path).map_err(failed)?;
        if let Some(state) = &mut current
            && state.can_read_on
            && stamp.may_extend(state.stamp)
            && state
                .lines
                .as_ref()
                .is_some_and(|lines| lines.can_go_on(&mut file))
        {
            state.read_on(&mut file, stamp).map_err(failed)?;
            return Ok(Change::Appended);
        }
        let state = self.read_whole(&mut file, stamp)?;
        Ok(Change::Restarted(
            self.state.replace(state).map(|old| old.sink),
        ))
    }

    fn read_whole(&self, file: &mut File, stamp: Stamp) -> Result<Progress<S>, Error> {
        let failed = |error| Error::reading(&self.path, error);
        let mut start = Vec::new();
        file.rewind().map_err(failed)?;
        file.take(database::MAGIC.len() as u64)
            .read_to_end(&mut start)
            .map_err(failed)?;
        if start == database::MAGIC {
            return self.read_database(stamp);
        }
        let (format, layout) = detect(&self.path, file)?;
        let lines = Some(Lines::new(layout, decode::is_encoded(&start)));
        let mut state = Progress {
            sink: S::start(format, &self.path),
            format,
            stamp,
            companions: Vec::new(),
            lines,
            can_read_on: true,
        };
        state.read_on(file, stamp).map_err(failed)?;
        Ok(state)
    }

    fn read_database(&self, stamp: Stamp) -> Result<Progress<S>, Error> {
        let failed = |source| Error::Database {
            path: self.path.clone(),
            source,
        };
        // The companions are stamped before the snapshot is taken, so that no write falls between.
        let companions = stamped(Database::open(&self.path).map_err(failed)?.companions());
        let database = Database::open(&self.path).map_err(failed)?;
        let format = database
            .format(self.id.as_deref())
            .ok_or_else(|| Error::UnknownFormat(self.path.clone()))?;
        let sink = S::from_database(&database, self.id.as_deref()).map_err(failed)?;
        Ok(Progress {
            sink,
            format,
            stamp,
            companions,
            lines: None,
            can_read_on: false,
        })
    }
}

impl<S: Sink> Progress<S> {
    fn read_on(&mut self, file: &mut File, stamp: Stamp) -> std::io::Result<()> {
        let outcome = self.lines.as_mut().map_or(Ok(()), |lines| {
            lines.read_on(file, stamp.length, &mut |record| self.sink.take(record))
        });
        // The records before an error count too.
        self.companions = stamped(self.sink.pause());
        outcome?;
        self.stamp = stamp;
        Ok(())
    }
}

fn stamped(paths: Vec<PathBuf>) -> Vec<(PathBuf, Option<Stamp>)> {
    paths
        .into_iter()
        .map(|path| (path.clone(), Stamp::at(&path)))
        .collect()
}

fn detect(path: &Path, file: &mut File) -> Result<(&'static Format, Layout), Error> {
    let failed = |error| Error::reading(path, error);
    file.rewind().map_err(failed)?;
    let mut content = decode::decoded(file).map_err(failed)?;
    let mut sample = Vec::new();
    let mut wanted = FIRST_SAMPLE_BYTES;
    loop {
        let read = (&mut content)
            .take(wanted - sample.len() as u64)
            .read_to_end(&mut sample);
        if let Some(format) = framing::detect(&sample) {
            return Ok((format, framing::layout(&sample)));
        }
        read.map_err(failed)?;
        let is_whole = (sample.len() as u64) < wanted;
        if is_whole || wanted >= LARGEST_SAMPLE_BYTES || framing::is_enough(&sample) {
            return Err(why_unknown(path, &sample, is_whole));
        }
        wanted = LARGEST_SAMPLE_BYTES.min(wanted * 8);
    }
}

fn why_unknown(path: &Path, sample: &[u8], is_whole: bool) -> Error {
    if sample.len() as u64 > LONGEST_LINE {
        if !sample.contains(&b'\n') {
            return Error::reading(path, long_line(1));
        }
        if framing::layout(sample) == Layout::Document {
            return Error::reading(path, long_document());
        }
    }
    let path = path.to_owned();
    match framing::first_damage(sample).filter(|_| is_whole) {
        Some(problem) => Error::Damaged { path, problem },
        None if framing::without_byte_order_mark(sample)
            .trim_ascii()
            .is_empty() =>
        {
            Error::Empty(path)
        }
        None => Error::UnknownFormat(path),
    }
}
