//! Finds a file's records and its format from its content alone.

use ctxview_core::model::Problem;
use serde::de::IgnoredAny;

use crate::decode::without_byte_order_mark;
use crate::foreign::ForeignFormat;
use crate::format::{Format, Formats};
use crate::line_parts::LineParts;
use crate::message_lists;
use crate::record::parse_records;

/// How many records may go unrecognised before the file is taken to be something else.
const RECORDS_TRIED: usize = 200;
const LONGEST_STATUS_BYTES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// One record on each line. It can be followed as it grows.
    Lines,
    /// A JSON array of records, or records that span lines. It is read again when it changes.
    Document,
}

pub struct Record<'a> {
    pub line: u32,
    pub bytes: &'a [u8],
}

/// The framing of a file that starts with `sample`, which holds at least its first record.
pub fn framing(sample: &[u8]) -> Framing {
    let (status, content) = split_off_status(sample);
    let first_line = lines(content).next().unwrap_or_default().trim_ascii();
    let opens_array = first_line
        .strip_prefix(b"[")
        .is_some_and(|rest| matches!(rest.trim_ascii().first(), None | Some(b'{')));
    // A comment may stand before it.
    let opens_alone = lines(content)
        .take(3)
        .take_while(|line| !line.starts_with(b"{\""))
        .any(|line| matches!(line.trim_ascii_end(), b"{" | b"["));
    let has_lists = || message_lists::has_several(content);
    let is_one_record = || {
        let mut records = document_records(sample);
        let Some(Ok(first)) = records.next() else {
            return false;
        };
        first.bytes.contains(&b'\n') || (!status.is_empty() && records.next().is_none())
    };
    if opens_array || has_lists() || opens_alone || is_one_record() {
        Framing::Document
    } else {
        Framing::Lines
    }
}

/// A format that has a reader, or one that is refused by name.
type Detected = Result<&'static Format, ForeignFormat>;

/// The format of a file that starts with `sample`.
pub(crate) fn detect(formats: Formats, sample: &[u8]) -> Option<Detected> {
    match framing(sample) {
        Framing::Lines => recognise(formats, lines(sample)),
        Framing::Document => recognise(
            formats,
            document_records(sample)
                .flatten()
                .map(|record| record.bytes),
        ),
    }
}

/// Whether a longer sample could not change what [`detect`] says.
pub fn is_enough(sample: &[u8]) -> bool {
    framing(sample) == Framing::Lines && lines(sample).nth(RECORDS_TRIED).is_some()
}

/// A bracket alone proves nothing: Markdown, TOML, INI and many plain logs start with one.
pub fn starts_like_json(sample: &[u8]) -> bool {
    let mut signs = without_byte_order_mark(sample)
        .iter()
        .filter(|byte| !byte.is_ascii_whitespace());
    matches!(
        (signs.next(), signs.next()),
        (Some(b'{'), Some(b'"' | b'\'') | None) | (Some(b'['), Some(b'{'))
    )
}

/// Why a file that starts like JSON yields no first record.
pub fn first_damage(sample: &[u8]) -> Option<Problem> {
    let first = document_records(sample).next();
    let first = first.filter(|_| starts_like_json(sample));
    let mut problem = first?.err()?;
    let whole = serde_json::from_slice::<IgnoredAny>(without_byte_order_mark(sample));
    if whole.is_err_and(|error| error.is_eof()) {
        problem.message =
            "the first record is unfinished; if the agent is still writing, open the file again"
                .into();
    }
    Some(problem)
}

fn lines(sample: &[u8]) -> impl Iterator<Item = &[u8]> {
    without_byte_order_mark(sample)
        .split(|byte| *byte == b'\n')
        .filter(|line| !line.trim_ascii().is_empty())
}

fn recognise<'a>(formats: Formats, records: impl Iterator<Item = &'a [u8]>) -> Option<Detected> {
    let mut values = records
        .take(RECORDS_TRIED)
        // Source code and prose may quote a record.
        .filter(|bytes| matches!(bytes.trim_ascii_start().first(), Some(b'{' | b'[' | 0)))
        .flat_map(parse_records);
    values.find_map(|value| {
        if let Some(foreign) = ForeignFormat::of_record(&value) {
            return Some(Err(foreign));
        }
        let mut formats = formats.iter().copied();
        formats.find(|format| (format.recognises)(&value)).map(Ok)
    })
}

/// Any plain words before the first record, such as `Exporting session: ID`, and the rest.
fn split_off_status(document: &[u8]) -> (&[u8], &[u8]) {
    let document = without_byte_order_mark(document);
    let start = &document[..document.len().min(LONGEST_STATUS_BYTES)];
    let brace = memchr::memchr(b'{', start).unwrap_or(0);
    let is_word = |byte: &u8| *byte != b'[' && !byte.is_ascii_whitespace();
    let end = start[..brace].iter().rposition(is_word);
    let status = &start[..end.map_or(0, |last| last + 1)];
    // Quotes and braces are the remains of a record, and NUL stands for a lost one.
    let is_damage = status.iter().any(|byte| b"\"}\0".contains(byte));
    document.split_at(if is_damage { 0 } else { status.len() })
}

