//! The simulated window that a strategy works on. It enforces the rules that all strategies share.

mod evicting;

pub(super) use evicting::ToolResult;

use super::Options;
use super::digest::{Notes, WrittenDigest};
use super::entry::{Entry, Item, Unit, newest_units, size, units_of};
use super::replay::appended;
use super::simulator::{Digest, Removal, Setting};
use ctxview_core::account::label_tokens;
use ctxview_core::model::{Block, BlockId, Category, Tokens};

/// What has become of a block. The numbers are indexes into the removals.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Sent,
    Cleared(usize),
    Gone(usize),
}

pub struct Window<'a> {
    pub(super) setting: Setting<'a>,
    budget: Tokens,
    call: usize,
    label: Tokens,
    pinned: Vec<bool>,
    states: Vec<State>,
    /// The replayed sequence, with nothing evicted.
    whole: Vec<BlockId>,
    on_branch: Vec<bool>,
    entries: Vec<Entry>,
    /// The size of `entries`.
    size: Tokens,
    /// The positions in `entries` of the tool results that are still whole.
    results: Vec<usize>,
    /// How many entries, from the first, the previous call sent too.
    unchanged: usize,
    lost: Tokens,
    /// Where in `entries` the last of the removed blocks stood.
    gap: usize,
    digest: Option<usize>,
    notes: Notes,
    written: &'a [WrittenDigest],
    pub(super) removals: Vec<Removal>,
    pub(super) digests: Vec<Digest>,
}

impl<'a> Window<'a> {
    pub(super) fn new(setting: Setting<'a>, budget: Tokens, options: &'a Options) -> Self {
        let blocks = setting.thread.blocks();
        let mut pinned: Vec<_> = blocks
            .iter()
            .map(|block| options.pinned_categories.contains(&block.category))
            .collect();
        for id in options
            .pinned_blocks
            .iter()
            .filter(|id| id.index() < blocks.len())
        {
            pinned[id.index()] = true;
        }
        Self {
            setting,
            budget,
            written: &options.written_digests,
            call: 0,
            label: Tokens::ZERO,
            pinned,
            states: vec![State::Sent; blocks.len()],
            whole: Vec::new(),
            on_branch: vec![false; blocks.len()],
            entries: Vec::new(),
            size: Tokens::ZERO,
            results: Vec::new(),
            unchanged: 0,
            lost: Tokens::ZERO,
            gap: 0,
            digest: None,
            notes: Notes::default(),
            removals: Vec::new(),
            digests: Vec::new(),
        }
    }

    /// What would be sent, in order, with each item's tokens.
    pub fn items(&self) -> impl Iterator<Item = (Item, Tokens)> {
        self.entries.iter().map(|entry| (entry.item, entry.tokens))
    }

    /// For a placeholder, this is the result that it stands for.
    pub fn block_of(&self, item: Item) -> &Block {
        match item {
            Item::Block(id) | Item::Placeholder(id) => self.setting.thread.block(id),
            Item::Digest(index) => &self.digests[index].block,
        }
    }

    pub fn tokens(&self) -> Tokens {
        self.setting.simulator.unlogged() + self.size
    }

    pub fn fits(&self) -> bool {
        self.tokens() <= self.budget
    }

    /// Whether this call would send the block whole.
    pub(super) fn holds(&self, id: BlockId) -> bool {
        self.on_branch[id.index()] && self.states[id.index()] == State::Sent
    }

    pub(super) fn budget(&self) -> Tokens {
        self.budget
    }

    /// The index of the call.
    pub(super) fn call(&self) -> usize {
        self.call
    }

    /// The tokens of this call's branch that have been removed or cleared.
    pub(super) fn lost(&self) -> Tokens {
        self.lost
    }

    pub(super) fn digest(&self) -> Option<usize> {
        self.digest
    }

    /// The tokens at the start that are as the previous call sent them, which a cache could serve.
    pub(super) fn unchanged_prefix(&self) -> Tokens {
        let (same, changed) = self.entries.split_at(self.unchanged);
        // Whichever part is shorter gives the other.
        match same.len() < changed.len() {
            true => self.setting.simulator.unlogged() + size(None, same, self.label),
            false => self.tokens() - size(same.last(), changed, self.label),
        }
    }

