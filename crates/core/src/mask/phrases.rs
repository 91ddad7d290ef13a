//! The phrases that the user asked to hide.

use std::ops::Range;

use regex::{Regex, RegexBuilder};

use super::span::{CUT, HiddenKind, Span};
use super::words::{is_ordinary, is_whole_word, segments};

/// Fewer letters than this before a cut give nothing away.
const SHORTEST_REMNANT: usize = 3;
/// How far a word is followed to each side of a match.
const LONGEST_WORD: usize = 40;

#[derive(Clone, Debug, Default)]
pub struct Phrases {
    list: Vec<String>,
    pattern: Option<Regex>,
}

impl Phrases {
    pub fn new(phrases: &[String]) -> Self {
        let mut list: Vec<_> = phrases
            .iter()
            .map(|phrase| phrase.trim().to_owned())
            .filter(|phrase| !phrase.is_empty())
            .collect();
        // The first alternative that matches wins, so no phrase may come before a longer one.
        list.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        let alternatives: Vec<_> = list.iter().map(|phrase| alternative(phrase)).collect();
        let pattern = (!list.is_empty()).then(|| {
            RegexBuilder::new(&alternatives.join("|"))
                .case_insensitive(true)
                .size_limit(usize::MAX)
                .build()
                .expect("escaped text is a valid pattern")
        });
        Self { list, pattern }
    }

    pub fn list(&self) -> &[String] {
        &self.list
    }

    pub fn find(&self, text: &str) -> Vec<Span> {
        let whole = self.pattern.iter().flat_map(|it| it.find_iter(text));
        let remnants = self.list.iter().filter_map(|phrase| remnant(text, phrase));
        whole
            .map(|found| found.range())
            .filter(|range| !is_inside_another_word(text, range))
            .chain(remnants)
            .map(|range| HiddenKind::Phrase.at(range))
            .collect()
    }
}

/// A line may break between two words, and a file name joins them with a sign.
fn alternative(phrase: &str) -> String {
    let words: Vec<_> = phrase.split_whitespace().map(regex::escape).collect();
    words.join(r"(?:\s+|[_.-]|%20)")
}

/// `test` in `pytest` is; `acme` in `acmecorp` or `AcmeClient` is not.
fn is_inside_another_word(text: &str, range: &Range<usize>) -> bool {
    if is_whole_word(text, range) {
        return false;
    }
    let length_of = |letters: &mut dyn Iterator<Item = char>| -> usize {
        let letters = letters.take(LONGEST_WORD).take_while(|c| c.is_alphabetic());
        letters.map(char::len_utf8).sum()
    };
    let start = range.start - length_of(&mut text[..range.start].chars().rev());
    let end = range.end + length_of(&mut text[range.end..].chars());
    let (found, word) = (&text[range.clone()], &text[start..end]);
    !segments(word).any(|segment| segment == found)
        && (found.chars().count() < 4 || is_ordinary(found) || is_ordinary(word))
}

/// The place where a cut text ends in the first letters of `phrase`.
pub fn remnant(text: &str, phrase: &str) -> Option<Range<usize>> {
    let kept = text.strip_suffix(CUT)?;
    let phrase = phrase.to_lowercase();
    let starts = kept.char_indices().rev().take(phrase.chars().count());
    starts
        .skip(SHORTEST_REMNANT - 1)
        .map(|(at, _)| at..kept.len())
        .filter(|range| phrase.starts_with(&kept[range.clone()].to_lowercase()))
        .filter(|range| is_whole_word(text, range))
        .last()
}
