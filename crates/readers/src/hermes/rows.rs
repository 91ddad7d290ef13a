//! What each row of `messages` is on the wire.

use ctxview_core::model::{Block, Category, Content, Origin, Role};
use ctxview_core::paths::short_path;
use serde_json::{Value, json};

use crate::json::{Fields, as_text};
use crate::markers::{caused_by, cut_before, marked, named_after};
use crate::parse_record;
use crate::wire::{encrypted, openai_chat, role_named, text_block, thinking, tools, unknown_block};

/// Rows that are written together have times this close, in seconds. No reply comes as fast.
pub const ONE_WRITE: f64 = 0.05;

const SUMMARY_MARKERS: [&str; 3] = [
    "[CONTEXT COMPACTION",
    "[CONTEXT SUMMARY]:",
    "[PRIOR CONTEXT — ",
];
const ENCODED_PARTS: &str = "\0json:";
pub const NESTED_INSTRUCTIONS: &str = "\n\n[Subdirectory context discovered: ";
const TASK_LIST: &str = "[Your active task list was preserved";

/// The user rows that no person typed: how each starts, and its name and cause.
const NOTICES: [(&str, &str, &str); 3] = [
    (
        "[ASYNC DELEGATION ",
        "Sub-agent's answer",
        "a sub-agent that finished",
    ),
    (
        "[IMPORTANT: Background process",
        "Background process",
        "a background process",
    ),
    ("[System: ", "Notice", "the last reply"),
];
const INVOKED_SKILL: &str = "[IMPORTANT: The user has invoked the ";

/// A column that holds JSON as text in the database, and as itself in an export.
pub fn decoded(column: &Value) -> Value {
    match column {
        Value::String(text) => parse_record(text.as_bytes()).unwrap_or_default(),
        other => other.clone(),
    }
}

pub fn role(row: &Value) -> Option<Role> {
    let name = row
        .text("role")
        .filter(|name| ["user", "assistant", "tool"].contains(name));
    name.map(role_named)
}

pub fn time(row: &Value) -> Option<f64> {
    row["timestamp"].as_f64()
}

/// In newer versions, what a row shares with its copies.
pub fn uid(row: &Value) -> Option<&str> {
    row.text("message_uid").filter(|uid| !uid.is_empty())
}

pub fn is_archived(row: &Value) -> bool {
    row["compacted"] == 1
}

/// Taken back by `/undo`.
pub fn is_undone(row: &Value) -> bool {
    row["active"] == 0 && !is_archived(row)
}

fn content(row: &Value) -> Value {
    match row
        .text("content")
        .and_then(|text| text.strip_prefix(ENCODED_PARTS))
    {
        Some(parts) => parse_record(parts.as_bytes()).unwrap_or_else(|_| parts.into()),
        None => row["content"].clone(),
    }
}

fn starts_as_summary(text: &str) -> bool {
    SUMMARY_MARKERS
        .iter()
        .any(|marker| text.trim_start().starts_with(marker))
}

/// A summary has a row of its own, or is merged into the first row that was kept.
pub fn is_summary(row: &Value) -> bool {
    if role(row) == Some(Role::Tool) {
        return false;
    }
    let content = content(row);
    let text = content.as_str().or(content[0].text("text"));
    row["_compressed_summary"] == 1 || text.is_some_and(starts_as_summary)
}

/// What a row and a compaction's copy of that row have in common.
pub fn identity(row: &Value) -> String {
    let calls = decoded(&row["tool_calls"]);
    let mark = match (row.text("tool_call_id"), calls[0].text("id")) {
        (Some(id), _) | (_, Some(id)) if !id.is_empty() => id.to_owned(),
        (_, Some(_)) => calls.to_string(),
        _ => as_text(&row["content"]).trim().to_owned(),
    };
    format!("{} {mark}", as_text(&row["role"]))
}

pub fn has_damaged_calls(row: &Value) -> bool {
    row.text("tool_calls")
        .is_some_and(|text| parse_record(text.as_bytes()).is_err() && !text.is_empty())
}

/// The blocks of a row, except its reasoning.
pub fn blocks(row: &Value, project: Option<&str>) -> Vec<Block> {
    let Some(role) = role(row) else {
        let is_bookkeeping = matches!(row.text("role"), Some("session_meta" | "system"));
        let part = json!({"type": row["role"], "content": content(row)});
        let is_content = !is_bookkeeping && !row["content"].is_null();
        return Vec::from_iter(is_content.then(|| unknown_block(Role::User, &part)));
    };
    let sent = row
        .text("api_content")
        .filter(|text| !text.is_empty() && role != Role::Tool);
    let content = sent.map_or_else(|| content(row), Value::from);
    let mut blocks = match (content.as_str().map(str::trim), role) {
        (Some(text), Role::Tool) => return result(row.text("tool_call_id"), text, project),
        (Some(""), _) => Vec::new(),
        (Some(text), Role::User) if !is_summary(row) => user_blocks(text, row.text("content")),
        (Some(text), _) => vec![text_block(role, text)],
        (None, _) => openai_chat::message_blocks(
            &json!({"role": row["role"], "content": content, "tool_call_id": row["tool_call_id"]}),
        ),
    };
    if is_summary(row) {
        let texts = blocks
            .iter_mut()
            .filter(|block| block.content == Content::Text);
        texts.for_each(|block| *block = marked(role, Category::Summary, &block.text, "Summary"));
    }
    let calls = decoded(&row["tool_calls"]);
    blocks.extend(
        calls
            .as_array()
            .into_iter()
            .flatten()
            .map(|call| tool_call(call, project)),
    );
    blocks
}

