//! What each type of attachment is: its category, its name, and where it splits.

use ctxview_core::model::{Block, Category, Content, Evidence, Origin};
use ctxview_core::paths::short_path;
use serde_json::Value;

use super::assemble::Harness;
use super::markers;
use crate::json::Fields;
use crate::markers::cut;
use crate::paths;

pub fn label(part: Block, fields: &Value, index: usize, harness: &Harness) -> Vec<Block> {
    let short = |path: &str| short_path(path, harness.project.as_deref());
    let as_one = |category, name: &str| {
        vec![Block {
            category,
            ..part.clone().named(name)
        }]
    };
    let kind = fields.text("type").unwrap_or_default();
    match kind {
        "instructions" => {
            let category = |file: &Value| {
                if file.text("type") == Some("AutoMem") {
                    Category::Memory
                } else {
                    Category::Instructions
                }
            };
            let files = fields
                .list("files")
                .iter()
                .filter_map(|file| Some((file.text("path")?, category(file))));
            let cause = fields.flag("changed").then(|| "changed on disk".to_owned());
            let preamble = Block {
                category: Category::Reminders,
                cause,
                ..part.named("Preamble to the files")
            };
            markers::split_at_files(preamble, files, harness.project.as_deref())
        }
        "skill_listing" => vec![Block {
            category: Category::Skills,
            is_skill_list: true,
            ..part.named("Skill list")
        }],
        "nested_memory" => as_one(
            Category::Instructions,
            &short(fields.text("path").unwrap_or("Instruction file")),
        ),
        "file" | "directory" | "compact_file_reference" | "edited_text_file" => {
            let path = fields
                .text("filename")
                .or(fields.text("path"))
                .unwrap_or_default();
            let guidance = harness
                .instruction_files
                .contains(path)
                .then_some(Category::Instructions);
            let is_framing = part.content == Content::Text
                && markers::without_tags(&part.text).starts_with("Called the ");
            match kind {
                "compact_file_reference" => {
                    as_one(Category::Reminders, &format!("Note on {}", short(path)))
                }
                "edited_text_file" => {
                    as_one(Category::Reminders, &format!("Change to {}", short(path)))
                }
                _ if is_framing => as_one(Category::Reminders, &format!("Note on {}", short(path))),
                _ => as_one(
                    guidance
                        .or(paths::guidance_kind(path))
                        .unwrap_or(Category::Retrieval),
                    &short(path),
                ),
            }
        }
        "invoked_skills" => {
            let skills = fields.list("skills");
            let own = skills
                .get(index)
                .filter(|skill| skill.text("content") == Some(&part.text));
            let names: Vec<_> = own
                .map_or(skills, std::slice::from_ref)
                .iter()
                .filter_map(|skill| skill.text("name"))
                .collect();
            as_one(Category::Skills, &format!("Skill: {}", names.join(", ")))
        }
        "queued_command"
            if fields
                .text("commandMode")
                .is_none_or(|mode| mode == "prompt") =>
        {
            split_around_prompt(part, fields)
        }
        "hook_additional_context" | "hook_success" => {
            let first_line = fields
                .list("content")
                .first()
                .and_then(|text| text.as_str()?.lines().next());
            match first_line
                .and_then(markers::file_named_in)
                .filter(|path| paths::guidance_kind(path).is_some())
            {
                Some(path) => vec![Block {
                    category: Category::Instructions,
                    evidence: Evidence::Marker,
                    ..part.named(short(path))
                }],
                None => as_one(
                    Category::Reminders,
                    &format!("Hook: {}", fields.text("hookName").unwrap_or_default()),
                ),
            }
        }
        _ => {
            let (category, name) = category_and_name(kind);
            as_one(category, &name.map_or_else(|| words(kind), str::to_owned))
        }
    }
}

/// `plan_mode` as "Plan mode".
fn words(kind: &str) -> String {
    let (first, rest) = kind.split_at(kind.ceil_char_boundary(1));
    first.to_uppercase() + &rest.replace('_', " ")
}

pub fn category_and_name(kind: &str) -> (Category, Option<&'static str>) {
    let (category, name) = match kind {
        "relevant_memories" => (Category::Memory, "Recalled memories"),
        "environment" => (Category::Environment, "Environment"),
        "model" => (Category::Environment, "The model's name"),
        "date" | "date_change" => (Category::Environment, "Today's date"),
        "session_context" => (Category::Environment, "Git status"),
        "remote_session_change" => (Category::Environment, "Commit attribution"),
        "agent_listing_delta" => (Category::Environment, "Agent list"),
        "deferred_tools_delta" => (Category::Environment, "Names of deferred tools"),
        "mcp_instructions_delta" => (Category::Environment, "MCP server instructions"),
        "total_tokens_reminder" => (Category::Reminders, "Tokens left"),
        "read_truncation_notice" => (Category::Reminders, "The read was cut short"),
        "queued_command" => (Category::Reminders, "Notice from a background task"),
        "task_status" => (Category::Reminders, "Task status"),
        _ if kind.ends_with("_reminder") || kind.starts_with("plan_") => {
            return (Category::Reminders, None);
        }
        _ => return (Category::Other, None),
    };
    (category, Some(name))
}

/// A message typed in mid-turn is the person's own words inside the harness's.
fn split_around_prompt(part: Block, fields: &Value) -> Vec<Block> {
    let text = part.text.clone();
    let prompt = Block {
        category: Category::User,
        origin: Origin::Typed,
        ..part.clone()
    };
    let words = fields
        .text("prompt")
        .map(str::trim)
        .filter(|words| !words.is_empty());
    let Some((start, words)) =
        words.and_then(|words| Some((text.find(&format!("\n{words}"))? + 1, words)))
    else {
        return vec![prompt];
    };
    let wrapper = Block {
        category: Category::Reminders,
        ..part.named("Note on a mid-turn message")
    };
    let mut cuts = vec![(0, wrapper.clone()), (start, prompt)];
    let end = start + words.len();
    if !markers::without_tags(&text[end..]).is_empty() {
        cuts.push((end, wrapper));
    }
    cut(&text, cuts)
}
