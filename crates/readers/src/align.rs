//! Gives stable ids to the blocks of requests that each repeat their whole history.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use ctxview_core::count::Family;
use ctxview_core::model::{Block, BlockId, Category, Content, Role, Thread};
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// Two blocks that agree in all this look the same to the model.
type Appearance = (Role, Category, Content, [Option<String>; 2], Arc<str>);

/// An appearance's number, which is cheap to compare.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Likeness(u64);

#[derive(Default)]
pub struct Aligner {
    likenesses: HashMap<Appearance, u64>,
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
        let sources = match_up(&old, &new, |index| blocks[index].role == Role::Assistant);
        let matched: Vec<_> = sources
            .into_iter()
            .map(|source| source.map(|index| previous[index]))
            .collect();

        let mut taken: HashSet<BlockId> = matched.iter().flatten().copied().collect();
        let mut cleared = lost_results(thread, previous, &taken);
        let mut calls = HashMap::new();
        let mut ids = Vec::with_capacity(blocks.len());
        for ((mut block, likeness), matched) in blocks.into_iter().zip(new).zip(matched) {
            let moved = self
                .unique
                .get(&likeness)
                .copied()
                .filter(|id| !taken.contains(id));
            let call_id = block.tool_call_id.clone();
            if block.category == Category::ToolResults && matched.or(moved).is_none() {
                let call = call_id.as_ref().and_then(|id| calls.get(id));
                let lost = call.and_then(|call| cleared.remove(call));
                // A result that is sent under another role, or with a note added, was not cleared.
                block.replaces = lost.filter(|id| !block.text.contains(&*thread.block(*id).text));
            }
            let is_call = block.category == Category::ToolCalls;
            let id = matched
                .or(moved)
                .unwrap_or_else(|| self.add(thread, block, family));
            taken.insert(id);
            ids.push(id);
            calls.extend(call_id.filter(|_| is_call).map(|call_id| (call_id, id)));
        }
        ids
    }

    /// Stores a block that is known to be new, such as a reply, however like an earlier one it looks.
    pub fn add(&mut self, thread: &mut Thread, block: Block, family: Family) -> BlockId {
        let likeness = self.likeness(&block);
        let is_unique = block.category.is_fixed() || block.tool_call_id.is_some();
        let id = thread.add_block(block, family);
        if is_unique {
            self.unique.insert(likeness.clone(), id);
        }
        self.of_blocks.insert(id, likeness);
        id
    }

    fn likeness(&mut self, block: &Block) -> Likeness {
        let next = self.likenesses.len() as u64;
        let tool = block
            .name
            .clone()
            .filter(|_| block.category == Category::ToolCalls);
        let key = (
            block.role,
            block.category,
            block.content,
            [block.tool_call_id.clone(), tool],
            block.text.clone(),
        );
        Likeness(*self.likenesses.entry(key).or_insert(next))
    }
}

/// For each tool call in `previous`, its result, if that is not among the blocks that are `kept`.
fn lost_results(
    thread: &Thread,
    previous: &[BlockId],
    kept: &HashSet<BlockId>,
) -> HashMap<BlockId, BlockId> {
    let mut calls = HashMap::new();
    let mut lost = HashMap::new();
    for id in previous {
        let block = thread.block(*id);
        let Some(call_id) = &block.tool_call_id else {
            continue;
        };
        if block.category == Category::ToolCalls {
            calls.insert(call_id, *id);
        } else if let Some(call) = calls.get(call_id).filter(|_| !kept.contains(id)) {
            lost.entry(*call).or_insert(*id);
        }
    }
    lost
}

/// For each block of `new`, its place in `old`.
///
/// A history grows at its end, so what follows the end of the old one is new even if the same words
/// were said before. A diff alone would take a second "go on" for the first, which has slid out.
fn match_up(
    old: &[Likeness],
    new: &[Likeness],
    by_model: impl Fn(usize) -> bool,
) -> Vec<Option<usize>> {
    let by_diff = diff(old, new);
    let is_retry = old.starts_with(new);
    let Some(seam) = seam(old, new).filter(|_| !is_retry) else {
        return by_diff;
    };
    // Old replies beyond the seam show that the old end only looks like an earlier part.
    if (seam.end..new.len()).any(|index| by_model(index) && by_diff[index].is_some()) {
        return by_diff;
    }
    let carried = old.len() - seam.len()..old.len();
    let mut sources = diff(&old[..carried.start], &new[..seam.start]);
    sources.extend(carried.map(Some));
    sources.resize(new.len(), None);
    sources
}

/// The longest run in `new` that is the end of `old`, and the earliest of equally long ones.
fn seam(old: &[Likeness], new: &[Likeness]) -> Option<Range<usize>> {
    let run_ending_at = |end: usize| {
        let pairs = old.iter().rev().zip(new[..end].iter().rev());
        end - pairs.take_while(|(old, new)| old == new).count()..end
    };
    let runs = (1..=new.len()).map(run_ending_at);
    runs.filter(|run| !run.is_empty())
        .min_by_key(|run| Reverse(run.len()))
}

fn diff(old: &[Likeness], new: &[Likeness]) -> Vec<Option<usize>> {
    let mut sources = vec![None; new.len()];
    for operation in capture_diff_slices(Algorithm::Myers, old, new) {
        if let (DiffTag::Equal, from, to) = operation.as_tag_tuple() {
            from.zip(to).for_each(|(from, to)| sources[to] = Some(from));
        }
    }
    sources
}
