//! The markers by which Cline's and Roo's own text, and tools that are called in text, are told apart.

use ctxview_core::model::{Block, Category, Role};
use serde_json::{Map, Value};

use super::{Element, cut, cut_at_elements, marked_as, tagged};
use crate::json::Fields;
use crate::wire::{anthropic, openai_responses, role_named, tools};

pub const ENVIRONMENT: &str = "<environment_details>";

const ELEMENTS: [Element; 7] = [
    ("environment_details", Category::Environment, "Environment"),
    ("task", Category::User, ""),
    ("user_message", Category::User, ""),
    ("feedback", Category::User, ""),
    ("answer", Category::User, ""),
    ("file_content", Category::Retrieval, "File"),
    ("explicit_instructions", Category::Instructions, "Workflow"),
];
/// How notices start that stand in the person's name.
const NOTICES: [&str; 5] = [
    "[ERROR] You did not use a tool",
    "[TASK RESUMPTION]",
    "# TODO LIST",
    "# task_progress",
    "[Sliding window truncation",
];

/// Labels the part of a captured request that holds the environment.
pub fn split_text(block: Block) -> Vec<Block> {
    match block.category {
        Category::User if block.text.contains(ENVIRONMENT) => cut_at_elements(block, &ELEMENTS),
        _ => vec![block],
    }
}

pub fn project_in(blocks: &[Block]) -> Option<String> {
    let headings = [
        "# Current Working Directory (",
        "# Current Workspace Directory (",
    ];
    let after = |block: &Block| {
        let (_, rest) = headings.iter().find_map(|it| block.text.split_once(it))?;
        Some(rest.split_once(") Files")?.0.to_owned())
    };
    blocks.iter().find_map(after)
}

pub fn message_blocks(message: &Value, project: Option<&str>) -> Vec<Block> {
    let Some(role) = message.text("role").map(role_named) else {
        return match message.text("type") {
            Some("reasoning") => openai_responses::item_blocks(message, None),
            _ => Vec::new(),
        };
    };
    let mut content = message["content"].clone();
    for part in content.as_array_mut().into_iter().flatten() {
        let is_thinking = matches!(part.text("type"), Some("thinking" | "reasoning"));
        if is_thinking && part["thinking"].is_null() {
            (part["type"], part["thinking"]) = ("thinking".into(), part.take_field("text"));
        }
    }
    let blocks = anthropic::content_blocks(role, &content, project).into_iter();
    match role {
        Role::Assistant => blocks.flat_map(|it| split_reply(it, project)).collect(),
        _ => label_user_blocks(blocks),
    }
}

/// Without native tools, a result is text that starts as `[read_file for 'a.py'] Result:` does.
/// Its output may follow as parts of their own.
fn label_user_blocks(blocks: impl Iterator<Item = Block>) -> Vec<Block> {
    let mut labelled: Vec<Block> = Vec::new();
    let mut is_in_result = false;
    for block in blocks {
        let text = block.text.trim_start();
        if block.category != Category::User {
            labelled.push(block);
            continue;
        }
        if NOTICES.iter().any(|start| text.starts_with(start)) && !text.contains("<user_message>") {
            labelled.push(marked_as(block, Category::Reminders, "Notice"));
            continue;
        }
        let (heading, output) = text.split_once("] Result:").unwrap_or_default();
        let opens_result = heading.starts_with('[');
        let awaits_output = opens_result && output.trim().is_empty();
        let is_output = opens_result || (is_in_result && !text.starts_with(ENVIRONMENT));
        is_in_result = awaits_output;
        let block = match is_output {
            true => tools::result(None, Role::User, vec![block]).remove(0),
            false => block,
        };
        // A file that was read may hold any tag. Only the person's answer to a question is looked for.
        let has_answer = ["<feedback>\n", "<answer>\n", "<user_message>\n"]
            .iter()
            .any(|tag| block.text.contains(tag));
        let elements = if is_output {
            &ELEMENTS[2..5]
        } else {
            &ELEMENTS
        };
        match is_output && !has_answer {
            true => labelled.push(block),
            false => labelled.extend(cut_at_elements(block, elements)),
        }
    }
    labelled
}

/// Without native tools, a reply ends in one element named after the tool, with one inside for each argument.
fn split_reply(block: Block, project: Option<&str>) -> Vec<Block> {
    let text = block.text.clone();
    let closing = text
        .trim_end()
        .strip_suffix('>')
        .and_then(|it| it.rsplit_once("</"));
    let name = closing
        .map(|(_, name)| name)
        .filter(|name| name.contains('_'));
    let start = name.and_then(|name| text.find(&format!("<{name}>")));
    let Some((name, start)) = name
        .zip(start)
        .filter(|_| block.category == Category::Assistant)
    else {
        return vec![block];
    };
    let argument = |key: &str| Some((key.to_owned(), tagged(&text[start..], key)?.trim().into()));
    let arguments: Map<_, _> = ["path", "command", "query", "url"]
        .into_iter()
        .filter_map(argument)
        .collect();
    let call = tools::call(None, Some(name), &arguments.into(), project);
    match text[..start].trim() {
        "" => cut(&text, vec![(0, call)]),
        _ => cut(&text, vec![(0, block), (start, call)]),
    }
}
