//! Values that no syntax ties to a name: a word that is shaped like a password, or a long number,
//! near a word that tells what it may be.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::names::{Meaning, NUMBER_WORDS, PHONE_WORDS, SECRET_STEMS};
use crate::mask::span::{HiddenKind, Span};
use crate::mask::words::{
    compile, count_digits, has_digit, is_in, is_placeholder, is_whole_word, segments,
};

/// How far a value may stand before the keyword, and after it.
const NEAR_BYTES: (usize, usize) = (50, 90);
/// Before a number, these are a standard or a type.
const TECHNICAL_WORDS: &str = "aes amd argon arm base chacha cp crc ec ed es float gpt h hs html http i \
    int ipv iso k linux log md net node p pbkdf pkcs py python rfc rs rsa s sha sqlite tls ts u ubuntu uint utf \
    uuid v win wpa x auth oauth";

struct Search {
    kind: HiddenKind,
    cue: Regex,
    value: Regex,
    is_private: fn(&str, Range<usize>) -> bool,
}

static SEARCHES: LazyLock<[Search; 2]> = LazyLock::new(|| {
    let any_of = |words: &str| words.replace(' ', "|");
    let logins = "auth|log ?(?:in|on)|sign ?in|pass|pwd?|creds|admin|root|wi-?fi|sudo|ssh";
    let numbers = format!("{PHONE_WORDS} {NUMBER_WORDS} matric nummer número numéro");
    [
        Search {
            kind: HiddenKind::Secret,
            cue: compile(&format!(
                r"(?i){}|(?-u:\b)(?:{logins})(?-u:\b)|_auth|(?:require|store|key)pass",
                any_of(SECRET_STEMS)
            )),
            value: compile(r"[\p{Latin}0-9][\p{Latin}0-9._#!$%&*-]{6,}"),
            is_private: is_password,
        },
        Search {
            kind: HiddenKind::Number,
            cue: compile(&format!(
                "(?i){}",
                any_of(&numbers).replace("|tel|", r"|(?-u:\b)t[eé]l(?-u:\b)|")
            )),
            value: compile(r"[A-Za-z]{0,2}[0-9]{2}(?:[ .]?[0-9]){5,}[A-Z]?"),
            is_private: is_personal_number,
        },
    ]
});

pub fn find(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    for search in SEARCHES.iter() {
        let mut done = 0;
        for cue in search.cue.find_iter(text) {
            let reach = range_near(text, cue.range());
            let start = reach.start.max(done);
            if start >= reach.end {
                continue;
            }
            done = reach.end;
            for found in search.value.find_iter(&text[start..reach.end]) {
                let length = found.as_str().trim_end_matches('.').len();
                let range = start + found.start()..start + found.start() + length;
                if is_whole_word(text, &range) && (search.is_private)(text, range.clone()) {
                    spans.push(search.kind.at(range));
                }
            }
        }
    }
    spans
}

/// The part of the line around `cue`, cut between two words where possible.
fn range_near(text: &str, cue: Range<usize>) -> Range<usize> {
    let first = text.floor_char_boundary(cue.start.saturating_sub(NEAR_BYTES.0));
    let last = text.floor_char_boundary(cue.end + NEAR_BYTES.1);
    let start = text[first..cue.start]
        .rfind('\n')
        .map_or(first, |at| first + at);
    let after = &text[cue.end..last];
    let length = after
        .find('\n')
        .or_else(|| after.rfind(' ').filter(|_| last < text.len()));
    start..cue.end + length.unwrap_or(after.len())
}

/// People make passwords from words, digits and signs. Code and file names look much the same.
fn is_password(text: &str, range: Range<usize>) -> bool {
    let (before, word, after) = (
        &text[..range.start],
        &text[range.clone()],
        &text[range.end..],
    );
    let parts: Vec<_> = segments(word).take(8).collect();
    let has_sign = word
        .trim_end_matches(['!', '*'])
        .contains(['#', '!', '$', '%', '*']);
    let has_capital = word.contains(char::is_uppercase) && word.contains(char::is_lowercase);
    let is_joined = word.contains(['.', '_', '-']);
    let is_shaped = parts.iter().any(|it| it.len() >= 4 && !has_digit(it))
        && parts.len() <= 5
        && match has_capital {
            true => has_digit(word) || has_sign,
            false => count_digits(word) >= 2 && !is_joined && word.contains(char::is_lowercase),
        };
    let is_technical = parts
        .windows(2)
        .any(|pair| is_in(TECHNICAL_WORDS, pair[0]) && has_digit(pair[1]));
    let has_extension = word
        .rsplit_once('.')
        .is_some_and(|(_, end)| end.chars().all(|c| c.is_ascii_lowercase()));
    let is_quoted = before.ends_with(['"', '\'', '`']) && after.starts_with(['"', '\'', '`', '\\']);
    let stands_free = before.ends_with([' ', '/', ':'])
        && !after.starts_with(['(', '=', '/', ':', '<', '[', ')'])
        && !after.starts_with(" =")
        && !after.starts_with(" {");
    let is_a_name = parts.len() > 2 && Meaning::of(word).is_some();
    is_shaped
        && (is_quoted || stands_free)
        && !is_technical
        && !has_extension
        && !is_a_name
        && !is_placeholder(word)
}

/// Not a time, a version, an address or a round number.
fn is_personal_number(text: &str, range: Range<usize>) -> bool {
    let number = &text[range.clone()];
    let digits = count_digits(number);
    let is_time = number.starts_with('1') && matches!(digits, 10 | 13) && digits == number.len();
    let is_measure = number.contains(['.', ' '])
        && (digits < 10 || matches!(number.matches('.').count(), 1..=3));
    let is_continued = text[..range.start].ends_with(['.', '-']);
    !is_time && !is_measure && !is_continued && !number.ends_with("000")
}
