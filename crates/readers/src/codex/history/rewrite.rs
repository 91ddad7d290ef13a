//! The two ways in which the history shrinks: a compaction and a rollback.

use std::collections::HashSet;

use ctxview_core::model::{Block, BlockId, CallKind, Category, Compaction, Missing, Origin, Role};

use super::{History, likeness};

impl History {
    /// The last call turns out to have asked for a summary, so the conversation does not follow it.
    pub fn set_last_call_aside(&mut self) {
        let Some(index) = self
            .position
            .follows
            .filter(|index| index + 1 == self.thread.calls().len())
        else {
            return;
        };
        self.position = self.before_last_call.clone();
        // After a change of model the record names the new one, but the old one wrote the summary.
        let before = self
            .position
            .follows
            .and_then(|index| self.thread.calls().get(index));
        let model = before.and_then(|call| call.model.clone());
        let call = self.thread.call_mut(index);
        call.kind = CallKind::Compaction;
        call.model = model.or(call.model.take());
        call.compaction = None;
        call.missing.push(Missing::Reminders);
        let reply: HashSet<_> = call.reply.iter().collect();
        self.ids.retain(|id| !reply.contains(id));
    }

    /// The person's prompts, which a compaction keeps.
    pub fn prompts(&mut self) -> Vec<Block> {
        self.settle();
        let blocks = self.ids.iter().map(|id| self.thread.block(*id));
        blocks
            .filter(|block| block.category == Category::User)
            .cloned()
            .collect()
    }

    pub fn compact(&mut self, replacement: Vec<Block>, automatic: bool) {
        self.settle();
        let old = std::mem::take(&mut self.ids);
        for id in &old {
            let copies = self.removed.entry(likeness(self.thread.block(*id)));
            copies.or_default().push(*id);
        }
        // From the end, because the newest of several equal prompts are the ones that are kept.
        let originals: Vec<_> = replacement
            .iter()
            .rev()
            .map(|block| self.original_of(block))
            .collect();
        for (mut block, original) in replacement.into_iter().zip(originals.into_iter().rev()) {
            block.origin = match block.origin {
                Origin::Injected => Origin::Reloaded,
                // A prompt that was cut short to fit.
                Origin::Typed if !old.is_empty() => Origin::Compaction,
                origin => origin,
            };
            block.cause = None;
            let id = original.unwrap_or_else(|| self.add(block));
            self.ids.push(id);
        }

        let mut swept = self.position.compaction.take().unwrap_or_default().swept;
        let kept: HashSet<_> = self.ids.iter().collect();
        let is_swept =
            |id: &&BlockId| self.thread.block(**id).role != Role::Assistant && !kept.contains(id);
        swept.extend(old.iter().skip(self.position.sent).filter(is_swept));
        // Nobody can ask for a compaction in the middle of a turn.
        let is_result = |id: &BlockId| self.thread.block(*id).category == Category::ToolResults;
        let automatic = automatic || swept.last().is_some_and(is_result);
        self.position.compaction = Some(Compaction { automatic, swept });
        self.position.sent = self.ids.len();
        self.replaced.push(old);
    }

    /// The block of which this is a kept copy. Opening context in the user's role is loaded afresh.
    pub(super) fn original_of(&mut self, block: &Block) -> Option<BlockId> {
        let is_fresh = block.role == Role::User && block.category != Category::User;
        self.removed
            .get_mut(&likeness(block))
            .filter(|_| !is_fresh)?
            .pop()
    }

    pub fn roll_back(&mut self, turns: usize) {
        self.store_arrivals();
        let first = self.checkpoints.len().saturating_sub(turns);
        let Some(checkpoint) = self.checkpoints.drain(first..).next() else {
            return;
        };
        if let Some(ids) = self.replaced.drain(checkpoint.compactions..).next() {
            self.ids = ids;
        }
        self.ids.truncate(checkpoint.length);
        // The updates that came with a prompt go with it.
        let is_update = |id: &mut BlockId| self.thread.block(*id).origin == Origin::Injected;
        while self.ids.pop_if(is_update).is_some() {}
        self.position = checkpoint.position;
        self.unanswered.clear();
        self.removed.clear();
    }
}
