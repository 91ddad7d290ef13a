//! Finds words in a block whatever their case, white space and JSON escapes.

use std::borrow::Cow;
use std::ops::Range;

use ctxview_core::mask::{MaskedBlock, MaskedText};
use ctxview_core::model::{Block, Category};
use regex::{Regex, RegexBuilder};

pub(crate) struct Phrase(Regex);

/// A phrase's first place in a block.
pub(crate) struct Hit<'a> {
    /// The block's text, with its escapes undone unless the phrase needs them.
    pub text: Cow<'a, str>,
    pub range: Range<usize>,
}

impl Phrase {
    /// None without words, or with many thousands.
    pub fn new(words: &str) -> Option<Self> {
        let words: Vec<_> = words.split_whitespace().map(regex::escape).collect();
        words.first()?;
        let mut pattern = RegexBuilder::new(&words.join(r"\s+"));
        pattern.case_insensitive(true).build().ok().map(Self)
    }

    pub fn find<'a>(&self, block: &'a Block) -> Option<Hit<'a>> {
        let hit = |text: Cow<'a, str>| {
            let range = self.0.find(&text)?.range();
            Some(Hit { text, range })
        };
        match readable(block) {
            text @ Cow::Borrowed(_) => hit(text),
            text => hit(text).or_else(|| hit(Cow::Borrowed(&block.text))),
        }
    }

    /// The readable text of a masked block, and the phrase's first place in it.
    pub fn find_shown(&self, block: MaskedBlock) -> Option<(MaskedText, Range<usize>)> {
        let hit = |text: MaskedText| {
            self.0
                .find(&text)
                .map(|found| (text.clone(), found.range()))
        };
        hit(block.decoded(readable)).or_else(|| hit(block.text()))
    }
}

impl Hit<'_> {
    /// The text of `copy` from the line on which the phrase starts in the original.
    pub fn line_in(&self, copy: MaskedBlock) -> MaskedText {
        let line = self.text[..self.range.start].matches('\n').count();
        let text = copy.decoded(readable);
        text.slice_ref(text.splitn(line + 1, '\n').nth(line).unwrap_or_default())
    }
}

/// A block's text as the model reads it: JSON without its escapes.
pub(crate) fn readable(block: &Block) -> Cow<'_, str> {
    let is_json = block.category == Category::ToolCalls || block.text.starts_with(['{', '[']);
    if is_json && block.text.contains('\\') {
        Cow::Owned(unescaped(&block.text))
    } else {
        Cow::Borrowed(&block.text)
    }
}

/// What is no JSON escape stays, as arguments may be a script or cut short.
pub(crate) fn unescaped(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    while let Some(at) = rest.find('\\') {
        text.push_str(&rest[..at]);
        let (character, length) = escape_at(&rest[at..]).unwrap_or(('\\', 1));
        text.push(character);
        rest = &rest[at + length..];
    }
    text + rest
}

/// The character for which the escape at the start of `text` stands, and the escape's length.
fn escape_at(text: &str) -> Option<(char, usize)> {
    let code_point = |length| {
        let quoted = format!("\"{}\"", text.get(..length)?);
        Some((serde_json::from_str(&quoted).ok()?, length))
    };
    match text.as_bytes().get(1)? {
        b'n' => Some(('\n', 2)),
        b't' => Some(('\t', 2)),
        b'r' => Some(('\r', 2)),
        &byte @ (b'"' | b'\\' | b'/') => Some((byte.into(), 2)),
        // Beyond the basic plane a character takes two escapes.
        b'u' => code_point(6).or_else(|| code_point(12)),
        _ => None,
    }
}
