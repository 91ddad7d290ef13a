//! The wrappers by which Gemini CLI's own text is told from the person's.

use ctxview_core::model::{Block, Category, Content, Evidence, Origin, Role};
use ctxview_core::paths::short_path;

use crate::paths;

pub const ACKNOWLEDGEMENT: &str = "Got it. Thanks for the additional context!";
const FILE_OPEN: &str = "--- Context from: ";
const FILE_CLOSE: &str = "--- End of Context from: ";
const DISCOVERED: &str = "--- Newly Discovered Project Context ---";

/// Parts of a longer text: how the first and last lines start, the category, and the name.
const SECTIONS: [(&str, &str, Category, &str); 3] = [
    (FILE_OPEN, FILE_CLOSE, Category::Instructions, "GEMINI.md"),
    (
        "The following are instructions provided by the tool server",
        "---[end of server instructions]---",
        Category::Instructions,
        "Tool server's instructions",
    ),
    (
        "<available_skills>",
        "</available_skills>",
        Category::Skills,
        "Skill list",
    ),
];

/// Whole texts in the user's role: how they start, the category, and the name.
const WRAPPERS: [(&str, Category, &str); 9] = [
    ("<session_context>", Category::Environment, "Environment"),
    (
        "This is the Gemini CLI. We are setting up",
        Category::Environment,
        "Environment",
    ),
    ("<loaded_context>", Category::Instructions, "Loaded context"),
    ("<state_snapshot>", Category::Summary, "Summary"),
    (
        "Here is the user's editor context",
        Category::Environment,
        "Editor",
    ),
    (
        "Here is a summary of changes in the user's editor",
        Category::Environment,
        "Editor",
    ),
    ("<hook_context>", Category::Reminders, "Hook"),
    (
        "System: Please continue.",
        Category::Reminders,
        "Request to go on",
    ),
    (
        "System: Potential loop detected.",
        Category::Reminders,
        "Loop warning",
    ),
];

/// Labels a text block by its wrapper, and splits out the files that it holds.
pub fn split_text(block: Block) -> Vec<Block> {
    split_in_project(block, None)
}

/// Like [`split_text`], with paths relative to `project`.
pub(super) fn split_in_project(block: Block, project: Option<&str>) -> Vec<Block> {
    if block.content != Content::Text {
        return vec![block];
    }
    let text = block.text.clone();
    let start = text.trim_start();
    match block.category {
        Category::System => split_sections(block, project),
        Category::User => match WRAPPERS
            .iter()
            .find(|(opening, ..)| start.starts_with(opening))
        {
            Some((_, Category::Summary, _)) => vec![summary(block)],
            Some((_, category, name)) => split_sections(labelled(block, *category, name), project),
            None => vec![block],
        },
        Category::Assistant if start == ACKNOWLEDGEMENT => {
            vec![labelled(block, Category::Summary, "Acknowledgement")]
        }
        Category::Assistant if start.starts_with("[The previous response was interrupted") => {
            vec![labelled(block, Category::Reminders, "Interruption")]
        }
        Category::ToolResults => split_result(block, project),
        _ => vec![block],
    }
}

pub(super) fn summary(block: Block) -> Block {
    labelled(block, Category::Summary, "Summary")
}

pub(super) fn labelled(block: Block, category: Category, name: &str) -> Block {
    let (origin, cause) = match category {
        Category::Summary => (Origin::Compaction, None),
        Category::Reminders => (Origin::Injected, Some("a notice from Gemini CLI")),
        Category::Retrieval => (Origin::Injected, Some("the prompt named the file")),
        _ if name == "Editor" => (Origin::Injected, Some("the editor changed")),
        _ if block.tool_call_id.is_some() => {
            (Origin::Injected, Some("a tool worked in its folder"))
        }
        _ => (Origin::Start, None),
    };
    Block {
        category,
        origin,
        cause: cause.map(str::to_owned),
        evidence: Evidence::Marker,
        ..block.named(name)
    }
}