/// The records of a [`Framing::Document`]. A damaged record costs that record only.
pub fn document_records(document: &[u8]) -> impl Iterator<Item = Result<Record<'_>, Problem>> {
    let (status, mut rest) = split_off_status(document);
    let mut line = 1 + count_lines(status);
    let lists_are_records = message_lists::has_several(rest);
    let opening: &[u8] = if lists_are_records { b"[" } else { b"{" };
    std::iter::from_fn(move || {
        let start = (0..rest.len()).find(|at| {
            let opens_list = lists_are_records && message_lists::opens_list(&rest[*at..]);
            opens_list || !b"[], \t\r\n".contains(&rest[*at])
        })?;
        let gap = &rest[..start];
        let indent = &gap[gap
            .iter()
            .rposition(|byte| *byte != b' ' && *byte != b'\t')
            .map_or(0, |at| at + 1)..];
        line += count_lines(gap);
        rest = &rest[start..];
        if rest[0] == 0 {
            rest = &rest[rest.iter().take_while(|byte| **byte == 0).count()..];
            return Some(Err(padded(line)));
        }

        let mut values = serde_json::Deserializer::from_slice(rest).into_iter::<IgnoredAny>();
        let (length, record) = match values.next()? {
            Ok(_) => (
                values.byte_offset(),
                Ok(Record {
                    line,
                    bytes: &rest[..values.byte_offset()],
                }),
            ),
            Err(error) => {
                let on_a_later_line =
                    || memchr::memmem::find(rest, &[b"\n", indent, opening].concat());
                let next_record = next_on_this_line(rest).or_else(on_a_later_line);
                (
                    next_record.unwrap_or(rest.len()),
                    Err(damaged(line + error.line().max(1) as u32 - 1, &error)),
                )
            }
        };
        line += count_lines(&rest[..length]);
        rest = &rest[length..];
        Some(record)
    })
}

/// Where padding or a whole record follows the damaged record that `text` starts with.
fn next_on_this_line(text: &[u8]) -> Option<usize> {
    let line = &text[..memchr::memchr(b'\n', text).unwrap_or(text.len())];
    let mut parts = LineParts::new(line, true);
    parts.next();
    let rest = parts.rest();
    (!rest.is_empty()).then(|| line.len() - rest.len())
}

fn count_lines(bytes: &[u8]) -> u32 {
    memchr::memchr_iter(b'\n', bytes).count() as u32
}

/// The problem to report for a run of NUL bytes.
pub fn padded(line: u32) -> Problem {
    let message = "NUL bytes, as a crash leaves them; whatever was written in their place is lost";
    Problem {
        line: Some(line),
        message: message.into(),
    }
}

/// The problem to report for a record that is not valid JSON.
pub fn damaged(line: u32, error: &serde_json::Error) -> Problem {
    let cause = error.to_string();
    let cause = cause
        .rsplit_once(" at line ")
        .map_or(cause.as_str(), |(cause, _)| cause);
    if cause.contains("recursion limit") {
        let message = "nested more than 128 levels deep, which is past ctxview's limit; this record was skipped";
        return Problem {
            line: Some(line),
            message: message.into(),
        };
    }
    Problem {
        line: Some(line),
        message: format!(
            "not valid JSON ({cause}, column {}); mend or delete this record",
            error.column()
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MESSAGE: &str = r#"{"type": "user_msg", "content": "hi"}"#;

    fn framing(file: &str) -> Option<Framing> {
        detect(crate::FORMATS, file.as_bytes()).map(|_| super::framing(file.as_bytes()))
    }

    #[test]
    fn the_framing_follows_from_the_content() {
        assert_eq!(
            framing(&format!("\u{feff}\r\n{MESSAGE}\r\n")),
            Some(Framing::Lines)
        );
        assert_eq!(
            framing(&format!("{{\"type\": \"us\n{MESSAGE}\n")),
            Some(Framing::Lines)
        );
        assert_eq!(framing(&format!("[{MESSAGE}]")), Some(Framing::Document));
        assert_eq!(
            framing(&MESSAGE.replace(", ", ",\n")),
            Some(Framing::Document)
        );
        let fenced = format!("```json\n{}\n```", MESSAGE.replace('{', "{\n"));
        assert_eq!(framing(&fenced), Some(Framing::Document));
        assert_eq!(framing(r#"{"name": "a package"}"#), None);
    }

    #[test]
    fn a_damaged_element_costs_that_element_only() {
        let document = "[\n  {\n    \"a\": 1\n  },\n  {\n    \"b\": oops\n  },\n  {\"c\": 3}\n]";
        let lines: Vec<_> = document_records(document.as_bytes())
            .map(|record| {
                record
                    .map(|record| record.line)
                    .map_err(|problem| problem.line)
            })
            .collect();
        assert_eq!(lines, [Ok(2), Err(Some(6)), Ok(8)]);
    }
}
