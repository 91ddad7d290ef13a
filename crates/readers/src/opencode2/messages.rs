//! What each type of message is on the wire.

use ctxview_core::model::{Block, Category, Role};
use ctxview_core::paths::short_path;
use serde_json::{Value, json};

use super::head;
use crate::json::{Fields, as_text};
use crate::markers::{caused_by, cut_before, named_after};
use crate::opencode::common::{self, INSTRUCTIONS_FROM};
use crate::wire::{text_block, tools};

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
            let output = message["output"].text("output").or(message.text("output"));
            let lines: Vec<_> = message.text("command").into_iter().chain(output).collect();
            vec![block(Category::User, &lines.join("\n")).named("Shell command")]
        }
        "location-switched" => {
            let folder = message["location"].text("directory").unwrap_or_default();
            vec![caused_by(
                "a change of folder",
                block(Category::Environment, folder).named("Working directory"),
            )]
        }
        _ => Vec::new(),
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
        .chain(files.map(|file| common::attachment(Role::User, file)))
        .collect()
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

/// One block for each file. The wording before the first goes with it.
fn instruction_files(text: &str, cause: &str, project: Option<&str>) -> Vec<Block> {
    let block = |text: &str, name: &str| {
        caused_by(
            cause,
            Block::new(Role::User, Category::Instructions, text).named(name),
        )
    };
    let (mut lead, files) = cut_before(text, INSTRUCTIONS_FROM);
    if files.is_empty() {
        return vec![block(text, "Instructions")];
    }
    let file = |file: &str| {
        let name = short_path(named_after(file, INSTRUCTIONS_FROM), project);
        block(&[std::mem::take(&mut lead), file].concat(), &name)
    };
    files.into_iter().map(file).collect()
}

pub fn reply_block(part: &Value, project: Option<&str>) -> Option<Block> {
    match part.text("type")? {
        "text" => part
            .text("text")
            .filter(|text| !text.is_empty())
            .map(|text| text_block(Role::Assistant, text)),
        "reasoning" => common::reasoning(part, &part["native"]),
        "tool" => Some(common::tool_call(
            part.text("id"),
            part.text("name"),
            &part["state"],
            project,
        )),
        _ => None,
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
            let files = state
                .list("content")
                .iter()
                .filter(|part| part.text("type") == Some("file"));
            let files = files.map(|file| common::attachment(Role::Tool, file));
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
