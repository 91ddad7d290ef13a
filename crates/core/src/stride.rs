//! Looks at 64 bytes of text at once, with the processor's vector instructions.
//!
//! A set of bytes is a `u64` with a bit for each byte, the first byte's lowest. The instructions are
//! chosen by `fearless_simd::dispatch!`, and reach only the functions that are inlined into it.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x8};

pub const STRIDE: usize = u64::BITS as usize;

#[derive(Clone, Copy)]
pub struct Stride<S: Simd> {
    bytes: u8x64<S>,
}

impl<S: Simd> Stride<S> {
    /// The first bytes of `text`, which has enough.
    #[inline(always)]
    pub fn of(simd: S, text: &[u8]) -> Self {
        let bytes = text.first_chunk().expect("the text is as long as a stride");
        let bytes = u8x64::load_array_ref(simd, bytes);
        Self { bytes }
    }

    #[inline(always)]
    pub fn equal_to(self, byte: u8) -> u64 {
        self.bytes.simd_eq(byte).to_bitmask()
    }

    #[inline(always)]
    pub fn within(self, range: RangeInclusive<u8>) -> u64 {
        let (first, last) = range.into_inner();
        (self.bytes - first).simd_le(last - first).to_bitmask()
    }

    #[inline(always)]
    pub fn ascii(self) -> u64 {
        self.within(0..=0x7F)
    }

    #[inline(always)]
    pub fn letters(self) -> u64 {
        let bytes = self.bytes | (b'a' - b'A');
        Self { bytes }.within(b'a'..=b'z')
    }

    #[inline(always)]
    pub fn digits(self) -> u64 {
        self.within(b'0'..=b'9')
    }

    #[inline(always)]
    pub fn graphic(self) -> u64 {
        self.within(b'!'..=b'~')
    }

    #[inline(always)]
    pub fn punctuation(self) -> u64 {
        self.graphic() & !self.letters() & !self.digits()
    }
}

/// The set of the first `count` bytes of a stride, or of all.
#[inline(always)]
pub fn first_bytes(count: usize) -> u64 {
    match count {
        ..STRIDE => (1 << count) - 1,
        _ => u64::MAX,
    }
}

/// Writes a number for each of a set's bytes in order: `base`, plus twice its place, plus 1 if it is among
/// the `flagged`. Gives how many there are, and may overwrite the rest of `out`.
///
/// Only AVX-512 can pack bytes together in one instruction, so tables do it for eight at a time.
#[inline(always)]
pub fn write_places<S: Simd>(
    simd: S,
    (set, flagged): (u64, u64),
    base: u16,
    out: &mut [u16; STRIDE],
) -> usize {
    let (sets, flags) = (set.to_le_bytes(), flagged.to_le_bytes());
    let mut written = 0;
    for part in 0..sets.len() {
        let members = &MEMBERS[usize::from(sets[part])];
        let places = u16x8::load_array_ref(simd, &members.doubled_places);
        let bits = u16x8::load_array_ref(simd, &members.bits);
        let numbers = places + (base + 16 * part as u16) + (bits & u16::from(flags[part])).min(1);
        out[written..][..8].copy_from_slice(numbers.as_slice());
        written += sets[part].count_ones() as usize;
    }
    written
}

/// The members of a set of eight bytes, in order.
#[derive(Clone, Copy)]
struct Members {
    doubled_places: [u16; 8],
    bits: [u16; 8],
}

static MEMBERS: [Members; 256] = {
    let mut table = [Members {
        doubled_places: [0; 8],
        bits: [0; 8],
    }; 256];
    let mut set = 0;
    while set < table.len() {
        let (mut rest, mut index) = (set, 0);
        while rest != 0 {
            let place = rest.trailing_zeros() as u16;
            table[set].doubled_places[index] = 2 * place;
            table[set].bits[index] = 1 << place;
            (rest, index) = (rest & (rest - 1), index + 1);
        }
        set += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn each_byte_of_a_set_gets_its_place_and_its_flag(
            set in prop_oneof![any::<u64>(), Just(0), Just(u64::MAX)],
            flagged: u64,
        ) {
            let mut out = [0; STRIDE];
            let written = dispatch!(Level::new(), simd => write_places(simd, (set, flagged), 1000, &mut out));
            let places = (0..STRIDE as u16).filter(|place| set >> place & 1 == 1);
            let expected = places.map(|place| 1000 + 2 * place + (flagged >> place & 1) as u16);
            prop_assert_eq!(&out[..written], expected.collect::<Vec<_>>());
        }
    }
}
