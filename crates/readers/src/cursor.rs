//! Finds a log's format, and reads its records from the start or on from where the last read stopped.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use ctxview_core::model::Problem;

use crate::database::Database;
use crate::decode::{self, LARGEST_FILE, LONGEST_LINE};
use crate::error::Error;
use crate::files::LogLocation;
use crate::foreign::refusal_of_text;
use crate::format::{Format, Formats};
use crate::framing::{self, Framing, Record};
use crate::line_parts::{LinePart, LineParts};
use crate::message_lists;

/// How much of the start and of the end of what was read is compared, to notice a rewritten file.
const EDGE_BYTES: u64 = 512;
const BUFFER_BYTES: usize = 256 * 1024;
const FIRST_SAMPLE_BYTES: u64 = 16 * 1024;
/// A JSON document tells its format only once it is read whole.
const LARGEST_SAMPLE_BYTES: u64 = LONGEST_LINE + 1;

/// What a log is read into: its threads, or only their outlines.
pub trait Sink: Sized {
    fn start(format: &'static Format, log: &LogLocation) -> Self;

    /// `id` is the thread that is wanted.
    fn of_database(formats: Formats, database: &Database, id: Option<&str>) -> Result<Self, Error>;

    fn take(&mut self, record: Result<Record, Problem>);

    /// Called when the records at hand are used up.
    fn pause(&mut self) {}

    /// Whether appended records can be taken. If not, a changed log is read from its start.
    fn can_read_on(&self) -> bool {
        true
    }
}

/// How far a log has been read.
pub struct RecordCursor {
    framing: Framing,
    is_encoded: bool,
    offset: u64,
    /// The line that `offset` is on.
    line: u32,
    /// The first and the last bytes that were read.
    edges: Vec<u8>,
    /// What is wrong with a last line that could not be read yet.
    unfinished_line: Option<Problem>,
}

impl RecordCursor {
    fn new(framing: Framing, is_encoded: bool) -> Self {
        Self {
            framing,
            is_encoded,
            offset: 0,
            line: 1,
            edges: Vec::new(),
            unfinished_line: None,
        }
    }

    /// A half-written last line. It is a problem only for someone who will not wait for the rest.
    pub fn unfinished_line(&self) -> Option<Problem> {
        self.unfinished_line.clone()
    }

    /// Whether the log's lines can be read from an offset.
    pub fn is_plain(&self) -> bool {
        self.framing == Framing::Lines && !self.is_encoded
    }

    /// Whether what was read is still there, so that reading can go on after it.
    pub fn can_read_on(&self, file: &mut (impl Read + Seek)) -> bool {
        self.is_plain() && edges(file, self.offset).is_ok_and(|found| found == self.edges)
    }

    /// Reads up to byte `length` of the file. Past a limit, the error's kind is `FileTooLarge`.
    pub fn read_on(
        &mut self,
        file: &mut (impl Read + Seek),
        length: u64,
        sink: &mut impl Sink,
    ) -> io::Result<()> {
        let outcome = self.read_to(file, length, sink);
        // The records before an error count too.
        sink.pause();
        outcome
    }

    fn read_to(
        &mut self,
        file: &mut (impl Read + Seek),
        length: u64,
        sink: &mut impl Sink,
    ) -> io::Result<()> {
        check_size(length)?;
        file.seek(SeekFrom::Start(self.offset))?;
        let rest = file.take(length - self.offset);
        if self.is_encoded {
            // Measuring first makes the refusal quick, and keeps what is refused out of memory.
            check_size(decoded_length(rest)?)?;
            file.rewind()?;
            return match self.read_from(decode::decoded(file.take(length))?, sink) {
                Err(error) if error.kind() != io::ErrorKind::FileTooLarge => {
                    let message = format!(
                        "the compressed data breaks off here ({error}); get a whole copy of the file"
                    );
                    sink.take(Err(Problem {
                        line: Some(self.line),
                        message,
                    }));
                    Ok(())
                }
                outcome => outcome,
            };
        }
        self.read_from(BufReader::with_capacity(BUFFER_BYTES, rest), sink)?;
        self.edges = edges(file, self.offset)?;
        Ok(())
    }

    fn read_from(&mut self, mut input: impl BufRead, sink: &mut impl Sink) -> io::Result<()> {
        let mut bytes = Vec::new();
        if self.framing == Framing::Document {
            let length = input.take(LONGEST_LINE + 1).read_to_end(&mut bytes)?;
            if length as u64 > LONGEST_LINE {
                return Err(long_document());
            }
            framing::document_records(&bytes).for_each(|record| sink.take(record));
            return Ok(());
        }
        self.unfinished_line = None;
        loop {
            let buffer = input.fill_buf()?;
            // Most lines lie whole in the buffer, and need no copy.
            if let Some(end) = memchr::memchr(b'\n', buffer) {
                self.take_line(&buffer[..=end], sink);
                input.consume(end + 1);
                continue;
            }
            bytes.clear();
            if !read_line(&mut input, &mut bytes)? {
                return Ok(());
            }
            if bytes.len() as u64 > LONGEST_LINE {
                return Err(long_line(self.line));
            }
            self.take_line(&bytes, sink);
        }
    }

