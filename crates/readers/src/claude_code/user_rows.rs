//! The blocks of user rows: prompts, tool results, and what the harness says in the user's name.

use ctxview_core::model::{Block, Category, Content, Evidence, Role};

use super::markers::{self, CLOSE, OPEN};
use super::rows::{Kind, Row, Rows, UserRow};
use crate::markers::{cut, relabel};
use crate::side_requests::{kind_by_opening, mark_as_side_prompt};

/// The cause of a reminder that the harness wrote into a result's own text.
pub const INSIDE_RESULT: &str = "inside the tool result";

/// `calls` are the tool calls of the reply before this row.
pub fn blocks(row: &Row, user: &UserRow, rows: &Rows, calls: &[&Block]) -> Vec<Block> {
    let call_of = |id: &Option<String>| {
        calls
            .iter()
            .find(|call| id.is_some() && call.tool_call_id == *id)
    };
    let label = |mut block: Block| match block.category {
        Category::ToolResults => {
            let is_read = call_of(&block.tool_call_id)
                .is_some_and(|call| call.name.as_deref() == Some("Read"));
            if is_read {
                split_off_reminder(block)
            } else {
                vec![block]
            }
        }
        Category::User if user.is_summary => vec![relabel(
            block,
            Category::Summary,
            "Summary of earlier turns",
        )],
        Category::User if user.is_meta => {
            let skill_call =
                call_of(&row.tool_call).filter(|call| call.name.as_deref() == Some("Skill"));
            let cause = skill_call
                .map(|_| "the model called it".to_owned())
                .or_else(|| command_before(row, rows));
            markers::split_user_text(block)
                .into_iter()
                .map(|block| label_meta(block, cause.clone()))
                .collect()
        }
        Category::User if user.is_of_side_request => {
            if let Some(kind) = kind_by_opening("", &block.text) {
                mark_as_side_prompt(&mut block, kind);
            }
            markers::split_user_text(block)
        }
        _ => markers::split_user_text(block),
    };
    user.content
        .blocks
        .iter()
        .cloned()
        .flat_map(label)
        .collect()
}

/// Whether the person asked something here. Their local commands lead to no call, and do not count.
pub fn is_prompt(user: &UserRow) -> bool {
    prompt_blocks(user).any(|block| block.name.is_none())
}

/// What the person typed in this row, commands included.
pub fn prompt_blocks(user: &UserRow) -> impl Iterator<Item = Block> {
    let is_typed = !(user.is_meta || user.is_summary || user.is_result);
    let blocks = is_typed.then_some(&user.content.blocks);
    blocks
        .into_iter()
        .flatten()
        .cloned()
        .flat_map(markers::split_user_text)
        .filter(|block| block.category == Category::User)
}

/// `cause` is the skill call or slash command that brought the row, if one did.
fn label_meta(block: Block, cause: Option<String>) -> Block {
    let block = match (block.category, &cause) {
        (Category::User, _) if block.content != Content::Text => block,
        (Category::User, Some(_)) => relabel(block, Category::Skills, "Body of a skill or command"),
        (Category::User, None) => relabel(block, Category::Reminders, "Note from the harness"),
        _ => block,
    };
    Block {
        cause: cause.filter(|_| block.category == Category::Skills),
        ..block
    }
}

fn command_before(row: &Row, rows: &Rows) -> Option<String> {
    let Kind::User(parent) = &rows.all[row.parent?].kind else {
        return None;
    };
    // Commands that the harness answers by itself put their name first.
    let command =
        prompt_blocks(parent).find(|block| block.text.starts_with("<command-message>"))?;
    Some(format!("you typed {}", command.name?))
}

/// Read numbers the lines of a file, so a tag at the start of a line is the harness's own.
fn split_off_reminder(result: Block) -> Vec<Block> {
    if !result.text.trim_end().ends_with(CLOSE) {
        return vec![result];
    }
    let text = result.text.clone();
    let start = memchr::memmem::find(text.as_bytes(), format!("\n{OPEN}\n").as_bytes());
    let Some(start) = start.filter(|start| !text[..*start].trim().is_empty()) else {
        return vec![result];
    };
    let reminder = Block {
        evidence: Evidence::Marker,
        cause: Some(INSIDE_RESULT.into()),
        ..Block::new(Role::User, Category::Reminders, "").named("Reminder")
    };
    cut(&text, vec![(0, result), (start, reminder)])
}
