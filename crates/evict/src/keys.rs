//! What the simulator reads from the blocks' text, in a form that can stand in for that text.

use std::collections::HashMap;
use std::hash::Hash;

use super::access::{access_of, attached_file};
use super::digest::Lines;
use ctxview_core::model::{Block, BlockId, Category, Keys, Thread};

/// Some harnesses answer a repeated read with a short note in place of the same text.
const UNCHANGED_NOTE: &str = "unchanged since";
const LONGEST_NOTE: usize = 400;

/// Equal for blocks that say the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Identity<'a> {
    Words(Option<&'a str>, &'a str),
    Key(u32),
}

impl<'a> Identity<'a> {
    pub fn of(block: &'a Block) -> Self {
        match &block.keys {
            Some(keys) => Self::Key(keys.content),
            None => Self::Words(block.name.as_deref(), &block.text),
        }
    }
}

pub(super) fn is_unchanged_note(result: &Block) -> bool {
    match &result.keys {
        Some(keys) => keys.unchanged,
        None => result.text.len() < LONGEST_NOTE && result.text.contains(UNCHANGED_NOTE),
    }
}

/// One for each block. Their files' names are not masked.
pub fn keys_of(thread: &Thread) -> Vec<Keys> {
    let (project, lines) = (thread.project.as_deref(), Lines::for_thread(thread));
    let (mut contents, mut digest_lines) = (HashMap::new(), HashMap::new());
    let keys = |id: BlockId| {
        let block = thread.block(id);
        let content = number(&mut contents, Identity::of(block));
        let (action, files) = match block.category {
            Category::ToolCalls => access_of(block, project)
                .map(|access| (Some(access.action), access.files))
                .unwrap_or_default(),
            _ => (None, attached_file(block, project).into_iter().collect()),
        };
        let line = Lines::has_one(block).then(|| lines.of(thread, id));
        Keys {
            content,
            action,
            files,
            unchanged: block.category == Category::ToolResults && is_unchanged_note(block),
            digest_line: line.map(|line| (number(&mut digest_lines, line.identity()), line.tokens)),
        }
    };
    (0..thread.blocks().len())
        .map(BlockId::at)
        .map(keys)
        .collect()
}

fn number<T: Eq + Hash>(numbers: &mut HashMap<T, u32>, item: T) -> u32 {
    let next = numbers.len() as u32 + 1;
    *numbers.entry(item).or_insert(next)
}
