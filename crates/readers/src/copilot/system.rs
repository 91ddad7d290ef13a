//! The system prompt, cut at the elements that hold instructions, skills, memory and environment.

use std::collections::HashMap;
use std::sync::Arc;

use ctxview_core::count::Family;
use ctxview_core::model::{Block, BlockId, Category, Evidence, Origin, Role, Thread};

use super::Event;
use crate::json::Fields;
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

#[derive(Default)]
pub struct SystemPrompt {
    /// Each block, with how many before it have the same text.
    parts: Vec<(Block, usize)>,
    stored: HashMap<(Arc<str>, usize), BlockId>,
    /// The ids of `parts`, once a call has carried them.
    ids: Vec<BlockId>,
}

impl SystemPrompt {
    pub fn replace(&mut self, event: Event) {
        let mut copies: HashMap<Arc<str>, usize> = HashMap::new();
        let numbered = |mut block: Block| {
            block.line = Some(event.line);
            let count = copies.entry(block.text.clone()).or_default();
            *count += 1;
            (block, *count - 1)
        };
        let blocks = carve(event.data.text("content").unwrap_or_default());
        self.parts = blocks.into_iter().map(numbered).collect();
        self.ids.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub fn store(&mut self, thread: &mut Thread, family: Family) -> Vec<BlockId> {
        for (block, copy) in self.parts.iter().skip(self.ids.len()) {
            let known = self.stored.entry((block.text.clone(), *copy));
            let id = known.or_insert_with(|| thread.add_block(block.clone(), family));
            self.ids.push(*id);
        }
        self.ids.clone()
    }

    pub fn unsent(&self) -> impl Iterator<Item = Block> {
        let parts = self.parts.iter();
        parts
            .filter(|(block, copy)| !self.stored.contains_key(&(block.text.clone(), *copy)))
            .map(|(block, _)| block.clone())
    }
}

/// Tags count only on lines of their own, and not inside another of these elements.
fn carve(prompt: &str) -> Vec<Block> {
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
