//! The value of a password, a token or a key.

use super::{Assigned, Meaning, Syntax};
use crate::mask::find::names::SECRET_STEMS;
use crate::mask::find::random::share_in_words;
use crate::mask::span::{CUT, HiddenKind, Span};
use crate::mask::words::{has_digit, is_in, is_ordinary, mixes_letters_and_digits};

/// A value of several words with one of these is a description.
const SMALL_WORDS: &str = "a an and are be can for from if in is must not of or should that the to \
    used was when will with";

impl Assigned<'_> {
    pub(super) fn secret(&self) -> Option<Span> {
        if self.is_code() || self.is_setting() || self.is_label() || !self.is_long_enough() {
            return None;
        }
        let kind = match self.meaning {
            Meaning::Secret => HiddenKind::Secret,
            Meaning::Token => HiddenKind::Token,
            _ => HiddenKind::Key,
        };
        let start = self.value.range().start;
        let range = self.value.long_range();
        Some(kind.at(range.or_else(|| Some(start..start + self.passphrase()?.len()))?))
    }

    /// A place, a count, a version or a list of rules.
    fn is_setting(&self) -> bool {
        let text = self.value.text();
        let is_path = ["/", "~/", "./", "../"]
            .iter()
            .any(|start| text.starts_with(start));
        let is_count = text.parse::<f64>().is_ok() && (text.len() < 3 || text.contains('.'));
        let parts = text.trim_start_matches(['^', '~']).split('.');
        let is_version = parts.filter(|part| part.parse::<u8>().is_ok()).count() == 3;
        text.contains("://")
            || (is_path && share_in_words(text) > 0.5)
            || is_count
            || is_version
            || text.starts_with("required|")
    }

    /// A message for people, or the name of a field or of a constant.
    fn is_label(&self) -> bool {
        let text = self.value.text();
        let tells_the_same = Meaning::of(text) == Some(self.meaning) && !has_digit(text);
        let is_message = self.syntax != Syntax::Literal
            && text.contains(' ')
            && text.starts_with(char::is_uppercase)
            && (tells_the_same || text.ends_with('.'));
        let is_constant = text.contains('_')
            && tells_the_same
            && (!text.contains(char::is_lowercase) || text.contains(self.name));
        let is_prompt = tells_the_same && text.trim_end().ends_with(':');
        is_message || is_prompt || is_constant || is_in(SECRET_STEMS, text)
    }

    /// A vaguer name needs a value that looks less like a word.
    fn is_long_enough(&self) -> bool {
        let text = self.value.text();
        let has_length = |least| text.len() >= least || self.value.after().starts_with(CUT);
        match self.meaning {
            Meaning::Secret => self.value.is_quoted || has_length(4) || has_digit(text),
            Meaning::Token => has_length(6) && !is_ordinary(text),
            _ if self.syntax == Syntax::Literal && self.name.ends_with("_KEY") => {
                has_length(8) && !is_ordinary(text)
            }
            _ => {
                has_length(8)
                    && mixes_letters_and_digits(text)
                    && !text.contains([' ', '.', ':'])
                    && share_in_words(text) < 0.4
            }
        }
    }

    /// The value with the words that follow it, where YAML or INI allows that. None for a sentence or a command.
    fn passphrase(&self) -> Option<&str> {
        let (first, field) = (self.value.text(), self.value.field());
        let may_have_spaces = matches!(
            self.syntax,
            Syntax::Field | Syntax::Colon | Syntax::SpacedEquals
        );
        if !may_have_spaces || !field.get(first.len()..)?.starts_with(' ') {
            return Some(first);
        }
        let is_command = self.syntax == Syntax::SpacedEquals && field.contains(" -");
        let is_sentence = self.syntax == Syntax::Colon
            || field.split(' ').any(|word| is_in(SMALL_WORDS, word))
            || field.contains([',', ':', '=', '(', '{', '}', '<', ';']);
        match self.meaning {
            _ if is_command => None,
            Meaning::Secret if !is_sentence => Some(field),
            _ => Some(first).filter(|first| !is_ordinary(first)),
        }
    }
}