    fn take_line(&mut self, bytes: &[u8], sink: &mut impl Sink) {
        let (line, is_ended) = (self.line, bytes.ends_with(b"\n"));
        let content = decode::without_byte_order_mark(bytes).trim_ascii();
        let mut waiting: &[u8] = &[];
        // Splitting takes a parse, so a line that looks whole is left for the sink to split.
        if is_ended && content.starts_with(b"{") && content.ends_with(b"}") {
            sink.take(Ok(Record {
                line,
                bytes: content,
            }));
        } else {
            let mut parts = LineParts::new(bytes.strip_suffix(b"\n").unwrap_or(bytes), is_ended);
            for part in &mut parts {
                sink.take(match part {
                    LinePart::Record(bytes) => Ok(Record { line, bytes }),
                    LinePart::Padding => Err(framing::padded(line)),
                });
            }
            waiting = parts.rest();
        }
        self.unfinished_line = waiting.first().map(|first| match first {
            0 => framing::padded(line),
            _ => unfinished(line),
        });
        self.offset += (bytes.len() - waiting.len()) as u64;
        self.line += u32::from(is_ended);
    }
}

fn unfinished(line: u32) -> Problem {
    let message = "the last line is unfinished; if the agent is still writing, read the file again";
    Problem {
        line: Some(line),
        message: message.into(),
    }
}

/// A log's format, and a cursor at its start. `path` names the log in errors.
pub fn detect_format(
    formats: Formats,
    path: &Path,
    file: &mut (impl Read + Seek),
) -> Result<(&'static Format, RecordCursor), Error> {
    let failed = |error| Error::reading(path, error);
    file.rewind().map_err(failed)?;
    let mut file = BufReader::new(file);
    let is_encoded = decode::is_encoded(file.fill_buf().map_err(failed)?);
    let mut content = decode::decoded(file).map_err(failed)?;
    let mut sample = Vec::new();
    let mut wanted = FIRST_SAMPLE_BYTES;
    loop {
        let read = (&mut content)
            .take(wanted - sample.len() as u64)
            .read_to_end(&mut sample);
        let can_grow = sample.len() as u64 == wanted && wanted < LARGEST_SAMPLE_BYTES;
        let start = decode::without_byte_order_mark(&sample);
        if let Some(refusal) = refusal_of_text(path, start) {
            return Err(refusal);
        }
        let needs_more = can_grow && message_lists::starts_with_one(start);
        if let Some(format) = framing::detect(formats, &sample).filter(|_| !needs_more) {
            return Ok((
                format.map_err(|foreign| foreign.refusal(path))?,
                RecordCursor::new(framing::framing(&sample), is_encoded),
            ));
        }
        read.map_err(failed)?;
        let is_whole = (sample.len() as u64) < wanted;
        if is_whole || wanted >= LARGEST_SAMPLE_BYTES || framing::is_enough(&sample) {
            return Err(why_unknown(formats, path, &sample, is_whole));
        }
        wanted = LARGEST_SAMPLE_BYTES.min(wanted * 8);
    }
}

fn why_unknown(formats: Formats, path: &Path, sample: &[u8], is_whole: bool) -> Error {
    if sample.len() as u64 > LONGEST_LINE {
        if !sample.contains(&b'\n') {
            return Error::reading(path, long_line(1));
        }
        if framing::framing(sample) == Framing::Document {
            return Error::reading(path, long_document());
        }
    }
    let path = path.to_owned();
    match framing::first_damage(sample).filter(|_| is_whole) {
        Some(problem) => Error::Damaged { path, problem },
        None if decode::without_byte_order_mark(sample)
            .trim_ascii()
            .is_empty() =>
        {
            Error::Empty(path)
        }
        None => Error::unknown_format(&path, formats),
    }
}

/// Stops just past the longest line allowed. False at the end of the input.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    // `read_until` would look for the line's end without vector instructions.
    while line.last() != Some(&b'\n') && line.len() as u64 <= LONGEST_LINE {
        let buffer = input.fill_buf()?;
        let length = memchr::memchr(b'\n', buffer).map_or(buffer.len(), |end| end + 1);
        if length == 0 {
            break;
        }
        line.extend_from_slice(&buffer[..length]);
        input.consume(length);
    }
    Ok(!line.is_empty())
}

/// The length of the content, as far as it can be decoded and up to just past the limit.
fn decoded_length(file: impl Read) -> io::Result<u64> {
    let mut content = decode::decoded(file)?.take(LARGEST_FILE + 1);
    // Damage is reported when the records before it have been read.
    let _ = io::copy(&mut content, &mut io::sink());
    Ok(LARGEST_FILE + 1 - content.limit())
}

fn check_size(length: u64) -> io::Result<()> {
    if length > LARGEST_FILE {
        return Err(too_large(format!(
            "more than {} GB of content",
            LARGEST_FILE >> 30
        )));
    }
    Ok(())
}

fn long_line(line: u32) -> io::Error {
    too_large(format!(
        "more than {} MB on line {line}",
        LONGEST_LINE >> 20
    ))
}

fn long_document() -> io::Error {
    too_large(format!(
        "a JSON document of more than {} MB",
        LONGEST_LINE >> 20
    ))
}

fn too_large(limit: String) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, limit)
}

fn edges(file: &mut (impl Read + Seek), offset: u64) -> io::Result<Vec<u8>> {
    let length = EDGE_BYTES.min(offset);
    let mut bytes = Vec::new();
    for start in [0, offset - length] {
        file.seek(SeekFrom::Start(start))?;
        file.take(length).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
