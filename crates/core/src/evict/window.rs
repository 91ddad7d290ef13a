//! The simulated window that a strategy works on. It enforces the rules that all strategies share.

use std::collections::{HashMap, HashSet};

use super::digest::Lines;
use super::replay::{Replay, appended};
use super::simulator::{Digest, Removal};
use crate::account::{count_messages, label_tokens};
use crate::count::Counts;
use crate::model::{Block, BlockId, Category, Origin, Role, Thread, Tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Block(BlockId),
    /// An index into the simulation's digests.
    Digest(usize),
}

/// Blocks that leave together: a reply with its tool results, or any other block alone.
#[derive(Clone, Copy, Debug)]
pub struct Unit {
    id: u32,
    pub turn: u32,
    /// With the role labels of the messages that start in it.
    pub tokens: Tokens,
    is_head: bool,
    is_prompt: bool,
}

/// What every simulation of one thread reads.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub thread: &'a Thread,
    pub counts: &'a Counts,
    pub replay: &'a Replay,
    pub lines: &'a Lines,
    /// What the log lacks: a fixed cost on every call.
    pub unlogged: Tokens,
}

pub struct Window<'a> {
    setting: Setting<'a>,
    budget: Tokens,
    call: usize,
    /// The replayed sequence, with nothing evicted.
    whole: Vec<BlockId>,
    items: Vec<Item>,
    block_tokens: Tokens,
    messages: usize,
    lost: Tokens,
    /// For each block that is gone, its index in `removals`.
    gone: HashMap<BlockId, usize>,
    /// Where in `items` the last of the removed blocks stood.
    gap: usize,
    digest: Option<usize>,
    pub(super) removals: Vec<Removal>,
    pub(super) digests: Vec<Digest>,
}

impl<'a> Window<'a> {
    pub(super) fn new(setting: Setting<'a>, budget: Tokens) -> Self {
        Self {
            setting,
            budget,
            call: 0,
            whole: Vec::new(),
            items: Vec::new(),
            block_tokens: Tokens::ZERO,
            messages: 0,
            lost: Tokens::ZERO,
            gone: HashMap::new(),
            gap: 0,
            digest: None,
            removals: Vec::new(),
            digests: Vec::new(),
        }
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn block_of(&self, item: Item) -> &Block {
        match item {
            Item::Block(id) => self.setting.thread.block(id),
            Item::Digest(index) => &self.digests[index].block,
        }
    }

    pub fn tokens_of(&self, item: Item) -> Tokens {
        match item {
            Item::Block(id) => self.setting.counts.get(self.setting.thread, id),
            Item::Digest(index) => self.digests[index].tokens,
        }
    }

    pub fn tokens(&self) -> Tokens {
        self.setting.unlogged + self.block_tokens + self.label() * self.messages
    }

    pub fn fits(&self) -> bool {
        self.tokens() <= self.budget
    }

    pub(super) fn budget(&self) -> Tokens {
        self.budget
    }

    pub(super) fn thread(&self) -> &'a Thread {
        self.setting.thread
    }

