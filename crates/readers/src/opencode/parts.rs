//! What each part of a message is on the wire.

use ctxview_core::model::{Block, Category, Origin, Role};
use serde_json::Value;

use super::common::{self, SUMMARY_QUESTION};
use super::{markers, reasoning};
use crate::json::{Fields, as_text};
use crate::markers::caused_by;
use crate::wire::{text_block, tools};

pub const CLEARED: &str = "[Old tool result content cleared]";
const INTERRUPTED: &str = "[Tool execution was interrupted]";
const RUN_BY_USER: &str = "The following tool was executed by the user";
const CONTINUE: &str = "Continue if you have next steps";

/// The types of part that are not sent. A `file` is sent only with a prompt.
const BOOKKEEPING: [&str; 7] = [
    "step-start",
    "step-finish",
    "patch",
    "snapshot",
    "agent",
    "retry",
    "file",
];

pub fn is(part: &Value, kind: &str) -> bool {
    part.text("type") == Some(kind)
}

fn sent_text(part: &Value) -> Option<&str> {
    part.text("text")
        .filter(|text| !text.is_empty() && !part.flag("ignored"))
}

pub fn user_block(part: &Value) -> Option<Block> {
    match part.text("type").unwrap_or_default() {
        "text" if part.flag("synthetic") => Some(synthetic(part, sent_text(part)?)),
        "text" => Some(text_block(Role::User, sent_text(part)?)),
        // The content of such a file follows as synthetic text.
        "file"
            if matches!(
                part.text("mime"),
                Some("text/plain" | "application/x-directory")
            ) =>
        {
            None
        }
        "file" => Some(common::attachment(Role::User, part)),
        "compaction" => Some(
            Block::new(Role::User, Category::Summary, SUMMARY_QUESTION)
                .named("Request for the summary"),
        ),
        "subtask" => Some(text_block(Role::User, RUN_BY_USER)),
        kind if BOOKKEEPING.contains(&kind) => None,
        _ => common::unknown_part(Role::User, part),
    }
}

fn synthetic(part: &Value, text: &str) -> Block {
    let block = Block::new(Role::User, Category::Reminders, text);
    if part["metadata"].flag("compaction_continue") || text.starts_with(CONTINUE) {
        return Block {
            origin: Origin::Compaction,
            ..block.named("Request to continue")
        };
    }
    caused_by("the prompt", block.named("Added by OpenCode"))
}

pub fn reply_block(part: &Value, project: Option<&str>) -> Option<Block> {
    match part.text("type").unwrap_or_default() {
        "text" => Some(text_block(Role::Assistant, sent_text(part)?)),
        "reasoning" => {
            let provider_data = part["metadata"].first_of(&["openai", "anthropic", "bedrock"]);
            reasoning::block(part, provider_data.unwrap_or(&Value::Null))
        }
        "tool" => Some(common::tool_call(
            part.text("callID"),
            part.text("tool"),
            &part["state"],
            project,
        )),
        kind if BOOKKEEPING.contains(&kind) => None,
        _ => common::unknown_part(Role::Assistant, part),
    }
}

pub fn has_ended(tool: &Value) -> bool {
    matches!(tool["state"].text("status"), Some("completed" | "error"))
}

/// A tool's result, and then the instruction files that it brought in.
pub fn result_blocks(tool: &Value, project: Option<&str>) -> Vec<Block> {
    let (id, state) = (tool.text("callID"), &tool["state"]);
    let partial_output = state["metadata"]
        .text("output")
        .filter(|_| state["metadata"].flag("interrupted"));
    let text = match state.text("status") {
        Some("completed") => as_text(&state["output"]),
        Some("error") => partial_output.map_or_else(|| as_text(&state["error"]), str::to_owned),
        _ => INTERRUPTED.to_owned(),
    };
    let mut parts = vec![text_block(Role::Tool, &text)];
    let attachments = state.list("attachments").iter();
    parts.extend(attachments.map(|file| common::attachment(Role::Tool, file)));
    let mut blocks = tools::result(id, Role::Tool, parts);
    if tool.text("tool") == Some("read") {
        let mut files = markers::split_result(blocks[0].clone(), project);
        blocks[0] = files.remove(0);
        blocks.extend(files);
    }
    blocks
}
