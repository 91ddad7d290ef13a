//! Gives stable keys to the blocks of requests that each repeat their whole history.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use ctxview_core::model::{Block, Category, Role};
use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{Key, Likeness, ThreadBuilder};

/// A number that equal blocks share, and that is cheap to compare.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Class(usize);

#[derive(Default)]
pub struct Aligner {
    /// By likeness, category and, for a tool call, the tool.
    classes: FxHashMap<(Likeness, Category, Option<String>), Class>,
    class_by_key: HashMap<Key, Class>,
    /// Blocks that stay themselves wherever they move: the head, tool calls and their results.
    unique: HashMap<Class, Key>,
}

impl Aligner {
    /// The keys of a request's blocks. A block that is sent again keeps its key from the history.
    pub fn align(&mut self, builder: &mut ThreadBuilder, blocks: Vec<Block>) -> Vec<Key> {
        let history = builder.history();
        let old: Vec<_> = history.iter().map(|key| self.class_by_key[key]).collect();
        let new: Vec<_> = blocks.iter().map(|block| self.class_of(block)).collect();
        let sources = match_up(&old, &new, |index| blocks[index].role == Role::Assistant);
        let matched: Vec<_> = sources
            .into_iter()
            .map(|source| source.map(|index| history[index]))
            .collect();

        let mut taken: HashSet<Key> = matched.iter().flatten().copied().collect();
        let mut lost = lost_results(builder, &taken);
        let mut calls = HashMap::new();
        let mut keys = Vec::with_capacity(blocks.len());
        for ((block, class), matched) in blocks.into_iter().zip(new).zip(matched) {
            let moved = self.unique.get(&class).filter(|key| !taken.contains(key));
            let known = matched.or(moved.copied());
            let key = known.unwrap_or_else(|| self.draft(builder, block));
            taken.insert(key);
            keys.push(key);

            let block = builder.block(key);
            match (block.category, &block.tool_call_id) {
                (Category::ToolCalls, Some(id)) => _ = calls.insert(id.clone(), key),
                (Category::ToolResults, Some(id)) if known.is_none() => {
                    let earlier = calls.get(id).and_then(|call| lost.remove(call));
                    // A result that is sent under another role, or with a note added, was not cleared.
                    let was_cleared = |old: &Key| !block.text.contains(&*builder.block(*old).text);
                    if let Some(cleared) = earlier.filter(was_cleared) {
                        builder.set_replaces(key, cleared);
                    }
                }
                _ => {}
            }
        }
        keys
    }

    /// Drafts a block that is known to be new, such as a reply, however like an earlier one it looks.
    pub fn draft(&mut self, builder: &mut ThreadBuilder, block: Block) -> Key {
        let class = self.class_of(&block);
        let is_unique = block.category.is_fixed() || block.tool_call_id.is_some();
        let key = builder.draft(block);
        if is_unique {
            self.unique.insert(class, key);
        }
        self.class_by_key.insert(key, class);
        key
    }

    fn class_of(&mut self, block: &Block) -> Class {
        let next = Class(self.classes.len());
        let is_call = block.category == Category::ToolCalls;
        let tool = block.name.clone().filter(|_| is_call);
        let identity = (Likeness::of(block), block.category, tool);
        *self.classes.entry(identity).or_insert(next)
    }
}

/// For each tool call in the history, its result, if that is not among the blocks that are `kept`.
fn lost_results(builder: &ThreadBuilder, kept: &HashSet<Key>) -> HashMap<Key, Key> {
    let mut calls = HashMap::new();
    let mut lost = HashMap::new();
    for key in builder.history() {
        let block = builder.block(*key);
        let Some(call_id) = &block.tool_call_id else {
            continue;
        };
        if block.category == Category::ToolCalls {
            calls.insert(call_id, *key);
        } else if let Some(call) = calls.get(call_id).filter(|_| !kept.contains(key)) {
            lost.entry(*call).or_insert(*key);
        }
    }
    lost
}

/// For each block of `new`, its place in `old`.
///
/// A history grows at its end, so what follows the end of the old one is new even if the same words
/// were said before. A diff alone would take a second "go on" for the first, which has slid out.
fn match_up(old: &[Class], new: &[Class], by_model: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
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
fn seam(old: &[Class], new: &[Class]) -> Option<Range<usize>> {
    let run_ending_at = |end: usize| {
        let pairs = old.iter().rev().zip(new[..end].iter().rev());
        end - pairs.take_while(|(old, new)| old == new).count()..end
    };
    let runs = (1..=new.len()).map(run_ending_at);
    runs.filter(|run| !run.is_empty())
        .min_by_key(|run| Reverse(run.len()))
}

fn diff(old: &[Class], new: &[Class]) -> Vec<Option<usize>> {
    let mut sources = vec![None; new.len()];
    for operation in capture_diff_slices(Algorithm::Myers, old, new) {
        if let (DiffTag::Equal, from, to) = operation.as_tag_tuple() {
            from.zip(to).for_each(|(from, to)| sources[to] = Some(from));
        }
    }
    sources
}
