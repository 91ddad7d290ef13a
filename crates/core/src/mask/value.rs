//! Where an assigned value starts and ends, however often its text was escaped for JSON.

use std::ops::Range;

use super::span::CUT;

/// A value is judged by this much of it, which keeps masking linear in time.
const JUDGED_BYTES: usize = 200;

pub struct Value<'a> {
    source: &'a str,
    /// Without its quotes.
    range: Range<usize>,
    pub is_quoted: bool,
}

impl<'a> Value<'a> {
    pub fn at(source: &'a str, start: usize) -> Self {
        let rest = &source[start..source.floor_char_boundary(start + JUDGED_BYTES)];
        let value = |offset, length, is_quoted| Self {
            source,
            range: start + offset..start + offset + length,
            is_quoted,
        };
        let Some((opening, escapes, quote)) = opening_quote(rest) else {
            return value(0, bare_length(rest), false);
        };
        let inside = &rest[opening..];
        // In `input("Password: ")` the quote closes a string.
        if inside.starts_with([')', ',', ';', '}', ']', ' ', '\n']) {
            return value(0, 0, false);
        }
        let length = quoted_length(inside, escapes, quote).unwrap_or_else(|| bare_length(inside));
        value(opening, length, true)
    }

    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    pub fn text(&self) -> &'a str {
        &self.source[self.range()]
    }

    pub fn after(&self) -> &'a str {
        &self.source[self.range.end..]
    }

    /// Takes in what is left of a long value, once it is known to be a secret.
    pub fn extend_to_end(&mut self) {
        if self.range.len() > JUDGED_BYTES / 2 {
            self.range.end += bare_length(self.after());
        }
    }

    /// YAML needs no quotes around several words.
    pub fn extend_to_line_end(&mut self) {
        if !self.is_quoted {
            let after = self.after();
            let line = after.split(['\n', '\r', '\\', '"', '#', CUT]).next();
            self.range.end += line.unwrap_or_default().trim_end().len();
        }
    }
}

/// Its length in bytes, the number of backslashes before the quote, and the quote.
fn opening_quote(text: &str) -> Option<(usize, usize, char)> {
    let unprefixed = text.strip_prefix(['b', 'r', 'f']).unwrap_or(text);
    let unescaped = unprefixed.trim_start_matches('\\');
    let quote = unescaped.chars().next().filter(|c| "\"'`".contains(*c))?;
    let escapes = unprefixed.len() - unescaped.len();
    Some((text.len() - unescaped.len() + 1, escapes, quote))
}

/// Each round of escaping doubles the backslashes before a quote and adds one.
fn quoted_length(text: &str, escapes: usize, quote: char) -> Option<usize> {
    let mut backslashes = 0;
    for (at, character) in text.char_indices() {
        if character == quote && backslashes % (2 * escapes + 2) == escapes {
            return Some(at - escapes);
        }
        match character {
            '\n' => return None,
            CUT if at + CUT.len_utf8() == text.len() => return Some(at),
            '\\' => backslashes += 1,
            _ => backslashes = 0,
        }
    }
    None
}

fn bare_length(text: &str) -> usize {
    let ends_at = |&(at, character): &(usize, char)| match character {
        '"' | '\'' | '`' | '\\' | CUT => true,
        '&' | ';' | ',' => at > 0 && starts_field(&text[at + 1..]),
        _ => character.is_whitespace(),
    };
    let end = text.char_indices().find(ends_at);
    let word = &text[..end.map_or(text.len(), |(at, _)| at)];
    if word.starts_with(['$', '{', '<', '[']) {
        return word.trim_end_matches([',', ';', ')']).len();
    }
    word.trim_end_matches([',', ';', ')', '}', ']', ':']).len()
}

/// Whether the next `name=` of a query or a connection string starts here.
fn starts_field(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_-".contains(c));
    rest.len() < text.len() && rest.starts_with('=')
}
