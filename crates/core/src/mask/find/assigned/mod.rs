//! Judges whether the value of a sensitive name is private.

mod code;
mod personal;
mod secret;

use super::names::Meaning;
use super::value::{Syntax, Value};
use crate::mask::span::Span;
use crate::mask::words::{is_in, is_placeholder};

/// Types, constants and states.
const PLAIN_WORDS: &str = "always any argument async await bool boolean buffer bytes char default \
    disabled else empty enabled error failed false field flag float from function hash hidden include \
    int invalid lambda missing mut never new nil no none not null number object off ok omit on option \
    optional options parameter required same-origin secretstr secretstring self set some str string \
    text this true undefined unknown unset usize valid value varchar void yes";

/// A value with its name.
pub struct Assigned<'a> {
    pub name: &'a str,
    pub meaning: Meaning,
    pub syntax: Syntax,
    pub value: Value<'a>,
}

impl Assigned<'_> {
    /// The place to hide, if there is one.
    pub fn private_part(&self) -> Option<Span> {
        let text = self.value.text();
        match self.meaning {
            _ if is_placeholder(text) || is_in(PLAIN_WORDS, text) => None,
            Meaning::Secret | Meaning::Token | Meaning::MaybeSecret => self.secret(),
            _ => self.personal_detail(),
        }
    }
}
