//! Where the value after a sensitive name starts and ends.

use std::ops::Range;

use crate::mask::span::CUT;

/// Only this much of a value is judged, which keeps masking linear in time.
const JUDGED_BYTES: usize = 200;

/// How a value is tied to its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    /// `--name value`, `NAME=value`, a table's cell or an XML element, where a bare word is no variable.
    Literal,
    TightEquals,
    SpacedEquals,
    /// A colon after a name that opens its line or its field.
    Field,
    /// A colon in a sentence.
    Colon,
}

pub struct Value<'a> {
    source: &'a str,
    /// Without its quotes.
    range: Range<usize>,
    pub is_quoted: bool,
}

impl<'a> Value<'a> {
    pub fn at(source: &'a str, start: usize) -> Self {
        let rest = &source[start..source.floor_char_boundary(start + JUDGED_BYTES)];
        let Some((opening, quote)) = opening_quote(rest) else {
            return Self {
                source,
                range: start..start + bare_length(rest),
                is_quoted: false,
            };
        };
        let inside = &rest[opening..];
        let length = match inside.starts_with([')', ',', ';', '}', ']', ' ', '\n']) {
            // In `input("Password: ")` the quote closes a string.
            true => 0,
            false => match quoted_length(inside, quote) {
                Some(length) => length,
                None if rest.len() > JUDGED_BYTES - 4 && !inside.contains(['\n', '\\']) => {
                    inside.len()
                }
                None => bare_length(inside),
            },
        };
        Self::exactly(source, start + opening..start + opening + length)
    }

    /// A value whose ends are known, as those of a quoted one are.
    pub fn exactly(source: &'a str, range: Range<usize>) -> Self {
        Self {
            source,
            range,
            is_quoted: true,
        }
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

    /// Whether the value's line starts with white space, as code in a function does.
    pub fn is_indented(&self) -> bool {
        let first = self
            .source
            .floor_char_boundary(self.range.start.saturating_sub(JUDGED_BYTES));
        let line = self.source[first..self.range.start].rsplit('\n').next();
        line.is_some_and(|line| line.starts_with([' ', '\t']))
    }

    /// The quoted text, or else the rest of the line up to a comment, a quote or the next column.
    pub fn field(&self) -> &'a str {
        if self.is_quoted {
            return self.text();
        }
        let end = self
            .source
            .floor_char_boundary(self.range.end + JUDGED_BYTES);
        let more = &self.source[self.range.end..end];
        let stops = [
            "\n", "\r", "\t", "\\", "\"", "`", " #", " //", "  ", "|", "…",
        ];
        let length = stops.iter().filter_map(|stop| more.find(stop)).min();
        self.source[self.range.start..self.range.end + length.unwrap_or(more.len())].trim_end()
    }

    /// The value's whole range, if it may be longer than the part that was judged.
    pub fn long_range(&self) -> Option<Range<usize>> {
        if self.range.len() <= JUDGED_BYTES / 2 {
            return None;
        }
        let quote = self.source[..self.range.start].chars().next_back();
        let quote = quote.filter(|quote| self.is_quoted && "\"'`".contains(*quote));
        let rest = quote.and_then(|quote| quoted_length(self.after(), quote));
        Some(self.range.start..self.range.end + rest.unwrap_or_else(|| bare_length(self.after())))
    }
}

/// The opening quote's length in bytes with any prefix, and the character that closes it.
fn opening_quote(text: &str) -> Option<(usize, char)> {
    let unprefixed = text
        .strip_prefix(['b', 'r', 'f', 'u', '@', 'N'])
        .unwrap_or(text);
    let opening = unprefixed.chars().next()?;
    let closing = match opening {
        '"' | '\'' | '`' => opening,
        '“' => '”',
        '„' => '“',
        '‘' => '’',
        '«' => '»',
        _ => return None,
    };
    let is_triple = unprefixed.starts_with("\"\"\"") || unprefixed.starts_with("'''");
    let length = if is_triple { 3 } else { opening.len_utf8() };
    Some((text.len() - unprefixed.len() + length, closing))
}

fn quoted_length(text: &str, quote: char) -> Option<usize> {
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            // SQL and YAML double a quote to escape it.
            '\'' if quote == '\''
                && at > 0
                && text[at..].starts_with("''")
                && !text[at..].starts_with("'''") =>
            {
                _ = characters.next()
            }
            _ if character == quote => return Some(at),
            // In an escaped text, a quote of the other kind ends with its line.
            '\\' if quote != '"' && text[at..].starts_with("\\n") => return None,
            '\\' => _ = characters.next(),
            '\n' => return None,
            CUT if at + CUT.len_utf8() == text.len() => return Some(at),
            _ => {}
        }
    }
    None
}

fn bare_length(text: &str) -> usize {
    let ends_at = |&(at, character): &(usize, char)| match character {
        '"' | '\'' | '`' | CUT | '，' | '。' => true,
        '\\' => {
            !text[at + 1..].starts_with(char::is_alphanumeric)
                || text[at + 1..].starts_with(['n', 'r', 't', 'u'])
        }
        '&' | ';' | ',' => at > 0 && starts_field(&text[at + 1..]),
        '<' => text[at..].starts_with("</"),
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
