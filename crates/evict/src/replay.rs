//! What is replayed: each call's own branch, with only the harness's compactions and clearing undone.

use std::collections::{HashMap, HashSet};

use ctxview_core::model::{
    Block, BlockId, Call, Category, Origin, Role, Sequences, Splice, Thread,
};

/// The groups that a block is evicted with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// A reply and the results of its tool calls share a unit. Any other block is its own.
    pub unit: u32,
    /// A prompt and its calls share a turn.
    pub turn: u32,
    /// The index of the first call that carries it.
    pub call: u32,
}

pub struct Replay {
    pub sequences: Sequences,
    places: Vec<Place>,
}

impl Replay {
    pub fn of(thread: &Thread) -> Self {
        let sequences = undo_compactions(thread);
        let places = place_blocks(thread, &sequences);
        Self { sequences, places }
    }

    /// One more than the highest id of a unit.
    pub fn units(&self) -> usize {
        self.places
            .iter()
            .map(|place| place.unit as usize + 1)
            .max()
            .unwrap_or(1)
    }

    pub fn place(&self, id: BlockId) -> Place {
        self.places[id.index()]
    }
}

/// The blocks that `changes` add to a sequence of this length, if all they do is add to its end.
pub fn appended(changes: &[Splice], length: usize) -> Option<&[BlockId]> {
    match changes {
        [] => Some(&[]),
        [only] if only.at == length => Some(&only.insert),
        _ => None,
    }
}

fn undo_compactions(thread: &Thread) -> Sequences {
    let mut replay = Sequences::default();
    let mut sent = Vec::new();
    let mut compacted_branch: Vec<bool> = Vec::new();
    // The last call that was replayed, and what it sent once a request beside the conversation has come between.
    let mut last: Option<(usize, Option<Vec<BlockId>>)> = None;

    for (index, (call, changes)) in thread
        .calls()
        .iter()
        .zip(thread.sequences().changes())
        .enumerate()
    {
        let parent = call
            .follows
            .filter(|parent| call.compaction.is_some() || compacted_branch[*parent]);
        compacted_branch.push(parent.is_some());
        if thread.is_beside(index) {
            last.iter_mut()
                .for_each(|(_, kept)| _ = kept.get_or_insert_with(|| sent.clone()));
            changes.iter().for_each(|splice| splice.apply(&mut sent));
            replay.push_changes(Vec::new());
            continue;
        }

        let (last_call, kept) = last.replace((index, None)).unzip();
        let (continues, kept) = (call.follows == last_call, kept.flatten());
        let only_grows = continues && kept.is_none() && call.compaction.is_none();
        if let Some(blocks) = appended(changes, sent.len()).filter(|_| only_grows) {
            sent.extend(blocks);
            let at = replay.last().len();
            replay.push_changes(vec![Splice {
                at,
                remove: Vec::new(),
                insert: uncleared(thread, blocks),
            }]);
            continue;
        }
        let previous = kept.unwrap_or_else(|| sent.clone());
        changes.iter().for_each(|splice| splice.apply(&mut sent));
        let now = uncleared(thread, &sent);
        match parent {
            None => replay.push(&now),
            Some(parent) => {
                let before = if continues {
                    previous
                } else {
                    thread.sequences().at(parent)
                };
                let history = replay.at(parent);
                replay.push(&carry_over(
                    thread,
                    call,
                    &history,
                    &uncleared(thread, &before),
                    &now,
                ));
            }
        }
    }
    replay
}

/// The blocks with each placeholder turned back into what the harness cleared.
fn uncleared(thread: &Thread, blocks: &[BlockId]) -> Vec<BlockId> {
    let original =
        |id: &BlockId| std::iter::successors(Some(*id), |id| thread.block(*id).replaces).last();
    let mut seen = HashSet::new();
    blocks
        .iter()
        .filter_map(original)
        .filter(|id| seen.insert(*id))
        .collect()
}

