//! Lets a search read through colour codes and through any depth of JSON escapes.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::span::Span;
use super::words::compile;

/// A tool's arguments inside a log line inside a tool's result are escaped three times.
const DEEPEST: usize = 4;

static COLOUR_CODE: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"(?:\x1b|\\+(?:u001[bB]|x1[bB]|033|e)|\^\[)\[[0-9;]*[mK]|\[[0-9]{1,2}(?:;[0-9]{1,3})*m",
    )
});

/// What `search` finds in `text` and in each of its decoded forms, as places in `text`.
pub fn search_all(text: &str, search: &dyn Fn(&str) -> Vec<Span>) -> Vec<Span> {
    search_from(0, text, search)
}

fn search_from(depth: usize, text: &str, search: &dyn Fn(&str) -> Vec<Span>) -> Vec<Span> {
    match without_colours(text) {
        Some(plain) => plain.trace(search_plain(depth, &plain.text, search)),
        None => search_plain(depth, text, search),
    }
}

fn search_plain(depth: usize, text: &str, search: &dyn Fn(&str) -> Vec<Span>) -> Vec<Span> {
    let mut spans = search(text);
    let Some((decoded, escapes)) = unescaped(text).filter(|_| depth < DEEPEST) else {
        return spans;
    };
    // A span that splits an escape has misread it, and would leave invalid JSON.
    let splits_escape = |at: usize| {
        let next = escapes.partition_point(|escape| escape.end <= at);
        escapes.get(next).is_some_and(|escape| escape.start < at)
    };
    spans.retain(|span| !splits_escape(span.range.start) && !splits_escape(span.range.end));
    spans.extend(decoded.trace(search_from(depth + 1, &decoded.text, search)));
    spans
}

/// A copy of a text with some parts replaced, which knows where each of its places came from.
#[derive(Default)]
struct Rewritten {
    text: String,
    /// Each replacement's place in the copy, and its end in the original.
    replacements: Vec<(Range<usize>, usize)>,
}

impl Rewritten {
    fn copied(&self) -> usize {
        self.replacements.last().map_or(0, |(_, end)| *end)
    }

    fn replace(&mut self, original: &str, part: Range<usize>, with: Option<char>) {
        self.text.push_str(&original[self.copied()..part.start]);
        let start = self.text.len();
        self.text.extend(with);
        self.replacements.push((start..self.text.len(), part.end));
    }

    fn finish(mut self, original: &str) -> Self {
        self.text.push_str(&original[self.copied()..]);
        self
    }

    fn trace(&self, mut spans: Vec<Span>) -> Vec<Span> {
        let place = |at: usize, passed: usize| match passed.checked_sub(1) {
            Some(last) => self.replacements[last].1 + at - self.replacements[last].0.end,
            None => at,
        };
        for Span { range, .. } in &mut spans {
            let all = &self.replacements;
            let before_start = all.partition_point(|(own, _)| own.end <= range.start);
            let before_end = all.partition_point(|(own, _)| own.start < range.end);
            *range = place(range.start, before_start)..place(range.end, before_end);
        }
        spans
    }
}

fn without_colours(text: &str) -> Option<Rewritten> {
    let mut plain = Rewritten::default();
    for code in COLOUR_CODE.find_iter(text) {
        plain.replace(text, code.range(), None);
    }
    (!plain.replacements.is_empty()).then(|| plain.finish(text))
}

/// The lines that hold escaped strings, decoded, and the places of their escapes.
/// A string's own quotes become line ends, so that no value runs past them.
fn unescaped(text: &str) -> Option<(Rewritten, Vec<Range<usize>>)> {
    if !text.contains('\\') {
        return None;
    }
    let (mut decoded, mut escapes) = (Rewritten::default(), Vec::new());
    let (mut start, mut skipped_from) = (0, 0);
    for line in text.split_inclusive('\n') {
        if let Some(parts) = parts_to_decode(line) {
            decoded.replace(text, skipped_from..start, None);
            for (part, character) in parts {
                let part = start + part.start..start + part.end;
                escapes.extend((part.len() > 1).then(|| part.clone()));
                decoded.replace(text, part, Some(character));
            }
            skipped_from = start + line.len();
        }
        start += line.len();
    }
    decoded.replace(text, skipped_from..text.len(), None);
    (!escapes.is_empty()).then_some((decoded, escapes))
}

/// None unless a quote comes before the first backslash, and every backslash starts an escape.
fn parts_to_decode(line: &str) -> Option<Vec<(Range<usize>, char)>> {
    if !line[..line.find('\\')?].contains(['"', '\'']) {
        return None;
    }
    let mut parts = Vec::new();
    let mut at = 0;
    while let Some(offset) = line[at..].find(['\\', '"']) {
        let start = at + offset;
        let (length, character) = match line.as_bytes()[start..] {
            [b'"', ..] => (1, '\n'),
            [_, b'n', ..] => (2, '\n'),
            [_, b'r', ..] => (2, '\r'),
            [_, b't' | b'b' | b'f', ..] => (2, '\t'),
            [_, own @ (b'"' | b'\'' | b'\\' | b'/'), ..] => (2, own.into()),
            [_, b'u', ..] => {
                let code = u32::from_str_radix(line.get(start + 2..start + 6)?, 16).ok()?;
                (
                    6,
                    char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER),
                )
            }
            _ => return None,
        };
        at = start + length;
        parts.push((start..at, character));
    }
    Some(parts)
}
