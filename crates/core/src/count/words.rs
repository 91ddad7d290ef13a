//! Counting in bulk: text is cut where no token can span, and each word goes to the tokenizer once.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// With this many words, the cache starts afresh, so that its memory is bounded.
const MOST_WORDS: usize = 150_000;
/// A longer word is unlikely to come again.
const LONGEST_WORD: usize = 64;

/// [`is_cut`] for each pair of bytes.
static CUTS: LazyLock<Vec<bool>> = LazyLock::new(|| {
    let pairs = (0..=u16::MAX).map(u16::to_le_bytes);
    pairs.map(|[before, after]| is_cut(before, after)).collect()
});

/// The counts of the words that one encoding has met. A count fits a byte, as a token is at least one byte long.
#[derive(Default)]
pub struct WordCounts {
    /// Most words fit in their key, which spares a look elsewhere in memory.
    short: FxHashMap<(u64, u64), u8>,
    long: FxHashMap<Box<str>, u8>,
}

impl WordCounts {
    /// What `tokenizer` would say of the whole of `text`.
    pub fn count(&mut self, text: &str, tokenizer: impl Fn(&str) -> usize) -> usize {
        let mut rest = text.as_bytes();
        let count_word = |word: &str| {
            let key = short_key(rest, word.len());
            rest = &rest[word.len()..];
            let known = match &key {
                Some(key) => self.short.get(key),
                None => self.long.get(word),
            };
            match known {
                Some(count) => usize::from(*count),
                None => self.learn(word, key, tokenizer(word)),
            }
        };
        words(text).map(count_word).sum()
    }

    fn learn(&mut self, word: &str, key: Option<(u64, u64)>, count: usize) -> usize {
        if self.short.len() + self.long.len() >= MOST_WORDS {
            *self = Self::default();
        }
        if let Some(key) = key {
            self.short.insert(key, count as u8);
        } else if word.len() <= LONGEST_WORD {
            self.long.insert(word.into(), count as u8);
        }
        count
    }
}

/// The first `length` bytes of `text`, and `length` itself, if together they fit in 16 bytes.
fn short_key(text: &[u8], length: usize) -> Option<(u64, u64)> {
    let bytes = u128::from_le_bytes(*text.first_chunk().filter(|_| length < 16)?);
    let key = bytes & ((1 << (8 * length)) - 1) | (length as u128) << 120;
    Some((key as u64, (key >> 64) as u64))
}

fn words(mut rest: &str) -> impl Iterator<Item = &str> {
    let cuts = &CUTS[..1 << 16];
    std::iter::from_fn(move || {
        let is_cut = |pair: &[u8]| cuts[usize::from(u16::from_le_bytes([pair[0], pair[1]]))];
        let last = rest.as_bytes().windows(2).position(is_cut);
        let word;
        (word, rest) = rest.split_at(last.map_or(rest.len(), |last| last + 1));
        (!word.is_empty()).then_some(word)
    })
}

/// Whether the patterns of both o200k and cl100k end a piece between two bytes, and split what comes
/// before in the same way whatever follows. Where two bytes do not tell, as after a space, there is no cut.
fn is_cut(before: u8, after: u8) -> bool {
    match before {
        b'a'..=b'z' | b'A'..=b'Z' => {
            after.is_ascii() && !after.is_ascii_alphabetic() && after != b'\''
        }
        b'0'..=b'9' => after.is_ascii() && !after.is_ascii_digit(),
        b'\n' => after.is_ascii_graphic() && after != b'/',
        ..0x80 => before.is_ascii_punctuation() && (after == b' ' || after.is_ascii_digit()),
        // The last bytes of the white space beyond ASCII.
        0x80..=0x8A | 0x9F | 0xA0 | 0xA8 | 0xA9 | 0xAF => false,
        _ => after == b' ',
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_word_keeps_the_space_or_sign_before_it() {
        let found: Vec<_> = words("we'll add(x, 12):\n  über\nall").collect();
        assert_eq!(
            found,
            ["we'll", " add", "(x", ",", " 12", "):\n  über", "\n", "all"]
        );
    }

    #[test]
    fn a_known_word_does_not_go_to_the_tokenizer() {
        let asked = Cell::new(0);
        let tokenizer = |_: &str| {
            asked.set(asked.get() + 1);
            2
        };
        let count = WordCounts::default().count(&" pond frog".repeat(50), tokenizer);
        // Each is met once more among the last 16 bytes, where it has no short key.
        assert_eq!((count, asked.get()), (200, 4));
    }

    #[test]
    fn no_white_space_ends_a_word_before_a_space() {
        for space in (char::MIN..=char::MAX).filter(|each| each.is_whitespace()) {
            assert_eq!(words(&format!("{space} a")).count(), 1, "{space:?}");
        }
    }

    #[test]
    fn the_cache_is_bounded() {
        let text: String = (0..2 * MOST_WORDS).map(|n| format!(" {n}")).collect();
        let mut cache = WordCounts::default();
        assert_eq!(cache.count(&text, |_| 1), 2 * MOST_WORDS);
        assert!(cache.short.len() <= MOST_WORDS);
    }
}
