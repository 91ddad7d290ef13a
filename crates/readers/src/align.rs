//! Gives stable ids to the blocks of requests that each repeat their whole history.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ctxview_core::count::Family;
use ctxview_core::model::{Block, BlockId, Category, Content, Role, Thread};
use similar::{Algorithm, DiffOp, capture_diff_slices};

/// Two blocks that agree in all this look the same to the model.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Likeness(u64);

#[derive(Default)]
pub struct Aligner {
    likenesses: HashMap<(Role, Category, Content, Option<String>, Arc<str>), u64>,
    of_blocks: HashMap<BlockId, Likeness>,
    /// Blocks that stay themselves wherever they move: the head, tool calls and their results.
    unique: HashMap<Likeness, BlockId>,
}

impl Aligner {
    /// The ids of `blocks`, reusing those of `previous` where the same block is sent again.
    pub fn align(
        &mut self,
        thread: &mut Thread,
        previous: &[BlockId],
        blocks: Vec<Block>,
        family: Family,
    ) -> Vec<BlockId> {
        let old: Vec<_> = previous
            .iter()
            .map(|id| self.of_blocks[id].clone())
            .collect();
        let new: Vec<_> = blocks.iter().map(|block| self.likeness(block)).collect();
        let mut matched = vec![None; new.len()];
        for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
            if let DiffOp::Equal {
                old_index,
                new_index,
                len,
            } = operation
            {
                (0..len).for_each(|offset| {
                    matched[new_index + offset] = Some(previous[old_index + offset])
                });
            }
        }
        // The newest prompt is new, even if the same words were said before and have since been dropped.
        if old != new
            && blocks
                .last()
                .is_some_and(|block| block.category == Category::User)
            && !old.starts_with(&new)
        {
            let answered = previous
                .last()
                .is_some_and(|id| thread.block(*id).role == Role::Assistant);
            matched.last_mut().filter(|_| answered).map(Option::take);
        }

        let mut taken: HashSet<BlockId> = matched.iter().flatten().copied().collect();
        let mut ids = Vec::with_capacity(blocks.len());
        for ((block, likeness), matched) in blocks.into_iter().zip(new).zip(matched) {
            let moved = || {
                self.unique
                    .get(&likeness)
                    .copied()
                    .filter(|id| taken.insert(*id))
            };
            let id = matched.or_else(moved).unwrap_or_else(|| {
                let is_unique = block.category.is_fixed() || block.tool_call_id.is_some();
                let id = thread.add_block(block, family);
                if is_unique {
                    self.unique.insert(likeness.clone(), id);
                }
                self.of_blocks.insert(id, likeness);
                id
            });
            taken.insert(id);
            ids.push(id);
        }
        ids
    }

    fn likeness(&mut self, block: &Block) -> Likeness {
        let next = self.likenesses.len() as u64;
        let key = (
            block.role,
            block.category,
            block.content,
            block.tool_call_id.clone(),
            block.text.clone(),
        );
        Likeness(*self.likenesses.entry(key).or_insert(next))
    }
}
