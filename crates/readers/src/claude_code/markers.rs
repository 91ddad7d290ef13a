//! The harness's own wrappers, in the places where it puts them: at the start of a user text part.

use ctxview_core::model::{Block, Category, Content, Evidence};
use ctxview_core::paths::short_path;

use crate::markers::{cut, relabel, tagged};
use crate::paths;

pub const OPEN: &str = "<system-reminder>";
pub const CLOSE: &str = "</system-reminder>";
const FILE_HEADER: &str = "Contents of ";
/// What follows the last file in a reminder that holds other context too.
const AFTER_FILES: [&str; 2] = ["\n# currentDate\n", "IMPORTANT: this context may"];

const OPENINGS: [(&str, Category, &str); 13] = [
    (
        "<local-command-caveat>",
        Category::Reminders,
        "Note on a local command",
    ),
    (
        "Caveat: The messages below were generated",
        Category::Reminders,
        "Note on a local command",
    ),
    (
        "<local-command-std",
        Category::Other,
        "Output of a local command",
    ),
    ("<bash-std", Category::Other, "Output of a shell escape"),
    (
        "[Request interrupted by user",
        Category::Reminders,
        "Interrupted by the user",
    ),
    (
        "<task-notification>",
        Category::Reminders,
        "Notice from a background task",
    ),
    (
        "<teammate-message",
        Category::Reminders,
        "Message from another agent",
    ),
    (
        "<user-prompt-submit-hook>",
        Category::Reminders,
        "Hook output",
    ),
    ("<ide_", Category::Environment, "Editor state"),
    (
        "This session is being continued from a previous",
        Category::Summary,
        "Summary of earlier turns",
    ),
    ("Base directory for this skill:", Category::Skills, "Skill"),
    (
        "<system-reminder>\nThe following skills are available",
        Category::Skills,
        "Skill list",
    ),
    (OPEN, Category::Reminders, "Reminder"),
];

/// A slash command or shell escape as the person typed it.
pub fn typed_command(text: &str) -> Option<String> {
    if text.starts_with("<bash-input>") {
        return Some(format!("! {}", tagged(text, "bash-input")?));
    }
    let name = tagged(text, "command-name").filter(|_| text.starts_with("<command-"))?;
    Some(
        format!(
            "{name} {}",
            tagged(text, "command-args").unwrap_or_default()
        )
        .trim()
        .to_owned(),
    )
}

pub fn without_tags(text: &str) -> &str {
    let text = text.trim();
    let text = text.strip_prefix(OPEN).unwrap_or(text);
    text.strip_suffix(CLOSE).unwrap_or(text).trim()
}

/// Labels a text part of a user message by its wrapper, splitting off any files inside it.
pub fn split_user_text(block: Block) -> Vec<Block> {
    if block.category != Category::User || block.content != Content::Text {
        return vec![block];
    }
    let text = block.text.clone();
    let Some((_, category, name)) = OPENINGS
        .iter()
        .find(|(opening, ..)| text.starts_with(opening))
    else {
        return vec![Block {
            name: typed_command(&text),
            ..block
        }];
    };
    let mut block = Block {
        evidence: Evidence::Marker,
        is_skill_list: *category == Category::Skills && text.starts_with(OPEN),
        ..relabel(block, *category, name)
    };
    if let Some(folder) = text
        .strip_prefix("Base directory for this skill:")
        .and_then(|rest| rest.lines().next())
    {
        block.name = folder
            .rsplit(['/', '\\'])
            .next()
            .map(|skill| format!("Skill: {}", skill.trim()));
    }
    if *category != Category::Reminders || !text.starts_with(OPEN) {
        return vec![block];
    }
    let files: Vec<_> = text.lines().filter_map(file_named_in).collect();
    let kind = |path| paths::guidance_kind(path).unwrap_or(Category::Instructions);
    split_at_files(
        block,
        files.into_iter().map(|path| (path, kind(path))),
        None,
    )
}

/// The path in a line such as `Contents of /lab/CLAUDE.md (project instructions):`.
pub fn file_named_in(line: &str) -> Option<&str> {
    let rest = line.strip_prefix(FILE_HEADER)?.strip_suffix(':')?;
    let path = rest
        .rsplit_once(" (")
        .filter(|_| rest.ends_with(')'))
        .map_or(rest, |(path, _)| path);
    path.contains(['/', '\\']).then_some(path)
}

/// Cuts a block before the header of each of `files`. What precedes them keeps the block's labels.
pub fn split_at_files<'a>(
    block: Block,
    files: impl Iterator<Item = (&'a str, Category)>,
    project: Option<&str>,
) -> Vec<Block> {
    let text = block.text.clone();
    let mut cuts = vec![(0, block.clone())];
    let mut searched = 0;
    for (path, category) in files {
        let header = format!("{FILE_HEADER}{path}");
        let at_line_start = |at: &usize| *at == 0 || text[..*at].ends_with('\n');
        let mut places = text[searched..]
            .match_indices(&header)
            .map(|(at, _)| searched + at);
        if let Some(at) = places.find(at_line_start) {
            searched = at + header.len();
            let file = Block {
                category,
                ..block.clone().named(short_path(path, project))
            };
            if without_tags(&text[..at]).is_empty() {
                cuts[0].1 = file
            } else {
                cuts.push((at, file))
            }
        }
    }
    if searched > 0 && block.evidence == Evidence::Marker {
        let after_files = AFTER_FILES
            .iter()
            .find_map(|marker| text[searched..].rfind(marker));
        cuts.extend(after_files.map(|at| (searched + at, block)));
    }
    cut(&text, cuts)
}
