//! The parts of VS Code's messages, whose kinds are numbers.

use ctxview_core::model::{Block, Category, Content, Role};
use serde_json::Value;

use crate::json::{Fields, as_text, one_or_many};
use crate::wire::{encrypted, image_block, text_block, tokens_in, tools, unknown_block, whole_in};

/// The blocks of a message's content.
pub fn content_blocks(role: Role, content: &Value) -> Vec<Block> {
    let block = |part: &Value| match whole_in(&part["type"]) {
        Some(0) => Some(image_block(role, part["imageUrl"].text("url"))),
        // One kind of data is thinking. The others, and cache marks, are not shown to the model.
        Some(2) => thinking_block(&part["value"]["thinking"]),
        Some(3) => None,
        _ => match part.as_str().or(part.text("text")) {
            Some(text) => (!text.is_empty()).then(|| text_block(role, text)),
            None => Some(unknown_block(role, part)),
        },
    };
    one_or_many(content).iter().filter_map(block).collect()
}

pub fn thinking_block(thinking: &Value) -> Option<Block> {
    let text: String = one_or_many(&thinking["text"]).iter().map(as_text).collect();
    let readable =
        (!text.is_empty()).then(|| Block::new(Role::Assistant, Category::Thinking, text));
    let reported = tokens_in(&thinking["tokens"]).filter(|tokens| tokens.0 > 0);
    let sealed = || {
        let ciphertext = Some(thinking.id("encrypted")?);
        let name = "Encrypted thinking";
        Some(encrypted::block(
            Role::Assistant,
            Category::Thinking,
            name,
            ciphertext,
        ))
    };
    let mut block = readable.or_else(sealed)?;
    if reported.is_some() && thinking.id("encrypted").is_some() {
        block.content = Content::Opaque(reported);
    }
    Some(block)
}

/// The log adds `__vscode-N` to an id, and the request does not.
pub fn as_sent(id: &str) -> &str {
    id.split_once("__vscode-").map_or(id, |(id, _)| id)
}

pub fn tool_call(id: Option<&str>, call: &Value, project: Option<&str>) -> Block {
    tools::call(
        id.map(as_sent),
        call.text("name"),
        &call["arguments"],
        project,
    )
}

/// A stored result is a list of texts, of trees of text, and of binary data.
pub fn result_blocks(id: &str, result: &Value) -> Vec<Block> {
    let mut text = String::new();
    let mut images = Vec::new();
    for part in result.list("content") {
        match &part["value"] {
            Value::String(more) => text.push_str(more),
            tree if tree.is_object() => add_leaves(&tree["node"], &mut text, &mut images),
            _ if part
                .text("mimeType")
                .is_some_and(|it| it.starts_with("image/")) =>
            {
                images.push(image_block(Role::Tool, part.text("data")));
            }
            _ => {}
        }
    }
    let parts = [text_block(Role::Tool, &text)].into_iter().chain(images);
    tools::result(Some(as_sent(id)), Role::Tool, parts.collect())
}

fn add_leaves(node: &Value, text: &mut String, images: &mut Vec<Block>) {
    if let Some(leaf) = node.text("text") {
        if node.flag("lineBreakBefore") && !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        text.push_str(leaf);
    }
    let image = node["props"].text("src");
    images.extend(image.map(|data| image_block(Role::Tool, Some(data))));
    for child in node.list("children") {
        add_leaves(child, text, images);
    }
}
