//! Text and numbers for showing to people.

mod masked;
mod saved;

pub use masked::{MaskedText, Showable};
pub use saved::SavedText;

use crate::masked_format;
use crate::model::Tokens;

/// The start of `text` on one line, without control characters, ending in `…` where it was cut.
pub fn excerpt(text: &str, max_chars: usize) -> String {
    let words = text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty());
    let mut chars = words
        .flat_map(|word| [' '].into_iter().chain(word.chars()))
        .skip(1);
    let mut line: String = chars.by_ref().take(max_chars).collect();
    if chars.next().is_some() {
        line.truncate(line.trim_end().len());
        line.push('…');
    }
    line
}

/// "a", "a and b", "a, b and c".
pub fn join_with_and(items: &[&'static str]) -> MaskedText {
    match items {
        [most @ .., last] if !most.is_empty() => {
            MaskedText::new([&most.join(", "), *last].join(" and "))
        }
        _ => items.first().copied().unwrap_or_default().into(),
    }
}

/// "1 call", "1,200 calls".
pub fn count(amount: usize, noun: &'static str) -> MaskedText {
    let ending = if amount == 1 { "" } else { "s" };
    masked_format!("{} {}{}", Tokens(amount as u64), noun, ending)
}

/// One of our own counts.
pub fn estimate(tokens: Tokens) -> MaskedText {
    masked_format!("≈{}", tokens)
}

/// A count that goes without ≈ if the provider reported it, or if its thread is counted exactly.
pub fn total(tokens: Tokens, is_exact: bool) -> MaskedText {
    if is_exact {
        masked_format!("{}", tokens)
    } else {
        estimate(tokens)
    }
}

pub fn share(part: Tokens, whole: Tokens) -> MaskedText {
    percent(part.0 as f64 / whole.0.max(1) as f64)
}

pub fn percent(share: f64) -> MaskedText {
    match 100.0 * share {
        percent if percent > 0.0 && percent < 0.05 => "<0.1%".into(),
        percent => masked_format!("{:.1}%", percent),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_is_one_line_without_escape_codes() {
        assert_eq!(excerpt("  one\n\ttwo\u{1b}[2J", 40), "one two [2J");
        assert_eq!(excerpt("größer als das", 7), "größer…");
        assert_eq!(excerpt("fits", 4), "fits");
    }
}
