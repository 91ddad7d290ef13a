//! The phrases that the user asked to hide.

use std::cmp::Reverse;
use std::ops::Range;

use regex::{Regex, RegexBuilder};

use super::find::names_a_product;
use super::span::{CUT, HiddenKind, Span};
use super::words::{is_ordinary, is_whole_word, segments};

/// Fewer letters than this before a cut give nothing away.
const SHORTEST_CUT_OFF_START: usize = 3;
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
        list.sort();
        let parts = list.iter().flat_map(|phrase| distinct_words(phrase));
        let mut all: Vec<_> = list.iter().map(String::as_str).chain(parts).collect();
        // The first alternative that matches wins, so no phrase may come before a longer one.
        all.sort_by_key(|phrase| Reverse(phrase.len()));
        let alternatives: Vec<_> = all.into_iter().map(alternative).collect();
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
        let cut_off = self
            .list
            .iter()
            .filter_map(|phrase| cut_off_start(text, phrase));
        whole
            .map(|found| found.range())
            .filter(|range| !is_inside_another_word(text, range))
            .chain(cut_off)
            .map(|range| HiddenKind::Phrase.at(range))
            .collect()
    }
}

/// The words of a name that identify it alone, such as a surname.
fn distinct_words(phrase: &str) -> impl Iterator<Item = &str> {
    let is_name = phrase.split_whitespace().count() <= 4;
    phrase.split_whitespace().filter(move |word| {
        let is_proper =
            word.starts_with(char::is_uppercase) && word.chars().all(char::is_alphabetic);
        is_name
            && is_proper
            && word.chars().count() >= 4
            && !is_ordinary(word)
            && !names_a_product(word)
    })
}

/// A line may break between two words, and a file name joins them with a sign.
fn alternative(phrase: &str) -> String {
    let words: Vec<_> = phrase.split_whitespace().map(regex::escape).collect();
    words.join(r"(?:\s+|[_.-]|%20)")
}

/// True for `test` in `pytest`; false for `acme` in `acmecorp` or `AcmeClient`.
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
pub fn cut_off_start(text: &str, phrase: &str) -> Option<Range<usize>> {
    let kept = text.strip_suffix(CUT)?;
    let phrase = phrase.to_lowercase();
    let starts = kept.char_indices().rev().take(phrase.chars().count());
    starts
        .skip(SHORTEST_CUT_OFF_START - 1)
        .map(|(at, _)| at..kept.len())
        .filter(|range| phrase.starts_with(&kept[range.clone()].to_lowercase()))
        .filter(|range| is_whole_word(text, range))
        .last()
}
