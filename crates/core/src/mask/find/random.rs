//! Strings that look random, whatever stands beside them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::rule::{Found, Rule, apply};
use crate::mask::span::{HiddenKind, Span};
use crate::mask::words::{
    compile, count_digits, has_digit, is_pronounceable, mixes_letters_and_digits, segments,
};

/// Only this much of a string is judged, which keeps masking linear in time.
const JUDGED_BYTES: usize = 64;
/// A shorter hexadecimal string is the abbreviated name of a commit or a container.
const SHORTEST_HASH: usize = 16;
/// The signs that keys and base64 have between their letters and digits.
const SEPARATORS: [char; 6] = ['+', '/', '_', '-', '.', '~'];
const PASSWORD_SIGNS: [char; 9] = ['!', '@', '#', '$', '%', '^', '&', '*', '?'];

static RUN: LazyLock<Regex> = LazyLock::new(|| compile("[A-Za-z0-9]{8,}"));
static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    vec![
        // A UUID, a licence key or a recovery code.
        Rule::new(
            HiddenKind::Random,
            r"[A-Za-z0-9]{4,8}(?:-[A-Za-z0-9]{4,6}){2,}(?:[A-Fa-f0-9]{6})?",
            is_grouped_code,
        ),
        Rule::new(
            HiddenKind::Random,
            r"[A-Za-z0-9_+~-]*[!@#$%^&*?][A-Za-z0-9_+~!@#$%^&*?-]*",
            is_password,
        ),
    ]
});

pub fn find(text: &str) -> Vec<Span> {
    let mut spans = apply(&RULES, text);
    let mut done = 0;
    while let Some(run) = RUN.find_at(text, done) {
        let floor = done;
        done = run.end();
        if !looks_random(run.as_str()) {
            continue;
        }
        let whole = with_neighbours(text, run.range(), floor);
        done = whole.end;
        if run.len() >= 10 || whole.len() >= 16 {
            spans.push(HiddenKind::Random.at(whole));
        }
    }
    spans
}

/// The share of a string's letters and digits that stand in words.
pub fn share_in_words(text: &str) -> f64 {
    let (mut in_words, mut all) = (0, 0);
    for segment in segments(&text[..text.floor_char_boundary(JUDGED_BYTES)]) {
        all += segment.len();
        in_words += segment.len() * usize::from(is_pronounceable(segment));
    }
    in_words as f64 / all.max(1) as f64
}

/// `run` holds only ASCII letters and digits.
fn looks_random(run: &str) -> bool {
    let run = &run[..run.len().min(JUDGED_BYTES)];
    let hexadecimal = run.strip_prefix("0x").unwrap_or(run);
    let changes_often = segments(run).nth(4).is_some();
    if !changes_often && run.len() < SHORTEST_HASH {
        return false;
    }
    let distinct = run.bytes().fold(0u128, |seen, byte| seen | 1 << byte);
    if distinct.count_ones() < 7 {
        return false;
    }
    if hexadecimal.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return hexadecimal.len() >= SHORTEST_HASH && mixes_letters_and_digits(hexadecimal);
    }
    let letters = run.len() - count_digits(run);
    10 * letters >= 3 * run.len() && share_in_words(run) < 0.4
}

/// Takes in the parts on both sides of a random run, up to the first word.
fn with_neighbours(text: &str, run: Range<usize>, floor: usize) -> Range<usize> {
    let is_part = |c: char| c.is_ascii_alphanumeric();
    let belongs = |joint: &str, part: &str| {
        // Two short words in a part may be chance.
        let is_word = share_in_words(part) > 0.7 && (part.len() > 8 || segments(part).count() == 1);
        let is_extension = joint.contains('.') && part.len() < 6;
        (1..=2).contains(&joint.len()) && !part.is_empty() && !is_word && !is_extension
    };
    let Range { mut start, mut end } = run;
    loop {
        let before = text[floor..start].trim_end_matches(SEPARATORS);
        let part = &before[before.trim_end_matches(is_part).len()..];
        if !belongs(&text[floor + before.len()..start], part) {
            break;
        }
        start = floor + before.len() - part.len();
    }
    loop {
        let after = text[end..].trim_start_matches(SEPARATORS);
        let part = &after[..after.len() - after.trim_start_matches(is_part).len()];
        if !belongs(&text[end..text.len() - after.len()], part) {
            break;
        }
        end = text.len() - after.len() + part.len();
    }
    let padding = text[end..].bytes().take(2).take_while(|byte| *byte == b'=');
    start..end + padding.count()
}

fn is_grouped_code(found: &Found) -> bool {
    let code = found.value();
    let mixed_groups = code.split('-').filter(|it| mixes_letters_and_digits(it));
    let is_uuid = code.len() == 36 && code.bytes().all(|c| c.is_ascii_hexdigit() || c == b'-');
    let mut lengths = code.split('-').map(str::len);
    let is_regular = lengths.next().is_some_and(|n| lengths.all(|it| it == n));
    found.is_whole_word()
        && (is_uuid || (is_regular && mixed_groups.count() >= 2 && share_in_words(code) < 0.4))
}

/// A word with capitals, small letters, digits and signs, as password rules demand.
fn is_password(found: &Found) -> bool {
    let word = found.value();
    let is_edge = |c: char| c.is_whitespace() || "\"'`".contains(c);
    let stands_alone = found.before().chars().next_back().is_none_or(is_edge)
        && (found.after().chars().next()).is_none_or(|c| is_edge(c) || ".,".contains(c));
    let has_all_classes = has_digit(word)
        && word.contains(char::is_uppercase)
        && word.contains(char::is_lowercase)
        && word
            .trim_start_matches(['$', '@', '#', '&', '*', '%'])
            .trim_end_matches(['?', '*'])
            .contains(PASSWORD_SIGNS);
    let is_escaped_url = !word.contains(['!', '@', '#', '$', '^', '&', '*']);
    stands_alone && (8..=40).contains(&word.len()) && has_all_classes && !is_escaped_url
}
