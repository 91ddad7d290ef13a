//! Just enough of a file to list its threads.

use ctxview_core::model::{Block, Category};
use ctxview_core::text::excerpt;

const LONGEST_TITLE: usize = 80;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    /// Null for the file's main thread.
    pub id: Option<String>,
    /// Set by a database, which may hold threads of two formats.
    pub format: Option<&'static str>,
    pub title: Option<String>,
    pub project: Option<String>,
    /// When it was last written to, in seconds since 1970, where the log says.
    pub updated: Option<i64>,
    /// What other threads of the same format call it.
    pub key: Option<String>,
    /// For a sub-agent, the key of the thread that it belongs to.
    pub parent_key: Option<String>,
    /// The keys of the sub-agents that it started. This outranks their `parent_key`.
    pub child_keys: Vec<String>,
    /// Whether it holds requests beside its parent's conversation, such as for a title.
    pub is_beside: bool,
}

/// From the first prompt among some blocks.
pub fn title_among(blocks: &[Block]) -> Option<String> {
    let mut prompts = blocks.iter().filter(|it| it.category == Category::User);
    prompts.find_map(|block| title_from(&block.text))
}

pub fn title_from(text: &str) -> Option<String> {
    // Harnesses put these tags around what the person typed.
    const PROMPT_TAGS: [&str; 5] = [
        "userRequest",
        "user_query",
        "task",
        "user_message",
        "user_input",
    ];
    let inside = |tag: &&str| {
        let (opening, rest) = text.trim().strip_prefix('<')?.split_once('>')?;
        let rest = Some(rest).filter(|_| opening.split(' ').next() == Some(tag))?;
        rest.strip_suffix(&format!("</{tag}>")).map(str::trim)
    };
    let text = PROMPT_TAGS.iter().find_map(inside).unwrap_or(text);
    Some(excerpt(text, LONGEST_TITLE)).filter(|title| !title.is_empty())
}
