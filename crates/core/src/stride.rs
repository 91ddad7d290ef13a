//! Looks at 64 bytes of text at once, with the processor's vector instructions.
//!
//! A set of bytes is a `u64` with a bit for each byte, the first byte's lowest. The instructions are
//! chosen by `fearless_simd::dispatch!`, and reach only the functions that are inlined into it.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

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

/// For each of a set's bytes in order: twice its place, plus 1 if it is among the `flagged`.
#[inline(always)]
pub fn flagged_places<S: Simd>(simd: S, set: u64, flagged: u64) -> [u8; STRIDE] {
    let places = u8x64::from_fn(simd, |place| 2 * place as u8);
    let places = mask8x64::from_bitmask(simd, flagged).select(places + 1, places);
    places.compress(mask8x64::from_bitmask(simd, set)).into()
}
