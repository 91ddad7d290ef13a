//! Values that a sentence states, as in "the password for the database is …".

use std::ops::Range;

use super::assigned::Assigned;
use super::names::Meaning;
use super::random::share_in_words;
use super::value::{Syntax, Value};
use crate::mask::span::{HiddenKind, Span};
use crate::mask::words::{
    count_digits, is_in, is_ordinary, is_placeholder, mixes_letters_and_digits,
};

/// How many words after the keyword are looked at.
const MOST_WORDS: usize = 8;
const LINKING_WORDS: &str = "is was to ist lautet est es è é är er jest это là —";
const LINKING_SIGNS: [char; 8] = ['是', '为', '為', 'は', '는', '은', '：', ':'];
/// Words with digits that belong to talk about passwords.
const TECHNICAL_STEMS: [&str; 12] = [
    "sha", "md5", "argon2", "pbkdf2", "base", "utf", "aes", "oauth", "rsa", "hs256", "rs256",
    "ed25519",
];

/// The value that the sentence gives for the name at `name`.
pub fn value_after(text: &str, name: Range<usize>, meaning: Meaning) -> Option<Span> {
    let is_secret = matches!(meaning, Meaning::Secret | Meaning::Token);
    let is_personal = matches!(
        meaning,
        Meaning::Phone | Meaning::Number | Meaning::Birth | Meaning::Account | Meaning::Address
    );
    let after = &text[name.end..];
    let mut is_linked = after.starts_with(LINKING_SIGNS);
    // In a sentence, "pass" and "salt" have their ordinary meanings.
    let is_ordinary_use = is_in("pass salt pepper pat", &text[name.clone()]);
    // A value after a colon on the same line was judged as an assignment.
    let is_assigned = after
        .strip_prefix(':')
        .is_some_and(|it| !it.starts_with(['\r', '\n']));
    if is_ordinary_use
        || is_assigned
        || !(is_secret || is_personal)
        || !(is_linked || after.starts_with([' ', '\'', '’']))
    {
        return None;
    }
    let mut at = text.len() - after.trim_start_matches(LINKING_SIGNS).len();
    let is_owned = text[text.floor_char_boundary(name.start.saturating_sub(40))..name.start]
        .rsplit(|c: char| c.is_whitespace() || c == '"')
        .take(3)
        .any(|word| is_in("my our mein meine mijn mon mi meu mio min мой", word));
    for _ in 0..MOST_WORDS {
        let gap = text[at..].bytes().take(8).take_while(|byte| match byte {
            b' ' => true,
            // A colon announces a value on the next line.
            b'\r' | b'\n' => text[..at].ends_with(':'),
            _ => false,
        });
        let start = at + gap.count();
        let is_on_next_line = text[at..start].contains('\n');
        let value = Value::at(text, start);
        let word = value.text().trim_end_matches(['.', '?']);
        if is_on_next_line && !value.after().is_empty() && !value.after().starts_with(['\r', '\n'])
        {
            return None;
        }
        let is_target = text[..at].ends_with(" to") && !value.is_quoted;
        let is_given =
            is_linked && !is_on_next_line && !is_target && is_given(&value, word, is_owned);
        if is_secret
            && (is_password_like(word, meaning, is_linked)
                || (meaning == Meaning::Secret && is_given))
        {
            let start = value.range().start;
            return Some(HiddenKind::Secret.at(start..start + word.len()));
        }
        if is_personal && is_linked && (is_owned || meaning != Meaning::Account) {
            let (name, syntax) = (&text[name], Syntax::Literal);
            return Assigned {
                name,
                meaning,
                syntax,
                value,
            }
            .private_part();
        }
        let length = text[start..]
            .bytes()
            .take(80)
            .take_while(|byte| !byte.is_ascii_whitespace())
            .count();
        let written = &text[start..text.floor_char_boundary(start + length)];
        let is_plain = |c: char| c.is_alphanumeric() || "'’-—,:".contains(c);
        if written.is_empty() || is_on_next_line || !written.chars().all(is_plain) {
            return None;
        }
        is_linked = written.ends_with(':')
            || is_in(LINKING_WORDS, written)
            || (is_linked && is_in("now still just on", written));
        at = start + written.len();
    }
    None
}

/// Whether a word after "is" is the password itself, and not something said about it.
fn is_given(value: &Value, word: &str, is_owned: bool) -> bool {
    const STATES: &str = "blank correct empty fine good incorrect invalid long null none ok okay right \
        safe secure short strong there undefined valid weak wrong falsch leer";
    let is_description = ["ed", "ing", "ly", "ble", "ive", "al"]
        .iter()
        .any(|end| word.ends_with(end));
    let ends_clause = word.len() < value.text().len() || !value.after().starts_with(' ');
    let is_code = word.contains(['(', '.', '/', '_', '=', '<', '{']) || Meaning::of(word).is_some();
    let is_candidate = word.len() >= 4 && !is_placeholder(word) && !is_in(STATES, word) && !is_code;
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || c == '-');
    let is_pointed_at = match is_ordinary(word) {
        true => is_owned && ends_clause,
        false => is_owned || ends_clause,
    };
    is_candidate && (value.is_quoted || (is_plain && is_pointed_at && !is_description))
}

/// Whether a word has the digits or signs that people put in passwords.
fn is_password_like(word: &str, meaning: Meaning, is_linked: bool) -> bool {
    let small = word.to_lowercase();
    let is_technical = TECHNICAL_STEMS
        .iter()
        .any(|stem| small.starts_with(stem) && word.len() <= stem.len() + 4)
        || word.contains(['(', '/', '=', '<', '[', '{', ' ', ':'])
        || word
            .split_once('-')
            .is_some_and(|(first, _)| first.parse::<u32>().is_ok());
    let is_pin = word.len() >= 4 && count_digits(word) == word.len();
    let is_mixed = word.len() >= 6
        && mixes_letters_and_digits(word)
        && (is_linked || !word.contains(['.', '-', '_']));
    !is_technical
        && !is_placeholder(word)
        && match meaning {
            Meaning::Secret => is_mixed || (is_pin && is_linked),
            _ => is_mixed && word.len() >= 8 && is_linked && share_in_words(word) < 0.7,
        }
}
