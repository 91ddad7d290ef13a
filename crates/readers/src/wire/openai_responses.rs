//! The OpenAI Responses shape.

use ctxview_core::model::{Block, Category, Content, Role};
use serde_json::Value;

use super::media::LOW_DETAIL_IMAGE;
use super::{image_block, opaque_block, role_named, text_block, tools, unknown_block};
use crate::json::{Fields, as_text, one_or_many};
use crate::outline::title_from;

/// A whole request: instructions, tools, then the input.
pub fn request_blocks(request: &Value) -> Vec<Block> {
    let instructions = request.text("instructions").filter(|text| !text.is_empty());
    let mut blocks = Vec::from_iter(instructions.map(|text| text_block(Role::System, text)));
    blocks.extend(request.list("tools").iter().map(definition));
    match &request["input"] {
        Value::Array(items) => blocks.extend(items.iter().flat_map(|item| item_blocks(item, None))),
        input => blocks.extend(content_blocks(Role::User, input)),
    }
    blocks
}

/// The blocks of one input or output item. A message gives one block for each part.
pub fn item_blocks(item: &Value, project: Option<&str>) -> Vec<Block> {
    let call_id = item.text("call_id").or(item.text("id"));
    let role = role_named(item.text("role").unwrap_or_default());
    let mut blocks = match item.text("type").unwrap_or("message") {
        "message" | "agent_message" => content_blocks(role, &item["content"]),
        "additional_tools" => {
            let role = item.text("role").map_or(Role::Developer, role_named);
            let definitions = item.list("tools").iter().map(definition);
            definitions.map(|block| Block { role, ..block }).collect()
        }
        "reasoning" => vec![reasoning(item)],
        "compaction" | "compaction_summary" => {
            vec![opaque_block(
                Role::User,
                Category::Summary,
                "Encrypted summary",
            )]
        }
        "compaction_trigger" => vec![opaque_block(
            role,
            Category::Reminders,
            "Request for a summary",
        )],
        "item_reference" => vec![opaque_block(
            role,
            Category::Other,
            "Item kept by the provider",
        )],
        "tool_search_output" => {
            let found = item.list("tools").iter();
            let found = found.map(|tool| text_block(Role::Tool, &tool.to_string()));
            tools::result(call_id, Role::Tool, found.collect())
        }
        kind if kind.ends_with("_output") => tools::result(
            call_id,
            Role::Tool,
            content_blocks(Role::Tool, &item["output"]),
        ),
        kind if kind.ends_with("_call") => {
            let name = item.text("name").or(kind.strip_suffix("_call"));
            let arguments = item.first_of(&[
                "arguments",
                "input",
                "action",
                "operation",
                "queries",
                "code",
            ]);
            vec![tools::call(
                call_id,
                name,
                arguments.unwrap_or(&Value::Null),
                project,
            )]
        }
        _ => vec![unknown_block(role, item)],
    };
    // The items of one reply are one message to a reader, although each travels alone.
    if let Some(first) = blocks.first_mut() {
        first.opens_message = first.role != Role::Assistant;
    }
    blocks
}

fn definition(tool: &Value) -> Block {
    let mut block = tools::definition(tool);
    if tool.flag("defer_loading") {
        block.content = Content::Deferred;
    }
    block
}

fn content_blocks(role: Role, content: &Value) -> Vec<Block> {
    let parts = one_or_many(content).iter();
    parts.map(|part| part_block(role, part)).collect()
}

fn part_block(role: Role, part: &Value) -> Block {
    match part.text("type") {
        None => text_block(role, &as_text(part.first_of(&["text"]).unwrap_or(part))),
        Some("input_text" | "output_text" | "text") => text_block(role, &as_text(&part["text"])),
        Some("refusal") => text_block(role, &as_text(&part["refusal"])),
        Some("input_image" | "computer_screenshot") => Block {
            stored_tokens: (part.text("detail") == Some("low")).then_some(LOW_DETAIL_IMAGE),
            ..image_block(role, part.text("image_url"))
        },
        Some("input_file") => opaque_block(
            role,
            Category::Retrieval,
            part.text("filename").unwrap_or("File"),
        ),
        Some("input_audio") => opaque_block(role, Category::User, "Audio"),
        Some("encrypted_content") => opaque_block(role, Category::User, "Encrypted message"),
        Some(_) => unknown_block(role, part),
    }
}

/// The model gets its own reasoning back. The summary is written for people, and only names the block.
fn reasoning(item: &Value) -> Block {
    let joined = |key| {
        let texts = item.list(key).iter().filter_map(|part| part.text("text"));
        texts.collect::<Vec<_>>().join("\n\n")
    };
    let (content, summary) = (joined("content"), joined("summary"));
    if !content.is_empty() {
        return Block::new(Role::Assistant, Category::Thinking, content);
    }
    if item["encrypted_content"].is_null() && !summary.is_empty() {
        return Block::new(Role::Assistant, Category::Thinking, summary);
    }
    let headline = summary
        .lines()
        .next()
        .and_then(|line| title_from(line.trim_matches('*')));
    let name = match headline {
        Some(headline) => format!("Encrypted thinking: {headline}"),
        None => "Encrypted thinking".to_owned(),
    };
    opaque_block(Role::Assistant, Category::Thinking, &name)
}
