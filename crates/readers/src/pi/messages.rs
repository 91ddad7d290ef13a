//! The blocks of each kind of message, with the wrappers that pi adds when it sends them.

use ctxview_core::model::{Block, Category, Content, Evidence, Origin, Role, Tokens, Usage};
use serde_json::Value;

use super::route::Route;
use crate::json::{Fields, one_or_many};
use crate::wire::{
    encrypted, image_block, opaque_block, text_block, thinking, tokens_in, tools, unknown_block,
    usage,
};

const COMPACTION_OPENING: &str =
    "The conversation history before this point was compacted into the following summary:";
const BRANCH_OPENING: &str =
    "The following is a summary of a branch that this conversation came back from:";

/// pi's `input` leaves out cached tokens, whatever the API.
pub fn usage_in(counts: &Value) -> Option<Usage> {
    let cache_read = tokens_in(&counts["cacheRead"]);
    let cache_write = tokens_in(&counts["cacheWrite"]);
    let usage = Usage {
        input: usage::sum(&[tokens_in(&counts["input"]), cache_read, cache_write])?,
        cache_read,
        cache_write,
        cache_write_1h: tokens_in(&counts["cacheWrite1h"]),
        output: tokens_in(&counts["output"]),
        reasoning: tokens_in(&counts["reasoning"]),
        // pi writes 0 for a model whose price it does not know.
        cost: counts["cost"]["total"].as_f64().filter(|cost| *cost > 0.0),
        ..Usage::default()
    };
    Some(usage).filter(usage::is_counted)
}

fn text_in(part: &Value) -> Option<&str> {
    part.as_str().or(part.text("text"))
}

pub fn joined_text(content: &Value) -> String {
    let texts: Vec<_> = one_or_many(content).iter().filter_map(text_in).collect();
    texts.join("\n")
}

fn part_block(role: Role, part: &Value) -> Option<Block> {
    match text_in(part) {
        Some(text) => (!text.trim().is_empty()).then(|| text_block(role, text)),
        None if part["type"] == "image" => Some(image_block(role, part.text("data"))),
        None => Some(unknown_block(role, part)),
    }
}

pub fn user(content: &Value) -> Vec<Block> {
    let mut blocks = Vec::new();
    for part in one_or_many(content) {
        match text_in(part).and_then(split_skill) {
            Some((skill, typed)) => {
                blocks.push(skill);
                blocks.extend(part_block(Role::User, &typed.into()));
            }
            None => blocks.extend(part_block(Role::User, part)),
        }
    }
    blocks
}

/// `/skill:name` puts the skill's body ahead of what was typed.
pub fn split_skill(text: &str) -> Option<(Block, &str)> {
    const END: &str = "\n</skill>";
    let (name, _) = text
        .strip_prefix("<skill name=\"")?
        .split_once("\" location=\"")?;
    let (skill, typed) = text.split_at(text.find(END)? + END.len());
    let block = Block {
        evidence: Evidence::Marker,
        cause: Some(format!("/skill:{name}")),
        ..Block::new(Role::User, Category::Skills, skill).named(name)
    };
    Some((block, typed.trim_start_matches('\n')))
}

/// What the person typed, or else the skill that they asked for.
pub fn prompt_title(content: &Value) -> Option<String> {
    let blocks = user(content);
    let mut typed = blocks
        .iter()
        .filter(|block| block.category == Category::User);
    typed
        .find_map(|block| crate::outline::title_from(&block.text))
        .or_else(|| blocks.first()?.cause.clone())
}

pub fn custom(kind: Option<&str>, content: &Value) -> Vec<Block> {
    let injected = |block| Block {
        category: Category::Reminders,
        origin: Origin::Injected,
        name: kind.map(str::to_owned),
        cause: Some("an extension".into()),
        ..block
    };
    let parts = one_or_many(content).iter();
    let blocks = parts.filter_map(|part| part_block(Role::User, part));
    blocks.map(injected).collect()
}

