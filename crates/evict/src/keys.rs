//! What the simulator reads from the blocks' text, in a form that can stand in for that text.

use std::collections::HashMap;
use std::hash::Hash;

use ctxview_core::model::{Block, BlockId, Category, Keys, Origin, Thread};
use ctxview_core::paths::short_path;

use crate::digest::Lines;

/// Some harnesses answer a repeated read with a short note in place of the same text.
const UNCHANGED_NOTE: &str = "unchanged since";
const LONGEST_NOTE: usize = 400;

/// Equal for blocks that say the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Identity<'a> {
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

pub fn is_unchanged_note(result: &Block) -> bool {
    match &result.keys {
        Some(keys) => keys.unchanged,
        None => result.text.len() < LONGEST_NOTE && result.text.contains(UNCHANGED_NOTE),
    }
}

/// The file that a block holds because the harness put it in, which serves as well as a read.
pub fn attached_file(block: &Block, thread: &Thread) -> Option<String> {
    let is_file = block.category == Category::Retrieval || block.category.is_guidance();
    if !is_file || block.origin == Origin::Model {
        return None;
    }
    let path = match &block.keys {
        Some(keys) => keys.files.first()?,
        None => block.name.as_ref()?,
    };
    Some(short_path(path, thread.project.as_deref()))
}

/// One for each block. The files' names are not masked.
pub fn keys_of(thread: &Thread) -> Vec<Keys> {
    let lines = Lines::for_thread(thread);
    let (mut contents, mut digest_lines) = (HashMap::new(), HashMap::new());
    let keys = |id: BlockId| {
        let block = thread.block(id);
        let content = number(&mut contents, Identity::of(block));
        let (action, files) = match &block.file_access {
            Some(access) => (Some(access.action), access.files.clone()),
            None => (None, Vec::from_iter(attached_file(block, thread))),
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
    let ids = (0..thread.blocks().len()).map(BlockId::at);
    ids.map(keys).collect()
}

/// Numbers different items from 1, in the order in which they come.
fn number<T: Eq + Hash>(numbers: &mut HashMap<T, u32>, item: T) -> u32 {
    let next = numbers.len() as u32 + 1;
    *numbers.entry(item).or_insert(next)
}
