//! Tells apart Claude Code's notices in a captured request, where several are one text and none has a type.

use ctxview_core::model::{Block, Category, Content};
use ctxview_core::paths::short_path;

use super::attachment_labels::category_and_name;
use super::markers::{CLOSE, OPEN, file_named_in, without_tags};
use crate::markers::{cut, lines_at, marked_as};
use crate::paths;

/// How a notice's first line starts, and the type that Claude Code's own log gives it.
const OPENINGS: [(&str, &str); 13] = [
    ("# Environment", "environment"),
    ("You are powered by the model", "model"),
    ("Today's date is ", "date"),
    ("As you answer the user's questions", "session_context"),
    ("Attribution for git ", "remote_session_change"),
    ("Available agent types for the ", "agent_listing_delta"),
    ("The following deferred tools are ", "deferred_tools_delta"),
    ("# MCP Server Instructions", "mcp_instructions_delta"),
    ("<total_tokens>", "total_tokens_reminder"),
    ("The following skills are available", "skill_listing"),
    ("The following skills were invoked", "invoked_skills"),
    ("Called the Read tool with", "read_notice"),
    ("Result of calling the Read tool", "file"),
];

/// Takes a whole request, or what arrived after a reply.
pub fn split_notices(blocks: Vec<Block>) -> Vec<Block> {
    let mut split = Vec::new();
    let mut follows_command = false;
    for block in blocks {
        let is_command = block.text.starts_with("<command-message>");
        match block.category {
            _ if block.content != Content::Text => split.push(block),
            Category::Reminders => split.extend(cut_at_openings(block)),
            Category::ToolResults => split.extend(split_result(block)),
            // A custom command's own text comes straight after its name.
            Category::User if follows_command && !block.opens_message && !is_command => {
                split.push(marked_as(block, Category::Skills, "Command"));
            }
            _ => split.push(block),
        }
        follows_command = is_command;
    }
    split
}

/// Some versions put reminders at the end of a tool's result.
fn split_result(result: Block) -> Vec<Block> {
    let text = result.text.clone();
    let start = text
        .trim_end()
        .ends_with(CLOSE)
        .then(|| text.find(&format!("\n\n{OPEN}\n")));
    let Some(start) = start.flatten() else {
        return vec![result];
    };
    let reminder = marked_as(result.clone(), Category::Reminders, "Reminder");
    let blocks = cut(&text, vec![(0, result), (start, reminder)]);
    split_notices(blocks)
}

fn cut_at_openings(whole: Block) -> Vec<Block> {
    let text = whole.text.clone();
    let mut cuts = vec![(0, whole.clone())];
    let mut starts_paragraph = true;
    for (at, line) in lines_at(&text) {
        let may_open = starts_paragraph || line.starts_with("Result of calling");
        starts_paragraph = line.is_empty() || line == OPEN;
        let Some(notice) = notice_opened_by(line, &whole).filter(|_| may_open) else {
            continue;
        };
        match cuts.len() == 1 && without_tags(&text[..at]).is_empty() {
            true => cuts[0].1 = notice,
            false => cuts.push((at, notice)),
        }
    }
    cut(&text, cuts)
}

fn notice_opened_by(line: &str, whole: &Block) -> Option<Block> {
    if let Some(path) = file_named_in(line) {
        let category = paths::guidance_kind(path).unwrap_or(Category::Instructions);
        return Some(marked_as(whole.clone(), category, &short_path(path, None)));
    }
    let (_, kind) = OPENINGS.iter().find(|(start, _)| line.starts_with(start))?;
    let (category, name) = match *kind {
        "skill_listing" => (Category::Skills, Some("Skill list")),
        "invoked_skills" => (Category::Skills, Some("Skills used earlier")),
        "read_notice" => (Category::Reminders, Some("Note on a named file")),
        "file" => (Category::Retrieval, Some("Named file")),
        kind => category_and_name(kind),
    };
    Some(Block {
        is_skill_list: *kind == "skill_listing",
        ..marked_as(whole.clone(), category, name?)
    })
}
