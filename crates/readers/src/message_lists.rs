//! Tells a document with a message list for each call from one list, whose messages are its records.

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

use crate::langchain;

/// Whether `text` starts with the bracket of a list of objects.
pub fn opens_list(text: &[u8]) -> bool {
    let inside = text.strip_prefix(b"[");
    inside.is_some_and(|inside| inside.trim_ascii_start().starts_with(b"{"))
}

/// Whether a document starts with a list of messages. Only all of it tells whether more lists follow.
pub fn starts_with_one(document: &[u8]) -> bool {
    let document = document.trim_ascii_start();
    let first = || {
        Deserializer::from_slice(&document[1..])
            .into_iter::<Value>()
            .next()
    };
    let is_message = |it: Value| it["role"].is_string() || langchain::is_message(&it);
    opens_list(document) && first().is_some_and(|it| it.is_ok_and(is_message))
}

/// The lists may follow each other, or stand in an outer list.
pub fn has_several(document: &[u8]) -> bool {
    let document = document.trim_ascii_start();
    if document.strip_prefix(b"[").is_some_and(starts_with_one) {
        return true;
    }
    // This finds a second list after a damaged one, or after NUL padding, too.
    let one_opens_a_line = || {
        let mut starts = memchr::memchr2_iter(b'\n', 0, document);
        starts.any(|at| opens_list(&document[at + 1..]))
    };
    let one_follows = || {
        let mut values = Deserializer::from_slice(document).into_iter::<IgnoredAny>();
        values.next().is_some_and(|first| first.is_ok())
            && opens_list(document[values.byte_offset()..].trim_ascii_start())
    };
    starts_with_one(document) && (one_opens_a_line() || one_follows())
}