pub fn user_blocks(sent: &str, stored: Option<&str>) -> Vec<Block> {
    let typed = stored
        .map(str::trim)
        .filter(|typed| !typed.is_empty() && sent.starts_with(typed));
    let (text, added) = sent.split_at(typed.map_or(sent.len(), str::len));
    let mut blocks = vec![user_block(text)];
    if !added.is_empty() {
        let (category, name) = match added.trim_start().starts_with("<memory-context>") {
            true => (Category::Memory, "Recalled memory"),
            false => (Category::Reminders, "Plugin context"),
        };
        blocks.push(caused_by(
            "the prompt",
            marked(Role::User, category, added, name),
        ));
    }
    blocks
}

fn user_block(text: &str) -> Block {
    let reminder = |name| marked(Role::User, Category::Reminders, text, name);
    if let Some((_, name, cause)) = NOTICES.iter().find(|(start, ..)| text.starts_with(start)) {
        caused_by(cause, reminder(name))
    } else if text.starts_with(TASK_LIST) {
        Block {
            origin: Origin::Reloaded,
            ..reminder("Task list")
        }
    } else if let Some(rest) = text.strip_prefix(INVOKED_SKILL) {
        let name = rest.split('"').nth(1).unwrap_or("Skill");
        caused_by(
            "the prompt",
            marked(Role::User, Category::Skills, text, name),
        )
    } else {
        text_block(Role::User, text)
    }
}

pub fn result(id: Option<&str>, text: &str, project: Option<&str>) -> Vec<Block> {
    let (output, files) = cut_before(text, NESTED_INSTRUCTIONS);
    let mut blocks = tools::result(id, Role::Tool, vec![text_block(Role::Tool, output)]);
    for file in files {
        let name = short_path(
            named_after(file, NESTED_INSTRUCTIONS).trim_end_matches(']'),
            project,
        );
        blocks.push(Block {
            tool_call_id: id.map(str::to_owned),
            ..caused_by(
                "using a file in its folder",
                marked(Role::Tool, Category::Instructions, file, &name),
            )
        });
    }
    blocks
}

fn tool_call(call: &Value, project: Option<&str>) -> Block {
    let function = call.first_of(&["function"]).unwrap_or(call);
    let name = function.text("name");
    let mut block = tools::call(
        call.text("id"),
        name,
        &as_sent(&function["arguments"]),
        project,
    );
    block.mark = tools::guidance_kind(name).or(block.mark);
    block
}

/// Hermes writes arguments out again: compactly, with sorted keys, and in ASCII.
fn as_sent(arguments: &Value) -> Value {
    let mut fields = decoded(arguments);
    if !fields.is_object() {
        return arguments.clone();
    }
    fields.sort_all_objects();
    let mut text = String::new();
    for letter in fields.to_string().chars() {
        if letter.is_ascii() {
            text.push(letter);
        } else {
            text.extend(
                letter
                    .encode_utf16(&mut [0; 2])
                    .iter()
                    .map(|unit| format!("\\u{unit:04x}")),
            );
        }
    }
    text.into()
}

/// A reply's reasoning, and whether later calls carry it. `is_echoed` is for providers that get its text back.
pub fn reasoning(row: &Value, is_echoed: bool) -> Option<(Block, bool)> {
    let has = |column: &str| !decoded(&row[column])[0].is_null();
    if has("codex_reasoning_items") {
        let items = decoded(&row["codex_reasoning_items"]);
        let ciphertext = encrypted::ciphertext_in(&items[0]);
        let name = "Encrypted reasoning";
        return Some((
            encrypted::block(Role::Assistant, Category::Thinking, name, ciphertext),
            true,
        ));
    }
    let details = decoded(&row["reasoning_details"]);
    let mut texts = ["reasoning_content", "reasoning"]
        .into_iter()
        .filter_map(|column| row.text(column));
    let text = texts.find(|text| !text.trim().is_empty())?;
    Some((
        thinking::block(Role::Assistant, text, thinking::signature_among(&details)),
        is_echoed || has("reasoning_details"),
    ))
}
