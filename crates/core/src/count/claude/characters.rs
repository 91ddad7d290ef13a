//! The characters that Claude's tokenizer sees in a text, and the kind of each.
//! The exceptions to Unicode's categories were found by measuring, and follow no rule.

use unicode_normalization::{UnicodeNormalization, is_nfc};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Part of a word. A word has a marker at each end.
    Letter,
    /// Punctuation and the like, which has a marker only where it meets a space.
    Sign,
    /// White space, ASCII digits, ideographs and emoji.
    Unmarked,
}

#[derive(Clone, Copy, Debug)]
pub struct Character {
    pub value: char,
    pub kind: Kind,
    /// Its offset in the text, which is approximate where characters were composed.
    pub at: u32,
}

/// Replaces `characters` by those of `text`: composed, without controls, and with plain spaces.
pub fn read(text: &str, straightens_quotes: bool, characters: &mut Vec<Character>) {
    characters.clear();
    let mut add = |at: usize, value: char| add(characters, at, value, straightens_quotes);
    let mut start = 0;
    while start < text.len() {
        // Nothing composes with an ASCII character that follows it.
        let rest = &text.as_bytes()[start + 1..];
        let end = start + 1 + rest.iter().take_while(|byte| !byte.is_ascii()).count();
        let part = &text[start..end];
        if part.len() == 1 || is_nfc(part) {
            for (offset, value) in part.char_indices() {
                add(start + offset, value);
            }
        } else {
            let mut at = start;
            for value in part.nfc() {
                add(at, value);
                at = end.min(at + value.len_utf8());
            }
        }
        start = end;
    }
}

#[inline(always)]
fn add(characters: &mut Vec<Character>, at: usize, value: char, straightens_quotes: bool) {
    let value = match value {
        ' '..='~' | '\t' | '\n' | '\u{3000}' => value,
        '\0' => ' ',
        // Controls and private use.
        '\u{1}'..='\u{9f}' | '\u{e000}'..='\u{f8ff}' => return,
        '‘' | '’' if straightens_quotes => '\'',
        '“' | '”' if straightens_quotes => '"',
        _ if value.is_whitespace() => ' ',
        _ => value,
    };
    // Thai's vowel am is composed too, although NFC leaves its two parts alone.
    if value == '\u{e32}'
        && let Some(last) = characters.last_mut().filter(|last| last.value == '\u{e4d}')
    {
        last.value = '\u{e33}';
        return;
    }
    characters.push(Character {
        value,
        kind: kind_of(value),
        at: at as u32,
    });
}

#[inline(always)]
fn kind_of(value: char) -> Kind {
    match value {
        'a'..='z' | 'A'..='Z' => Kind::Letter,
        _ if value.is_ascii_punctuation() => Kind::Sign,
        '\0'..='\u{7f}' | '\u{10000}'.. => Kind::Unmarked,
        // Han and Hangul.
        '\u{3400}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' => {
            Kind::Unmarked
        }
        '\u{f900}'..='\u{faff}' if value.is_alphabetic() => Kind::Unmarked,
        // Of the ideographic punctuation, only the tone marks are signs.
        '\u{302a}'..='\u{302f}' => Kind::Sign,
        '\u{3000}'..='\u{303f}' => Kind::Unmarked,
        _ if value.is_alphabetic() => Kind::Letter,
        _ => Kind::Sign,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seen(text: &str, straightens_quotes: bool) -> String {
        let mut characters = Vec::new();
        read(text, straightens_quotes, &mut characters);
        characters.iter().map(|each| each.value).collect()
    }

    #[test]
    fn text_is_composed_and_loses_its_controls() {
        assert_eq!(
            seen("e\u{301}\r\n\u{1b}[0m\u{a0}\0\u{e000}", true),
            "é\n[0m  "
        );
        assert_eq!(seen("\u{e19}\u{e4d}\u{e32}", true), "\u{e19}\u{e33}");
    }

    #[test]
    fn quotes_are_straightened_on_request() {
        assert_eq!(seen("“it’s”", true), "\"it's\"");
        assert_eq!(seen("“it’s”", false), "“it’s”");
    }
}
