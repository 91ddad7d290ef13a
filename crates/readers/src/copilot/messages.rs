//! The blocks of each kind of message.

use ctxview_core::model::{Block, Category, Content, Evidence, Role, Tokens};
use serde_json::{Value, json};

use super::shared_content::SharedContent;
use super::system;
use crate::json::{Fields, as_text};
use crate::markers::{Element, cut, cut_at_elements, marked_as};
use crate::wire::{encrypted, openai_chat, text_block, thinking, tools};

const DATE_END: &str = "</current_datetime>";

/// Whether a user message is a prompt, and not one that the harness wrote.
pub fn is_typed(data: &Value) -> bool {
    let is_empty = data["content"] == "" && data.list("attachments").is_empty();
    let is_automatic = data.flag("isAutopilotContinuation") || data["source"] == "system";
    !is_empty && !is_automatic && skill_in_source(data).is_none()
}

pub fn skill_in_source(data: &Value) -> Option<&str> {
    data.text("source")?.strip_prefix("skill-")
}

/// The text as sent: the date, what was typed, and what the harness put around it.
pub fn user(data: &Value, shared: &SharedContent) -> Vec<Block> {
    let sent = data.first_of(&["transformedContent", "content"]);
    if let Some(Value::Array(parts)) = sent {
        return openai_chat::message_blocks(&json!({"role": "user", "content": parts}));
    }
    let sent = sent.map(as_text).unwrap_or_default();
    if let Some(name) = skill_in_source(data) {
        return vec![skill(Some(name), &sent)];
    }
    let (date, rest) = sent.split_at(date_length(&sent));
    let (before, typed, after) = if is_typed(data) {
        around(rest, data.text("content").unwrap_or_default())
    } else {
        (rest, "", "")
    };
    let added = |category, name: &str, text: &str| Block {
        evidence: Evidence::Marker,
        cause: Some("with the prompt".into()),
        ..Block::new(Role::User, category, text.trim_matches('\n')).named(name)
    };
    let mut blocks = vec![
        added(Category::Environment, "Date and time", date),
        added(Category::Reminders, "Reminder", before),
        text_block(Role::User, typed),
        added(Category::Reminders, "Reminder", after),
    ];
    blocks.retain(|block| !block.text.trim().is_empty());
    let attachments = data.list("attachments").iter();
    blocks.extend(attachments.filter_map(|part| shared.binary(part)));
    blocks
}

/// The length of the date that opens a message, with the blank lines after it.
fn date_length(sent: &str) -> usize {
    let dated = sent.strip_prefix("<current_datetime>");
    let rest = dated.and_then(|rest| rest.split_once(DATE_END));
    rest.map_or(0, |(_, rest)| {
        sent.len() - rest.trim_start_matches('\n').len()
    })
}

/// Splits a text of a captured request, in which nothing but tags tells what was typed.
pub fn split_text(block: Block) -> Vec<Block> {
    const ELEMENTS: [Element; 3] = [
        ("reminder", Category::Reminders, "Reminder"),
        ("system_reminder", Category::Reminders, "Reminder"),
        ("system_notification", Category::Reminders, "Notification"),
    ];
    let text = block.text.clone();
    let skill_name = text.strip_prefix("<skill-context name=\"");
    let date_length = date_length(&text);
    let signs = [
        "GitHub Copilot CLI",
        "\n<environment_context>\n",
        "\n<custom_instruction>\n",
    ];
    let is_prompt = || signs.iter().any(|sign| text.contains(sign));
    match (block.category, skill_name.and_then(|it| it.split_once('"'))) {
        (Category::System, _) if is_prompt() => system::split(block),
        (Category::User, Some((name, _))) => vec![marked_as(block, Category::Skills, name)],
        (Category::User, _) if date_length > 0 => {
            let date = marked_as(block.clone(), Category::Environment, "Date and time");
            let mut blocks = cut(&text, vec![(0, date), (date_length, block)]);
            let rest = blocks.pop().filter(|rest| !rest.text.is_empty());
            blocks.extend(
                rest.into_iter()
                    .flat_map(|it| cut_at_elements(it, &ELEMENTS)),
            );
            blocks
        }
        _ => vec![block],
    }
}