pub fn reply(message: &Value, content: &Value, project: Option<&str>) -> Vec<Block> {
    // The Responses API gets its reasoning back encrypted, and the logged text only sums it up.
    let mut encrypted = tokens_in(&message["usage"]["reasoning"])
        .filter(|tokens| *tokens > Tokens::ZERO && Route::of(message).is_responses());
    let block = |part: &Value| match part.text("type") {
        Some("toolCall") => Some(tools::call(
            part.text("id"),
            part.text("name"),
            &part["arguments"],
            project,
        )),
        Some("thinking") => {
            let tokens = encrypted.as_mut().map(std::mem::take);
            thinking_block(part, tokens)
        }
        _ => part_block(Role::Assistant, part),
    };
    one_or_many(content).iter().filter_map(block).collect()
}

/// `reported` is the provider's count of reasoning that it takes back encrypted.
fn thinking_block(part: &Value, reported: Option<Tokens>) -> Option<Block> {
    const NAME: &str = "Encrypted reasoning";
    let text = part.text("thinking").unwrap_or_default();
    let is_readable = !text.trim().is_empty() && !part.flag("redacted");
    if !is_signed(part) {
        let is_sent = is_readable && reported.is_none();
        return is_sent.then(|| thinking::block(Role::Assistant, text, None));
    }
    if reported.is_some() {
        return Some(Block {
            content: Content::Opaque(reported),
            ..opaque_block(Role::Assistant, Category::Thinking, NAME)
        });
    }
    // For the Responses API, pi keeps the whole reasoning item in the place of a signature.
    let signature = part.text("thinkingSignature")?;
    let item = serde_json::from_str(signature).unwrap_or(Value::Null);
    let ciphertext = encrypted::ciphertext_in(&item);
    if ciphertext.is_some() {
        return Some(encrypted::block(
            Role::Assistant,
            Category::Thinking,
            NAME,
            ciphertext,
        ));
    }
    let text = if is_readable { text } else { "" };
    Some(thinking::block(
        Role::Assistant,
        text,
        item.is_null().then_some(signature),
    ))
}

pub fn is_signed(part: &Value) -> bool {
    part.text("thinkingSignature")
        .is_some_and(|signature| !signature.is_empty())
}

pub fn result(id: Option<&str>, content: &Value) -> Vec<Block> {
    let text = joined_text(content);
    let mut blocks = Vec::from_iter((!text.is_empty()).then(|| text_block(Role::Tool, &text)));
    let others = one_or_many(content)
        .iter()
        .filter(|part| text_in(part).is_none());
    blocks.extend(others.filter_map(|part| part_block(Role::Tool, part)));
    tools::result(id, Role::Tool, blocks)
}

pub fn no_result(id: &str) -> Vec<Block> {
    result(Some(id), &"No result provided".into())
}

pub fn shell_command(message: &Value) -> Block {
    let mut text = format!("Ran `{}`\n", message.text("command").unwrap_or_default());
    match message.text("output").unwrap_or_default() {
        "" => text += "(no output)",
        output => text += &format!("```\n{output}\n```"),
    }
    if message.flag("cancelled") {
        text += "\n\n(command cancelled)";
    } else if let Some(code) = message["exitCode"].as_i64().filter(|code| *code != 0) {
        text += &format!("\n\nCommand exited with code {code}");
    }
    if let (true, Some(path)) = (message.flag("truncated"), message.text("fullOutputPath")) {
        text += &format!("\n\n[Output truncated. Full output: {path}]");
    }
    Block {
        cause: Some("a command that the person ran".into()),
        ..Block::new(Role::User, Category::Other, text).named("Shell command")
    }
}

pub fn compaction_summary(summary: &str) -> Block {
    let text = format!("{COMPACTION_OPENING}\n\n<summary>\n{summary}\n</summary>");
    Block::new(Role::User, Category::Summary, text)
}

pub fn branch_summary(summary: &str) -> Block {
    let text = format!("{BRANCH_OPENING}\n\n<summary>\n{summary}</summary>");
    Block {
        origin: Origin::Injected,
        cause: Some("leaving a branch".into()),
        ..Block::new(Role::User, Category::Summary, text).named("Branch summary")
    }
}
