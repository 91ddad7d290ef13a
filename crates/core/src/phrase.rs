//! Finds words in a block whatever their case, white space, line numbers, JSON escapes and normal form.

use std::borrow::Cow;
use std::ops::Range;

use regex::{Regex, RegexBuilder};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

use crate::mask::{MaskedBlock, MaskedText};
use crate::model::{Block, Category};

/// White space, and what a harness puts at the start of a file's lines: a number or a quote mark.
const BETWEEN_WORDS: &str = r"(?:\s|\n[ \t]*(?:L?[0-9]+(?:[\t→:.]| ?[|│])|>))+";

/// JSON may stand inside a string of JSON.
const MOST_ESCAPE_LEVELS: usize = 2;

type Decoder = fn(&Block) -> Cow<str>;

/// The ways to read a block, from the one that is best to show.
const DECODERS: [Decoder; 3] = [readable, as_logged, normalised];

#[derive(Debug)]
pub struct Phrase(Regex);

/// A phrase's first place in a block.
pub struct Hit<'a> {
    /// The block's text, as it had to be read to find the phrase.
    pub text: Cow<'a, str>,
    pub range: Range<usize>,
    decoder: Decoder,
}

impl Phrase {
    /// None without words, or with many hundreds.
    pub fn new(words: &str) -> Option<Self> {
        let pattern_of = |words: &str| {
            let words: Vec<_> = words.split_whitespace().map(regex::escape).collect();
            (!words.is_empty()).then(|| words.join(BETWEEN_WORDS))
        };
        let mut patterns = vec![pattern_of(words)?];
        patterns.extend(pattern_of(&words.nfkc().collect::<String>()));
        patterns.dedup();
        let mut pattern = RegexBuilder::new(&patterns.join("|"));
        pattern.case_insensitive(true).build().ok().map(Self)
    }

    pub fn find<'a>(&self, block: &'a Block) -> Option<Hit<'a>> {
        let mut was_searched_as_logged = false;
        DECODERS.into_iter().find_map(|decoder| {
            let text = decoder(block);
            let is_as_logged = matches!(text, Cow::Borrowed(_));
            if is_as_logged && std::mem::replace(&mut was_searched_as_logged, true) {
                return None;
            }
            let range = self.0.find(&text)?.range();
            Some(Hit {
                text,
                range,
                decoder,
            })
        })
    }

    /// The text of a masked block, and the phrase's first place in it.
    pub fn find_shown(&self, block: MaskedBlock) -> Option<(MaskedText, Range<usize>)> {
        DECODERS.into_iter().find_map(|decoder| {
            let text = block.decoded(decoder);
            let range = self.0.find(&text)?.range();
            Some((text, range))
        })
    }

    /// The phrase's first places in `text` itself, where it may be spelled with JSON's escapes.
    pub fn places_in(&self, text: &str, most: usize) -> Vec<Range<usize>> {
        self.places_under_escapes(text, most, MOST_ESCAPE_LEVELS)
    }

    fn places_under_escapes(&self, text: &str, most: usize, levels: usize) -> Vec<Range<usize>> {
        let matches = self.0.find_iter(text).take(most);
        let mut places: Vec<_> = matches.map(|found| found.range()).collect();
        if levels > 0 && text.contains('\\') {
            let decoded = self.places_under_escapes(&unescaped(text), most, levels - 1);
            let in_text = |at| offset_before_unescaping(text, at);
            places.extend(decoded.iter().map(|it| in_text(it.start)..in_text(it.end)));
            places.sort_by_key(|place| place.start);
            places.dedup_by(|later, earlier| later.start < earlier.end);
            places.truncate(most);
        }
        places
    }
}

fn as_logged(block: &Block) -> Cow<'_, str> {
    Cow::Borrowed(&block.text)
}

/// In Unicode's compatibility form, and without the escapes of JSON, also where that is inside JSON.
fn normalised(block: &Block) -> Cow<'_, str> {
    let mut text = as_logged(block);
    for _ in 0..MOST_ESCAPE_LEVELS {
        if text.contains('\\') {
            text = unescaped(&text).into();
        }
    }
    match text.is_ascii() || is_nfkc_quick(text.chars()) == IsNormalized::Yes {
        true => text,
        false => text.nfkc().collect(),
    }
}

impl Hit<'_> {
    /// The text of `copy` from the line on which the phrase starts in the original.
    pub fn line_in(&self, copy: MaskedBlock) -> MaskedText {
        let line = self.text[..self.range.start].matches('\n').count();
        let text = copy.decoded(self.decoder);
        text.slice_ref(text.splitn(line + 1, '\n').nth(line).unwrap_or_default())
    }
}

/// A block's text as the model reads it: JSON without its escapes.
pub fn readable(block: &Block) -> Cow<'_, str> {
    let is_json = block.category == Category::ToolCalls || block.text.starts_with(['{', '[']);
    if is_json && block.text.contains('\\') {
        Cow::Owned(unescaped(&block.text))
    } else {
        Cow::Borrowed(&block.text)
    }
}

/// What is no JSON escape stays, as arguments may be a script or cut short.
pub fn unescaped(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    while let Some(at) = rest.find('\\') {
        text.push_str(&rest[..at]);
        let (character, length) = escape_at(&rest[at..]).unwrap_or(('\\', 1));
        text.push(character);
        rest = &rest[at + length..];
    }
    text + rest
}

/// Where byte `at` of `unescaped(text)` stands in `text`.
fn offset_before_unescaping(text: &str, at: usize) -> usize {
    let (mut in_text, mut in_unescaped) = (0, 0);
    while let Some(gap) = text[in_text..].find('\\')
        && in_unescaped + gap < at
    {
        let (character, length) = escape_at(&text[in_text + gap..]).unwrap_or(('\\', 1));
        in_text += gap + length;
        in_unescaped += gap + character.len_utf8();
    }
    in_text + (at - in_unescaped)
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
