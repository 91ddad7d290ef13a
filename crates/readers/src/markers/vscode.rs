//! The tags in the text of VS Code's messages.

use ctxview_core::model::{Block, Category};

use super::{Element, cut_at_elements};

const IN_PROMPT: [Element; 11] = [
    ("userRequest", Category::User, ""),
    ("user_query", Category::User, ""),
    ("attachments", Category::Retrieval, "Attachments"),
    ("context", Category::Environment, "Date and terminals"),
    ("editorContext", Category::Environment, "Editor"),
    ("repoContext", Category::Environment, "Repository"),
    ("environment_info", Category::Environment, "Environment"),
    ("workspace_info", Category::Environment, "Workspace"),
    ("reminderInstructions", Category::Reminders, "Reminder"),
    ("toolReferences", Category::Reminders, "Named tools"),
    (
        "conversation-summary",
        Category::Summary,
        "Summary of earlier turns",
    ),
];
const MEMORIES: [Element; 3] = [
    ("userMemory", Category::Memory, "User memory"),
    ("sessionMemory", Category::Memory, "Session memory"),
    ("repoMemory", Category::Memory, "Repository memory"),
];
const IN_SYSTEM_PROMPT: [Element; 3] = [
    ("attachment", Category::Instructions, "Instructions"),
    ("modeInstructions", Category::Instructions, "Mode"),
    ("skills", Category::Skills, "Skill list"),
];

/// Splits a text that has VS Code's own markers. Tags such as `<context>` alone could be anyone's.
pub fn split_text(block: Block) -> Vec<Block> {
    const SIGNS: [&str; 4] = [
        "<userRequest>\n",
        "<reminderInstructions>\n",
        "<environment_info>\nThe user's current OS",
        "<conversation-summary>\n",
    ];
    let has = |sign: &str| block.text.contains(sign);
    match block.category {
        Category::User if SIGNS.into_iter().any(has) => split_prompt(block),
        Category::System if has("<attachment filePath=") || has("<skills>\nHere is a list") => {
            cut_at_elements(block, &IN_SYSTEM_PROMPT)
        }
        _ => vec![block],
    }
}

pub fn split_prompt(block: Block) -> Vec<Block> {
    cut_at_elements(block, &[&IN_PROMPT[..], &MEMORIES].concat())
}
