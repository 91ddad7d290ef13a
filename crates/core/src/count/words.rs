//! Counting in bulk: text is cut where no token can span, and each word goes to the tokenizer once.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use rustc_hash::FxHashMap;

use super::stride::{STRIDE, Stride, first_bytes, members};

const SLOTS: usize = 1 << 17;
const MOST_PROBES: usize = 8;
const KEY_BYTES: usize = size_of::<u128>();
/// UTF-8 has no such bytes, so no key is like this.
const FREE_SLOT: u128 = u128::from_le_bytes([0xFE; KEY_BYTES]);
/// With this many long words, their cache starts afresh.
const MOST_LONG_WORDS: usize = 50_000;
/// A longer word is unlikely to come again.
const LONGEST_WORD: usize = 64;
/// This many strides are looked up before their missed words are counted.
const BATCH: usize = 32;
/// A stride, with the bytes that the keys of its words reach back to, and the byte after it.
const WINDOW_BYTES: usize = KEY_BYTES + STRIDE;

/// Where a tokenizer's text may be cut.
pub trait Cuts {
    /// The bytes of `before` that a cut follows. Each is followed by the same byte of `after`.
    fn between<S: Simd>(before: Stride<S>, after: Stride<S>) -> u64;
}

/// All that a word's count may depend on, besides the word.
#[derive(Clone, Copy, Debug)]
pub struct Edges {
    /// Whether the word follows a space or starts the text, and does not start with an ASCII letter.
    /// No tokenizer minds a space before a letter, and leaving that out halves the words to keep.
    pub follows_space: bool,
    pub ends_text: bool,
}

impl Edges {
    pub const WHOLE_TEXT: Self = Self {
        follows_space: true,
        ends_text: true,
    };

    fn of(text: &[u8], word: &Range<usize>) -> Self {
        let before = text[..word.start].last().copied().unwrap_or(b' ');
        Self {
            follows_space: before == b' ' && !text[word.start].is_ascii_alphabetic(),
            ends_text: word.end == text.len(),
        }
    }

    fn index(self) -> usize {
        2 * usize::from(self.follows_space) + usize::from(self.ends_text)
    }
}

/// The counts of the words that one tokenizer has met. Its memory is bounded.
pub struct WordCounts {
    /// Each slot is free, or is a [`Key`] that holds the word's count.
    /// A word takes the first free slot from its own on, so common words, which come early, get their own.
    short: Box<[u128; SLOTS + MOST_PROBES]>,
    /// The words that have no key, by [`Edges::index`].
    long: [FxHashMap<Box<str>, usize>; 4],
}

/// The words that end in one stride. Each set has a bit for a word's last byte.
#[derive(Clone, Copy, Default)]
struct Lookups {
    /// Of the first word.
    start: usize,
    cuts: u64,
    /// The words that were not in their own slots.
    missed: u64,
}

impl Default for WordCounts {
    fn default() -> Self {
        let short = vec![FREE_SLOT; SLOTS + MOST_PROBES].try_into();
        Self {
            short: short.expect("the length is that of the array"),
            long: Default::default(),
        }
    }
}

impl WordCounts {
    /// What `tokenizer` would say of the whole of `text`.
    pub fn count<C: Cuts>(&mut self, text: &str, tokenizer: &Tokenizer) -> usize {
        if text.is_empty() {
            return 0;
        }
        dispatch!(Level::new(), simd => self.count_words::<C, _>(simd, text, tokenizer))
    }

