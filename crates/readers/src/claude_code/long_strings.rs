//! Takes the long strings out of a record before it is parsed.
//!
//! Tool results are most of a log, and each is logged twice. serde_json stops at every line break in
//! them, even in the copy that is not used. Here that copy is never read, and the other in strides.
//! Whatever is unusual gives `None`, and the caller then leaves the whole record to serde_json.

use std::fmt::Write;
use std::ops::Range;

use ctxview_core::stride::{STRIDE, Stride};
use fearless_simd::{Level, Simd, dispatch};
use serde_json::Value;

const SHORTEST_RECORD: usize = 1024;
const SHORTEST_STRING: usize = 256;
/// A string's stand-in is this escape and the string's index.
const MARK: &str = r"\u0000";

/// What the byte after a backslash stands for. It is 0 for `u`, and where JSON has no such escape.
static ESCAPES: [u8; 256] = {
    let (letters, meanings) = (br#""\/bfnrt"#, b"\"\\/\x08\x0c\n\r\t");
    let (mut escapes, mut index) = ([0; 256], 0);
    while index < letters.len() {
        escapes[letters[index] as usize] = meanings[index];
        index += 1;
    }
    escapes
};

pub struct LongStrings<'a> {
    /// As the record has them, with their quotes.
    literals: Vec<&'a str>,
    /// How many were put back or passed over.
    found: usize,
}

impl<'a> LongStrings<'a> {
    /// Gives the record with a stand-in for each long string, and those strings.
    pub fn take_out(json: &'a str) -> Option<(String, Self)> {
        if json.len() < SHORTEST_RECORD {
            return None;
        }
        let places = dispatch!(Level::new(), simd => places_of_long(simd, json.as_bytes()))?;
        let (mut rest, mut copied) = (String::with_capacity(SHORTEST_RECORD), 0);
        for (index, place) in places.iter().enumerate() {
            rest.push_str(&json[copied..place.start]);
            write!(rest, r#""{MARK}{index}""#).ok()?;
            copied = place.end;
        }
        rest.push_str(&json[copied..]);
        let literals: Vec<_> = places.into_iter().map(|place| &json[place]).collect();
        let are_marks_ours = count_marks(&rest) == literals.len();
        are_marks_ours.then_some((rest, Self { literals, found: 0 }))
    }

    pub fn put_back(&mut self, value: &mut Value) -> Option<()> {
        match value {
            Value::String(text) if text.starts_with('\0') => {
                let literal = *self.literals.get(text[1..].parse::<usize>().ok()?)?;
                let inside = &literal.as_bytes()[1..literal.len() - 1];
                *text = dispatch!(Level::new(), simd => unescape(simd, inside))
                    .or_else(|| serde_json::from_str(literal).ok())?;
                self.found += 1;
                Some(())
            }
            Value::Array(items) => items.iter_mut().try_for_each(|it| self.put_back(it)),
            Value::Object(fields) => fields.values_mut().try_for_each(|it| self.put_back(it)),
            _ => Some(()),
        }
    }

    /// `json` is a part of the record that is not used.
    pub fn pass_over(&mut self, json: &str) {
        self.found += count_marks(json);
    }

    /// If not, a stand-in is left somewhere in the record.
    pub fn are_all_found(&self) -> bool {
        self.found == self.literals.len()
    }
}

fn count_marks(json: &str) -> usize {
    let backslashes = memchr::memchr_iter(b'\\', json.as_bytes());
    backslashes
        .filter(|at| json[*at..].starts_with(MARK))
        .count()
}

/// The first stride of `text`, filled up with spaces.
#[inline(always)]
fn first_stride(text: &[u8]) -> [u8; STRIDE] {
    text.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [b' '; STRIDE];
        padded[..text.len()].copy_from_slice(text);
        padded
    })
}

