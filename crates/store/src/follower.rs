//! Follows one file as it grows, reading each byte once.

use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ctxview_core::model::Problem;
use ctxview_readers::Format;
use ctxview_readers::framing::{self, Layout, Record};

use crate::Error;

const FIRST_SAMPLE_BYTES: u64 = 16 * 1024;
/// How much of the start and of the end of what was read is compared, to notice a rewritten file.
const WITNESS_BYTES: u64 = 512;

/// What the records are read into.
pub trait Sink {
    /// How much of a file may be read to find out its format.
    const LARGEST_SAMPLE: u64;

    fn start(format: &'static Format, path: &Path) -> Self;
    fn take(&mut self, record: Result<Record, Problem>);
}

#[derive(Debug, PartialEq, Eq)]
pub enum Change<S> {
    None,
    Appended,
    /// The file was read from its start, into a new sink. This is the old one.
    Restarted(Option<S>),
}

pub struct Follower<S> {
    path: PathBuf,
    state: Option<Progress<S>>,
}

struct Progress<S> {
    sink: S,
    format: &'static Format,
    layout: Layout,
    stamp: Stamp,
    offset: u64,
    /// The line that `offset` is on.
    line: u32,
    witnesses: Vec<u8>,
    has_unfinished_line: bool,
}

/// Enough of a file's metadata to tell that it has not changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    length: u64,
    pub modified: Option<SystemTime>,
    identity: Identity,
}

impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        Self {
            length: file.len(),
            modified: file.modified().ok(),
            identity: identity(file),
        }
    }
}

/// Tells a file from another that was renamed over it, however alike their contents are.
#[cfg(unix)]
type Identity = u64;
#[cfg(not(unix))]
type Identity = Option<SystemTime>;

#[cfg(unix)]
fn identity(file: &Metadata) -> Identity {
    std::os::unix::fs::MetadataExt::ino(file)
}

#[cfg(not(unix))]
fn identity(file: &Metadata) -> Identity {
    file.created().ok()
}

impl<S: Sink> Follower<S> {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            state: None,
        }
    }

    pub fn sink(&self) -> Option<(&S, &'static Format)> {
        self.state.as_ref().map(|state| (&state.sink, state.format))
    }

    pub fn sink_mut(&mut self) -> Option<&mut S> {
        self.state.as_mut().map(|state| &mut state.sink)
    }

    /// The number of a half-written last line, which waits for its end.
    pub fn unfinished_line(&self) -> Option<u32> {
        self.state
            .as_ref()
            .filter(|state| state.has_unfinished_line)
            .map(|state| state.line)
    }

    /// Reads what is new. After an error, the sink still holds what was read before.
    pub fn poll(&mut self) -> Result<Change<S>, Error> {
        let failed = |error| Error::reading(&self.path, error);
        let metadata = self.path.metadata().map_err(failed)?;
        if !metadata.is_file() {
            return Err(Error::NotAFile(self.path.clone()));
        }
        let stamp = Stamp::of(&metadata);
        if self
            .state
            .as_ref()
            .is_some_and(|state| state.stamp == stamp)
        {
            return Ok(Change::None);
        }
        let mut file = File::open(&self.path).map_err(failed)?;
        if let Some(state) = &mut self.state
            && state.layout == Layout::Lines
            && stamp.identity == state.stamp.identity
            && stamp.length > state.stamp.length
            && witnesses(&mut file, state.offset).is_ok_and(|found| found == state.witnesses)
        {
            state.read_on(&mut file, stamp).map_err(failed)?;
            return Ok(Change::Appended);
        }
        let (format, layout) = detect(&self.path, &mut file, S::LARGEST_SAMPLE)?;
        let mut state = Progress {
            sink: S::start(format, &self.path),
            format,
            layout,
            stamp,
            offset: 0,
            line: 1,
            witnesses: Vec::new(),
            has_unfinished_line: false,
        };
        state.read_on(&mut file, stamp).map_err(failed)?;
        Ok(Change::Restarted(
            self.state.replace(state).map(|old| old.sink),
        ))
    }
}

impl<S: Sink> Progress<S> {
    fn read_on(&mut self, file: &mut File, stamp: Stamp) -> io::Result<()> {
        file.seek(SeekFrom::Start(self.offset))?;
        let mut input = BufReader::with_capacity(256 * 1024, file.take(stamp.length - self.offset));
        let mut bytes = Vec::new();
        if self.layout == Layout::Document {
            input.read_to_end(&mut bytes)?;
            framing::document_records(&bytes).for_each(|record| self.sink.take(record));
            return Ok(());
        }
        self.has_unfinished_line = false;
        while input.read_until(b'\n', &mut bytes)? > 0 {
            let is_ended = bytes.ends_with(b"\n");
            let record = framing::without_byte_order_mark(&bytes).trim_ascii();
            if !is_ended && !framing::is_whole_record(record) {
                self.has_unfinished_line = !record.is_empty();
                break;
            }
            if !record.is_empty() {
                self.sink.take(Ok(Record {
                    line: self.line,
                    bytes: record,
                }));
            }
            self.offset += bytes.len() as u64;
            self.line += u32::from(is_ended);
            bytes.clear();
        }
        self.witnesses = witnesses(file, self.offset)?;
        self.stamp = stamp;
        Ok(())
    }
}

fn witnesses(file: &mut File, offset: u64) -> io::Result<Vec<u8>> {
    let length = WITNESS_BYTES.min(offset);
    let mut bytes = Vec::new();
    for start in [0, offset - length] {
        file.seek(SeekFrom::Start(start))?;
        file.take(length).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn detect(
    path: &Path,
    file: &mut File,
    largest_sample: u64,
) -> Result<(&'static Format, Layout), Error> {
    let failed = |error| Error::reading(path, error);
    file.rewind().map_err(failed)?;
    let mut sample = Vec::new();
    let mut wanted = FIRST_SAMPLE_BYTES;
    loop {
        file.take(wanted - sample.len() as u64)
            .read_to_end(&mut sample)
            .map_err(failed)?;
        if let Some(format) = framing::detect(&sample) {
            return Ok((format, framing::layout(&sample)));
        }
        let is_whole = (sample.len() as u64) < wanted;
        if is_whole || wanted >= largest_sample || framing::is_enough(&sample) {
            let path = path.to_owned();
            return Err(match framing::first_damage(&sample).filter(|_| is_whole) {
                Some(problem) => Error::Damaged { path, problem },
                None if framing::without_byte_order_mark(&sample)
                    .trim_ascii()
                    .is_empty() =>
                {
                    Error::Empty(path)
                }
                None => Error::UnknownFormat(path),
            });
        }
        wanted *= 8;
    }
}
