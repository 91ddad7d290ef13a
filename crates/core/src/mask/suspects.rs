//! What may be private and is not hidden, because only its owner can tell.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;
use ts_rs::TS;

use super::find::{is_own_host, names_in};
use super::words::{compile, count_digits, is_generic, is_ordinary, is_whole_word, segments};

/// Why a text is suspected, from the likeliest to be private.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Suspicion {
    /// Masking would hide the text, but all text was asked for.
    Unmasked,
    Person,
    Password,
    Folder,
    Site,
    Number,
    /// The text looks random, and all text was asked for. Most such texts are hashes.
    Random,
}

impl Suspicion {
    pub fn description(self) -> &'static str {
        match self {
            Self::Unmasked => "a secret or a personal detail",
            Self::Person => "a person’s name",
            Self::Password => "a password",
            Self::Folder => "a private folder’s name",
            Self::Site => "a private site",
            Self::Number => "a personal number",
            Self::Random => "a key",
        }
    }
}

type Check = fn(&str) -> bool;

static SEARCHES: LazyLock<Vec<(Suspicion, Regex, Check)>> = LazyLock::new(|| {
    let search = |suspicion, pattern: &str, check: Check| (suspicion, compile(pattern), check);
    vec![
        search(
            Suspicion::Password,
            r#"(?:^|[\s"'`])(\p{L}{4,}[0-9]{2,4}[!?#$%&*]?)(?:\.?$|[\s"'`,]|\.\s)"#,
            |word| word.len() >= 8 && segments(word).count() <= 3,
        ),
        search(
            Suspicion::Folder,
            r"(?:\[user\]|~)(?:[\\/]+(?i:desktop|documents|downloads|projects?|code|dev|src|repos|work|workspaces?))*[\\/]+([\p{L}0-9][\p{L}0-9_-]+)[\\/]",
            |folder| !is_ordinary(folder) && !is_generic(folder),
        ),
        search(
            Suspicion::Site,
            r"://([A-Za-z][A-Za-z0-9-]*(?:\.[A-Za-z0-9-]+)+)",
            is_own_host,
        ),
        search(
            Suspicion::Number,
            r#"(?:^|[\s"'#])([1-9][0-9]{6,})(?:\.?$|[\s"',]|\.\s)"#,
            |number| count_digits(number.trim_end_matches('0')) > 4,
        ),
    ]
});

/// The suspects in a text that is masked already.
pub fn find(text: &str) -> Vec<(Range<usize>, Suspicion)> {
    let names = names_in(text).map(|range| (range, Suspicion::Person));
    let mut suspects: Vec<_> = names.collect();
    for (suspicion, pattern, check) in SEARCHES.iter() {
        for groups in pattern.captures_iter(text) {
            let range = groups.get(1).unwrap_or(groups.get_match()).range();
            if is_whole_word(text, &range) && check(&text[range.clone()]) {
                suspects.push((range, *suspicion));
            }
        }
    }
    suspects
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_is_found_and_plain_text_has_none() {
        let text = "Ask Mary Jones about ~/orchard-merger/a.py, https://wiki.orchard.test, 4471902 and Autumn2024.";
        let found: Vec<_> = find(text)
            .into_iter()
            .map(|(range, _)| &text[range])
            .collect();
        assert_eq!(
            found,
            [
                "Mary Jones",
                "Autumn2024",
                "orchard-merger",
                "wiki.orchard.test",
                "4471902"
            ]
        );
        assert_eq!(
            find("The Build Steps use 1000000 tokens, https://github.com and ~/.config/a."),
            []
        );
    }
}
