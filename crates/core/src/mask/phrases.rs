//! The phrases that the user asked to hide.

use regex::{Regex, RegexBuilder};

use super::span::{CUT, Span};

/// Fewer letters than this before a cut give nothing away.
const SHORTEST_REMNANT: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Phrases {
    list: Vec<String>,
    pattern: Option<Regex>,
}

impl Phrases {
    pub fn new(phrases: &[String]) -> Self {
        let list: Vec<_> = phrases
            .iter()
            .map(|phrase| phrase.trim().to_owned())
            .filter(|phrase| !phrase.is_empty())
            .collect();
        let mut spellings: Vec<_> = list.iter().flat_map(|phrase| spellings(phrase)).collect();
        // The first alternative that matches wins, so no phrase may come before a longer one.
        spellings.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        spellings.dedup();
        let alternatives: Vec<_> = spellings.iter().map(|text| alternative(text)).collect();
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
        let starts_of_remnants = text.strip_suffix(CUT).into_iter().flat_map(|kept| {
            self.list
                .iter()
                .filter_map(move |phrase| Some(remnant_start(kept, phrase)?..kept.len()))
        });
        whole
            .map(|found| found.range())
            .chain(starts_of_remnants)
            .map(|range| Span {
                range,
                stand_in: "[hidden]",
            })
            .collect()
    }
}

/// As it is, and as JSON writes it, with and without escapes for what is not ASCII.
fn spellings(phrase: &str) -> [String; 3] {
    let quoted = serde_json::Value::from(phrase).to_string();
    let escaped = &quoted[1..quoted.len() - 1];
    let in_ascii = escaped.encode_utf16().map(|unit| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    });
    [phrase.to_owned(), escaped.to_owned(), in_ascii.collect()]
}

/// A line may break between two words.
fn alternative(spelling: &str) -> String {
    let words: Vec<_> = spelling.split_whitespace().map(regex::escape).collect();
    words.join(r"(?:\s|\\[nrt])+")
}

/// Where `kept` ends in the first letters of `phrase`.
fn remnant_start(kept: &str, phrase: &str) -> Option<usize> {
    let phrase = phrase.to_lowercase();
    let starts = kept.char_indices().rev().take(phrase.chars().count());
    starts
        .skip(SHORTEST_REMNANT - 1)
        .map(|(at, _)| at)
        .filter(|at| phrase.starts_with(&kept[*at..].to_lowercase()))
        .last()
}
