//! Keeps a block's id while its message is logged again, patched or copied.

use std::collections::HashMap;
use std::sync::Arc;

use ctxview_core::count::Family;
use ctxview_core::model::{Block, BlockId, Category, Content, Role, Thread};

/// Blocks that are stored when a call first needs them.
#[derive(Default)]
pub struct Part {
    /// Its content, where that is newer than `ids`.
    pub fresh: Option<Vec<Block>>,
    pub ids: Vec<BlockId>,
}

impl Part {
    pub fn blocks<'a>(&'a self, thread: &'a Thread) -> impl Iterator<Item = &'a Block> {
        let stored = self.ids.iter().filter(|_| self.fresh.is_none());
        stored
            .map(|id| thread.block(*id))
            .chain(self.fresh.iter().flatten())
    }

    /// Its ids. A result whose text has changed was masked or cut, and replaces the earlier one.
    pub fn store(
        &mut self,
        thread: &mut Thread,
        family: Family,
        originals: &mut Originals,
    ) -> &[BlockId] {
        if let Some(blocks) = self.fresh.take() {
            self.ids.reverse();
            let mut own = Originals::default();
            own.add(thread, &std::mem::take(&mut self.ids));
            for mut block in blocks {
                let known = own.take(&block).or_else(|| originals.take(&block));
                self.ids.push(known.unwrap_or_else(|| {
                    let earlier = |call| own.results.get(call).or(originals.results.get(call));
                    block.replaces = result_of(&block).and_then(earlier).copied();
                    thread.add_block(block, family)
                }));
            }
        }
        &self.ids
    }
}

/// Stored blocks that a changed or copied message may still hold.
#[derive(Default)]
pub struct Originals {
    same: HashMap<Likeness, Vec<BlockId>>,
    results: HashMap<String, BlockId>,
}

impl Originals {
    pub fn add(&mut self, thread: &Thread, ids: &[BlockId]) {
        for id in ids {
            let block = thread.block(*id);
            self.same.entry(likeness(block)).or_default().push(*id);
            if let Some(call) = result_of(block) {
                self.results.insert(call.to_owned(), *id);
            }
        }
    }

    /// Of several equal blocks, the one that was added last.
    fn take(&mut self, block: &Block) -> Option<BlockId> {
        self.same.get_mut(&likeness(block))?.pop()
    }
}

type Likeness = (Role, Category, Content, Option<String>, Arc<str>);

fn likeness(block: &Block) -> Likeness {
    let id = block.tool_call_id.clone();
    (
        block.role,
        block.category,
        block.content,
        id,
        block.text.clone(),
    )
}

/// The id of the call whose textual result this is.
fn result_of(block: &Block) -> Option<&str> {
    let is_result = block.category == Category::ToolResults && block.content == Content::Text;
    block.tool_call_id.as_deref().filter(|_| is_result)
}