/// A folder's GEMINI.md is appended to the result of the first tool that works there.
fn split_result(mut block: Block, project: Option<&str>) -> Vec<Block> {
    let text = block.text.clone();
    let Some(at) = text.rfind(&format!("\n{DISCOVERED}\n")) else {
        return vec![block];
    };
    let (output, discovered) = text.split_at(at + 1);
    let files = Block {
        text: discovered.into(),
        opens_message: false,
        ..block.clone()
    };
    block.text = output.into();
    let files = labelled(files, Category::Instructions, "GEMINI.md");
    [vec![block], split_sections(files, project)].concat()
}

/// Cuts a text at its sections. Lines that only frame them stay with a neighbour.
fn split_sections(whole: Block, project: Option<&str>) -> Vec<Block> {
    let mut pieces = vec![(whole.clone(), String::new())];
    let mut closing: Option<&str> = None;
    let mut in_section = false;
    for line in whole.text.split_inclusive('\n') {
        let start = line.trim();
        if let Some(close) = closing {
            closing = closing.filter(|_| !start.starts_with(close));
        } else if let Some((_, close, category, name)) =
            SECTIONS.iter().find(|(open, ..)| start.starts_with(open))
        {
            let only_frames = |(_, text): &mut (Block, String)| text.lines().all(is_frame);
            let frame = pieces.pop_if(only_frames).map(|(_, text)| text);
            pieces.push((
                section(&whole, start, *category, name, project),
                frame.unwrap_or_default(),
            ));
            (closing, in_section) = (Some(*close), true);
        } else if in_section && !is_frame(start) {
            pieces.push((whole.clone(), String::new()));
            in_section = false;
        }
        if let Some((_, text)) = pieces.last_mut() {
            text.push_str(line);
        }
    }
    let finish = |(index, (block, text)): (usize, (Block, String))| Block {
        text: text.into(),
        opens_message: block.opens_message && index == 0,
        ..block
    };
    pieces.into_iter().enumerate().map(finish).collect()
}

fn section(
    whole: &Block,
    first_line: &str,
    category: Category,
    name: &str,
    project: Option<&str>,
) -> Block {
    let Some(path) = first_line.strip_prefix(FILE_OPEN) else {
        return Block {
            is_skill_list: category == Category::Skills,
            ..labelled(whole.clone(), category, name)
        };
    };
    let path = path.trim_end_matches(" ---");
    let category = paths::guidance_kind(path).unwrap_or(category);
    labelled(whole.clone(), category, &short_path(path, project))
}

fn is_frame(line: &str) -> bool {
    let line = line.trim();
    let is_tag = line.starts_with('<') && line.ends_with('>') && !line.contains(' ');
    line.is_empty() || is_tag || line == DISCOVERED || line == "--- End Project Context ---"
}

/// Labels the parts that follow a prompt which names files with `@`.
pub fn label_referenced_files(blocks: &mut [Block]) {
    let mut name = None;
    for block in blocks {
        // A list that is never closed ends with its message.
        name = name.filter(|_| block.role == Role::User && !block.opens_message);
        let text = block.text.trim();
        if block.role == Role::User && text == "--- Content from referenced files ---" {
            name = Some("Referenced files".to_owned());
        }
        let Some(file) = &mut name else { continue };
        if let Some(path) = text
            .strip_prefix("Content from @")
            .and_then(|rest| rest.strip_suffix(':'))
        {
            *file = path.to_owned();
        }
        let is_last = text == "--- End of content ---";
        *block = labelled(block.clone(), Category::Retrieval, file);
        name = name.filter(|_| !is_last);
    }
}

/// The first workspace folder that the opening message names.
pub(super) fn project_in(text: &str) -> Option<&str> {
    let (_, folders) = text.split_once("**Workspace Directories:**")?;
    folders.lines().nth(1)?.trim().strip_prefix("- ")
}
