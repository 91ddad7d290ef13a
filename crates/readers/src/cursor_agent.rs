//! The transcripts of Cursor's agent: the dialogue without results, usage, times or ids.

use std::path::{Path, PathBuf};

use ctxview_core::model::{Block, Call, Category, Problem, Role, Thread};
use serde_json::Value;

use crate::dialogue::{Dialogue, HARNESS_PARTS};
use crate::json::Fields;
use crate::markers::{Element, cut_at_elements, marked_as};
use crate::outline::title_among;
use crate::shown_place::ShownPlace;
use crate::wire::anthropic;
use crate::{Format, LogLocation, Outline, Reader, Skimmer, parse_record};

pub const FORMAT: Format = Format {
    name: "cursor",
    description: "a Cursor transcript",
    how_to_see_the_rest: "Cursor builds its requests on its own servers, so they cannot be recorded. Give the same task to another agent, such as Claude Code, Codex or OpenCode, and record that.",
    recognises,
    reader: |log| Box::new(Transcript::new(log)),
    skimmer: Some(|log| Box::new(Skim::new(log))),
    usual_places: |places| vec![places.home.join(".cursor/projects")],
    shown_places: &[ShownPlace::in_home("Cursor", ".cursor/projects")],
    skips,
    neighbours,
    ..Format::DEFAULTS
};

const ELEMENTS: [Element; 9] = [
    ("user_query", Category::User, ""),
    ("user_info", Category::Environment, "Environment"),
    ("git_status", Category::Environment, "Git status"),
    (
        "open_and_recently_viewed_files",
        Category::Environment,
        "Editor",
    ),
    ("attached_files", Category::Retrieval, "Attached files"),
    ("rules", Category::Instructions, "Rules"),
    ("agent_skills", Category::Skills, "Skill list"),
    ("manually_attached_skills", Category::Skills, "Skill"),
    ("system_reminder", Category::Reminders, "Reminder"),
];
/// What the transcript has in place of the model's thinking. It was never sent.
const REDACTED: &str = "[REDACTED]";

fn recognises(record: &Value) -> bool {
    let field_count = |value: &Value| value.as_object().map(|fields| fields.len());
    let message = &record["message"];
    if record.text("role").is_none() || !message["content"].is_array() {
        return false;
    }
    let is_bare = field_count(record) == Some(2) && field_count(message) == Some(1);
    let mut texts = message
        .list("content")
        .iter()
        .filter_map(|it| it.text("text"));
    is_bare || texts.any(|text| text.contains("<user_query>"))
}

/// A project's folder also holds terminals and the output of tools.
fn skips(path: &Path) -> bool {
    let projects = path.ancestors().nth(2);
    projects.is_some_and(|it| it.ends_with(".cursor/projects"))
        && !path.ends_with("agent-transcripts")
}

fn is_sub_agent(log: &LogLocation) -> bool {
    log.folder().ends_with("subagents")
}

/// The folder of a transcript, which has its name and its sub-agents.
fn session_folder(log: &LogLocation) -> &Path {
    let folder = log.folder();
    let above = folder.parent().filter(|_| is_sub_agent(log));
    above.unwrap_or(folder)
}

fn neighbours(log: &LogLocation) -> Vec<PathBuf> {
    log.files.logs_under(session_folder(log), 2)
}

fn prompt_blocks(content: &Value) -> Vec<Block> {
    let blocks = anthropic::content_blocks(Role::User, content, None).into_iter();
    let split = |block: Block| {
        let has_query = block.text.contains("<user_query>\n");
        let mut parts = cut_at_elements(block, &ELEMENTS);
        for part in parts
            .iter_mut()
            .filter(|part| part.category == Category::User)
        {
            if has_query && !part.text.contains("<user_query>") {
                *part = marked_as(part.clone(), Category::Environment, "Added by Cursor");
            }
        }
        parts
    };
    blocks.flat_map(split).collect()
}

fn reply_blocks(content: &Value) -> Vec<Block> {
    let mut blocks = anthropic::content_blocks(Role::Assistant, content, None);
    blocks.retain_mut(|block| {
        let Some(said) = block.text.strip_suffix(REDACTED) else {
            return true;
        };
        block.text = said.trim_end().into();
        !block.text.is_empty()
    });
    blocks
}

struct Transcript(Dialogue);

impl Transcript {
    fn new(log: &LogLocation) -> Self {
        let mut dialogue = Dialogue::default();
        dialogue.builder.thread.is_sub_agent = is_sub_agent(log);
        Self(dialogue)
    }
}

impl Reader for Transcript {
    fn read(&mut self, record: Value, line: u32) -> Result<(), String> {
        self.0.builder.line = Some(line);
        let content = &record["message"]["content"];
        match record.text("role") {
            Some("user") => _ = self.0.add(prompt_blocks(content)),
            Some("assistant") => {
                (self.0).add_call(Call::default(), &HARNESS_PARTS, reply_blocks(content));
            }
            // Other rows only mark the end of a turn.
            _ if content.is_null() => {}
            _ => return Err("a message in a role that ctxview does not know was skipped".into()),
        }
        Ok(())
    }

    fn pause(&mut self) {
        self.0.builder.pause(Vec::new());
    }

    fn problems(&self) -> Vec<Problem> {
        self.0.problems()
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        vec![(None, self.0.thread())]
    }
}

struct Skim(Outline);

impl Skim {
    fn new(log: &LogLocation) -> Self {
        let name = |name: Option<&std::ffi::OsStr>| Some(name?.to_str()?.to_owned());
        Self(Outline {
            key: name(log.path.file_stem()),
            parent_key: name(session_folder(log).file_name()).filter(|_| is_sub_agent(log)),
            ..Outline::default()
        })
    }
}

impl Skimmer for Skim {
    fn skim(&mut self, record: &[u8], _: u32) {
        if let Some(Ok(record)) = self.0.title.is_none().then(|| parse_record(record)) {
            self.0.title = title_among(&prompt_blocks(&record["message"]["content"]));
        }
    }

    fn outlines(&self) -> Vec<Outline> {
        vec![self.0.clone()]
    }
}
