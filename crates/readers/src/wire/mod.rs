//! The providers' request shapes, parsed once for all readers.

pub mod anthropic;
pub mod form;
pub mod gemini;
mod media;
pub mod openai_chat;
pub mod openai_responses;
pub mod tools;
pub mod usage;

use ctxview_core::model::{Block, Category, Role, Tokens};
use serde_json::Value;

pub use media::{image_block, opaque_block};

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

/// A part that no reader knows is kept as its JSON.
pub fn unknown_block(role: Role, part: &Value) -> Block {
    let kind = part["type"].as_str().unwrap_or("part");
    Block::new(role, Category::Other, crate::json::as_text(part)).named(format!("Unknown: {kind}"))
}

pub fn role_named(name: &str) -> Role {
    match name {
        "system" => Role::System,
        "developer" => Role::Developer,
        "assistant" | "model" => Role::Assistant,
        "tool" | "function" => Role::Tool,
        _ => Role::User,
    }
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