    /// No branch and no address in the inner loop depends on what a slot holds, so that the waits for memory overlap.
    #[inline(always)]
    fn count_words<C: Cuts, S: Simd>(
        &mut self,
        simd: S,
        text: &str,
        tokenizer: &Tokenizer,
    ) -> usize {
        let (mut total, mut start) = (0, 0);
        // The first word has no key, as if it were too long.
        let mut key_start = 0usize.wrapping_sub(KEY_BYTES);
        let mut padded = [0; WINDOW_BYTES];
        let mut batch = [Lookups::default(); BATCH];
        for first in (0..text.len()).step_by(BATCH * STRIDE) {
            let strides = (text.len() - first).div_ceil(STRIDE).min(BATCH);
            for (lookups, offset) in batch[..strides].iter_mut().zip((first..).step_by(STRIDE)) {
                let window = window_at(text.as_bytes(), offset, &mut padded);
                let before = Stride::of(simd, &window[KEY_BYTES - 1..]);
                let after = Stride::of(simd, &window[KEY_BYTES..]);
                let spaces_in_keys = before.equal_to(b' ') & !after.letters();
                let cuts = C::between(before, after) & first_bytes(text.len() - 1 - offset);
                let (first_start, mut missed) = (start, 0);
                for last in members(cuts) {
                    let end = offset + last + 1;
                    let key = Key::of(&window[..last + KEY_BYTES], end.wrapping_sub(key_start));
                    let count = key.count_in(self.short[key.own_slot()]);
                    total += count.unwrap_or(0);
                    missed |= u64::from(count.is_none()) << last;
                    (start, key_start) = (end, end - (spaces_in_keys >> last & 1) as usize);
                }
                *lookups = Lookups {
                    start: first_start,
                    cuts,
                    missed,
                };
            }
            total += self.count_missed(text, first, &batch[..strides], tokenizer);
        }
        total + self.count_word(text, start..text.len(), tokenizer)
    }

    /// `first` is the offset of the batch's first stride.
    #[inline(never)]
    fn count_missed(
        &mut self,
        text: &str,
        first: usize,
        batch: &[Lookups],
        tokenizer: &Tokenizer,
    ) -> usize {
        let mut total = 0;
        for (lookups, offset) in batch.iter().zip((first..).step_by(STRIDE)) {
            for last in members(lookups.missed) {
                let cut_before = (lookups.cuts & first_bytes(last)).checked_ilog2();
                let start = cut_before.map_or(lookups.start, |cut| offset + cut as usize + 1);
                total += self.count_word(text, start..offset + last + 1, tokenizer);
            }
        }
        total
    }

    fn count_word(&mut self, text: &str, word: Range<usize>, tokenizer: &Tokenizer) -> usize {
        let edges = Edges::of(text.as_bytes(), &word);
        let count = || tokenizer(&text[word.clone()], edges);
        let length = word.len() + usize::from(edges.follows_space);
        if length < KEY_BYTES && word.end >= KEY_BYTES && !edges.ends_text {
            self.count_short(Key::of(&text.as_bytes()[..word.end], length), count)
        } else if word.len() <= LONGEST_WORD {
            self.count_long(&text[word.clone()], edges, count)
        } else {
            count()
        }
    }

    fn count_short(&mut self, key: Key, count: impl Fn() -> usize) -> usize {
        let slots = &mut self.short[key.own_slot()..][..MOST_PROBES];
        let is_own_or_free = |slot: &u128| key.count_in(*slot).is_some() || *slot == FREE_SLOT;
        let place = slots.iter().position(is_own_or_free);
        let slot = &mut slots[place.unwrap_or(MOST_PROBES - 1)];
        key.count_in(*slot).unwrap_or_else(|| {
            let count = count();
            *slot = key.holding(count);
            count
        })
    }

    fn count_long(&mut self, word: &str, edges: Edges, count: impl Fn() -> usize) -> usize {
        let known = &mut self.long[edges.index()];
        if let Some(count) = known.get(word) {
            return *count;
        }
        if known.len() >= MOST_LONG_WORDS {
            known.clear();
        }
        *known.entry(word.into()).or_insert_with(count)
    }
}

type Tokenizer<'a> = dyn Fn(&str, Edges) -> usize + 'a;

