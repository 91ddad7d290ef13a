//! The list of messages as it changes, and the calls that carried it.

use std::collections::{HashMap, HashSet};

use ctxview_core::count::Family;
use ctxview_core::model::{Block, BlockId, Call, Category, Compaction, Role, Thread};

use super::markers;
use super::part::{Originals, Part};

/// A message's place in [`Chat::turns`].
pub type Key = usize;

#[derive(Default)]
struct Turn {
    own: Part,
    /// Sent only when the next message does not hold the results.
    results: Part,
    /// The call that wrote it, or the last one that it stands for.
    call: Option<usize>,
    was_sent: bool,
}

/// The last call's input. The next call only adds to it, unless one of its messages has changed.
#[derive(Default)]
struct Input {
    keys: Vec<Key>,
    sequence: Vec<BlockId>,
    summary: Option<BlockId>,
}

#[derive(Default)]
pub struct Chat {
    pub thread: Thread,
    /// Whether the person asked for the last compaction.
    pub compaction_was_asked_for: bool,
    family: Option<Family>,
    turns: Vec<Turn>,
    /// The messages that are in the list now.
    pub order: Vec<Key>,
    input: Input,
    /// For each call, the summary that it carried.
    summaries: Vec<Option<BlockId>>,
    /// What was removed before any call carried it.
    swept: Vec<BlockId>,
    /// Blocks from this one on were stored after the last call.
    first_unsent: usize,
    prompts: HashSet<BlockId>,
}

impl Chat {
    /// Makes room for a message, which is not yet in the list.
    pub fn new_key(&mut self) -> Key {
        self.turns.push(Turn::default());
        self.turns.len() - 1
    }

    pub fn set(&mut self, key: Key, own: Vec<Block>, results: Vec<Block>) {
        let turn = &mut self.turns[key];
        (turn.own.fresh, turn.results.fresh) = (Some(own), Some(results));
        if turn.was_sent {
            self.input = Input::default();
        }
    }

    /// The summariser may ignore the tags that it is asked for, so only what follows tells.
    pub fn mark_as_summary(&mut self, key: Key) {
        for block in self.turns[key].own.fresh.iter_mut().flatten() {
            if block.category == Category::User {
                *block = markers::summary(block.clone());
            }
        }
        let last_call = self.thread.calls().len().checked_sub(1);
        self.turns[key].call = self.turns[key].call.or(last_call);
        self.compaction_was_asked_for = false;
    }

    /// Adds the call that wrote the message `key`, from the messages before it.
    pub fn add_call(&mut self, key: Key, call: Call) {
        self.family = Some(Family::of(call.model.as_deref()));
        let Input {
            keys,
            sequence,
            summary,
        } = self.input_before(key);
        let follows = keys.iter().rev().find_map(|key| self.turns[*key].call);
        let is_compacted =
            summary.is_some() && follows.is_some_and(|call| self.summaries[call] != summary);
        let mut swept = std::mem::take(&mut self.swept);
        if !swept.is_empty() {
            let sent: HashSet<_> = sequence.iter().collect();
            swept.retain(|id| !sent.contains(id));
        }
        let automatic = !self.compaction_was_asked_for;
        let call = Call {
            prompt: (self.prompts.len() as u32).max(1),
            follows,
            compaction: is_compacted.then_some(Compaction { automatic, swept }),
            ..call
        };
        self.turns[key].call = Some(self.thread.add_call(call, &sequence));
        self.summaries.push(summary);
        self.first_unsent = self.thread.blocks().len();
        self.input = Input {
            keys,
            sequence,
            summary,
        };
    }

