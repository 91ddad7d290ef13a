//! The system prompt, cut at the elements that hold instructions, skills, memory and environment.

use ctxview_core::model::{Block, Category, Evidence, Origin, Role};

use crate::wire::text_block;

const ELEMENTS: [(&str, Category, &str); 5] = [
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

/// Tags count only on lines of their own, and not inside another of these elements.
pub fn blocks(prompt: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut open: Option<(&str, Category, &str)> = None;
    let mut text = String::new();
    for line in prompt.split_inclusive('\n') {
        let tag = line
            .trim_end()
            .strip_prefix('<')
            .and_then(|rest| rest.strip_suffix('>'));
        if open.is_none() {
            open = ELEMENTS.into_iter().find(|(name, ..)| tag == Some(name));
            if open.is_some() {
                blocks.extend(plain(&std::mem::take(&mut text)));
            }
        }
        text += line;
        if let Some((name, category, title)) = open
            && tag.and_then(|tag| tag.strip_prefix('/')) == Some(name)
        {
            blocks.push(Block {
                origin: Origin::Start,
                evidence: Evidence::Marker,
                is_skill_list: category == Category::Skills,
                ..Block::new(Role::System, category, std::mem::take(&mut text)).named(title)
            });
            open = None;
        }
    }
    blocks.extend(plain(&text));
    blocks
}

fn plain(text: &str) -> Option<Block> {
    (!text.trim().is_empty()).then(|| text_block(Role::System, text))
}
