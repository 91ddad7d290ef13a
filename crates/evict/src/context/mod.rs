//! What a simulated call carries. Strategies act through it, so it enforces the rules that they share.

mod evicting;

use ctxview_core::account::label_tokens;
use ctxview_core::model::{Block, BlockId, Category, Thread, Tokens};
pub use evicting::ToolResult;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::difference::Difference;
use crate::digest::{Digest, DigestSources, Lines, WrittenDigest};
use crate::entry::{Entry, Item, Place, Unit, newest_units, size, units_of};
use crate::replay::{Replay, appended};
use crate::script::ScriptFault;

/// A strategy at work. It is run on every call, and makes room if it sees the need.
pub type Rule<'a> = Box<dyn Fn(&mut Context) + 'a>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Options {
    /// How many finished turns `keep-recent` keeps beside the current one.
    pub keep_turns: usize,
    /// The largest digest that `summarise` writes. Without it: a tenth of the budget, at most 2,000.
    pub digest_tokens: Option<Tokens>,
    /// How many of the newest results `clear-tool-results` and `anthropic-context-editing` spare.
    pub keep_results: usize,
    /// Whether a preset's fixed sizes shrink with a budget below 200,000.
    pub scale_presets: bool,
    pub pinned_blocks: Vec<BlockId>,
    pub pinned_categories: Vec<Category>,
    /// They take the place of digests that are extracted by rule.
    #[serde(default)]
    pub written_digests: Vec<WrittenDigest>,
    /// The script of the strategy `rule`.
    pub rule: String,
    /// The blocks that are left out of every call.
    pub without: Vec<BlockId>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            keep_turns: 2,
            digest_tokens: None,
            keep_results: 3,
            scale_presets: true,
            pinned_blocks: Vec::new(),
            pinned_categories: Vec::new(),
            written_digests: Vec::new(),
            rule: String::new(),
            without: Vec::new(),
        }
    }
}

/// The call at which a block's content goes. Calls are indexes, from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Removal {
    pub block: BlockId,
    pub call: usize,
    /// The size of what is sent in the block's place, from `call` until the block `leaves` altogether.
    pub placeholder: Tokens,
    pub leaves: Option<usize>,
    /// The call at which a rewind made the block the newest message again.
    pub back: Option<usize>,
}

/// What has become of a block. The numbers are indexes into the removals.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Sent,
    Cleared(usize),
    Gone(usize),
    LeftOut,
}

