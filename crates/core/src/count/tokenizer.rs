//! The public tokenizers, made safe for any text.

use std::cell::RefCell;
use std::ops::Range;

use tiktoken_rs::CoreBPE;

use super::words::WordCounts;
use crate::model::Tokens;

/// tiktoken-rs panics on a run of a million spaces, so text goes to it in chunks of at most this size.
const LONGEST_CHUNK: usize = 256 * 1024;

thread_local! {
    /// One for each encoding. Threads keep their own, so that none waits for another.
    static WORD_COUNTS: RefCell<[WordCounts; 2]> = RefCell::default();
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    O200k,
    Cl100k,
}

/// One token and the bytes of the text that it stands for. A token may end inside a character.
pub struct Token {
    pub id: u32,
    pub bytes: Range<usize>,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Self::O200k => "o200k",
            Self::Cl100k => "cl100k",
        }
    }

    /// Loads the vocabulary, which otherwise delays the first count.
    pub fn load(self) {
        self.vocabulary();
    }

    pub fn count(self, text: &str) -> Tokens {
        let tokenizer = |word: &str| self.vocabulary().count_ordinary(word);
        WORD_COUNTS.with_borrow_mut(|caches| {
            let counts = chunks(text).map(|chunk| caches[self as usize].count(chunk, tokenizer));
            Tokens(counts.sum::<usize>() as u64)
        })
    }

    pub fn tokens(self, text: &str) -> impl Iterator<Item = Token> {
        let vocabulary = self.vocabulary();
        let ids = chunks(text).flat_map(|chunk| vocabulary.encode_ordinary(chunk));
        ids.scan(0, |end, id| {
            let start = *end;
            *end += vocabulary.decode_bytes(&[id]).ok()?.len();
            Some(Token {
                id,
                bytes: start..*end,
            })
        })
    }

    fn vocabulary(self) -> &'static CoreBPE {
        match self {
            Self::O200k => tiktoken_rs::o200k_base_singleton(),
            Self::Cl100k => tiktoken_rs::cl100k_base_singleton(),
        }
    }
}

/// Where possible, a chunk ends before a line that starts with a letter: no token spans such a place.
fn chunks(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut end = rest.floor_char_boundary(LONGEST_CHUNK);
        if end < rest.len() {
            let line_start = rest.as_bytes()[..end]
                .windows(2)
                .rposition(|pair| pair[0] == b'\n' && pair[1].is_ascii_alphabetic());
            end = line_start.map_or(end, |newline| newline + 1);
        }
        let chunk;
        (chunk, rest) = rest.split_at(end);
        (!chunk.is_empty()).then_some(chunk)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// One of each kind of character that the patterns tell apart.
    const KINDS: [char; 20] = [
        'a', 's', 'L', '7', ' ', '\t', '\n', '\r', '\x0b', '\x1f', '\'', '/', '.', 'é', '数', '²',
        '\u{301}', '\u{a0}', '\u{85}', '→',
    ];

    fn assert_counted_as_by_the_reference(text: &str) {
        for encoding in [Encoding::O200k, Encoding::Cl100k] {
            let reference = encoding.vocabulary().count_ordinary(text) as u64;
            assert_eq!(encoding.count(text).0, reference, "{encoding:?} {text:?}");
        }
    }

    #[test]
    fn every_run_of_four_kinds_of_character_is_counted_as_by_the_reference() {
        for number in 0..KINDS.len().pow(4) {
            let kind = |place| KINDS[number / KINDS.len().pow(place) % KINDS.len()];
            assert_counted_as_by_the_reference(&(0..4).map(kind).collect::<String>());
        }
    }

    #[test]
    fn code_and_prose_are_counted_as_by_the_reference() {
        assert_counted_as_by_the_reference(include_str!("../account.rs"));
        assert_counted_as_by_the_reference(include_str!("../../data/models.json"));
        assert_counted_as_by_the_reference(include_str!("../../../../docs/counting.md"));
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(2000))]

        #[test]
        fn any_text_is_counted_as_by_the_reference(
            text in r"([ -~]|\s|.| {1,9}|\n{1,3}|[0-9]{1,7}|'(s|LL|re)|the|The|//){0,60}"
        ) {
            assert_counted_as_by_the_reference(&text);
        }
    }

    #[test]
    fn a_megabyte_of_spaces_is_counted() {
        assert!(Encoding::O200k.count(&" ".repeat(1_100_000)) > Tokens(1000));
    }

    #[test]
    fn cutting_long_text_does_not_change_its_count() {
        let text = "def mean(values):\n    return sum(values) / len(values)\n\n".repeat(6000);
        let whole = Encoding::O200k.vocabulary().count_ordinary(&text);
        assert_eq!(Encoding::O200k.count(&text), Tokens(whole as u64));
    }

    #[test]
    fn tokens_cover_the_text_even_inside_a_character() {
        let tokens: Vec<_> = Encoding::O200k.tokens("🦀").collect();
        assert_eq!(tokens.len(), 3);
        assert_eq!(tokens[2].bytes.end, 4);
    }
}
