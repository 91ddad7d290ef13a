//! Private key blocks, whole or with one end cut off.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::mask::span::{HiddenKind, Span};
use crate::mask::words::compile;

/// More than the largest keys take, with a line number before each line.
const LONGEST_KEY_BYTES: usize = 16 * 1024;

static MARKER: LazyLock<Regex> =
    LazyLock::new(|| compile(r"-----(?:BEGIN|END) [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"));
static KEY_LINE: LazyLock<Regex> =
    LazyLock::new(|| compile(r"[A-Za-z0-9+/]{40,}=*|[A-Za-z0-9+/]+(?:=+(?:\r?\n|\z)|…)"));
static KEY_DATA: LazyLock<Regex> = LazyLock::new(|| compile(r"[A-Za-z0-9+/]{16}"));

pub fn find(text: &str) -> Vec<Span> {
    let markers: Vec<_> = MARKER.find_iter(text).collect();
    let begins = |index: usize| markers[index].as_str().starts_with("-----BEGIN");
    let mut ranges = Vec::new();
    for (index, marker) in markers.iter().enumerate() {
        let (previous, next) = (index.checked_sub(1), markers.get(index + 1));
        if begins(index) {
            let limit = next.map_or(text.len(), |next| next.start());
            let end = text.floor_char_boundary(marker.end() + LONGEST_KEY_BYTES);
            let body = marker.end()..limit.min(end);
            match next.filter(|_| !begins(index + 1) && limit <= end) {
                // Code that handles keys names both markers, and has no key between them.
                Some(next) if holds_key(&text[body.clone()]) => {
                    ranges.push(marker.start()..next.end());
                }
                _ => ranges.extend(key_lines(text, body)),
            }
        } else if !previous.is_some_and(begins) {
            let limit = previous.map_or(0, |previous| markers[previous].end());
            let start = text.floor_char_boundary(marker.start().saturating_sub(LONGEST_KEY_BYTES));
            ranges.extend(key_lines(text, start.max(limit)..marker.start()));
        }
    }
    let span = |range| HiddenKind::PrivateKey.at(range);
    ranges.into_iter().map(span).collect()
}

fn holds_key(body: &str) -> bool {
    KEY_DATA.is_match(body) || !body.contains(['"', '\'', '('])
}

fn key_lines(text: &str, within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    KEY_LINE.find_iter(&text[within.clone()]).map(move |line| {
        let start = within.start + line.start();
        let data = line.as_str().trim_end_matches(['\r', '\n', '…']);
        start..start + data.len()
    })
}
