//! The Anthropic Messages shape.

use std::collections::HashSet;

use ctxview_core::model::{Block, Category, Content, Role};
use serde_json::Value;

use super::{
    encrypted, file_block, hosted, image_block, opaque_block, text_block, thinking, tools,
    unknown_block,
};
use crate::json::{Fields, one_or_many};

const HOSTED_RESULTS: [&str; 9] = [
    "web_search_result",
    "advisor_result",
    "advisor_redacted_result",
    "code_execution_result",
    "encrypted_code_execution_result",
    "bash_code_execution_result",
    "text_editor_code_execution_view_result",
    "text_editor_code_execution_create_result",
    "text_editor_code_execution_str_replace_result",
];

/// The blocks of one message's `content`. Paths in tool calls are shown relative to `project`.
pub fn content_blocks(role: Role, content: &Value, project: Option<&str>) -> Vec<Block> {
    let blocks_of = |part| part_blocks(role, part, project);
    match one_or_many(content) {
        // Most rows of a log have one part, whose blocks need not be moved.
        [part] => blocks_of(part),
        parts => parts.iter().flat_map(blocks_of).collect(),
    }
}

pub fn part_blocks(role: Role, part: &Value, project: Option<&str>) -> Vec<Block> {
    let block = match part.text("type").unwrap_or_default() {
        // The provider does not show the model where it fell back to another one.
        "fallback" => return Vec::new(),
        "" if part.is_null() => return Vec::new(),
        "" if part.is_string() => text_block(role, part.as_str().unwrap_or_default()),
        "" | "text" | "input_text" | "output_text" | "connector_text"
            if part.field("text").is_string() =>
        {
            text_block(role, part.text("text").unwrap_or_default())
        }
        "text" if part["text"].is_null() => text_block(role, ""),
        "image" => image_block(role, part["source"].text("data")),
        "document" => return document_blocks(role, part),
        "container_upload" => opaque_block(role, Category::Retrieval, "Uploaded file"),
        "compaction" => return Vec::from_iter(summary(role, part)),
        "search_result" => {
            let passages: Vec<_> = part
                .list("content")
                .iter()
                .filter_map(|passage| passage.text("text"))
                .collect();
            Block::new(role, Category::Retrieval, passages.join("\n"))
                .named(part.text("title").unwrap_or("Passage"))
        }
        "thinking" | "redacted_thinking" => {
            let text = part.text("thinking").unwrap_or_default();
            thinking::block(role, text, thinking::signature_in(part))
        }
        "tool_use" | "server_tool_use" | "mcp_tool_use" => tools::call(
            part.text("id"),
            part.text("name"),
            part.field("input"),
            project,
        ),
        "tool_reference" => text_block(role, part.text("tool_name").unwrap_or_default()),
        "tool_addition" | "tool_removal" => tool_change(role, part),
        "mcp_tool_listing" => {
            let definitions = part.list("tools").iter().map(tools::definition);
            return definitions.map(|block| Block { role, ..block }).collect();
        }
        "tool_search_tool_search_result" => {
            return content_blocks(role, &part["tool_references"], project);
        }
        "web_fetch_result" => return content_blocks(role, &part["content"], project),
        "browser_state" => text_block(role, &part.to_string()),
        kind if HOSTED_RESULTS.contains(&kind) || kind.ends_with("tool_result_error") => {
            return hosted::result_blocks(role, part);
        }
        kind if kind.ends_with("tool_result") => {
            let output = content_blocks(role, part.field("content"), project);
            return tools::result(part.text("tool_use_id"), role, output);
        }
        _ => unknown_block(role, part),
    };
    vec![block]
}

/// The model gets a document's title and context too.
fn document_blocks(role: Role, document: &Value) -> Vec<Block> {
    let source = &document["source"];
    let (texts, mut others): (Vec<_>, Vec<_>) = match source.text("type") {
        Some("text") => content_blocks(role, &source["data"], None),
        Some("content") => content_blocks(role, &source["content"], None),
        _ => vec![file_block(
            role,
            Category::Retrieval,
            "Document",
            source.text("data"),
        )],
    }
    .into_iter()
    .partition(|block| block.content == Content::Text && block.category != Category::Other);
    let heading = [document.text("title"), document.text("context")];
    let mut lines: Vec<_> = heading.into_iter().flatten().collect();
    lines.extend(texts.iter().map(|block| &*block.text));
    if !lines.is_empty() {
        let text = Block::new(role, Category::Retrieval, lines.join("\n"));
        others.insert(0, text.named("Document"));
    }
    others
}

/// A compaction that failed has no content, and the provider passes over it.
fn summary(role: Role, compaction: &Value) -> Option<Block> {
    const NAME: &str = "Summary of earlier turns";
    let readable = compaction.text("content");
    let readable = readable.map(|text| Block::new(role, Category::Summary, text).named(NAME));
    readable.or_else(|| {
        let ciphertext = encrypted::ciphertext_in(compaction)?;
        Some(encrypted::block(
            role,
            Category::Summary,
            NAME,
            Some(ciphertext),
        ))
    })
}

fn tool_change(role: Role, change: &Value) -> Block {
    let tool = &change["tool"];
    match tool.get("definition") {
        Some(definition) => Block {
            role,
            ..tools::definition(definition)
        },
        None => Block::new(role, Category::Reminders, tool.to_string()).named("Change of tools"),
    }
}

/// The names of the deferred tools that this content loads.
pub fn loaded_tools(content: &Value) -> impl Iterator<Item = &str> {
    let parts = content.as_array().into_iter().flatten();
    parts.flat_map(|part| {
        let found = part.field("content").list("tool_references");
        let references = part.list("content").iter().chain(found);
        let changes = part.list("tool_changes").iter().chain([part]);
        let additions = changes.filter(|change| change.text("type") == Some("tool_addition"));
        references
            .filter_map(|reference| reference.text("tool_name"))
            .chain(additions.filter_map(|addition| addition["tool"].text("name")))
    })
}

/// A request's system prompt and tools. A deferred tool reaches the model only once it is `loaded`.
pub fn head_blocks(system: &Value, tools: &[Value], loaded: &HashSet<String>) -> Vec<Block> {
    let definitions = tools.iter().map(|tool| {
        let mut block = tools::definition(tool);
        if tool.flag("defer_loading")
            && !block
                .name
                .as_ref()
                .is_some_and(|name| loaded.contains(name))
        {
            block.content = Content::Deferred;
        }
        block
    });
    content_blocks(Role::System, system, None)
        .into_iter()
        .chain(definitions)
        .collect()
}
