//! Tells that a block in the log is one that was read before.

use std::collections::HashMap;
use std::sync::Arc;

use ctxview_core::model::{Block, Category, Content, Role};

use super::{Key, ThreadBuilder};

/// Blocks that agree in all this look the same to the model.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Likeness(Role, Content, Option<String>, Arc<str>);

impl Likeness {
    pub fn of(block: &Block) -> Self {
        let tool_call_id = block.tool_call_id.clone();
        Self(block.role, block.content, tool_call_id, block.text.clone())
    }
}

/// Blocks of which the log may hold a copy, as after a compaction. The copy takes the original's key.
#[derive(Default)]
pub struct Originals {
    by_likeness: HashMap<Likeness, Vec<Key>>,
    /// The textual result of each tool call.
    results: HashMap<String, Key>,
}

impl Originals {
    pub fn add(&mut self, builder: &ThreadBuilder, keys: impl IntoIterator<Item = Key>) {
        for key in keys {
            let block = builder.block(key);
            let equal = self.by_likeness.entry(Likeness::of(block)).or_default();
            equal.push(key);
            if let Some(call) = call_answered_by(block) {
                self.results.insert(call.to_owned(), key);
            }
        }
    }

    /// Whether such a block was added, even if it has been taken since.
    pub fn had(&self, block: &Block) -> bool {
        !self.by_likeness.is_empty() && self.by_likeness.contains_key(&Likeness::of(block))
    }

    /// The original of a copy. Of several equal blocks, the one that was added last.
    pub fn take(&mut self, block: &Block) -> Option<Key> {
        if self.by_likeness.is_empty() {
            return None;
        }
        self.by_likeness.get_mut(&Likeness::of(block))?.pop()
    }

    /// The earlier result of the tool call that `block` answers.
    pub fn result_before(&self, block: &Block) -> Option<Key> {
        self.results.get(call_answered_by(block)?).copied()
    }
}

fn call_answered_by(block: &Block) -> Option<&str> {
    let is_result = block.category == Category::ToolResults && block.content == Content::Text;
    block.tool_call_id.as_deref().filter(|_| is_result)
}
