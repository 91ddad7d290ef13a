use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A number of tokens. Arithmetic saturates, because a log can claim any number.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS,
)]
pub struct Tokens(pub u64);

impl Tokens {
    pub const ZERO: Self = Self(0);

    /// `self - other`, which may be negative.
    pub fn signed_difference(self, other: Self) -> i64 {
        let signed = |tokens: Self| i64::try_from(tokens.0).unwrap_or(i64::MAX);
        signed(self) - signed(other)
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self((self.0 as f64 * factor).round() as u64)
    }
}

impl Add for Tokens {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Tokens {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<usize> for Tokens {
    type Output = Self;

    fn mul(self, times: usize) -> Self {
        Self(self.0.saturating_mul(times as u64))
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Tokens {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Sum for Tokens {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::ZERO, Add::add)
    }
}

/// With thousands separators: `13,476`.
impl fmt::Display for Tokens {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // A long report has a hundred thousand figures, so none allocates.
        let mut text = [b','; "18,446,744,073,709,551,615".len()];
        let (mut rest, mut start) = (self.0, text.len());
        for place in 0..=self.0.checked_ilog10().unwrap_or(0) {
            let ends_group = place > 0 && place % 3 == 0;
            start -= 1 + usize::from(ends_group);
            text[start] = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        out.pad(str::from_utf8(&text[start..]).expect("digits are ASCII"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_in_threes() {
        let shown = [0, 999, 1000, 100_020, u64::MAX].map(|count| Tokens(count).to_string());
        let largest = "18,446,744,073,709,551,615";
        assert_eq!(shown, ["0", "999", "1,000", "100,020", largest]);
        assert_eq!(format!("{:>6}", Tokens(1000)), " 1,000");
    }
}