/// Cuts `sent` around the whole lines that hold `typed`.
fn around<'a>(sent: &'a str, typed: &str) -> (&'a str, &'a str, &'a str) {
    let Some((before, after)) = sent.split_once(typed.trim()) else {
        return ("", sent, "");
    };
    let start = before.rfind('\n').map_or(0, |at| at + 1);
    let end = sent.len() - after.len() + after.find('\n').unwrap_or(after.len());
    (&sent[..start], &sent[start..end], &sent[end..])
}

pub fn skill(name: Option<&str>, text: &str) -> Block {
    Block {
        name: name.map(str::to_owned),
        cause: Some("the skill was invoked".into()),
        ..Block::new(Role::User, Category::Skills, text)
    }
}

pub fn notification(data: &Value) -> Block {
    Block {
        cause: data["kind"].text("type").map(|kind| kind.replace('_', " ")),
        ..Block::new(Role::User, Category::Reminders, as_text(&data["content"]))
            .named("Notification")
    }
}

/// `reasoning` is the provider's count of the reply's reasoning.
pub fn reply(data: &Value, reasoning: Option<Tokens>, project: Option<&str>) -> Vec<Block> {
    let filled = |key| Some(as_text(&data[key])).filter(|text| !text.is_empty());
    let mut blocks = Vec::from_iter(thinking_block(data, reasoning));
    blocks.extend(filled("content").map(|text| text_block(Role::Assistant, &text)));
    for request in data.list("toolRequests") {
        let (id, name) = (request.text("toolCallId"), request.text("name"));
        blocks.push(tools::call(id, name, &request["arguments"], project));
    }
    blocks
}

/// Where reasoning goes back encrypted, its logged text may only sum it up.
fn thinking_block(data: &Value, reported: Option<Tokens>) -> Option<Block> {
    let filled = |key| Some(as_text(&data[key])).filter(|text| !text.is_empty());
    let (ciphertext, signature) = (filled("encryptedContent"), filled("reasoningOpaque"));
    let mut block = match filled("reasoningText") {
        Some(text) => thinking::block(Role::Assistant, &text, signature.as_deref()),
        None => {
            let sealed = ciphertext.as_deref().or(signature.as_deref())?;
            encrypted::block(
                Role::Assistant,
                Category::Thinking,
                "Encrypted reasoning",
                Some(sealed),
            )
        }
    };
    if reported > Some(Tokens::ZERO) && (ciphertext.is_some() || block.text.is_empty()) {
        block.content = Content::Opaque(reported);
    }
    Some(block)
}

pub fn result(data: &Value, role: Role, shared: &SharedContent) -> Vec<Block> {
    let text = match &data["result"]["content"] {
        Value::Null => as_text(&data["error"]["message"]),
        content => as_text(content),
    };
    let mut parts = vec![text_block(role, &text)];
    let binaries = data["result"].list("binaryResultsForLlm").iter();
    parts.extend(binaries.filter_map(|part| shared.binary(part)));
    tools::result(data.text("toolCallId"), role, parts)
}

pub fn summary(prompts: &[&str], summary: &str) -> Block {
    let mut text = String::from(
        "Some of the conversation history has been summarized to free up context.\n\n\
         You were originally given instructions from a user over one or more turns. \
         Here were the user messages:\n",
    );
    for prompt in prompts {
        text += &format!("<user_message>\n{prompt}\n</user_message>\n");
    }
    text +=
        &format!("\nHere is a summary of the prior context:\n<summary>\n{summary}\n</summary>\n");
    Block::new(Role::User, Category::Summary, text)
}