/// None if `json` has a control character, which no string may hold.
#[inline(always)]
fn places_of_long<S: Simd>(simd: S, json: &[u8]) -> Option<Vec<Range<usize>>> {
    let (mut places, mut opening) = (Vec::new(), None);
    let mut controls = 0;
    for offset in (0..json.len()).step_by(STRIDE) {
        let stride = Stride::of(simd, &first_stride(&json[offset..]));
        controls |= stride.within(0..=0x1f);
        let backslashes = stride.equal_to(b'\\');
        // A quote after exactly one backslash is escaped. That leaves few quotes to look at.
        // What precedes the stride's first byte is not known here.
        let after_one = (backslashes & !(backslashes << 1 | 1)) << 1;
        let mut quotes = stride.equal_to(b'"') & !after_one;
        while quotes != 0 {
            let at = offset + quotes.trailing_zeros() as usize;
            quotes &= quotes - 1;
            let before = json[..at].iter().rev().take_while(|byte| **byte == b'\\');
            if before.count() % 2 == 1 {
                continue;
            }
            match opening.take() {
                None => opening = Some(at),
                Some(start) if at - start > SHORTEST_STRING => places.push(start..at + 1),
                Some(_) => {}
            }
        }
    }
    (controls == 0).then_some(places)
}

/// None if `text` has an escape that is not in [`ESCAPES`].
///
/// Each turn copies a whole stride and keeps what precedes its first escape, so no branch depends on the text.
#[inline(always)]
fn unescape<S: Simd>(simd: S, text: &[u8]) -> Option<String> {
    let mut plain = vec![0; text.len() + STRIDE + 1];
    let (mut read, mut written, mut is_known) = (0, 0, true);
    while read < text.len() {
        let stride = first_stride(&text[read..]);
        plain[written..][..STRIDE].copy_from_slice(&stride);
        let backslashes = Stride::of(simd, &stride).equal_to(b'\\');
        let kept = (backslashes.trailing_zeros() as usize).min(text.len() - read);
        let meaning = ESCAPES[usize::from(text.get(read + kept + 1).copied().unwrap_or(0))];
        plain[written + kept] = meaning;
        let has_escape = backslashes != 0;
        is_known &= !has_escape | (meaning != 0);
        read += kept + 2 * usize::from(has_escape);
        written += kept + usize::from(has_escape);
    }
    // This check and a copy are quicker than the check of `String::from_utf8`.
    let plain = simdutf8::basic::from_utf8(&plain[..written]).ok()?;
    is_known.then(|| plain.to_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn parse(json: &str) -> Option<Value> {
        let (rest, mut long) = LongStrings::take_out(json)?;
        let mut value = serde_json::from_str(&rest).ok()?;
        long.put_back(&mut value)?;
        long.are_all_found().then_some(value)
    }

    fn record_with(texts: &[String]) -> Value {
        json!({"texts": texts, "more": {"padding": "x".repeat(SHORTEST_RECORD)}})
    }

    proptest! {
        #[test]
        fn any_texts_come_back_as_they_were(
            texts in prop::collection::vec(r#"([a-z ]{1,90}|\\{1,70}|["\n\t\r/]|é|🦀|\x1b){0,30}"#, 1..5)
        ) {
            let record = record_with(&texts);
            prop_assert_eq!(parse(&record.to_string()), Some(record));
        }

        #[test]
        fn a_damaged_record_is_never_read_otherwise_than_by_serde_json(
            inside in r#"([a-z ]{1,200}|\\[\\"/bfnux]?|\\u(0000|00e9|d800)[01]?|", ?"|"|\x00|\t){0,12}"#
        ) {
            let json = format!(r#"["{inside}", "{}"]"#, "x".repeat(SHORTEST_RECORD));
            if let Some(value) = parse(&json) {
                prop_assert_eq!(Some(value), serde_json::from_str(&json).ok());
            }
        }
    }

    #[test]
    fn a_text_that_is_like_a_stand_in_is_left_to_serde_json() {
        assert_eq!(parse(&record_with(&["\u{0}0".into()]).to_string()), None);
    }
}
