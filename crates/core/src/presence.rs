//! Which calls carry which blocks.

use std::ops::Range;

use crate::model::{BlockId, Sequences, Thread};

pub struct Presence {
    /// For each call, whether it is a request beside the conversation.
    is_beside: Vec<bool>,
    /// For each block, the runs of calls that carry it.
    spans: Vec<Vec<Range<usize>>>,
}

/// How something that any of several blocks may hold stands at one call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PresenceState {
    Present(BlockId),
    /// With the last block to go, and the first call that lacks it.
    Removed(BlockId, usize),
    /// With the next block to come, and its first call.
    NotYet(BlockId, usize),
    Never,
}

impl Presence {
    pub fn of(thread: &Thread) -> Self {
        Self::in_sequences(thread, thread.sequences())
    }

    /// For other sequences of the thread's blocks, one for each call, such as a replay's.
    pub fn in_sequences(thread: &Thread, sequences: &Sequences) -> Self {
        let end = thread.calls().len();
        let mut spans: Vec<Vec<Range<usize>>> = vec![Vec::new(); thread.blocks().len()];
        for (call, changes) in sequences.changes().iter().enumerate() {
            // All removals come first, so that a block which only moves keeps its run.
            for id in changes.iter().flat_map(|splice| &splice.remove) {
                if let Some(span) = spans[id.index()].last_mut() {
                    span.end = call;
                }
            }
            for id in changes.iter().flat_map(|splice| &splice.insert) {
                match spans[id.index()].last_mut() {
                    Some(span) if span.end >= call => span.end = end,
                    _ => spans[id.index()].push(call..end),
                }
            }
        }
        let is_beside = (0..end).map(|call| thread.is_beside(call)).collect();
        Self { is_beside, spans }
    }

    pub fn carries(&self, id: BlockId, call: usize) -> bool {
        self.spans(id).iter().any(|span| span.contains(&call))
    }

    pub fn first_call(&self, id: BlockId) -> Option<usize> {
        self.next_call(id, 0)
    }

    pub fn last_call(&self, id: BlockId) -> Option<usize> {
        Some(self.spans(id).last()?.end - 1)
    }

    /// The first call from `from` on that carries the block.
    pub fn next_call(&self, id: BlockId, from: usize) -> Option<usize> {
        let span = self.spans(id).iter().find(|span| span.end > from)?;
        Some(span.start.max(from))
    }

    pub fn calls_carrying(&self, id: BlockId) -> usize {
        self.spans(id).iter().map(Range::len).sum()
    }

    /// The runs of `calls` that carry the block.
    pub fn runs_within(
        &self,
        id: BlockId,
        calls: &Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> {
        let spans = self.spans(id).iter();
        let cut = spans.map(|span| span.start.max(calls.start)..span.end.min(calls.end));
        cut.filter(|span| !span.is_empty())
    }

    /// The call from which on the block stays out of the conversation.
    pub fn removed_at(&self, id: BlockId) -> Option<usize> {
        self.in_conversation(self.spans(id).last()?.end..self.is_beside.len())
    }

    /// Of several blocks that the call carries, it names the first.
    pub fn state_of(&self, blocks: &[BlockId], call: usize) -> PresenceState {
        let blocks = || blocks.iter().copied();
        if let Some(id) = blocks().find(|id| self.carries(*id, call)) {
            return PresenceState::Present(id);
        }
        let left = |id| {
            let span = self.spans(id).iter().rfind(|span| span.end <= call)?;
            Some((span.end, id))
        };
        if let Some((end, id)) = blocks().filter_map(left).max() {
            return PresenceState::Removed(id, self.in_conversation(end..call).unwrap_or(call));
        }
        let next = blocks().filter_map(|id| Some((self.first_call(id)?, id)));
        next.min().map_or(PresenceState::Never, |(call, id)| {
            PresenceState::NotYet(id, call)
        })
    }

    /// The first of `calls` that is part of the conversation. A side request lacks most blocks, but removes none.
    fn in_conversation(&self, mut calls: Range<usize>) -> Option<usize> {
        calls.find(|call| !self.is_beside[*call])
    }

    fn spans(&self, id: BlockId) -> &[Range<usize>] {
        self.spans.get(id.index()).map_or(&[], Vec::as_slice)
    }
}