    fn input_before(&mut self, key: Key) -> Input {
        let end = self.order.iter().rposition(|other| *other == key);
        let keys = &self.order[..end.unwrap_or(self.order.len())];
        let mut input = std::mem::take(&mut self.input);
        if !keys.starts_with(&input.keys) {
            input = Input::default();
        }
        let added = keys[input.keys.len()..].to_vec();
        input.sequence.extend(self.sequence(&added));
        for key in added {
            let turn = &mut self.turns[key];
            turn.was_sent = true;
            let first_of = |category| {
                let mut ids = turn.own.ids.iter().copied();
                ids.find(|id| self.thread.block(*id).category == category)
            };
            self.prompts.extend(first_of(Category::User));
            input.summary = input.summary.or(first_of(Category::Summary));
            input.keys.push(key);
        }
        input
    }

    /// A reply is logged again once its tool calls are known.
    pub fn update_reply(&mut self, key: Key) {
        let is_last = |call: &usize| call + 1 == self.thread.calls().len();
        if let Some(call) = self.turns[key].call.filter(is_last) {
            self.thread.call_mut(call).reply = self.store(key, &mut Originals::default()).to_vec();
        }
    }

    /// Hands the blocks of messages that have left the list to the copies that took their place.
    pub fn hand_over(&mut self, removed: &[Key]) {
        self.input = Input::default();
        let mut originals = Originals::default();
        let ids = self.sequence(removed);
        originals.add(&self.thread, &ids);
        let is_unsent = |id: &&BlockId| {
            id.index() >= self.first_unsent && self.thread.block(**id).role != Role::Assistant
        };
        self.swept.extend(ids.iter().filter(is_unsent));

        let call_of_reply =
            |key: &Key| Some((*self.turns[*key].own.ids.first()?, self.turns[*key].call?));
        let calls: HashMap<_, _> = removed.iter().filter_map(call_of_reply).collect();
        for key in removed {
            self.turns[*key] = Turn::default();
        }
        // From the end, because the newest of several equal messages are the ones that are kept.
        for key in self.order.clone().into_iter().rev() {
            if self.turns[key].own.fresh.is_some() {
                let ids = self.store(key, &mut originals);
                let copied = ids.first().and_then(|id| calls.get(id)).copied();
                self.turns[key].call = self.turns[key].call.or(copied);
            }
        }
    }

    /// What follows the last reply in the list.
    pub fn unsent(&self) -> Vec<Block> {
        let reply = self
            .order
            .iter()
            .rposition(|key| self.turns[*key].call.is_some());
        let mut blocks = Vec::new();
        for (at, key) in self.order.iter().enumerate().skip(reply.unwrap_or(0)) {
            let turn = &self.turns[*key];
            if Some(at) != reply {
                blocks.extend(turn.own.blocks(&self.thread).cloned());
            }
            if self.sends_results(*key, &self.order[at + 1..]) {
                blocks.extend(turn.results.blocks(&self.thread).cloned());
            }
        }
        blocks
    }

    fn sends_results(&self, key: Key, later: &[Key]) -> bool {
        let mut next = later
            .iter()
            .flat_map(|key| self.turns[*key].own.blocks(&self.thread))
            .take_while(|block| block.role == Role::User);
        self.turns[key]
            .results
            .blocks(&self.thread)
            .next()
            .is_some()
            && !next.any(|block| block.category == Category::ToolResults)
    }

    fn sequence(&mut self, keys: &[Key]) -> Vec<BlockId> {
        let family = self.family();
        let mut sequence = Vec::new();
        let mut originals = Originals::default();
        for (at, key) in keys.iter().enumerate() {
            sequence.extend(self.store(*key, &mut originals));
            if self.sends_results(*key, &keys[at + 1..]) {
                let results = &mut self.turns[*key].results;
                sequence.extend(results.store(&mut self.thread, family, &mut originals));
            } else {
                // A resumed chat moves its results into a message of their own.
                let moved = std::mem::take(&mut self.turns[*key].results.ids);
                originals.add(&self.thread, &moved);
            }
        }
        sequence
    }

    fn store(&mut self, key: Key, originals: &mut Originals) -> &[BlockId] {
        let family = self.family();
        self.turns[key]
            .own
            .store(&mut self.thread, family, originals)
    }

    fn family(&self) -> Family {
        self.family.unwrap_or(Family::of(None))
    }
}