/// The window of the stride at `offset`. At the ends of the text, it is a copy in `padded`.
#[inline(always)]
fn window_at<'a>(
    text: &'a [u8],
    offset: usize,
    padded: &'a mut [u8; WINDOW_BYTES],
) -> &'a [u8; WINDOW_BYTES] {
    let lacking = (KEY_BYTES - 1).saturating_sub(offset);
    let rest = &text[offset + lacking + 1 - KEY_BYTES..];
    if let Some(window) = rest.first_chunk().filter(|_| lacking == 0) {
        return window;
    }
    let length = rest.len().min(WINDOW_BYTES - lacking);
    padded[lacking..][..length].copy_from_slice(&rest[..length]);
    padded
}

/// A word of up to 15 bytes in the high bytes, and 0xFF in the others. A slot uses the lowest for the count.
///
/// If the word [follows a space](Edges::follows_space), the key has that space too. No other word starts
/// with the same two bytes, since a cut is between them. Words at the ends of a text have no key.
#[derive(Clone, Copy)]
struct Key(u128);

impl Key {
    /// Of the last `length` bytes of `text`, which has at least [`KEY_BYTES`].
    /// If they are too many, the key is one that no slot holds.
    #[inline(always)]
    fn of(text: &[u8], length: usize) -> Self {
        static PADDINGS: [u128; KEY_BYTES + 1] = {
            let mut paddings = [u128::MAX; KEY_BYTES + 1];
            let mut length = 0;
            while length < KEY_BYTES {
                paddings[length] >>= 8 * length;
                length += 1;
            }
            paddings
        };
        let bytes = text.last_chunk().expect("the text is as long as a key");
        Self(u128::from_le_bytes(*bytes) | PADDINGS[length.min(KEY_BYTES)])
    }

    #[inline(always)]
    fn own_slot(self) -> usize {
        const SCATTER: u64 = 0x9E37_79B9_7F4A_7C15;
        let folded = self.0 as u64 ^ ((self.0 >> 64) as u64).rotate_left(29);
        (folded.wrapping_mul(SCATTER) >> (u64::BITS - SLOTS.ilog2())) as usize
    }

    fn holding(self, count: usize) -> u128 {
        self.0 ^ count as u128
    }

    /// None if the slot is free, or another word's.
    #[inline(always)]
    fn count_in(self, slot: u128) -> Option<usize> {
        u8::try_from(slot ^ self.0).ok().map(usize::from)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    struct BeforeSpaces;

    impl Cuts for BeforeSpaces {
        fn between<S: Simd>(_: Stride<S>, after: Stride<S>) -> u64 {
            after.equal_to(b' ')
        }
    }

    #[test]
    fn words_cover_a_text_of_any_length() {
        let mut cache = WordCounts::default();
        let text = " frog".repeat(40);
        for length in 0..text.len() {
            let count = cache.count::<BeforeSpaces>(&text[..length], &|word, _| 10 + word.len());
            assert_eq!(count, 10 * length.div_ceil(5) + length);
        }
    }

    #[test]
    fn a_known_word_does_not_go_to_the_tokenizer() {
        let asked = Cell::new(0);
        let tokenizer = |_: &str, _| {
            asked.set(asked.get() + 1);
            2
        };
        let text = " pond frog".repeat(50);
        let count = WordCounts::default().count::<BeforeSpaces>(&text, &tokenizer);
        // Besides the two words with a key: the first three, with two kinds of edge, and the last.
        assert_eq!((count, asked.get()), (200, 6));
    }

    #[test]
    fn more_words_than_the_cache_holds_are_counted_rightly() {
        let numbers = 0..2 * SLOTS;
        let text: String = numbers
            .map(|n| format!(" {n:0width$}", width = n % 20))
            .collect();
        let mut cache = WordCounts::default();
        let count = cache.count::<BeforeSpaces>(&text, &|word, _| word.len());
        assert_eq!(count, text.len());
        assert!(cache.long.iter().all(|it| it.len() <= MOST_LONG_WORDS));
    }
}
