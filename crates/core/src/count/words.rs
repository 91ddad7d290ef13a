//! Counting in bulk: text is cut where no token can span, and each word goes to the tokenizer once.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::word_table::{KEY_BYTES, Key, WordTable};
use crate::stride::{STRIDE, Stride, first_bytes, write_places};

/// A longer word is unlikely to come again.
const LONGEST_WORD: usize = 64;
/// The words that end in this many bytes go through each step together.
const BATCH_BYTES: usize = 2048;

thread_local! {
    static BATCH: RefCell<Box<Batch>> = RefCell::new(Box::new(Batch::EMPTY));
}

/// Where a tokenizer's text may be cut.
pub trait Cuts {
    /// The bytes of `before` that a cut follows. Each is followed by the same byte of `after`.
    fn between<S: Simd>(before: Stride<S>, after: Stride<S>) -> u64;
}

/// All that a word's count may depend on, besides the word.
#[derive(Clone, Copy, Debug, Hash)]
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
}

type Tokenizer<'a> = dyn Fn(&str, Edges) -> usize + 'a;

/// What `tokenizer` would say of the whole of `text`. `table` must serve no other tokenizer.
pub fn count<C: Cuts>(text: &str, table: &WordTable, tokenizer: &Tokenizer) -> usize {
    if text.is_empty() {
        return 0;
    }
    let count_word = |word| count_word(text, word, table, tokenizer);
    BATCH.with_borrow_mut(|batch| {
        let (mut total, mut start) = (0, 0);
        for first in (0..text.len()).step_by(BATCH_BYTES) {
            let words = dispatch!(Level::new(), simd => {
                batch.look_up::<C, _>(simd, text.as_bytes(), first, table)
            });
            let counts = &batch.counts[..words];
            total += counts.iter().map(|it| u32::from(*it)).sum::<u32>() as usize;
            let end_of = |word: usize| first + Cut(batch.cuts[word]).end();
            let start_of = |word: usize| word.checked_sub(1).map_or(start, end_of);
            for missed in memchr::memchr_iter(0, counts) {
                total += count_word(start_of(missed)..end_of(missed));
            }
            start = start_of(words);
        }
        total + count_word(start..text.len())
    })
}

fn count_word(text: &str, word: Range<usize>, table: &WordTable, tokenizer: &Tokenizer) -> usize {
    let edges = Edges::of(text.as_bytes(), &word);
    let count = || tokenizer(&text[word.clone()], edges);
    let length = word.len() + usize::from(edges.follows_space);
    let key = if length < KEY_BYTES && word.end >= KEY_BYTES && !edges.ends_text {
        Key::of_short(&text.as_bytes()[..word.end], length)
    } else if word.len() <= LONGEST_WORD {
        Key::of((&text[word.clone()], edges))
    } else {
        return count();
    };
    table.get_or_add(key, count)
}

/// The words that end in one part of a text. Each step is a short loop of its own, which runs fastest.
///
/// If a word [follows a space](Edges::follows_space), its key has that space too. No other word starts
/// with the same two bytes, since a cut is between them.
struct Batch {
    /// The part, with the bytes that the keys of its words reach back to, and the byte after it.
    bytes: [u8; KEY_BYTES + BATCH_BYTES],
    /// Each is a [`Cut`].
    cuts: [u16; BATCH_BYTES + STRIDE],
    key_lengths: [u8; BATCH_BYTES],
    keys: [Key; BATCH_BYTES],
    /// 0 for a word that is still to be counted.
    counts: [u8; BATCH_BYTES],
}

/// The place of a word's last byte in its batch, and in the lowest bit whether the next key has that byte too.
#[derive(Clone, Copy)]
struct Cut(u16);

impl Cut {
    #[inline(always)]
    fn end(self) -> usize {
        usize::from(self.0 >> 1) % BATCH_BYTES + 1
    }

