//! The providers' request shapes, parsed once for all readers.

pub mod anthropic;
pub mod edits;
pub mod encrypted;
pub mod form;
pub mod gemini;
pub mod hosted;
pub mod interactions;
mod media;
pub mod openai_chat;
pub mod openai_responses;
mod pdf;
pub mod saved_reply;
pub mod thinking;
pub mod tools;
mod unknown;
pub mod usage;

use ctxview_core::model::{Block, Category, Role, Tokens};
use serde_json::Value;

pub use media::{file_block, image_block, opaque_block};
pub use unknown::{is_unknown, unknown_block, unknown_part_problem};

use crate::json::seconds_in;

/// A run of plain text, in the category that its role implies.
pub fn text_block(role: Role, text: &str) -> Block {
    let category = match role {
        Role::System | Role::Developer => Category::System,
        Role::User => Category::User,
        Role::Assistant => Category::Assistant,
        Role::Tool => Category::ToolResults,
    };
    let block = Block::new(role, category, text);
    if category == Category::System {
        block.named("System prompt")
    } else {
        block
    }
}

/// Any other name is taken for the user's.
pub fn role_named(name: &str) -> Role {
    known_role(name).unwrap_or(Role::User)
}

pub fn known_role(name: &str) -> Option<Role> {
    match name {
        "system" => Some(Role::System),
        "developer" => Some(Role::Developer),
        "user" | "human" => Some(Role::User),
        "assistant" | "model" | "ai" => Some(Role::Assistant),
        "tool" | "function" => Some(Role::Tool),
        _ => None,
    }
}

/// The time in one of a record's usual fields, as seconds since 1970.
pub fn time_of(record: &Value) -> Option<i64> {
    const KEYS: [&str; 6] = [
        "ts",
        "timestamp",
        "time",
        "created_at",
        "created",
        "createTime",
    ];
    KEYS.iter().find_map(|key| time_in(&record[key]))
}

/// A date, which is taken as UTC if it names no zone, or else seconds or milliseconds.
fn time_in(time: &Value) -> Option<i64> {
    // A smaller number is a duration, or counts from the start of a run.
    const FIRST_SECONDS: u64 = 1_000_000_000;
    const FIRST_MILLISECONDS: u64 = 100_000_000_000;
    let without_zone = || {
        let date: jiff::civil::DateTime = time.as_str()?.parse().ok()?;
        Some(jiff::tz::Offset::UTC.to_timestamp(date).ok()?.as_second())
    };
    let number = || match tokens_in(time)?.0 {
        ..FIRST_SECONDS => None,
        seconds @ FIRST_SECONDS..FIRST_MILLISECONDS => Some(seconds as i64),
        milliseconds => Some((milliseconds / 1000) as i64),
    };
    seconds_in(time).or_else(number).or_else(without_zone)
}

/// Any other whole number in a log, written as a count may be.
pub fn whole_in(value: &Value) -> Option<u64> {
    tokens_in(value).map(|it| it.0)
}

/// A count in a log, which some tools write as a float or as text.
pub fn tokens_in(value: &Value) -> Option<Tokens> {
    let number = || {
        value
            .as_f64()
            .or_else(|| value.as_str()?.trim().parse().ok())
    };
    let whole = || {
        number()
            .filter(|count| *count >= 0.0)
            .map(|count| count as u64)
    };
    value.as_u64().or_else(whole).map(Tokens)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_may_be_a_float_or_text() {
        let counts = serde_json::json!([12, 12.0, "12", -1, "many"]);
        let read: Vec<_> = counts.as_array().unwrap().iter().map(tokens_in).collect();
        assert_eq!(
            read,
            [Some(12), Some(12), Some(12), None, None].map(|count| count.map(Tokens))
        );
    }
}
