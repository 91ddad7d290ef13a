//! Tool definitions, calls and results, whichever shape they came in.

use ctxview_core::model::{Block, Category, FileAccess, Origin, Role};
use ctxview_core::paths::short_path;
use ctxview_core::text::excerpt;
use serde_json::Value;

use super::is_unknown;
use crate::json::{Fields, as_text};
use crate::paths;

/// A search has a `path` too, but its pattern says more.
const SUBJECT_KEYS: [&str; 7] = [
    "pattern",
    "command",
    "cmd",
    "skill",
    "query",
    "url",
    "description",
];

pub fn definition(tool: &Value) -> Block {
    let mut tool = tool.clone();
    if let Some(fields) = tool.as_object_mut() {
        fields.shift_remove("cache_control");
    }
    let name = tool
        .text("name")
        .or(tool["function"].text("name"))
        .or(tool.text("type"));
    Block::new(Role::System, Category::ToolDefinitions, tool.to_string())
        .named(name.unwrap_or("tool"))
}

/// `arguments` is an object, or a string that may hold one.
pub fn call(
    id: Option<&str>,
    name: Option<&str>,
    arguments: &Value,
    project: Option<&str>,
) -> Block {
    let parsed = arguments
        .as_str()
        .and_then(|text| serde_json::from_str(text).ok());
    let fields = parsed.as_ref().unwrap_or(arguments);
    let named_subject = SUBJECT_KEYS.iter().find_map(|key| fields.text(key));
    let path = FileAccess::path_argument(fields);
    let any_string = || {
        fields
            .as_object()
            .and_then(|fields| fields.values().find_map(Value::as_str))
            .or(fields.as_str())
    };
    let subject = match (named_subject, path) {
        (None, Some(path)) => Some(short_path(path, project)),
        (subject, _) => subject
            .or_else(any_string)
            .map(|subject| excerpt(subject, 200)),
    };
    Block {
        name: name.map(str::to_owned),
        subject: subject.filter(|subject| !subject.is_empty()),
        file_access: name.and_then(|name| FileAccess::of(name, fields, project)),
        mark: path.and_then(paths::guidance_kind),
        tool_call_id: id.map(str::to_owned),
        ..Block::new(Role::Assistant, Category::ToolCalls, as_text(arguments))
    }
}

/// Turns the parts of a tool's output into its result. A result with no parts is one empty block.
pub fn result(id: Option<&str>, role: Role, mut parts: Vec<Block>) -> Vec<Block> {
    if parts.is_empty() {
        parts.push(Block::new(role, Category::ToolResults, ""));
    }
    let as_result = |mut part: Block| {
        if !is_unknown(&part) {
            (part.category, part.name) = (Category::ToolResults, None);
        }
        Block {
            role,
            origin: Origin::Tool,
            tool_call_id: id.map(str::to_owned),
            ..part
        }
    };
    parts.into_iter().map(as_result).collect()
}

/// What a harness's tool of this name loads or writes, if that is a skill or memory.
pub fn guidance_kind(tool: Option<&str>) -> Option<Category> {
    match tool? {
        "skill" | "Skill" | "skill_view" | "activate_skill" | "use_skill" => Some(Category::Skills),
        "memory" => Some(Category::Memory),
        _ => None,
    }
}