    /// At most [`KEY_BYTES`].
    #[inline(always)]
    fn key_length_after(self, before: Self) -> u8 {
        let length = (self.0 >> 1) - (before.0 >> 1) + (before.0 & 1);
        length.min(KEY_BYTES as u16) as u8
    }
}

impl Batch {
    const EMPTY: Self = Self {
        bytes: [0; _],
        cuts: [0; _],
        key_lengths: [0; _],
        keys: [Key::NONE; _],
        counts: [0; _],
    };

    /// Takes the part of `text` that starts at `first`, and gives the number of its words.
    #[inline(always)]
    fn look_up<C: Cuts, S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        first: usize,
        table: &WordTable,
    ) -> usize {
        let lacking = (KEY_BYTES - 1).saturating_sub(first);
        let rest = &text[first + lacking + 1 - KEY_BYTES..];
        let length = rest.len().min(self.bytes.len() - lacking);
        self.bytes[lacking..][..length].copy_from_slice(&rest[..length]);

        let words = self.find_cuts::<C, _>(simd, BATCH_BYTES.min(text.len() - 1 - first));
        let cuts = &self.cuts[..words];
        // The first word may start before the batch, so it is treated as too long for a key.
        self.key_lengths[0] = KEY_BYTES as u8;
        for (pair, length) in cuts.windows(2).zip(&mut self.key_lengths[1..]) {
            *length = Cut(pair[1]).key_length_after(Cut(pair[0]));
        }
        for ((cut, length), key) in cuts.iter().zip(&self.key_lengths).zip(&mut self.keys) {
            *key = Key::of_short(
                &self.bytes[..Cut(*cut).end() + KEY_BYTES - 1],
                usize::from(*length),
            );
        }
        table.look_up(&mut self.keys[..words], &mut self.counts);
        words
    }

    /// Notes the cuts after the part's first `length` bytes, and gives their number.
    #[inline(always)]
    fn find_cuts<C: Cuts, S: Simd>(&mut self, simd: S, length: usize) -> usize {
        let mut found = 0;
        for offset in (0..length).step_by(STRIDE) {
            let before = Stride::of(simd, &self.bytes[offset + KEY_BYTES - 1..]);
            let after = Stride::of(simd, &self.bytes[offset + KEY_BYTES..]);
            let spaces_in_keys = before.equal_to(b' ') & !after.letters();
            let cuts = C::between(before, after) & first_bytes(length - offset);
            // What is noted past the last cut is overwritten or never read.
            let room = self.cuts[found..]
                .first_chunk_mut()
                .expect("the cuts have a spare stride");
            found += write_places(simd, (cuts, spaces_in_keys), 2 * offset as u16, room);
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::super::word_table::SLOTS;
    use super::*;

    struct BeforeSpaces;

    impl Cuts for BeforeSpaces {
        fn between<S: Simd>(_: Stride<S>, after: Stride<S>) -> u64 {
            after.equal_to(b' ')
        }
    }

    #[test]
    fn words_cover_a_text_of_any_length() {
        let table = WordTable::default();
        let text = " frog".repeat(BATCH_BYTES / 2);
        for length in 0..text.len() {
            let count = count::<BeforeSpaces>(&text[..length], &table, &|word, _| 10 + word.len());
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
        let count = count::<BeforeSpaces>(&text, &WordTable::default(), &tokenizer);
        // Besides the two words with a key: the first three, with two kinds of edge, and the last.
        assert_eq!((count, asked.get()), (200, 6));
    }

    #[test]
    fn more_words_than_the_table_holds_are_counted_rightly() {
        let numbers = 0..2 * SLOTS;
        let text: String = numbers
            .map(|n| format!(" {n:0width$}", width = n % 20))
            .collect();
        let table = WordTable::default();
        let count = count::<BeforeSpaces>(&text, &table, &|word, _| word.len());
        assert_eq!(count, text.len());
    }
}
