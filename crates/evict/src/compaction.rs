//! A real compaction, before and after.

use std::collections::HashSet;

use serde::Serialize;
use ts_rs::TS;

use super::fact::are_copies;
use ctxview_core::count::Counts;
use ctxview_core::model::{BlockId, Origin, Thread, Tokens};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Part {
    pub blocks: Vec<BlockId>,
    pub tokens: Tokens,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct CompactionView {
    /// The index of the first call after it.
    pub call: usize,
    /// The history as the compaction found it.
    pub before: Part,
    pub after: Part,
    /// Without the files of which a copy was loaded again.
    pub dropped: Part,
    pub kept: Part,
    pub reloaded: Part,
    pub written: Part,
}

impl CompactionView {
    /// None unless a compaction came just before the call at `index`.
    pub fn of(thread: &Thread, counts: &Counts, index: usize) -> Option<Self> {
        let call = thread.calls().get(index)?;
        let swept = &call.compaction.as_ref()?.swept;
        let after = thread.sequences().at(index);
        let before = call.follows.map(|last| {
            [
                &thread.sequences().at(last)[..],
                &thread.calls()[last].reply,
                swept,
            ]
            .concat()
        });
        let before = before.unwrap_or_default();

        let part = |blocks: Vec<BlockId>| Part {
            tokens: blocks.iter().map(|id| counts.get(thread, *id)).sum(),
            blocks,
        };
        let staying: HashSet<_> = after.iter().collect();
        let (kept, mut dropped): (Vec<_>, Vec<_>) =
            before.iter().partition(|id| staying.contains(id));
        let was_there: HashSet<_> = kept.iter().collect();
        let new_with = |origin| -> Vec<_> {
            after
                .iter()
                .copied()
                .filter(|id| thread.block(*id).origin == origin && !was_there.contains(id))
                .collect()
        };
        let (reloaded, written) = (new_with(Origin::Reloaded), new_with(Origin::Compaction));
        dropped.retain(|id| {
            !reloaded
                .iter()
                .any(|copy| are_copies(thread.block(*id), thread.block(*copy)))
        });
        Some(Self {
            call: index,
            dropped: part(dropped),
            reloaded: part(reloaded),
            written: part(written),
            kept: part(kept),
            before: part(before),
            after: part(after),
        })
    }
}
