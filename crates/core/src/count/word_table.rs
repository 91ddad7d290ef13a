//! The counts of the words that one tokenizer has met, which all threads share without a lock.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub const SLOTS: usize = 1 << 18;
const MOST_PROBES: usize = 8;
const FREE_SLOT: u64 = 0;
/// A [short key](Key::of_short) is made from this many bytes, of which the word is the last few.
pub const KEY_BYTES: usize = size_of::<u128>();

/// Its memory is bounded. A word that finds no free slot takes its own from another word, so a common
/// word that was pushed out comes back to where it is found quickest.
pub struct WordTable {
    /// Each slot is free, or is a [`Key`] with the word's count added to its lowest byte by XOR.
    /// A word takes the first free slot from its own on, so common words, which come early, get their own.
    slots: Box<[AtomicU64; SLOTS + MOST_PROBES]>,
}

impl Default for WordTable {
    fn default() -> Self {
        let slots: Vec<_> = (0..SLOTS + MOST_PROBES).map(|_| FREE_SLOT.into()).collect();
        Self {
            slots: slots.try_into().expect("the length is that of the array"),
        }
    }
}

impl WordTable {
    /// Gives each word that is in its own slot its count, and the others 0. It uses up the keys.
    ///
    /// The first loop has no branch and little else, so that its waits for memory overlap.
    #[inline(always)]
    pub fn look_up(&self, keys: &mut [Key], counts: &mut [u8]) {
        let slots = &*self.slots;
        for key in keys.iter_mut() {
            key.0 ^= slots[key.own_slot()].load(Relaxed);
        }
        for (difference, count) in keys.iter().zip(counts) {
            *count = u8::try_from(difference.0).unwrap_or(0);
        }
    }

    pub fn get_or_add(&self, key: Key, count: impl FnOnce() -> usize) -> usize {
        let slots = &self.slots[key.own_slot()..][..MOST_PROBES];
        let mut place = &slots[0];
        for slot in slots {
            let held = slot.load(Relaxed);
            if let Ok(known) = u8::try_from(held ^ key.0) {
                return known.into();
            }
            if held == FREE_SLOT {
                place = slot;
                break;
            }
        }
        let count = count();
        if let Ok(count) = u8::try_from(count) {
            place.store(key.0 ^ u64::from(count), Relaxed);
        }
        count
    }
}

/// A word's hash, which stands for the word. A new word is taken for a known one about once in 10^13 times.
#[derive(Clone, Copy)]
pub struct Key(u64);

impl Key {
    pub const NONE: Self = Self(0);

    pub fn of(word: impl Hash) -> Self {
        Self(BuildHasherDefault::<DefaultHasher>::new().hash_one(word))
    }

    /// Of the last `length` bytes of `text`, which has at least [`KEY_BYTES`].
    /// All words of that very length get one key, which must never be added.
    #[inline(always)]
    pub fn of_short(text: &[u8], length: usize) -> Self {
        /// For each length, 0xFF in the bytes before the word. UTF-8 has no such byte.
        static PADDINGS: [u128; KEY_BYTES] = {
            let mut paddings = [u128::MAX; KEY_BYTES];
            let mut length = 0;
            while length < KEY_BYTES {
                paddings[length] >>= 8 * length;
                length += 1;
            }
            paddings
        };
        /// Digits of pi. Neither half is UTF-8, so neither factor below is ever 0.
        const SCATTER: u128 = 0x243F_6A88_85A3_08D3_1319_8A2E_0370_7344;
        let bytes = text.last_chunk().expect("the text is as long as a key");
        let word = (u128::from_le_bytes(*bytes) | PADDINGS[length % KEY_BYTES]) ^ SCATTER;
        let product = u128::from(word as u64) * (word >> 64);
        Self(product as u64 ^ (product >> 64) as u64)
    }

    #[inline(always)]
    fn own_slot(self) -> usize {
        self.0 as usize % SLOTS
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn similar_short_words_have_different_keys() {
        let mut keys = HashSet::new();
        for length in [4, 8, 9, 15] {
            for number in 0..0x10000 {
                for word in [
                    format!("{number:0length$x}"),
                    format!("{number:<04x}{:_<1$}", "", length - 4),
                ] {
                    let key = Key::of_short(format!("{word:>16}").as_bytes(), length);
                    keys.insert(key.0 >> u8::BITS);
                }
            }
        }
        // At the length of 4, the two forms are the same word.
        assert_eq!(keys.len(), 7 * 0x10000);
    }

    #[test]
    fn in_a_full_table_a_word_takes_its_own_slot() {
        let (table, key) = (WordTable::default(), Key::of("word"));
        table.slots.iter().for_each(|slot| slot.store(1, Relaxed));
        table.get_or_add(key, || 7);
        let mut counts = [0];
        table.look_up(&mut [key], &mut counts);
        assert_eq!(counts, [7]);
    }

    #[test]
    fn a_count_that_no_slot_can_hold_is_not_kept() {
        let (table, key) = (WordTable::default(), Key::of("word"));
        assert_eq!(table.get_or_add(key, || 300), 300);
        assert_eq!(table.get_or_add(key, || 7), 7);
        assert_eq!(table.get_or_add(key, || 8), 7);
    }
}
