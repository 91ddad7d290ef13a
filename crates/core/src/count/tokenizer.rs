//! The tokenizers, made safe for any text.

use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::Simd;
use strum::EnumCount;
use tiktoken_rs::CoreBPE;

use super::claude::{self, ClaudeCuts};
use super::word_table::WordTable;
use super::words::{self, Cuts};
use crate::model::Tokens;
use crate::stride::Stride;

/// Text goes to a tokenizer in chunks of at most this size. That bounds memory, and tiktoken-rs panics on a million spaces.
const LONGEST_CHUNK: usize = 256 * 1024;

static WORD_TABLES: [LazyLock<WordTable>; Encoding::COUNT] =
    [const { LazyLock::new(WordTable::default) }; _];

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount)]
pub enum Encoding {
    O200k,
    Cl100k,
    ClaudeTo46,
    ClaudeFrom47,
}

#[derive(Clone, Copy)]
enum Vocabulary {
    Tiktoken(&'static CoreBPE),
    Claude(&'static claude::Vocabulary),
}

/// One token and the bytes of the text that it stands for. A token may end inside a character.
pub struct Token {
    /// Claude's tokens have no known ids.
    pub id: Option<u32>,
    pub bytes: Range<usize>,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Self::O200k => "o200k",
            Self::Cl100k => "cl100k",
            Self::ClaudeTo46 => "ctok, for Claude up to 4.6",
            Self::ClaudeFrom47 => "ctok, for Claude from 4.7",
        }
    }

    pub fn count(self, text: &str) -> Tokens {
        let (vocabulary, table) = (self.vocabulary(), &WORD_TABLES[self as usize]);
        let counts = chunks(text).map(|chunk| vocabulary.count(chunk, table));
        Tokens(counts.sum::<usize>() as u64)
    }

    /// As many as [`count`](Self::count) gives.
    pub fn tokens(self, text: &str) -> impl Iterator<Item = Token> {
        let vocabulary = self.vocabulary();
        let ids_and_lengths = chunks(text).flat_map(move |chunk| vocabulary.split(chunk));
        ids_and_lengths.scan(0, |end, (id, length)| {
            let start = *end;
            *end += length;
            Some(Token {
                id,
                bytes: start..*end,
            })
        })
    }

    /// Loads it on first use.
    fn vocabulary(self) -> Vocabulary {
        match self {
            Self::O200k => Vocabulary::Tiktoken(tiktoken_rs::o200k_base_singleton()),
            Self::Cl100k => Vocabulary::Tiktoken(tiktoken_rs::cl100k_base_singleton()),
            Self::ClaudeTo46 => Vocabulary::Claude(&claude::TO_46),
            Self::ClaudeFrom47 => Vocabulary::Claude(&claude::FROM_47),
        }
    }
}

impl Vocabulary {
    fn count(self, text: &str, table: &WordTable) -> usize {
        match self {
            Self::Tiktoken(it) => {
                words::count::<TiktokenCuts>(text, table, &|word, _| it.count_ordinary(word))
            }
            Self::Claude(it) => {
                words::count::<ClaudeCuts>(text, table, &|word, edges| it.count(word, edges))
            }
        }
    }

    /// The id of each token, and its length in bytes.
    fn split(self, text: &str) -> Vec<(Option<u32>, usize)> {
        match self {
            Self::Tiktoken(it) => {
                let length = |id| it.decode_bytes(&[id]).map_or(0, |bytes| bytes.len());
                let ids = it.encode_ordinary(text).into_iter();
                ids.map(|id| (Some(id), length(id))).collect()
            }
            Self::Claude(it) => {
                let pieces = it.pieces(text).into_iter();
                pieces.map(|bytes| (None, bytes.len())).collect()
            }
        }
    }
}

/// Where the patterns of both o200k and cl100k end a piece between two bytes, and split what comes
/// before in the same way whatever follows. Where two bytes do not tell, as after a space, there is no cut.
struct TiktokenCuts;

impl Cuts for TiktokenCuts {
    #[inline(always)]
    fn between<S: Simd>(before: Stride<S>, after: Stride<S>) -> u64 {
        // The last bytes of the white space beyond ASCII.
        let may_end_space = before.within(0x80..=0x8A)
            | before.within(0x9F..=0xA0)
            | before.within(0xA8..=0xA9)
            | before.equal_to(0xAF);
        (before.letters() & after.ascii() & !after.letters() & !after.equal_to(b'\''))
            | (before.digits() & after.ascii() & !after.digits())
            | (before.equal_to(b'\n') & after.graphic() & !after.equal_to(b'/'))
            | (before.punctuation() & (after.equal_to(b' ') | after.digits()))
            | (!before.ascii() & !may_end_space & after.equal_to(b' '))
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

    /// The reference takes the whole text, uncut and with no cache.
    fn assert_counted_as_by_the_reference(text: &str) {
        use Encoding::*;
        for encoding in [O200k, Cl100k, ClaudeTo46, ClaudeFrom47] {
            let reference = encoding.vocabulary().split(text).len() as u64;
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
    fn no_white_space_ends_a_tiktoken_word_before_a_space() {
        let table = WordTable::default();
        for space in (char::MIN..=char::MAX).filter(|each| each.is_whitespace()) {
            let words = words::count::<TiktokenCuts>(&format!("{space} "), &table, &|_, _| 1);
            assert_eq!(words, 1, "{space:?}");
        }
    }

    #[test]
    fn a_megabyte_of_one_character_is_counted() {
        assert!(Encoding::O200k.count(&" ".repeat(1_100_000)) > Tokens(1000));
        let claude = |text: &str| Encoding::ClaudeTo46.count(&text.repeat(1 << 20)).0;
        assert_eq!(claude(" "), (1 << 20) / 16);
        assert!(claude("a") > (1 << 20) / 4);
    }

    #[test]
    fn cutting_long_text_does_not_change_its_count() {
        let text = "def mean(values):\n    return sum(values) / len(values)\n\n".repeat(6000);
        assert_counted_as_by_the_reference(&text);
    }

    #[test]
    fn claudes_tokens_cover_text_that_normalising_changes() {
        let text = "\rCafe\u{301}  “İẞ” \u{958}\u{958} WORDS\u{1b}";
        let tokens: Vec<_> = Encoding::ClaudeTo46.tokens(text).collect();
        assert_eq!(tokens.last().unwrap().bytes.end, text.len());
        assert!(tokens.iter().all(|token| token.id.is_none()));
    }

    #[test]
    fn tokens_cover_the_text_even_inside_a_character() {
        let tokens: Vec<_> = Encoding::O200k.tokens("🦀").collect();
        assert_eq!(tokens.len(), 3);
        assert_eq!(tokens[2].bytes.end, 4);
    }
}
