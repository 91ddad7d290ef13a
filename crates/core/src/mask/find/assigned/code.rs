//! Tells a bare value from a type, a variable or a call.

use std::sync::LazyLock;

use regex::Regex;

use super::{Assigned, Meaning, PLAIN_WORDS, Syntax};
use crate::mask::words::{compile, has_digit, is_in, is_ordinary, segments};

const TYPES_WITH_DIGITS: &str = "u8 u16 u32 u64 i32 i64 uint8_t Uint8Array";

static IDENTIFIER: LazyLock<Regex> = LazyLock::new(|| {
    compile(r"^[&*!@$]?[A-Za-z_][A-Za-z0-9_]*(?:(?:\??\.|::|->)[A-Za-z_][A-Za-z0-9_]*)*")
});

impl Assigned<'_> {
    pub(super) fn is_code(&self) -> bool {
        let text = self.value.text();
        if self.value.is_quoted {
            return false;
        }
        if text.starts_with(['{', '[', '(', '<', ':', '=', '>'])
            || starts_with_any(text, &["--", "&["])
        {
            return true;
        }
        let Some(identifier) = IDENTIFIER.find(text).map(|found| found.as_str()) else {
            return false;
        };
        let rest = &text[identifier.len()..];
        if starts_with_any(rest, &["(", "[", "<", "!(", "![", "::<", "?.", "?)"]) {
            // A generated password may hold a bracket too.
            return self.syntax != Syntax::Literal || identifier.contains(['.', '_']);
        }
        let is_asserted =
            rest.starts_with('!') && (identifier.contains('.') || is_in(PLAIN_WORDS, identifier));
        let ends_there =
            is_asserted || matches!(rest, "" | "?" | ":" | ".") || rest.starts_with([')', ',']);
        let word = identifier.trim_start_matches(['&', '*', '!', '@', '$']);
        ends_there && self.is_variable(word, !matches!(rest, "" | "."))
    }

    fn is_variable(&self, word: &str, has_operator: bool) -> bool {
        if is_in(PLAIN_WORDS, word)
            || is_in(TYPES_WITH_DIGITS, word)
            || word.eq_ignore_ascii_case(self.name)
        {
            return true;
        }
        let is_member = word.contains(['.', ':', '>']) && !word.starts_with(char::is_uppercase);
        if self.syntax == Syntax::Literal || (has_digit(word) && !is_member) {
            return false;
        }
        let is_among_code =
            has_operator || starts_with_any(self.value.after(), &[",", ")", ";", " }"]);
        let is_compound = segments(word).count() > 1;
        let is_camel_case = is_compound && !word.contains('_');
        is_member
            || is_among_code
            || match self.syntax {
                Syntax::SpacedEquals => {
                    is_compound || (is_ordinary(word) && self.value.is_indented())
                }
                Syntax::TightEquals if is_compound && Meaning::of(word).is_some() => true,
                _ => {
                    is_camel_case
                        && (self.meaning != Meaning::Secret || Meaning::of(word).is_some())
                }
            }
    }
}

fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}
