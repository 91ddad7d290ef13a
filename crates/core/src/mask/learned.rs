//! The values that were found private in one place, and so are hidden in every other.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use aho_corasick::AhoCorasick;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::phrases::cut_off_start;
use super::span::{CUT, HiddenKind, Span};
use super::words::{is_generic, is_ordinary, is_whole_word};
use super::{decoding, find};
use crate::model::Thread;

/// A longer value is found by its look, and would only slow the search.
const LONGEST_VALUE: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct Learned {
    kinds: BTreeMap<String, HiddenKind>,
    /// In the order of the searcher's patterns.
    values: Vec<Value>,
    searcher: Option<AhoCorasick>,
    /// The spans in each text that was read, so that masking the text does not search it again.
    found: FxHashMap<Arc<str>, Vec<Span>>,
}

#[derive(Clone, Debug)]
struct Value {
    text: String,
    kind: HiddenKind,
    /// A value that is an ordinary word, such as `max`, is hidden only alone and in its own spelling.
    is_ordinary: bool,
}

impl Learned {
    /// Reads a thread, of whose blocks the first `known_blocks` were read before.
    pub fn read_thread(&mut self, thread: &Thread, known_blocks: usize) {
        let blocks = thread.blocks().iter().skip(known_blocks);
        let texts = blocks.chain(thread.unsent()).map(|it| it.text.clone());
        self.read(texts.chain(thread.project.as_deref().map(Arc::from)));
    }

    pub fn read(&mut self, texts: impl IntoIterator<Item = Arc<str>>) {
        let mut unread = Vec::new();
        for text in texts {
            if let Entry::Vacant(place) = self.found.entry(text.clone()) {
                place.insert(Vec::new());
                unread.push(text);
            }
        }
        let findings: Vec<_> = unread.par_iter().map(|text| search(text)).collect();
        let (spans, values): (Vec<_>, Vec<_>) = findings.into_iter().unzip();
        self.found.extend(unread.into_iter().zip(spans));
        self.add(values.into_iter().flatten());
    }

    /// What the searches find in a text.
    pub(super) fn spans_in(&self, text: &str) -> Vec<Span> {
        let known = self.found.get(text).cloned();
        known.unwrap_or_else(|| search(text).0)
    }

    fn add(&mut self, found: impl Iterator<Item = (String, HiddenKind)>) {
        let before = self.values.len();
        for (text, kind) in found {
            if !self.kinds.contains_key(&text) {
                self.values.push(Value {
                    is_ordinary: is_ordinary(&text),
                    text: text.clone(),
                    kind,
                });
                self.kinds.insert(text, kind);
            }
        }
        if self.values.len() > before {
            let searcher = AhoCorasick::builder()
                .ascii_case_insensitive(true)
                .build(self.values.iter().map(|value| &value.text));
            self.searcher = Some(searcher.expect("short values fit a searcher"));
        }
    }

    pub(super) fn find(&self, text: &str) -> Vec<Span> {
        let Some(searcher) = &self.searcher else {
            return Vec::new();
        };
        let mut spans = Vec::new();
        for found in searcher.find_overlapping_iter(text) {
            let (value, range) = (&self.values[found.pattern()], found.range());
            let stands_alone = || {
                text[range.clone()] == value.text
                    && !text[..range.start].ends_with(['_', '.'])
                    && !text[range.end..].starts_with(['_', '('])
            };
            if is_whole_word(text, &range) && (!value.is_ordinary || stands_alone()) {
                spans.push(value.kind.at(range));
            }
        }
        if text.ends_with(CUT) {
            let cut = |value: &Value| Some(value.kind.at(cut_off_start(text, &value.text)?));
            spans.extend(self.values.iter().filter_map(cut));
        }
        spans
    }
}

impl PartialEq for Learned {
    fn eq(&self, other: &Self) -> bool {
        self.kinds == other.kinds
    }
}

/// The private places in a text, and their values in the spelling that they have once decoded.
fn search(text: &str) -> (Vec<Span>, Vec<(String, HiddenKind)>) {
    let values = RefCell::new(Vec::new());
    let spans = decoding::search_all(text, &|plain| {
        let spans = find::all(plain);
        for Span { range, kind } in spans.iter().cloned() {
            // A match that starts inside an escape is read rightly in the decoded text.
            let is_misread = plain[..range.start].ends_with('\\') && kind != HiddenKind::Account;
            if !is_misread && !plain[range.end..].starts_with(CUT) {
                values.borrow_mut().extend(forms_of(&plain[range], kind));
            }
        }
        // Likely names are guesses. They are not learned, which would spread a wrong guess.
        [spans, find::likely_names(plain)].concat()
    });
    (spans, values.into_inner())
}

/// The spellings and parts of a private value that are hidden wherever they recur.
fn forms_of(value: &str, kind: HiddenKind) -> Vec<(String, HiddenKind)> {
    let is_distinct = |part: &&str| part.chars().count() >= 4 && !is_ordinary(part);
    let mut forms = vec![(value, kind)];
    match kind {
        HiddenKind::Person => {
            let is_name = |part: &&str| part.starts_with(char::is_uppercase);
            let parts = value.split([' ', ',']).filter(is_name);
            forms.extend(parts.map(|part| (part, kind)));
        }
        HiddenKind::Account => {
            let parts = value.split([' ', '.', '_', '-']).filter(is_distinct);
            forms.extend(parts.map(|part| (part, kind)));
        }
        HiddenKind::Machine => {
            let first_label = value.split('.').next().filter(is_distinct);
            forms.extend(first_label.map(|label| (label, kind)));
        }
        HiddenKind::Email => {
            let mailbox = value.split(['@', '+']).next().filter(is_distinct);
            forms = Vec::from_iter(mailbox.map(|name| (name, HiddenKind::Account)));
        }
        HiddenKind::Token | HiddenKind::Key if is_ordinary(value) => forms.clear(),
        HiddenKind::Phrase | HiddenKind::PrivateKey | HiddenKind::Random | HiddenKind::Image => {
            forms.clear();
        }
        _ => {}
    }
    let shortest = match kind {
        // Two characters make a Chinese name.
        HiddenKind::Person | HiddenKind::Account => 3,
        _ => 4,
    };
    forms.retain(|(form, _)| (shortest..=LONGEST_VALUE).contains(&form.len()) && !is_generic(form));
    let owned = |(form, kind): (&str, _)| (form.to_owned(), kind);
    forms.into_iter().map(owned).collect()
}
