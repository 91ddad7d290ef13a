//! A pattern, and the test that a match must pass to be hidden.

use std::ops::Range;

use regex::Regex;

use crate::mask::span::{CUT, HiddenKind, Span};
use crate::mask::words::{compile, is_placeholder, is_whole_word, starts_word};

/// A match, with the text around it.
pub struct Found<'a> {
    text: &'a str,
    whole: Range<usize>,
    /// The part to hide: a group that took part, or else the whole.
    private: Range<usize>,
}

impl Found<'_> {
    pub fn value(&self) -> &str {
        &self.text[self.private.clone()]
    }

    /// The text before the whole match.
    pub fn before(&self) -> &str {
        &self.text[..self.whole.start]
    }

    /// The text after the part to hide.
    pub fn after(&self) -> &str {
        &self.text[self.private.end..]
    }

    pub fn is_cut(&self) -> bool {
        self.after().starts_with(CUT)
    }

    pub fn starts_word(&self) -> bool {
        starts_word(self.text, self.whole.start)
    }

    pub fn is_whole_word(&self) -> bool {
        is_whole_word(self.text, &self.whole)
    }

    pub fn is_filled_in(&self) -> bool {
        !is_placeholder(self.value())
    }
}

pub struct Rule {
    kind: HiddenKind,
    pattern: Regex,
    is_private: fn(&Found) -> bool,
}

impl Rule {
    pub fn new(kind: HiddenKind, pattern: &str, is_private: fn(&Found) -> bool) -> Self {
        Self {
            kind,
            pattern: compile(pattern),
            is_private,
        }
    }
}

pub fn apply(rules: &[Rule], text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    // Asking first spares most texts the cost of making room for the groups.
    for rule in rules.iter().filter(|rule| rule.pattern.is_match(text)) {
        for groups in rule.pattern.captures_iter(text) {
            let whole = groups.get_match();
            let mut parts: Vec<_> = groups.iter().skip(1).flatten().collect();
            if parts.is_empty() {
                parts.push(whole);
            }
            for part in parts {
                let found = Found {
                    text,
                    whole: whole.range(),
                    private: part.range(),
                };
                if (rule.is_private)(&found) {
                    // A full stop or a cut after the value belongs to the sentence.
                    let length = found.value().trim_end_matches(['.', CUT]).len();
                    spans.push(rule.kind.at(part.start()..part.start() + length));
                }
            }
        }
    }
    spans
}
