//! The value of a name, an account, a machine, a number or an address.

use std::sync::LazyLock;

use regex::Regex;

use super::{Assigned, Meaning, Syntax};
use crate::mask::find::full_names::{FULL_NAME, is_persons_name, names_a_product};
use crate::mask::find::people::is_own_host;
use crate::mask::span::{HiddenKind, Span};
use crate::mask::words::{
    compile, count_digits, has_digit, is_generic, is_in, is_ordinary, segments,
};

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    compile(&format!(
        r"^(?:{FULL_NAME}|\p{{Lu}}[\p{{Ll}}\p{{M}}'’-]+(?:, \p{{Lu}}\p{{Ll}}+)?|\p{{Lo}}+(?: \p{{Lo}}+)?)"
    ))
});
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| compile(r"^[A-Za-z]{0,3}[ -]?[+(]?[0-9](?:[ ()./-]{0,2}[0-9]|[A-Z])+"));
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r"^(?:[0-9]{1,4}[./-][0-9]{1,2}[./-][0-9]{2,4}|(?:[0-9]{1,2}[a-z.]{0,2} \p{L}+|\p{L}+ [0-9]{1,2}[a-z]{0,2}),? [0-9]{4})",
    )
});

impl Assigned<'_> {
    pub(super) fn personal_detail(&self) -> Option<Span> {
        let field = self.value.field();
        let matched = |pattern: &Regex| pattern.find(field).map(|found| found.as_str());
        let number = |least| matched(&NUMBER).filter(|it| count_digits(it) >= least);
        let person = || matched(&NAME).filter(|it| self.is_person(it));
        let (kind, private) = match self.meaning {
            Meaning::Name => (HiddenKind::Person, person()),
            Meaning::Person | Meaning::Account => match person() {
                Some(name) => (HiddenKind::Person, Some(name)),
                None => (HiddenKind::Account, self.handle()),
            },
            Meaning::Machine => (
                HiddenKind::Machine,
                self.handle().filter(|it| is_own_host(it)),
            ),
            Meaning::Network => (
                HiddenKind::Machine,
                Some(field).filter(|it| !self.is_code() && !is_generic(it)),
            ),
            Meaning::Phone => (HiddenKind::Phone, number(7)),
            Meaning::Number => (HiddenKind::Number, number(5)),
            Meaning::Birth => (HiddenKind::Number, matched(&DATE)),
            Meaning::Address => (HiddenKind::Address, Some(field).filter(|it| is_postal(it))),
            Meaning::Secret | Meaning::Token | Meaning::MaybeSecret => return None,
        };
        let start = self.value.range().start;
        Some(kind.at(start..start + private?.len()))
    }

    /// Whether the capitalised words at the start of the value are a person's name.
    fn is_person(&self, words: &str) -> bool {
        let rest = &self.value.field()[words.len()..];
        let is_whole =
            rest.is_empty() || rest == "." || rest.starts_with([' ', ',', ';', ')', '<']);
        let is_expected = self.meaning == Meaning::Person;
        let is_likely = match words.contains(' ') {
            _ if is_expected && rest.starts_with(" <") => true,
            true if is_expected || (self.meaning == Meaning::Account && rest.is_empty()) => true,
            true => is_persons_name(words),
            false => self.meaning != Meaning::Name && !rest.starts_with(' ') && !is_ordinary(words),
        };
        is_whole && is_likely && !is_generic(words) && !names_a_product(words)
    }

    /// The name of an account or a machine, without any port.
    fn handle(&self) -> Option<&str> {
        let Self { value, syntax, .. } = self;
        let text = value.text().split(':').next()?;
        let is_part = |c: char| c.is_alphanumeric() || "._-".contains(c);
        if !text.starts_with(char::is_alphabetic) || !text.chars().all(is_part) || is_generic(text)
        {
            return None;
        }
        let rest = value.field().get(value.text().len()..)?.trim_start();
        let starts_sentence = *syntax != Syntax::Literal
            && rest.starts_with(char::is_alphabetic)
            && !rest.contains('=');
        let is_host = text.matches('.').count() >= 2
            && *syntax == Syntax::Field
            && !value.after().starts_with([',', ';']);
        let is_set_by_shell =
            *syntax == Syntax::Literal && is_in("user logname username", self.name);
        let is_told_by_git = self.meaning == Meaning::Person && self.name == "user";
        let is_made_of_words = !is_set_by_shell
            && !is_told_by_git
            && segments(text).all(|word| is_ordinary(word) || is_generic(word));
        (!starts_sentence && (is_host || !self.is_code()) && !is_made_of_words).then_some(text)
    }
}

fn is_postal(address: &str) -> bool {
    let is_code = address.contains(['(', '=', '{', '_', '[']) || address.starts_with("0x");
    has_digit(address) && address.contains(' ') && address.contains(char::is_uppercase) && !is_code
}
