//! The markers by which the parts of OpenCode's requests are told apart, in both versions.

use ctxview_core::model::{Block, Category};
use ctxview_core::paths::short_path;

use super::common::INSTRUCTIONS_FROM;
use crate::markers::{caused_by, cut, cut_before, lines_at, marked_as, named_after};

const NESTED_INSTRUCTIONS: &str = "\n\n<system-reminder>\nInstructions from: ";
const ENVIRONMENT: &str = "Here is some useful information about the environment";

/// How the first line of a part of the system prompt starts, its category, and its name.
const OPENINGS: [(&str, Category, &str); 4] = [
    (ENVIRONMENT, Category::Environment, "Environment"),
    ("Today's date: ", Category::Environment, "Date"),
    (
        "Skills provide specialized instructions",
        Category::Skills,
        "Skill list",
    ),
    (
        "## Code Mode tools",
        Category::ToolDefinitions,
        "Code Mode tools",
    ),
];

/// Splits a text of a captured request.
pub fn split_text(block: Block) -> Vec<Block> {
    let text = block.text.clone();
    let is_update = text.starts_with("<system-update>");
    match block.category {
        Category::System if text.contains(ENVIRONMENT) => split_prompt(block),
        Category::ToolResults => split_result(block, None),
        Category::User if text.starts_with(INSTRUCTIONS_FROM) || is_update => {
            let files = instruction_files(&block, &text, None);
            match files.is_empty() {
                true => vec![marked_as(block, Category::Reminders, "System update")],
                false => files,
            }
        }
        _ => vec![block],
    }
}

/// Nothing marks the end of an instruction file, so it runs up to the next part.
fn split_prompt(prompt: Block) -> Vec<Block> {
    let text = prompt.text.clone();
    let mut cuts = Vec::new();
    let mut has_ended = true;
    for (at, line) in lines_at(&text) {
        let opening = OPENINGS.iter().find(|(start, ..)| line.starts_with(start));
        let part = match (line.strip_prefix(INSTRUCTIONS_FROM), opening) {
            (Some(path), _) => Some((Category::Instructions, short_path(path, None))),
            (_, Some((_, category, name))) => Some((*category, (*name).to_owned())),
            _ => None,
        };
        let next = match part {
            Some((category, name)) => Some(marked_as(prompt.clone(), category, &name)),
            None => (has_ended && !line.is_empty()).then(|| prompt.clone()),
        };
        if let Some(next) = next {
            cuts.push((if cuts.is_empty() { 0 } else { at }, next));
            has_ended = false;
        }
        let is_in_file = (cuts.last()).is_some_and(|it| it.1.category == Category::Instructions);
        has_ended |= !is_in_file && matches!(line, "</env>" | "</available_skills>");
    }
    cut(&text, cuts)
}

/// Reading a file brings in the instruction files of its folder. A file's own lines are numbered,
/// so they cannot pass for the marker.
pub fn split_result(result: Block, project: Option<&str>) -> Vec<Block> {
    let text = result.text.clone();
    let Some(at) = text.find(NESTED_INSTRUCTIONS) else {
        return vec![result];
    };
    let mut blocks = cut(&text[..at], vec![(0, result.clone())]);
    let files = instruction_files(&result, &text[at..], project).into_iter();
    blocks.extend(files.map(|file| Block {
        opens_message: false,
        ..caused_by("reading a file in its folder", file)
    }));
    blocks
}

/// One block like `whole` for each file in `text`. The wording before the first goes with it.
pub fn instruction_files(whole: &Block, text: &str, project: Option<&str>) -> Vec<Block> {
    let (lead, files) = cut_before(text, INSTRUCTIONS_FROM);
    let mut start = 0;
    let mut cuts = Vec::new();
    for file in files {
        let name = short_path(named_after(file, INSTRUCTIONS_FROM), project);
        cuts.push((
            start,
            marked_as(whole.clone(), Category::Instructions, &name),
        ));
        start = start.max(lead.len()) + file.len();
    }
    cut(text, cuts)
}
