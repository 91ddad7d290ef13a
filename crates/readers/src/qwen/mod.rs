//! Qwen Code's chats: a tree of rows, as Claude Code's are, with Gemini's parts inside.

mod chat;

use std::path::PathBuf;

use ctxview_core::model::{Block, Category, Role};
use serde_json::Value;

use crate::json::{Fields, raw_strings, seconds_of};
use crate::outline::{title_among, title_from};
use crate::shown_place::ShownPlace;
use crate::wire::gemini::content_blocks;
use crate::wire::tools;
use crate::{Format, LogLocation, Outline, Places, Skimmer, parse_records};

pub const FORMAT: Format = Format {
    name: "qwen-code",
    description: "a Qwen Code chat",
    command_to_record: Some("qwen"),
    recognises,
    reader: |_| Box::<chat::Chat>::default(),
    skimmer: Some(|_| Box::<Skim>::default()),
    usual_places,
    shown_places: &[ShownPlace::in_home("Qwen Code", ".qwen/projects")],
    neighbours,
    ..Format::DEFAULTS
};

fn recognises(record: &Value) -> bool {
    let has_own_fields =
        record["message"]["parts"].is_array() || record.get("systemPayload").is_some();
    has_own_fields && record.get("uuid").is_some() && record.get("sessionId").is_some()
}

fn usual_places(places: &Places) -> Vec<PathBuf> {
    let named = ["QWEN_RUNTIME_DIR", "QWEN_HOME"].into_iter();
    let homes = named
        .filter_map(places.variable)
        .chain([places.home.join(".qwen")]);
    homes.map(|home| home.join("projects")).collect()
}

/// A chat is `chats/ID.jsonl`, and its sub-agents are in `subagents/ID`.
fn neighbours(log: &LogLocation) -> Vec<PathBuf> {
    let mut above = log.path.ancestors();
    let (id, folder) = match log.folder().ends_with("chats") {
        true => (log.path.file_stem(), above.nth(2)),
        false => (log.folder().file_name(), above.nth(3)),
    };
    let Some((id, project)) = id.zip(folder) else {
        return Vec::new();
    };
    let mut logs = log.files.logs_under(&project.join("subagents").join(id), 1);
    let chat = project.join("chats").join(id).with_added_extension("jsonl");
    logs.extend(log.files.metadata(&chat).is_file.then_some(chat));
    logs
}

/// The blocks of a message. OpenAI's API takes results in a role of their own.
fn message_blocks(message: &Value, project: Option<&str>) -> Vec<Block> {
    let mut blocks = content_blocks(message, project);
    for block in &mut blocks {
        match block.category {
            Category::ToolResults => (block.role, block.opens_message) = (Role::Tool, true),
            Category::ToolCalls => {
                block.mark = tools::guidance_kind(block.name.as_deref()).or(block.mark)
            }
            _ => {}
        }
    }
    blocks
}

fn custom_title(row: &Value) -> Option<String> {
    title_from(row["systemPayload"].text("customTitle")?)
}

#[derive(Default)]
struct Skim(Outline);

impl Skimmer for Skim {
    fn skim(&mut self, record: &[u8], _: u32) {
        let outline = &mut self.0;
        let times = raw_strings(record, r#""timestamp""#).filter_map(seconds_of);
        outline.updated = outline.updated.max(times.max());
        if outline.title.is_some() && raw_strings(record, r#""customTitle""#).next().is_none() {
            return;
        }
        for row in parse_records(record) {
            let session = row.text("sessionId").map(str::to_owned);
            (outline.key, outline.parent_key) = match row.text("agentId") {
                Some(agent) => (Some(agent.to_owned()), session),
                None => (session, None),
            };
            outline.project = row.text("cwd").map(str::to_owned);
            let prompt = || title_among(&message_blocks(&row["message"], None));
            outline.title = custom_title(&row).or(outline.title.take()).or_else(prompt);
        }
    }

    fn outlines(&self) -> Vec<Outline> {
        vec![self.0.clone()]
    }
}
