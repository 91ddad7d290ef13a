//! One logged message, and what of it is sent.

use ctxview_core::model::{Block, Category, Origin, Role, Usage};
use serde_json::Value;

use super::markers;
use crate::json::{Fields, one_or_many};
use crate::wire::gemini::part_blocks;
use crate::wire::{is_unknown, tokens_in, tools, usage};

/// The blocks of a message's own turn. Thoughts and notices of the interface are not sent.
pub fn blocks(message: &Value, project: Option<&str>) -> Vec<Block> {
    let role = match message.text("type") {
        Some("user") => Role::User,
        Some("gemini") => Role::Assistant,
        _ => return Vec::new(),
    };
    let mut blocks = parts(role, &message["content"], project);
    if !blocks
        .iter()
        .any(|block| block.category == Category::ToolCalls)
    {
        blocks.extend(message.list("toolCalls").iter().map(|call| {
            let id = call
                .id("id")
                .or(call.text("name"))
                .map(|id| as_sent(id, call.text("name")));
            tools::call(id, call.text("name"), &call["args"], project)
        }));
    }
    for block in &mut blocks {
        if block.category == Category::ToolCalls {
            block.mark = tools::guidance_kind(block.name.as_deref()).or(block.mark);
        }
    }
    markers::label_referenced_files(&mut blocks);
    blocks
}

/// The results that are logged with the tool calls. Older versions have no other copy of them.
pub fn results(message: &Value, project: Option<&str>) -> Vec<Block> {
    let result = |call: &Value| {
        let id = call
            .id("id")
            .or(call.text("name"))
            .map(|id| as_sent(id, call.text("name")));
        let mut blocks = parts(Role::User, &call["result"], project);
        for block in &mut blocks {
            if block.tool_call_id.is_none() && !is_unknown(block) {
                block.category = Category::ToolResults;
                block.origin = Origin::Tool;
            }
            block.tool_call_id = id.map(str::to_owned);
        }
        blocks
    };
    message.list("toolCalls").iter().flat_map(result).collect()
}

fn parts(role: Role, content: &Value, project: Option<&str>) -> Vec<Block> {
    let mut blocks = Vec::new();
    for part in one_or_many(content)
        .iter()
        .filter(|part| !part.flag("thought"))
    {
        let function = part.first_of(&["functionCall", "functionResponse"]);
        let name = function.and_then(|function| function.text("name"));
        for mut block in part_blocks(role, part, project) {
            block.tool_call_id = block.tool_call_id.map(|id| as_sent(&id, name).to_owned());
            blocks.extend(markers::split_in_project(block, project));
        }
    }
    blocks
}

/// The log puts the tool's name before a call's id, and the request does not.
fn as_sent<'a>(id: &'a str, name: Option<&str>) -> &'a str {
    let rest = name.and_then(|name| id.strip_prefix(name)?.strip_prefix("__"));
    rest.unwrap_or(id)
}

/// `input` includes cached tokens, but `output` leaves out the thoughts.
pub fn usage_in(tokens: &Value) -> Option<Usage> {
    let reasoning = tokens_in(&tokens["thoughts"]);
    let usage = Usage {
        input: tokens_in(&tokens["input"])?,
        cache_read: tokens_in(&tokens["cached"]),
        output: usage::sum(&[tokens_in(&tokens["output"]), reasoning]),
        reasoning,
        ..Usage::default()
    };
    Some(usage).filter(usage::is_counted)
}

/// The person's words, as they typed them, if the message is a prompt.
pub fn title(message: &Value) -> Option<String> {
    if message.text("type") != Some("user") {
        return None;
    }
    let blocks = parts(
        Role::User,
        message.first_of(&["displayContent", "content"])?,
        None,
    );
    crate::outline::title_among(&blocks)
}

pub fn is_sub_agent(header: &Value) -> bool {
    header.text("kind") == Some("subagent")
}

/// The folder that a header or the opening message names.
pub fn project(record: &Value) -> Option<String> {
    let opening = one_or_many(&record["content"])
        .first()
        .and_then(|part| part.text("text"));
    let opening = opening.filter(|text| text.starts_with("<session_context>"));
    let listed = record.list("directories").first().and_then(Value::as_str);
    let listed = listed.filter(|_| is_sub_agent(record));
    opening
        .and_then(markers::project_in)
        .or(listed)
        .map(str::to_owned)
}
