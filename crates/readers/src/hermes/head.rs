//! Cuts the stored system prompt into its parts, at the headings that Hermes writes.

use ctxview_core::model::{Block, Category, Evidence, Origin, Role};

use crate::markers::marked;

const PROJECT_CONTEXT: &str = "# Project Context";
const CONTEXT_FILES: [&str; 5] = [
    ".hermes.md",
    "hermes.md",
    "agents.md",
    "claude.md",
    ".cursorrules",
];
const PROMPT: Heading = (Category::System, "System prompt");

type Heading<'a> = (Category, &'a str);

/// The parts come in this order, so an instruction file that quotes an earlier heading stays whole.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    Guidance,
    Files,
    Memory,
}

pub fn blocks(prompt: &str) -> Vec<Block> {
    let lines: Vec<_> = prompt.split_inclusive('\n').collect();
    let footer = lines
        .iter()
        .rposition(|line| line.starts_with("Conversation started:"));
    let mut parts: Vec<(Heading, String)> = Vec::new();
    let (mut section, mut current) = (Section::Guidance, PROMPT);
    for (index, whole_line) in lines.iter().enumerate() {
        let line = whole_line.trim_end();
        let next = lines.get(index + 1).copied().unwrap_or_default();
        let previous = index
            .checked_sub(1)
            .map_or("", |index| lines[index].trim_end());
        if footer == Some(index) {
            current = (Category::Environment, "Date and model");
        } else if let Some(name) = memory_name(line, next) {
            (section, current) = (Section::Memory, (Category::Memory, name));
        } else if section == Section::Guidance && line == PROJECT_CONTEXT {
            (section, current) = (Section::Files, PROMPT);
        } else if section == Section::Guidance {
            current = guidance_heading(line, previous, current);
        } else if let Some(name) = file_name(line).filter(|_| section == Section::Files) {
            current = (Category::Instructions, name);
        }
        match parts.last_mut() {
            Some((heading, text)) if *heading == current => text.push_str(whole_line),
            _ => parts.push((current, (*whole_line).to_owned())),
        }
    }
    let block = |((category, name), text): (Heading, String)| Block {
        origin: Origin::Start,
        evidence: if category == Category::System {
            Evidence::Recorded
        } else {
            Evidence::Marker
        },
        is_skill_list: category == Category::Skills,
        ..marked(Role::System, category, &text, name)
    };
    parts.into_iter().map(block).collect()
}

fn guidance_heading<'a>(line: &str, previous: &str, current: Heading<'a>) -> Heading<'a> {
    let in_skills = current.0 == Category::Skills;
    match line {
        "<available_skills>" => (Category::Skills, "Skill list"),
        _ if in_skills && previous == "</available_skills>" => PROMPT,
        _ if in_skills || !previous.is_empty() => current,
        _ if line.starts_with("Host: ") => (Category::Environment, "Host"),
        _ if line.starts_with("Workspace (snapshot") => (Category::Environment, "Workspace"),
        _ => PROMPT,
    }
}

fn memory_name(line: &str, next: &str) -> Option<&'static str> {
    match line.starts_with("═══") {
        true if next.starts_with("MEMORY (") => Some("MEMORY.md"),
        true if next.starts_with("USER PROFILE (") => Some("USER.md"),
        _ => None,
    }
}

/// A file's own headings look the same, so only the names of files that Hermes loads count.
fn file_name(line: &str) -> Option<&str> {
    let path = line.strip_prefix("## ")?;
    let name = path.rsplit(['/', '\\']).next()?.to_lowercase();
    (CONTEXT_FILES.contains(&name.as_str()) || path.starts_with(".cursor/rules/")).then_some(path)
}
