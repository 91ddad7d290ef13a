//! What a simulated context is made of, small enough to scan on every call.

use ctxview_core::model::{Block, BlockId, Category, Origin, Role, Tokens};

/// The groups that a block is evicted with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// A reply and the results of its tool calls share a unit. Any other block has its own.
    pub unit: u32,
    /// A prompt and its calls share a turn.
    pub turn: u32,
    /// The index of the first call that carries the block.
    pub call: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Block(BlockId),
    /// What is sent in place of this tool result.
    Placeholder(BlockId),
    /// An index into the simulation's digests.
    Digest(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub item: Item,
    pub tokens: Tokens,
    pub category: Category,
    pub role: Role,
    pub opens_message: bool,
    /// Loaded by the harness at the start.
    pub is_opening: bool,
    pub is_pinned: bool,
    pub place: Place,
}

impl Entry {
    pub fn of(item: Item, block: &Block, tokens: Tokens, place: Place) -> Self {
        Self {
            item,
            tokens,
            category: block.category,
            role: block.role,
            opens_message: block.opens_message,
            is_opening: matches!(block.origin, Origin::Start | Origin::Reloaded),
            is_pinned: false,
            place,
        }
    }

    /// The block that this entry is, or stands for. None for a digest.
    pub fn block(&self) -> Option<BlockId> {
        match self.item {
            Item::Block(id) | Item::Placeholder(id) => Some(id),
            Item::Digest(_) => None,
        }
    }

    pub fn starts_message_after(&self, previous: Option<&Self>) -> bool {
        self.opens_message || previous.is_none_or(|previous| previous.role != self.role)
    }
}

/// The size of a run of entries after `previous`, with a `label` for each message that starts in it.
pub fn size<'a>(
    mut previous: Option<&'a Entry>,
    entries: impl IntoIterator<Item = &'a Entry>,
    label: Tokens,
) -> Tokens {
    let mut total = Tokens::ZERO;
    for entry in entries {
        total += entry.tokens;
        if entry.starts_message_after(previous.replace(entry)) {
            total += label;
        }
    }
    total
}

/// Blocks that leave together: a reply with its tool results, or any other block alone.
#[derive(Clone, Copy, Debug)]
pub struct Unit {
    pub place: Place,
    /// With the role labels of the messages that start in the unit.
    pub tokens: Tokens,
    /// This field and the next two describe the unit's first block.
    pub category: Category,
    pub role: Role,
    pub is_opening: bool,
    /// False for the newest message and for what the user pinned.
    pub may_go: bool,
}

impl Unit {
    /// The instructions, memory and skill list that were loaded at the start.
    pub fn is_head(&self) -> bool {
        self.is_opening && self.category.is_guidance()
    }

    pub fn is_prompt(&self) -> bool {
        self.category == Category::User
    }
}

pub fn total(units: &[Unit]) -> Tokens {
    units.iter().map(|unit| unit.tokens).sum()
}

/// How many of `sizes`, from the first, come before the newest ones that fit in `room`.
pub fn before_tail(
    sizes: impl DoubleEndedIterator<Item = Tokens> + ExactSizeIterator,
    room: Tokens,
) -> usize {
    let (length, mut used) = (sizes.len(), Tokens::ZERO);
    let fits = |size: &Tokens| {
        used += *size;
        used <= room
    };
    length - sizes.rev().take_while(fits).count()
}

/// The units of all but the fixed cost and the digest, oldest first. `newest` are units' ids.
pub fn units_of(entries: &[Entry], newest: &[u32], label: Tokens) -> Vec<Unit> {
    let mut units: Vec<Unit> = Vec::with_capacity(entries.len());
    let mut previous = None;
    for entry in entries {
        let tokens = size(previous.replace(entry), [entry], label);
        if entry.category.is_fixed() || entry.block().is_none() {
            continue;
        }
        // A result's call is never far back, and nothing else joins an earlier unit than the last.
        let reach = if entry.category == Category::ToolResults {
            units.len()
        } else {
            1
        };
        let mut recent = units.iter_mut().rev().take(reach);
        match recent.find(|unit| unit.place.unit == entry.place.unit) {
            Some(unit) => {
                unit.tokens += tokens;
                unit.may_go &= !entry.is_pinned;
            }
            None => units.push(Unit {
                place: entry.place,
                tokens,
                category: entry.category,
                role: entry.role,
                is_opening: entry.is_opening,
                may_go: !entry.is_pinned && newest.binary_search(&entry.place.unit).is_err(),
            }),
        }
    }
    units
}

/// The sorted ids of the units that have arrived since the model last spoke, or else of the last one.
pub fn newest_units<'a>(backwards: impl Iterator<Item = &'a Entry>) -> Vec<u32> {
    let blocks = backwards
        .filter(|entry| entry.block().is_some())
        .enumerate();
    let arrivals = blocks.take_while(|(age, entry)| *age == 0 || entry.role != Role::Assistant);
    let mut units: Vec<_> = arrivals.map(|(_, entry)| entry.place.unit).collect();
    units.sort_unstable();
    units
}
