//! What each type of message is on the wire.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ctxview_core::model::{Block, Category, Role};
use serde_json::{Value, json};

use super::head;
use crate::json::{Fields, as_text};
use crate::markers::caused_by;
use crate::opencode::{common, markers, reasoning};
use crate::wire::{text_block, tools};

const SHELL_OPENING: &str = "The following shell command was executed by the user:";

/// The blocks of a message that travels as the user's. Bookkeeping has none.
pub fn user_blocks(message: &Value, project: Option<&str>) -> Vec<Block> {
    let text = message.text("text").unwrap_or_default();
    let block = |category, text: &str| Block::new(Role::User, category, text);
    let mut blocks = match message.text("type").unwrap_or_default() {
        "user" => return prompt(message),
        "skill" => vec![skill(message)],
        "synthetic" if message["metadata"]["instruction"].is_object() => {
            instruction_files(text, "reading a file in its folder", project)
        }
        "synthetic" => {
            let name = message.text("description").unwrap_or("Added by OpenCode");
            vec![block(Category::Reminders, text).named(name)]
        }
        "system" => update(message, project),
        "shell" => {
            let command = message.text("command").unwrap_or_default();
            let text = shell_output(message).map(|output| {
                format!("{SHELL_OPENING}\n\nCommand:\n{command}\n\nOutput:\n{output}")
            });
            Vec::from_iter(text.map(|text| block(Category::User, &text).named("Shell command")))
        }
        "location-switched" => {
            let notice = block(Category::Environment, &folder_notice(message));
            vec![caused_by(
                "a change of folder",
                notice.named("Working directory"),
            )]
        }
        _ if message.first_of(&["text", "content"]).is_none() => Vec::new(),
        _ => Vec::from_iter(common::unknown_part(Role::User, message)),
    };
    blocks.retain(|block| !block.text.is_empty());
    blocks
}

fn prompt(message: &Value) -> Vec<Block> {
    let skills = message
        .list("skills")
        .iter()
        .filter(|skill| skill.text("text").is_some());
    let text = message.text("text").filter(|text| !text.is_empty());
    let files = message.list("files").iter();
    skills
        .map(skill)
        .chain(text.map(|text| text_block(Role::User, text)))
        .chain(files.map(attachment))
        .collect()
}

/// A text file or a folder's listing is stored as base64, and is sent as text.
fn attachment(file: &Value) -> Block {
    let kind = match file.text("mime") {
        Some("text/plain") => "file",
        Some("application/x-directory") => "directory",
        _ => return common::attachment(Role::User, file),
    };
    let Some(bytes) = file
        .text("data")
        .and_then(|data| STANDARD.decode(data).ok())
    else {
        return common::attachment(Role::User, file);
    };
    let name = attachment_name(file);
    let mut text = format!("Attached {kind}: {name}\n");
    if let Some(description) = file.text("description") {
        text += &format!("Description: {description}\n");
    }
    text += &format!("\n{}", String::from_utf8_lossy(&bytes));
    caused_by(
        "the prompt",
        Block::new(Role::User, Category::Retrieval, text).named(name),
    )
}

pub fn attachment_name(file: &Value) -> &str {
    let name = file.text("name").or(file["source"].text("uri"));
    name.unwrap_or("inline attachment")
}

/// What a command that the person ran printed. A background command reports in a message of its own.
pub fn shell_output(message: &Value) -> Option<&str> {
    let output = message["output"].text("output").or(message.text("output"));
    (!message["metadata"].flag("background")).then(|| output.unwrap_or_default())
}

pub fn folder_notice(message: &Value) -> String {
    let folder = message["location"].text("directory").unwrap_or_default();
    format!("The working directory has been changed to {folder}.")
}

fn skill(skill: &Value) -> Block {
    let block = Block::new(Role::User, Category::Skills, as_text(&skill["text"]));
    caused_by(
        "the prompt",
        block.named(skill.text("name").unwrap_or("Skill")),
    )
}

pub fn updated_sources(message: &Value) -> impl Iterator<Item = &str> {
    message["metadata"]
        .list("instructionSources")
        .iter()
        .filter_map(Value::as_str)
}

fn update(message: &Value, project: Option<&str>) -> Vec<Block> {
    const CAUSE: &str = "a change since the last call";
    let text = format!(
        "<system-update>\n{}\n</system-update>",
        as_text(&message["text"])
    );
    let sources: Vec<_> = updated_sources(message).collect();
    let category = match sources[..] {
        _ if sources.contains(&head::INSTRUCTIONS) => {
            return instruction_files(&text, CAUSE, project);
        }
        [head::SKILLS] => Category::Skills,
        [head::DATE | head::ENVIRONMENT] => Category::Environment,
        _ => Category::Reminders,
    };
    vec![caused_by(
        CAUSE,
        Block::new(Role::User, category, text).named("System update"),
    )]
}

fn instruction_files(text: &str, cause: &str, project: Option<&str>) -> Vec<Block> {
    let whole = Block::new(Role::User, Category::Instructions, text).named("Instructions");
    let whole = caused_by(cause, whole);
    let files = markers::instruction_files(&whole, text, project);
    if files.is_empty() { vec![whole] } else { files }
}

pub fn reply_block(part: &Value, project: Option<&str>) -> Option<Block> {
    match part.text("type").unwrap_or_default() {
        "text" => part
            .text("text")
            .filter(|text| !text.is_empty())
            .map(|text| text_block(Role::Assistant, text)),
        "reasoning" => reasoning::block(part, &part["native"]),
        "tool" => Some(common::tool_call(
            part.text("id"),
            part.text("name"),
            &part["state"],
            project,
        )),
        _ => common::unknown_part(Role::Assistant, part),
    }
}

pub fn output_text(state: &Value) -> String {
    let texts: Vec<_> = state
        .list("content")
        .iter()
        .filter_map(|part| part.text("text"))
        .collect();
    texts.join("\n")
}

/// Nothing for a part that is no tool, or is one that still runs.
pub fn result_blocks(part: &Value) -> Vec<Block> {
    let state = &part["state"];
    let parts = match state.text("status") {
        Some("completed") => {
            let other = |part: &Value| match part.text("type") {
                Some("file") => Some(common::attachment(Role::Tool, part)),
                _ if part.text("text").is_some() => None,
                _ => common::unknown_part(Role::Tool, part),
            };
            let files = state.list("content").iter().filter_map(other);
            [text_block(Role::Tool, &output_text(state))]
                .into_iter()
                .chain(files)
                .collect()
        }
        Some("error") => {
            let failure = json!({"error": state["error"], "content": state.list("content")});
            vec![text_block(Role::Tool, &failure.to_string())]
        }
        _ => return Vec::new(),
    };
    tools::result(part.text("id"), Role::Tool, parts)
}