pub struct Context<'a> {
    thread: &'a Thread,
    replay: &'a Replay,
    lines: &'a Lines,
    options: &'a Options,
    budget: Tokens,
    /// The index of the call.
    call: usize,
    /// The size of a role label in this call.
    label: Tokens,
    /// One for each block, as is the next field.
    pinned: Vec<bool>,
    states: Vec<State>,
    /// The replayed sequence, with nothing evicted.
    whole: Vec<BlockId>,
    difference: Difference,
    /// The previous call's.
    difference_before: Difference,
    entries: Vec<Entry>,
    /// Our count of `entries`.
    size: Tokens,
    /// The positions in `entries` of the tool results that are still whole.
    results: Vec<usize>,
    /// How many entries, from the first, the previous call sent too.
    unchanged: usize,
    lost: Tokens,
    /// The position in `entries` where the last of the removed blocks stood, and a digest stands.
    digest_position: usize,
    digest: Option<usize>,
    digest_sources: DigestSources,
    pub(crate) removals: Vec<Removal>,
    pub(crate) digests: Vec<Digest>,
    /// It ends the run.
    pub(crate) fault: Option<ScriptFault>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        thread: &'a Thread,
        replay: &'a Replay,
        lines: &'a Lines,
        budget: Tokens,
        options: &'a Options,
    ) -> Self {
        let is_pinned = |entry: &Entry| options.pinned_categories.contains(&entry.category);
        let mut pinned: Vec<_> = replay.entries.iter().map(is_pinned).collect();
        for id in &options.pinned_blocks {
            if let Some(is_pinned) = pinned.get_mut(id.index()) {
                *is_pinned = true;
            }
        }
        let mut states = vec![State::Sent; pinned.len()];
        for id in &options.without {
            if let Some(state) = states.get_mut(id.index()) {
                *state = State::LeftOut;
            }
        }
        Self {
            thread,
            replay,
            lines,
            options,
            budget,
            call: 0,
            label: Tokens::ZERO,
            states,
            pinned,
            whole: Vec::new(),
            difference: Difference::default(),
            difference_before: Difference::default(),
            entries: Vec::new(),
            size: Tokens::ZERO,
            results: Vec::new(),
            unchanged: 0,
            lost: Tokens::ZERO,
            digest_position: 0,
            digest: None,
            digest_sources: DigestSources::default(),
            removals: Vec::new(),
            digests: Vec::new(),
            fault: None,
        }
    }

    /// What would be sent, in order, with each item's tokens.
    pub fn items(&self) -> impl Iterator<Item = (Item, Tokens)> {
        self.entries.iter().map(|entry| (entry.item, entry.tokens))
    }

    /// For a placeholder, this is the result that was cleared.
    pub fn block_of(&self, item: Item) -> &Block {
        match item {
            Item::Block(id) | Item::Placeholder(id) => self.thread.block(id),
            Item::Digest(index) => &self.digests[index].block,
        }
    }

    pub fn tokens(&self) -> Tokens {
        self.tokens_with(self.size)
    }

    /// The part of `tokens` that is neither our count nor the fixed unlogged part.
    pub fn difference(&self) -> Tokens {
        self.difference.share_of(self.size)
    }

    /// The size of a call whose entries have this `size` by our count.
    fn tokens_with(&self, size: Tokens) -> Tokens {
        self.replay.unlogged + size + self.difference.share_of(size)
    }

    /// Our count of the entries.
    pub(crate) fn size(&self) -> Tokens {
        self.size
    }

    /// The most that the entries may be by our count, if the call is to fit.
    pub(crate) fn room(&self) -> Tokens {
        self.difference
            .size_within(self.budget - self.replay.unlogged)
    }

    pub fn fits(&self) -> bool {
        self.tokens() <= self.budget
    }

    /// Whether this call would send the block whole.
    pub(crate) fn holds(&self, id: BlockId) -> bool {
        self.states[id.index()] == State::Sent && self.replay.presence.carries(id, self.call)
    }

    pub(crate) fn thread(&self) -> &Thread {
        self.thread
    }

    pub(crate) fn blocks_of(&self, unit: &Unit) -> impl Iterator<Item = &Block> {
        let own = self
            .entries
            .iter()
            .filter(|entry| entry.place.unit == unit.place.unit);
        own.filter_map(Entry::block).map(|id| self.thread.block(id))
    }

    fn is_left_out(&self, id: BlockId) -> bool {
        self.states[id.index()] == State::LeftOut
    }

    pub(crate) fn budget(&self) -> Tokens {
        self.budget
    }

    /// The index of the call.
    pub(crate) fn call(&self) -> usize {
        self.call
    }

    /// The tokens of this call's branch that have been removed or cleared.
    pub(crate) fn lost(&self) -> Tokens {
        self.lost
    }

    pub(crate) fn digest(&self) -> Option<usize> {
        self.digest
    }

    /// The tokens at the start that are as the previous call sent them, which a cache could serve.
    pub(crate) fn unchanged_prefix(&self) -> Tokens {
        if self.call == 0 {
            return Tokens::ZERO;
        }
        let (same, changed) = self.entries.split_at(self.unchanged);
        // Only the shorter part is added up.
        let prefix = match same.len() < changed.len() {
            true => size(None, same, self.label),
            false => self.size - size(same.last(), changed, self.label),
        };
        let sent_before = self.replay.unlogged + prefix + self.difference_before.share_of(prefix);
        sent_before.min(self.tokens())
    }

    pub(crate) fn current_turn(&self) -> u32 {
        let last = self.entries.iter().rfind(|entry| entry.block().is_some());
        last.map_or(0, |entry| entry.place.turn)
    }

    /// Every unit but the fixed cost, oldest first.
    pub(crate) fn units(&self) -> Vec<Unit> {
        let newest = newest_units(self.entries.iter().rev());
        units_of(&self.entries, &newest, self.label)
    }

    /// The units that may go, other than the head and the current prompt.
    pub(crate) fn middle(&self) -> Vec<Unit> {
        let (mut units, turn) = (self.units(), self.current_turn());
        units.retain(|unit| {
            unit.may_go && !unit.is_head() && !(unit.is_prompt() && unit.place.turn == turn)
        });
        units
    }

    /// Moves on to the call at `index`. What was removed stays removed.
    pub(crate) fn advance_to(&mut self, index: usize) {
        let label = label_tokens(&self.thread.calls()[index]);
        let is_same_label = std::mem::replace(&mut self.label, label) == label;
        (self.call, self.unchanged) = (index, self.entries.len());
        let changes = &self.replay.sequences.changes()[index];
        let growth = appended(changes, self.whole.len());
        let known = growth.filter(|_| is_same_label).map(|_| self.whole.len());
        for splice in changes {
            splice.apply(&mut self.whole);
        }
        self.measure_difference(known.unwrap_or(0));
        let is_plain = |id: &BlockId| self.holds(*id) || self.is_left_out(*id);
        let Some(blocks) = growth.filter(|blocks| is_same_label && blocks.iter().all(is_plain))
        else {
            return self.rebuild();
        };
        for &id in blocks {
            if !self.is_left_out(id) {
                self.push(self.entry_of(id));
            }
        }
    }

    /// The first `known` blocks of the whole sequence are all that the previous call had.
    fn measure_difference(&mut self, known: usize) {
        let entry = |id: &BlockId| &self.replay.entries[id.index()];
        let (old, new) = self.whole.split_at(known);
        let added = size(old.last().map(entry), new.iter().map(entry), self.label);
        self.difference_before = self.difference;
        self.difference = Difference {
            tokens: self.replay.differences[self.call],
            history: match known {
                0 => added,
                _ => self.difference.history + added,
            },
        };
    }

    fn entry_of(&self, id: BlockId) -> Entry {
        Entry {
            is_pinned: self.pinned[id.index()],
            ..self.replay.entries[id.index()]
        }
    }

    fn push(&mut self, entry: Entry) {
        self.size += size(self.entries.last(), [&entry], self.label);
        if entry.category == Category::ToolResults && matches!(entry.item, Item::Block(_)) {
            self.results.push(self.entries.len());
        }
        self.entries.push(entry);
    }

    /// Takes the blocks' entries, and puts the digest among them.
    fn replace_entries(&mut self, mut entries: Vec<Entry>) {
        if let Some(index) = self.digest {
            let Digest { block, tokens, .. } = &self.digests[index];
            let digest = Entry::of(Item::Digest(index), block, *tokens, Place::default());
            entries.insert(self.digest_position, digest);
        }
        let old = std::mem::replace(&mut self.entries, Vec::with_capacity(entries.len() + 8));
        let pairs = old.iter().zip(&entries);
        let same = pairs.take_while(|(old, new)| old.item == new.item).count();
        self.unchanged = self.unchanged.min(same);
        self.size = Tokens::ZERO;
        self.results.clear();
        entries.into_iter().for_each(|entry| self.push(entry));
    }

    /// Makes the entries afresh, after a rewind or another change in the middle of the sequence.
    fn rebuild(&mut self) {
        let all = &self.replay.entries;
        let remaining = self.whole.iter().filter(|id| !self.is_left_out(**id));
        let newest = newest_units(remaining.rev().map(|id| &all[id.index()]));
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
            if let State::Cleared(_) | State::Gone(_) = *state {
                self.lost += entry.tokens;
            }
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
                State::LeftOut => {}
            }
        }
        self.digest = self.digest.filter(|_| gap.is_some());
        self.digest_position = gap.unwrap_or(0);
        self.replace_entries(entries);
    }
}
