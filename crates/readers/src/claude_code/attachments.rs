//! The blocks of attachment rows: everything that the harness injects.

use ctxview_core::model::{Block, Category, Content, Evidence, Origin, Role};
use serde_json::Value;

use super::assemble::Setting;
use super::markers;
use super::rows::{Attachment, Phase, Row};
use crate::json::{Fields, as_text};
use crate::paths;
use crate::wire::anthropic;

/// In logs without `renderedRole`, only these travel as user text to a model that takes system messages.
const USER_ROLE_TYPES: [&str; 3] = ["instructions", "session_context", "remote_session_change"];

/// `calls` are the tool calls of the reply before this row.
pub fn blocks(
    row: &Row,
    attachment: &Attachment,
    setting: &Setting,
    calls: &[&Block],
) -> Vec<Block> {
    let kind = attachment.fields.text("type").unwrap_or_default();
    let usual_role = if USER_ROLE_TYPES.contains(&kind) {
        Role::User
    } else {
        Role::System
    };
    let role = if setting.system_messages {
        attachment.rendered_role.unwrap_or(usual_role)
    } else {
        Role::User
    };
    let origin = match row.phase {
        Phase::Opening => Origin::Start,
        Phase::Compacted => Origin::Reloaded,
        Phase::CompactedAndPrompted if !answers_the_prompt(&attachment.fields) => Origin::Reloaded,
        _ => Origin::Injected,
    };
    let mut blocks = Vec::new();
    for (index, mut part) in parts(attachment, setting).into_iter().enumerate() {
        if role == Role::System {
            part.text = markers::without_tags(&part.text).into();
        }
        blocks.extend(label(
            Block {
                role,
                origin,
                ..part
            },
            &attachment.fields,
            index,
            setting,
        ));
    }
    for block in blocks
        .iter_mut()
        .filter(|block| block.origin == Origin::Injected)
    {
        block.cause = block
            .cause
            .take()
            .or_else(|| cause_of_loading(block, kind, calls));
    }
    blocks
}

/// Whether the new prompt brought it, and not the compaction before that.
fn answers_the_prompt(fields: &Value) -> bool {
    let kind = fields.text("type").unwrap_or_default();
    matches!(
        kind,
        "file" | "directory" | "queued_command" | "nested_memory"
    ) || kind.ends_with("_reminder")
        || fields.text("hookEvent") == Some("UserPromptSubmit")
}

/// The parts as they were sent or, in logs that do not render them, their bare content.
fn parts(attachment: &Attachment, setting: &Setting) -> Vec<Block> {
    if setting.rendering_versions.contains(&attachment.version) {
        let messages = attachment.rendered.as_array().into_iter().flatten();
        return messages
            .flat_map(|message| anthropic::content_blocks(Role::User, &message["content"], None))
            .collect();
    }
    let texts = bare_texts(&attachment.fields)
        .into_iter()
        .filter(|text| !text.trim().is_empty());
    texts
        .map(|text| Block::new(Role::User, Category::User, text))
        .collect()
}

fn bare_texts(fields: &Value) -> Vec<String> {
    let strings = |value: &Value| -> Option<String> {
        let items = value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice);
        let lines: Vec<_> = items
            .iter()
            .filter_map(|item| item.as_str().or(item.text("text")))
            .collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    };
    match fields.text("type").unwrap_or_default() {
        "hook_success"
            if !matches!(
                fields.text("hookEvent"),
                Some("SessionStart" | "UserPromptSubmit")
            ) =>
        {
            Vec::new()
        }
        "hook_system_message" | "hook_non_blocking_error" | "hook_error_during_execution" => {
            Vec::new()
        }
        "invoked_skills" => fields
            .list("skills")
            .iter()
            .map(|skill| as_text(&skill["content"]))
            .collect(),
        "file" => {
            let file = &fields["content"]["file"];
            let numbers = file["startLine"].as_u64().unwrap_or(1).min(u32::MAX.into())..;
            let lines = file
                .text("content")
                .into_iter()
                .flat_map(|content| content.split('\n'));
            vec![
                numbers
                    .zip(lines)
                    .map(|(number, line)| format!("{number}\t{line}"))
                    .collect::<Vec<_>>()
                    .join("\n"),
            ]
        }
        _ => {
            let places = [
                "content",
                "text",
                "banner",
                "addedLines",
                "addedBlocks",
                "prompt",
                "snippet",
            ]
            .map(|key| &fields[key]);
            [&fields["content"]["content"]]
                .into_iter()
                .chain(places)
                .find_map(strings)
                .into_iter()
                .collect()
        }
    }
}

fn label(part: Block, fields: &Value, index: usize, setting: &Setting) -> Vec<Block> {
    let short = |path: &str| paths::shorten(path, setting.project);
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
            markers::split_at_files(preamble, files, setting.project)
        }
        "nested_memory" => as_one(
            Category::Instructions,
            &short(fields.text("path").unwrap_or("Instruction file")),
        ),
        "file" | "directory" | "compact_file_reference" | "edited_text_file" => {
            let path = fields
                .text("filename")
                .or(fields.text("path"))
                .unwrap_or_default();
            let guidance = setting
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

fn category_and_name(kind: &str) -> (Category, Option<&'static str>) {
    let (category, name) = match kind {
        "skill_listing" => (Category::Skills, "Skill list"),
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
    markers::cut(&text, cuts)
}

fn cause_of_loading(block: &Block, kind: &str, calls: &[&Block]) -> Option<String> {
    if kind == "file" && block.category != Category::Reminders {
        return Some("named in the prompt".into());
    }
    let name = block
        .name
        .as_ref()
        .filter(|_| block.category == Category::Instructions)?;
    let folder = name.rsplit_once('/').map_or("", |(folder, _)| folder);
    let is_inside = |call: &&&Block| {
        call.subject
            .as_ref()
            .is_some_and(|path| path.starts_with(folder))
    };
    let call = calls
        .iter()
        .find(is_inside)
        .or(calls.first().filter(|_| calls.len() == 1))?;
    Some(format!(
        "{} {}",
        call.name.as_ref()?,
        call.subject.as_ref()?
    ))
}
