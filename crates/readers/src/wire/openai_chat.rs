//! The OpenAI Chat Completions shape.

use ctxview_core::model::{Block, Category, Role};
use serde_json::Value;

use super::media::LOW_DETAIL_IMAGE;
use super::{anthropic, image_block, opaque_block, role_named, text_block, tools};
use crate::json::Fields;

/// The blocks of one message. Parts in the Anthropic shape are understood too, as gateways mix them.
pub fn message_blocks(message: &Value) -> Vec<Block> {
    let role = role_named(message.text("role").unwrap_or_default());
    let content = match &message["content"] {
        Value::Array(parts) => parts
            .iter()
            .flat_map(|part| part_blocks(role, part))
            .collect(),
        Value::String(text) if text.is_empty() => Vec::new(),
        other => part_blocks(role, other),
    };
    if role == Role::Tool {
        return tools::result(
            message.text("tool_call_id").or(message.text("name")),
            role,
            content,
        );
    }

    let reasoning = message
        .text("reasoning_content")
        .or(message.text("reasoning"));
    let reasoning = reasoning
        .filter(|text| !text.is_empty())
        .map(|text| Block::new(role, Category::Thinking, text));
    let refusal = message.text("refusal").map(|text| text_block(role, text));
    let call = |id: Option<&str>, function: &Value| {
        let arguments = function
            .first_of(&["arguments", "input"])
            .unwrap_or(&Value::Null);
        tools::call(id, function.text("name"), arguments, None)
    };
    let calls = message.list("tool_calls").iter();
    let calls = calls.map(|tool| {
        call(
            tool.text("id"),
            tool.first_of(&["function", "custom"]).unwrap_or(tool),
        )
    });
    // The older shape has no ids, and pairs a call with its result by name.
    let older_call = message
        .first_of(&["function_call"])
        .map(|function| call(function.text("name"), function));
    reasoning
        .into_iter()
        .chain(content)
        .chain(refusal)
        .chain(calls)
        .chain(older_call)
        .collect()
}

fn part_blocks(role: Role, part: &Value) -> Vec<Block> {
    let block = match part.text("type") {
        Some("image_url") => {
            let mut image = image_block(
                role,
                part["image_url"].text("url").or(part.text("image_url")),
            );
            if part["image_url"].text("detail") == Some("low") {
                image.stored_tokens = Some(LOW_DETAIL_IMAGE);
            }
            image
        }
        Some("refusal") => text_block(role, part.text("refusal").unwrap_or_default()),
        Some("input_audio") => opaque_block(role, Category::User, "Audio"),
        Some("file") => opaque_block(role, Category::Retrieval, "File"),
        _ => return anthropic::content_blocks(role, part, None),
    };
    vec![block]
}