    pub(super) fn digest_lines(&self) -> &'a Lines {
        self.setting.lines
    }

    /// The tokens of this call's branch that have been removed.
    pub(super) fn lost(&self) -> Tokens {
        self.lost
    }

    pub(super) fn digest(&self) -> Option<usize> {
        self.digest
    }

    pub(super) fn tokens_without_digest(&self) -> Tokens {
        self.tokens_with(self.blocks().map(Item::Block))
    }

    pub(super) fn room_for_digest(&self) -> Tokens {
        // A digest in the middle of a message costs its own role label and the one after it.
        self.budget - self.tokens_without_digest() - self.label() * 2
    }

    /// Moves on to the call at `index`. What was removed stays removed.
    pub(super) fn advance_to(&mut self, index: usize) {
        self.call = index;
        let changes = &self.setting.replay.sequences.changes()[index];
        let growth = appended(changes, self.whole.len());
        changes
            .iter()
            .for_each(|splice| splice.apply(&mut self.whole));
        match growth.filter(|blocks| !blocks.iter().any(|id| self.gone.contains_key(id))) {
            Some(blocks) => blocks.iter().for_each(|id| self.push(Item::Block(*id))),
            None => self.rebuild(),
        }
    }

    /// Every unit that may go, oldest first: all but the fixed cost and the newest message.
    pub(super) fn removable(&self) -> Vec<Unit> {
        let Setting { thread, replay, .. } = self.setting;
        let newest = self.newest_units(self.blocks().rev());
        let mut units: Vec<Unit> = Vec::new();
        let mut positions = HashMap::new();
        let mut previous = None;
        for id in self.blocks() {
            let (block, place) = (thread.block(id), replay.place(id));
            let label =
                self.label() * usize::from(block.starts_message_after(previous.replace(block)));
            if block.category.is_fixed() || newest.contains(&place.unit) {
                continue;
            }
            let position = *positions.entry(place.unit).or_insert(units.len());
            if position == units.len() {
                units.push(Unit {
                    id: place.unit,
                    turn: place.turn,
                    tokens: Tokens::ZERO,
                    is_head: block.category.is_guidance()
                        && matches!(block.origin, Origin::Start | Origin::Reloaded),
                    is_prompt: block.category == Category::User,
                });
            }
            units[position].tokens += label + self.tokens_of(Item::Block(id));
        }
        units
    }

    /// The removable units other than the head and the current prompt.
    pub(super) fn finished_turns_and_current_steps(&self) -> (Vec<Unit>, Vec<Unit>) {
        let current = self
            .blocks()
            .map(|id| self.setting.replay.place(id).turn)
            .max();
        let is_current = |unit: &Unit| Some(unit.turn) == current;
        let is_pinned = |unit: &Unit| unit.is_head || (unit.is_prompt && is_current(unit));
        self.removable()
            .into_iter()
            .filter(|unit| !is_pinned(unit))
            .partition(|unit| !is_current(unit))
    }

    /// Removes whole units, and returns their blocks.
    pub(super) fn remove(&mut self, units: &[Unit]) -> Vec<BlockId> {
        let mut leaving: Vec<u32> = units.iter().map(|unit| unit.id).collect();
        leaving.sort_unstable();
        let mut removed = Vec::new();
        let old_gap = self.gap;
        for (position, item) in self.take_items().into_iter().enumerate() {
            match item {
                Item::Block(id)
                    if leaving
                        .binary_search(&self.setting.replay.place(id).unit)
                        .is_ok() =>
                {
                    self.gone.insert(id, self.removals.len());
                    self.removals.push(Removal {
                        block: id,
                        call: self.call,
                        back: None,
                    });
                    self.lost += self.tokens_of(item);
                    self.gap = self.items.len();
                    removed.push(id);
                }
                _ => self.push(item),
            }
            if position < old_gap {
                self.gap = self.items.len();
            }
        }
        removed
    }

    /// Puts a digest where the last removed block stood, in place of any earlier one.
    pub(super) fn set_digest(&mut self, digest: Option<Block>) {
        self.digest = digest.map(|block| {
            let tokens = block.stored_tokens.unwrap_or_default();
            self.digests.push(Digest {
                call: self.call,
                tokens,
                block,
            });
            self.digests.len() - 1
        });
        let is_block = |item: &Item| matches!(item, Item::Block(_));
        let mut items = self.take_items();
        self.gap = items[..self.gap]
            .iter()
            .filter(|item| is_block(item))
            .count();
        items.retain(is_block);
        items.splice(self.gap..self.gap, self.digest.map(Item::Digest));
        items.into_iter().for_each(|item| self.push(item));
    }

    fn blocks(&self) -> impl DoubleEndedIterator<Item = BlockId> {
        self.items.iter().filter_map(|item| match item {
            Item::Block(id) => Some(*id),
            Item::Digest(_) => None,
        })
    }

    fn label(&self) -> Tokens {
        label_tokens(&self.setting.thread.calls()[self.call])
    }

    fn tokens_with(&self, items: impl Iterator<Item = Item>) -> Tokens {
        let items: Vec<_> = items.collect();
        let messages = count_messages(None, items.iter().map(|item| self.block_of(*item)));
        let blocks: Tokens = items.iter().map(|item| self.tokens_of(*item)).sum();
        self.setting.unlogged + blocks + self.label() * messages
    }

    /// The units of what has arrived since the model last spoke, or else of the last block.
    fn newest_units(&self, backwards: impl Iterator<Item = BlockId>) -> HashSet<u32> {
        let Setting { thread, replay, .. } = self.setting;
        let is_arrival = |id: &BlockId| thread.block(*id).role != Role::Assistant;
        let arrivals = backwards
            .enumerate()
            .take_while(|(age, id)| *age == 0 || is_arrival(id));
        arrivals.map(|(_, id)| replay.place(id).unit).collect()
    }

    fn take_items(&mut self) -> Vec<Item> {
        (self.block_tokens, self.messages) = (Tokens::ZERO, 0);
        std::mem::take(&mut self.items)
    }

    fn push(&mut self, item: Item) {
        let previous = self.items.last().map(|item| self.block_of(*item));
        self.messages += usize::from(self.block_of(item).starts_message_after(previous));
        self.block_tokens += self.tokens_of(item);
        self.items.push(item);
    }

    /// After a rewind or another change in the middle of the sequence.
    fn rebuild(&mut self) {
        let newest = self.newest_units(self.whole.iter().rev().copied());
        let mut items = Vec::new();
        let mut gap = None;
        self.lost = Tokens::ZERO;
        for &id in &self.whole {
            // A rewind can make a removed block the newest message, which is never dropped.
            if newest.contains(&self.setting.replay.place(id).unit)
                && let Some(removal) = self.gone.remove(&id)
            {
                self.removals[removal].back = Some(self.call);
            }
            if self.gone.contains_key(&id) {
                self.lost += self.tokens_of(Item::Block(id));
                gap = Some(items.len());
            } else {
                items.push(Item::Block(id));
            }
        }
        self.digest = self.digest.filter(|_| gap.is_some());
        self.gap = gap.unwrap_or(0);
        items.splice(self.gap..self.gap, self.digest.map(Item::Digest));
        self.take_items();
        items.into_iter().for_each(|item| self.push(item));
    }
}
