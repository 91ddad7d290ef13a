//! The system prompt, cut at the elements that hold instructions, skills, memory and environment.

use ctxview_core::model::{Block, Category, Role};

use crate::markers::{Element, cut_at_elements};
use crate::wire::text_block;

const ELEMENTS: [Element; 5] = [
    (
        "custom_instruction",
        Category::Instructions,
        "Custom instructions",
    ),
    ("available_skills", Category::Skills, "Skill list"),
    ("memories", Category::Memory, "Memories"),
    ("environment_context", Category::Environment, "Environment"),
    ("session_context", Category::Environment, "Session"),
];

pub fn blocks(prompt: &str) -> Vec<Block> {
    if prompt.trim().is_empty() {
        return Vec::new();
    }
    split(text_block(Role::System, prompt))
}

pub fn split(prompt: Block) -> Vec<Block> {
    cut_at_elements(prompt, &ELEMENTS)
}
