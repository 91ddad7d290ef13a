//! The places to hide in a text, and what the searches for them share.

use std::borrow::Cow;
use std::ops::Range;

use regex::Regex;

/// Where a reader cut a name or a title. What stands before it may be too short for its pattern.
pub const CUT: char = '…';

pub struct Span {
    pub range: Range<usize>,
    pub stand_in: &'static str,
}

/// Replaces each span with its stand-in and its line ends. Spans that overlap become one.
pub fn cover(text: &str, mut spans: Vec<Span>) -> Cow<'_, str> {
    spans.retain(|span| !span.range.is_empty());
    if spans.is_empty() {
        return Cow::Borrowed(text);
    }
    spans.sort_by_key(|span| span.range.start);
    let mut covered = String::with_capacity(text.len());
    let mut done = 0;
    for Span { range, stand_in } in spans {
        if range.start >= done {
            covered.extend([&text[done..range.start], stand_in]);
            done = range.start;
        }
        if range.end > done {
            covered.extend(text[done..range.end].matches('\n'));
            done = range.end;
        }
    }
    Cow::Owned(covered + &text[done..])
}

pub fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a built-in pattern is valid")
}

/// Whether a word starts at `at`. An escape such as `\n`, `\u003e`, `%20` or a colour code ends the one before.
pub fn starts_word(text: &str, at: usize) -> bool {
    match &text.as_bytes()[..at] {
        [.., b'\\', b'n' | b'r' | b't'] | [.., b'\\', b'u', _, _, _, _] | [.., b'%', _, _] => true,
        [.., b'0'..=b'9' | b'[', b'm'] | [] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}

/// Leaves out the end of an escape that a match began in, so that JSON stays valid.
pub fn after_escape(text: &str, range: Range<usize>) -> Range<usize> {
    let is_escaped = text[..range.start].ends_with('\\');
    let skipped = match &text.as_bytes()[range.clone()] {
        [b'n' | b'r' | b't', ..] if is_escaped => 1,
        [b'u', b'0', b'0', b'0'..=b'7', last, ..] if is_escaped && last.is_ascii() => 5,
        _ => 0,
    };
    range.start + skipped..range.end
}

pub fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

pub fn mixes_letters_and_digits(text: &str) -> bool {
    has_digit(text) && text.bytes().any(|byte| byte.is_ascii_alphabetic())
}

/// `$TOKEN`, `${{ secrets.X }}`, `{key}`, `<your key>` or `%s`: the place for a secret, and not one.
pub fn is_placeholder(value: &str) -> bool {
    let is_variable = |name: &str| {
        name.starts_with(['{', '('])
            || !name.contains(|c: char| !c.is_ascii_uppercase() && c != '_')
            || !name.contains(|c: char| !c.is_ascii_lowercase() && c != '_')
    };
    value.strip_prefix('$').is_some_and(is_variable)
        || (value.starts_with('{') && value.ends_with('}'))
        || (value.starts_with('<') && value.ends_with('>'))
        || (value.starts_with('[') && value.ends_with(']'))
        || value == "%s"
        || !value.contains(char::is_alphanumeric)
}
