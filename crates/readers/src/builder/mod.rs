//! Builds a thread for any reader.
//!
//! A reader drafts blocks, says which of them are the head and the history, and adds a call for each
//! request. The builder decides the rest: when a block takes its id and family, which call a call
//! follows, the prompt's number, what a compaction swept away, which thinking the provider drops,
//! and what is not yet sent.
//!
//! Users' drafts and scripts hold block ids, so a log's ids must never move. A call numbers its new
//! blocks in this order: the head, the reserved, the history, the swept, the reply.

mod align;
mod calls;
mod drafts;
mod likeness;
mod revision;
#[cfg(test)]
mod tests;
mod thinking;

use std::collections::{HashMap, HashSet};

use ctxview_core::model::{Block, Problem, Thread};

pub use self::align::Aligner;
use self::drafts::Draft;
pub use self::drafts::{Key, Roles};
use self::likeness::Likeness;
pub use self::likeness::Originals;
use self::thinking::ThinkingFilter;
use crate::outline::{Outline, title_among};

#[derive(Clone, Copy)]
struct PendingCompaction {
    automatic: bool,
    /// Where in `compacted` the histories start that were replaced since the last main call.
    first: usize,
}

/// A place in the conversation, to which [`ThreadBuilder::rewind`] returns.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    pub next_key: Key,
    pub follows: Option<usize>,
    compactions: usize,
    compaction: Option<PendingCompaction>,
}

#[derive(Default)]
pub struct ThreadBuilder {
    pub thread: Thread,
    /// The log line for blocks and calls that name none.
    pub line: Option<u32>,
    /// For logs that store a message before it is known which API will take it.
    pub roles: Option<Roles>,
    /// Whether the next request asks to keep or to drop the thinking of earlier turns. Else its model decides.
    pub keeps_thinking: Option<bool>,
    thinking: ThinkingFilter,
    drafts: Vec<Draft>,
    /// By likeness, name, and how many equal blocks came before in the same list.
    interned: HashMap<(Likeness, Option<String>, usize), Key>,
    /// The system prompt and the tools of the next call.
    head: Vec<Key>,
    /// The messages of the next call.
    history: Vec<Key>,
    /// Blocks that are numbered in this order, wherever the next call has them.
    reserved: Vec<Key>,
    /// How many blocks of the head and then the history are as the last call sent them.
    unchanged: usize,
    /// The main call that the next call continues.
    follows: Option<usize>,
    compaction: Option<PendingCompaction>,
    /// The history that each compaction on this branch replaced.
    compacted: Vec<Vec<Key>>,
    prompt_numbers: HashMap<Key, u32>,
    problems: Vec<Problem>,
}

/// Changing what the next call will send.
impl ThreadBuilder {
    pub fn head(&self) -> &[Key] {
        &self.head
    }

    pub fn history(&self) -> &[Key] {
        &self.history
    }

    pub fn follows(&self) -> Option<usize> {
        self.follows
    }

    pub fn set_head(&mut self, head: Vec<Key>) {
        if self.head != head {
            (self.head, self.unchanged) = (head, 0);
        }
    }

    pub fn extend(&mut self, keys: &[Key]) {
        self.history.extend(keys);
    }

    /// Drafts a message that is no call's reply, and adds it to the history.
    pub fn add_message(&mut self, blocks: Vec<Block>) -> Vec<Key> {
        let keys = self.draft_message(blocks);
        self.extend(&keys);
        keys
    }

    /// Has blocks numbered at the place where the log records them, and not where a call sends them.
    pub fn reserve_ids(&mut self, keys: &[Key]) {
        self.reserved.extend(keys);
    }

    pub fn add_reserved_message(&mut self, blocks: Vec<Block>) -> Vec<Key> {
        let keys = self.add_message(blocks);
        self.reserve_ids(&keys);
        keys
    }

    pub fn insert(&mut self, at: usize, keys: &[Key]) {
        self.note_change_at(at);
        self.history.splice(at..at, keys.iter().copied());
    }

    pub fn truncate(&mut self, length: usize) {
        self.note_change_at(length);
        self.history.truncate(length);
    }

    pub fn set_history(&mut self, keys: &[Key]) {
        let pairs = self.history.iter().zip(keys);
        let shared = pairs.take_while(|(old, new)| old == new).count();
        self.truncate(shared);
        self.extend(&keys[shared..]);
    }