    pub(super) fn current_turn(&self) -> u32 {
        let mut blocks = self
            .entries
            .iter()
            .rev()
            .filter(|entry| entry.block().is_some());
        blocks.next().map_or(0, |entry| entry.place.turn)
    }

    /// Every unit but the fixed cost, oldest first.
    pub(super) fn units(&self) -> Vec<Unit> {
        units_of(
            &self.entries,
            &newest_units(self.entries.iter().rev()),
            self.label,
        )
    }

    /// The units that may go, other than the head and the current prompt.
    pub(super) fn middle(&self) -> Vec<Unit> {
        let (mut units, turn) = (self.units(), self.current_turn());
        units.retain(|unit| {
            unit.may_go && !unit.is_head() && !(unit.is_prompt() && unit.place.turn == turn)
        });
        units
    }

    /// Moves on to the call at `index`. What was removed stays removed.
    pub(super) fn advance_to(&mut self, index: usize) {
        let label = label_tokens(&self.setting.thread.calls()[index]);
        let is_same_label = std::mem::replace(&mut self.label, label) == label;
        (self.call, self.unchanged) = (index, self.entries.len());
        let changes = &self.setting.simulator.replayed().changes()[index];
        let growth = appended(changes, self.whole.len());
        for splice in changes {
            splice.apply(&mut self.whole);
            splice
                .remove
                .iter()
                .for_each(|id| self.on_branch[id.index()] = false);
        }
        changes
            .iter()
            .flat_map(|splice| &splice.insert)
            .for_each(|id| self.on_branch[id.index()] = true);
        match growth.filter(|blocks| is_same_label && blocks.iter().all(|id| self.holds(*id))) {
            Some(blocks) => blocks.iter().for_each(|id| self.push(self.entry_of(*id))),
            None => self.rebuild(),
        }
    }

    fn entry_of(&self, id: BlockId) -> Entry {
        Entry {
            is_pinned: self.pinned[id.index()],
            ..self.setting.simulator.entries[id.index()]
        }
    }

    fn push(&mut self, entry: Entry) {
        self.size += size(self.entries.last(), [&entry], self.label);
        if entry.category == Category::ToolResults && matches!(entry.item, Item::Block(_)) {
            self.results.push(self.entries.len());
        }
        self.entries.push(entry);
    }

    fn replace_entries(&mut self, entries: Vec<Entry>) {
        let old = std::mem::replace(&mut self.entries, Vec::with_capacity(entries.len() + 8));
        let same = old
            .iter()
            .zip(&entries)
            .take_while(|(old, new)| old.item == new.item)
            .count();
        self.unchanged = self.unchanged.min(same);
        self.size = Tokens::ZERO;
        self.results.clear();
        entries.into_iter().for_each(|entry| self.push(entry));
    }

    fn digest_entry(&self) -> Option<Entry> {
        let entry = |index: usize| {
            let Digest { block, tokens, .. } = &self.digests[index];
            Entry::of(Item::Digest(index), block, *tokens, Default::default())
        };
        self.digest.map(entry)
    }

    /// After a rewind or another change in the middle of the sequence.
    fn rebuild(&mut self) {
        let all = &self.setting.simulator.entries;
        let newest = newest_units(self.whole.iter().rev().map(|id| &all[id.index()]));
        let (mut entries, mut gap) = (Vec::new(), None);
        self.lost = Tokens::ZERO;
        for &id in &self.whole {
            let entry = self.entry_of(id);
            let state = &mut self.states[id.index()];
            // A rewind can make a removed block the newest message, which is never dropped.
            if let State::Cleared(removal) | State::Gone(removal) = *state
                && newest.binary_search(&entry.place.unit).is_ok()
            {
                (self.removals[removal].back, *state) = (Some(self.call), State::Sent);
            }
            self.lost += entry.tokens * usize::from(*state != State::Sent);
            match *state {
                State::Sent => entries.push(entry),
                State::Cleared(removal) => {
                    entries.push(Entry {
                        item: Item::Placeholder(id),
                        tokens: self.removals[removal].placeholder,
                        ..entry
                    });
                }
                State::Gone(_) => gap = Some(entries.len()),
            }
        }
        self.digest = self.digest.filter(|_| gap.is_some());
        self.gap = gap.unwrap_or(0);
        entries.splice(self.gap..self.gap, self.digest_entry());
        self.replace_entries(entries);
    }
}
