//! The Anthropic Messages shape.

use std::collections::HashSet;

use ctxview_core::model::{Block, Category, Content, Role};
use serde_json::Value;

use super::{image_block, opaque_block, text_block, tools, unknown_block};
use crate::json::{Fields, one_or_many};

/// The blocks of one message's `content`. Paths in tool calls are shown relative to `project`.
pub fn content_blocks(role: Role, content: &Value, project: Option<&str>) -> Vec<Block> {
    let parts = one_or_many(content).iter();
    parts
        .flat_map(|part| part_blocks(role, part, project))
        .collect()
}

pub fn part_blocks(role: Role, part: &Value, project: Option<&str>) -> Vec<Block> {
    let block = match part.text("type").unwrap_or_default() {
        "" if part.is_string() => text_block(role, part.as_str().unwrap_or_default()),
        "text" => text_block(role, part.text("text").unwrap_or_default()),
        "image" => image_block(role, part["source"].text("data")),
        "document" => match (part["source"].text("type"), part["source"].text("data")) {
            (Some("text"), Some(text)) => {
                Block::new(role, Category::Retrieval, text).named("Document")
            }
            _ => opaque_block(role, Category::Retrieval, "Document"),
        },
        "search_result" => {
            let passages: Vec<_> = part
                .list("content")
                .iter()
                .filter_map(|passage| passage.text("text"))
                .collect();
            Block::new(role, Category::Retrieval, passages.join("\n"))
                .named(part.text("title").unwrap_or("Passage"))
        }
        "thinking" | "redacted_thinking" => match part.text("thinking") {
            Some(text) if !text.is_empty() => Block::new(role, Category::Thinking, text),
            _ => sealed_thinking(role, part.text("signature").or(part.text("data"))),
        },
        "tool_use" | "server_tool_use" | "mcp_tool_use" => {
            tools::call(part.text("id"), part.text("name"), &part["input"], project)
        }
        "tool_reference" => text_block(role, part.text("tool_name").unwrap_or_default()),
        "web_search_result" => text_block(role, part.text("title").unwrap_or_default()),
        kind if kind.ends_with("tool_result") => {
            let output = content_blocks(role, &part["content"], project);
            return tools::result(part.text("tool_use_id"), role, output);
        }
        _ => unknown_block(role, part),
    };
    vec![block]
}

/// A signature is the base64 of the encrypted thinking, in an envelope of about this many bytes.
const ENVELOPE_BYTES: usize = 200;

fn sealed_thinking(role: Role, signature: Option<&str>) -> Block {
    let mut block = opaque_block(role, Category::Thinking, "Encrypted thinking");
    let bytes =
        signature.and_then(|signature| (signature.len() / 4 * 3).checked_sub(ENVELOPE_BYTES));
    if let Some(bytes) = bytes {
        block.content = Content::Sealed(bytes as u32);
    }
    block
}

/// The names of the deferred tools that this content loads.
pub fn loaded_tools(content: &Value) -> impl Iterator<Item = &str> {
    let parts = content.as_array().into_iter().flatten();
    let inner = parts.flat_map(|part| part.list("content"));
    inner.filter_map(|part| part.text("tool_name"))
}

/// A request's system prompt and tools. A deferred tool reaches the model only once it is `loaded`.
pub fn head_blocks(system: &Value, tools: &[Value], loaded: &HashSet<String>) -> Vec<Block> {
    let definitions = tools.iter().map(|tool| {
        let mut block = tools::definition(tool);
        if tool.flag("defer_loading")
            && !block
                .name
                .as_ref()
                .is_some_and(|name| loaded.contains(name))
        {
            block.content = Content::Deferred;
        }
        block
    });
    content_blocks(Role::System, system, None)
        .into_iter()
        .chain(definitions)
        .collect()
}
