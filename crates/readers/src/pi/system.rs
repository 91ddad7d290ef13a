//! System messages: the first gives the prompt and the tools, and later ones patch them.

use std::collections::HashSet;

use ctxview_core::model::{Block, Category, Evidence, Origin, Role};
use ctxview_core::paths::short_path;
use serde_json::Value;

use super::messages::joined_text;
use crate::builder::{Key, ThreadBuilder};
use crate::json::Fields;
use crate::wire::{text_block, tools};

pub const FILE_START: &str = "<project_instructions path=\"";
const FILE_END: &str = "</project_instructions>\n\n";

/// A system message in both forms, since the model of each call decides which is sent.
#[derive(Default)]
pub struct Patch {
    content: Vec<Key>,
    /// None deletes the section.
    sections: Vec<(String, Option<Vec<Key>>)>,
    tools_removed: Vec<String>,
    tools_added: Vec<(String, Key)>,
    pub text_in_place: Vec<Key>,
    pub tools_in_place: Vec<Key>,
}

impl Patch {
    pub fn read(message: &Value, project: Option<&str>, builder: &mut ThreadBuilder) -> Self {
        let mut patch = Self::default();
        let mut update = Vec::new();
        let content = joined_text(&message["content"]);
        if !content.is_empty() {
            let block = text_block(Role::System, &content);
            patch.content = builder.intern(vec![block.clone()]);
            update.push(block);
        }
        for (name, value) in message["sections"].as_object().into_iter().flatten() {
            let notice = match value.as_str() {
                Some(text) => format!("Updated system prompt section \"{name}\":\n\n{text}"),
                None => format!("Removed system prompt section \"{name}\"."),
            };
            update.extend(section(name, &notice, project));
            let parts = value
                .as_str()
                .map(|text| builder.intern(section(name, text, project)));
            patch.sections.push((name.clone(), parts));
        }
        patch.text_in_place = builder.draft_message(update.into_iter().map(changed).collect());

        let name_of = |tool: &Value| tool.text("name").unwrap_or_default().to_owned();
        patch.tools_removed = message.list("toolsRemoved").iter().map(name_of).collect();
        for tool in message.list("toolsAdded") {
            let block = definition(tool);
            let key = builder.intern(vec![block.clone()])[0];
            patch.tools_added.push((name_of(tool), key));
            patch.tools_in_place.push(builder.draft(changed(block)));
        }
        patch
    }
}

fn changed(block: Block) -> Block {
    Block {
        origin: Origin::Injected,
        cause: Some("a change to the prompt or the tools".into()),
        ..block
    }
}

fn definition(tool: &Value) -> Block {
    let mut tool = tool.clone();
    if let Some(fields) = tool.as_object_mut() {
        // This field tells pi how to send the schema, and is not sent itself.
        fields.shift_remove("constrainedSampling");
    }
    tools::definition(&tool)
}

fn section(name: &str, text: &str, project: Option<&str>) -> Vec<Block> {
    let (category, title) = match name {
        _ if text.is_empty() => return Vec::new(),
        "project_context" => return instruction_files(text, project),
        "skills" => (Category::Skills, "Skill list".into()),
        "cwd" => (Category::Environment, "Working folder".into()),
        "model" => (Category::Environment, "Model".into()),
        "preamble" => (Category::System, "System prompt".into()),
        other => (Category::System, format!("System prompt: {other}")),
    };
    vec![Block {
        origin: Origin::Start,
        is_skill_list: category == Category::Skills,
        ..Block::new(Role::System, category, text).named(title)
    }]
}

/// The section's own opening and closing lines go with the first and the last file.
pub fn instruction_files(text: &str, project: Option<&str>) -> Vec<Block> {
    let file = |text: &str| {
        let path = text
            .split_once(FILE_START)
            .and_then(|(_, rest)| rest.split_once("\">"));
        Block {
            origin: Origin::Start,
            evidence: Evidence::Marker,
            name: path.map(|(path, _)| short_path(path, project)),
            ..Block::new(Role::System, Category::Instructions, text)
        }
    };
    let mut files = Vec::new();
    let mut rest = text;
    let boundary = format!("{FILE_END}{FILE_START}");
    while let Some(at) = rest.find(&boundary) {
        let (first, others) = rest.split_at(at + FILE_END.len());
        files.push(file(first.trim_end()));
        rest = others;
    }
    files.push(file(rest));
    files
}

/// The leading prompt and tool list.
#[derive(Clone, Default)]
pub struct Head {
    content: Vec<Key>,
    sections: Vec<(String, Vec<Key>)>,
    tools: Vec<(String, Key)>,
}

impl Head {
    pub fn fold_text(&mut self, patch: &Patch) {
        self.content.extend(&patch.content);
        for (name, parts) in &patch.sections {
            match parts {
                Some(parts) => set(&mut self.sections, name, parts.clone()),
                None => self.sections.retain(|(known, _)| known != name),
            }
        }
    }

    pub fn fold_tools(&mut self, patch: &Patch) {
        self.tools
            .retain(|(name, _)| !patch.tools_removed.contains(name));
        for (name, key) in &patch.tools_added {
            set(&mut self.tools, name, *key);
        }
    }

    pub fn has_tools(&self) -> bool {
        !self.tools.is_empty()
    }

    pub fn keys(&self) -> Vec<Key> {
        let sections = self.sections.iter().flat_map(|(_, parts)| parts);
        let tools = self.tools.iter().map(|(_, key)| key);
        let mut seen = HashSet::new();
        let all = self.content.iter().chain(sections).chain(tools).copied();
        all.filter(|key| seen.insert(*key)).collect()
    }
}

/// A name that is known keeps its place.
fn set<T>(list: &mut Vec<(String, T)>, name: &str, value: T) {
    match list.iter_mut().find(|(known, _)| known == name) {
        Some((_, old)) => *old = value,
        None => list.push((name.to_owned(), value)),
    }
}