    pub fn retain(&mut self, mut keep: impl FnMut(Key, &Block) -> bool) {
        let mut kept = self.history.clone();
        kept.retain(|key| keep(*key, self.block(*key)));
        self.set_history(&kept);
    }

    fn note_change_at(&mut self, place: usize) {
        self.unchanged = self.unchanged.min(self.head.len() + place);
    }

    /// Replaces the history with the one that a compaction left.
    pub fn compact(&mut self, mut history: Vec<Key>, automatic: bool) {
        self.note_compaction(self.history.clone(), automatic);
        let mut seen = HashSet::new();
        history.retain(|key| seen.insert(*key));
        self.set_history(&history);
    }

    /// For readers that set the history themselves. `before` holds at least what had arrived since
    /// the call that the next one follows.
    pub fn note_compaction(&mut self, before: Vec<Key>, automatic: bool) {
        let first = self.compaction.map_or(self.compacted.len(), |it| it.first);
        self.compaction = Some(PendingCompaction { automatic, first });
        self.compacted.push(before);
    }

    /// Whether a compaction has come since the call that the next one follows.
    pub fn is_compacted(&self) -> bool {
        self.compaction.is_some()
    }

    pub fn mark_compaction_as_manual(&mut self) {
        if let Some(compaction) = &mut self.compaction {
            compaction.automatic = false;
        }
    }

    /// For readers that find the branch themselves: the next call continues `call`, or none.
    pub fn continue_from(&mut self, call: Option<usize>) {
        (self.follows, self.compaction) = (call, None);
        self.compacted.clear();
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            next_key: self.next_key(),
            follows: self.follows,
            compactions: self.compacted.len(),
            compaction: self.compaction,
        }
    }

    /// Undoes the compactions since a checkpoint, and takes the blocks drafted since out of the history.
    pub fn rewind(&mut self, checkpoint: Checkpoint) {
        let kept = checkpoint.compactions.min(self.compacted.len());
        if let Some(before) = self.compacted.split_off(kept).first() {
            self.set_history(before);
        }
        let is_later = |key: &Key| *key >= checkpoint.next_key;
        self.reserved.retain(|key| !is_later(key));
        if let Some(first) = self.history.iter().position(is_later) {
            self.note_change_at(first);
            self.history
                .extract_if(first.., |key| is_later(key))
                .count();
        }
        (self.follows, self.compaction) = (checkpoint.follows, checkpoint.compaction);
    }
}

/// Ending a reading.
impl ThreadBuilder {
    /// For a session that is at hand whole. `line` is that of its record in an export.
    pub fn of_session(outline: Outline, line: Option<u32>) -> Self {
        let mut builder = Self {
            line,
            ..Self::default()
        };
        builder.thread.title = outline.title;
        builder.thread.project = outline.project;
        builder.thread.is_sub_agent = outline.parent_key.is_some();
        builder
    }

    pub fn report(&mut self, message: impl Into<String>) {
        self.problems.push(Problem {
            line: self.line,
            message: message.into(),
        });
    }

    /// Shows the blocks of the head and the history that no call has needed as not yet sent, and
    /// after them `undrafted`.
    pub fn pause(&mut self, undrafted: Vec<Block>) {
        let waiting = self.head.iter().chain(&self.history).skip(self.unchanged);
        let mut unsent = self.unsent_among(waiting);
        unsent.extend(undrafted);
        self.thread.set_unsent(unsent);
    }

    /// The same, for readers that lay out the `next` request themselves.
    pub fn pause_before(&mut self, next: &[Key]) {
        self.thread.set_unsent(self.unsent_among(next.iter()));
    }

    fn unsent_among<'a>(&self, keys: impl Iterator<Item = &'a Key>) -> Vec<Block> {
        keys.filter(|key| !self.is_stored(**key))
            .map(|key| self.with_api_role(self.block(*key).clone()))
            .collect()
    }

    /// A thread without a title is named after its first prompt.
    pub fn finish(mut self) -> (Thread, Vec<Problem>) {
        self.pause(Vec::new());
        if self.thread.title.is_none() {
            self.thread.title = title_among(self.thread.blocks());
        }
        (self.thread, self.problems)
    }
}