/// Brings the uncompacted `history` up to a call that sent `sent`, after its parent sent `sent_before`.
fn carry_over(
    thread: &Thread,
    call: &Call,
    history: &[BlockId],
    sent_before: &[BlockId],
    sent: &[BlockId],
) -> Vec<BlockId> {
    let head_length = |blocks: &[BlockId]| {
        blocks
            .iter()
            .take_while(|id| is_in_head(thread.block(**id)))
            .count()
    };
    let (head, sent) = sent.split_at(head_length(sent));
    let history = history[head_length(history)..].iter();
    let before: HashSet<_> = sent_before.iter().collect();
    let mut sequence = head.to_vec();

    if let (Some(compaction), Some(parent)) = (&call.compaction, call.follows) {
        // Some harnesses never send thinking back.
        let is_thinking = |id: &BlockId| thread.block(*id).category == Category::Thinking;
        let resends_thinking = sent_before.iter().chain(sent).any(is_thinking);
        let reply = thread.calls()[parent]
            .reply
            .iter()
            .filter(|id| resends_thinking || !is_thinking(id));
        let arrived = reply.chain(&compaction.swept).chain(sent);
        let is_own = |id: &&BlockId| {
            !matches!(
                thread.block(**id).origin,
                Origin::Compaction | Origin::Reloaded
            )
        };
        let mut seen: HashSet<_> = head.iter().collect();
        sequence.extend(
            history
                .chain(arrived.filter(is_own))
                .filter(|id| seen.insert(id)),
        );
        return sequence;
    }

    let now: HashSet<_> = sent.iter().collect();
    let kept: Vec<_> = history
        .filter(|id| now.contains(id) || !before.contains(id))
        .collect();
    let known: HashSet<_> = kept.iter().copied().collect();
    let mut new_before: HashMap<&BlockId, Vec<BlockId>> = HashMap::new();
    let mut new = Vec::new();
    for id in sent {
        if known.contains(id) {
            new_before.insert(id, std::mem::take(&mut new));
        } else if !before.contains(id) {
            new.push(*id);
        }
    }
    for id in kept {
        sequence.extend(new_before.remove(id).unwrap_or_default());
        sequence.push(*id);
    }
    sequence.extend(new);
    sequence
}

/// Some harnesses keep instruction files and the skill list between the parts of their system prompt.
fn is_in_head(block: &Block) -> bool {
    block.category.is_fixed() || matches!(block.role, Role::System | Role::Developer)
}

/// Places each block where it first appears, looking only at the blocks that arrive with it.
fn place_blocks(thread: &Thread, sequences: &Sequences) -> Vec<Place> {
    let mut places: Vec<Option<Place>> = vec![None; thread.blocks().len()];
    let mut tool_calls: HashMap<&str, Place> = HashMap::new();
    let mut sequence = Vec::new();
    let (mut units, mut turns) = (0, 0);
    let by_model = |id: &BlockId| thread.block(*id).role == Role::Assistant;
    let splices = (0..)
        .zip(sequences.changes())
        .flat_map(|(call, changes)| changes.iter().map(move |splice| (call, splice)));
    for (call, splice) in splices {
        splice.apply(&mut sequence);
        let place_before = sequence[..splice.at]
            .last()
            .and_then(|id| places[id.index()]);
        let mut turn = place_before.map_or(0, |place| place.turn);
        for run in splice.insert.chunk_by(|a, b| by_model(a) == by_model(b)) {
            let is_new_prompt = |id: &BlockId| {
                thread.block(*id).category == Category::User && places[id.index()].is_none()
            };
            if run.iter().any(is_new_prompt) {
                turns += 1;
                turn = turns;
            }
            units += 1;
            for id in run {
                let block = thread.block(*id);
                units += u32::from(!by_model(id));
                let own = Place {
                    unit: units,
                    turn,
                    call,
                };
                let place = match (&block.tool_call_id, by_model(id)) {
                    (Some(call), false) => tool_calls.get(call.as_str()).copied().unwrap_or(own),
                    _ => own,
                };
                let place = *places[id.index()].get_or_insert(place);
                if let (Some(call), true) = (&block.tool_call_id, by_model(id)) {
                    tool_calls.insert(call, place);
                }
                turn = turn.max(place.turn);
            }
        }
    }
    places.into_iter().map(Option::unwrap_or_default).collect()
}
