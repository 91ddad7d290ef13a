//! A selected block: its origin, its position and its text.

use ctxview_core::account::label_tokens;
use ctxview_core::count::Counts;
use ctxview_core::model::{Block, BlockId, Evidence, Origin, Provenance, Thread, Tokens};
use serde::Serialize;
use ts_rs::TS;

/// The most text sent to the window at once.
const TEXT_PAGE_BYTES: usize = 64 * 1024;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct BlockDetail {
    pub origin: String,
    pub evidence: String,
    /// Null when the call does not carry the block.
    pub position: Option<Position>,
    /// The first and last calls that carry it, from 1.
    pub first_call: Option<usize>,
    pub last_call: Option<usize>,
    pub text: String,
    /// The byte at which the rest of the text starts, if there is more.
    pub more_from: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Position {
    /// From 1.
    pub block: usize,
    pub blocks: usize,
    /// With what the log lacks taken to come first.
    pub tokens_before: Tokens,
    pub tokens_to_frontier: Tokens,
}

/// A stored block, or one of the unsent blocks whose ids follow them.
pub(crate) fn find_block(thread: &Thread, id: BlockId) -> Option<&Block> {
    thread
        .blocks()
        .iter()
        .chain(thread.unsent())
        .nth(id.index())
}

impl BlockDetail {
    /// `call` is an index. The text starts at byte `from`.
    pub fn of(
        thread: &Thread,
        counts: &Counts,
        id: BlockId,
        call: usize,
        from: usize,
    ) -> Option<Self> {
        let block = find_block(thread, id)?;
        let start = block.text.floor_char_boundary(from);
        let end = block.text.floor_char_boundary(start + TEXT_PAGE_BYTES);
        let (first_call, last_call) = carried_between(thread, id);
        Some(Self {
            origin: declared_origin(block).unwrap_or_else(|| origin(block)),
            evidence: evidence(block),
            position: position(thread, counts, id, call),
            first_call,
            last_call,
            text: block.text[start..end].to_owned(),
            more_from: (end < block.text.len()).then_some(end),
        })
    }
}

fn declared_origin(block: &Block) -> Option<String> {
    let Provenance { source, owner } = block.provenance.as_deref()?;
    let source = source.as_ref().map(|source| format!("source: {source}"));
    let owner = owner.map(|owner| format!("owner: {}", owner.name()));
    source
        .into_iter()
        .chain(owner)
        .reduce(|source, owner| format!("{source}; {owner}"))
}

fn origin(block: &Block) -> String {
    match (block.origin, &block.cause, &block.name) {
        (Origin::Start, ..) => "Loaded by the harness before the first call".into(),
        (Origin::Typed, ..) => "Given by the user".into(),
        (Origin::Model, ..) => "Written by the model".into(),
        (Origin::Tool, _, Some(tool)) => format!("Returned by the tool {tool}"),
        (Origin::Tool, ..) => "Returned by a tool".into(),
        (Origin::Injected, Some(cause), _) => format!("Injected by the harness: {cause}"),
        (Origin::Injected, ..) => "Injected by the harness".into(),
        (Origin::Compaction, ..) => "Written by a compaction, in place of earlier turns".into(),
        (Origin::Reloaded, ..) => "Attached again after a compaction".into(),
    }
}

fn evidence(block: &Block) -> String {
    let how = match block.evidence {
        Evidence::Recorded => "recorded in the log",
        Evidence::Marker => "known from the harness's marker",
        Evidence::Declared => "declared by the author",
    };
    let line = block
        .line
        .map(|line| format!(", line {line}"))
        .unwrap_or_default();
    format!("{}: {how}{line}", block.category.noun())
}

fn carried_between(thread: &Thread, id: BlockId) -> (Option<usize>, Option<usize>) {
    let (mut first, mut last, mut copies) = (None, None, 0);
    for (index, changes) in thread.sequences().changes().iter().enumerate() {
        for splice in changes {
            copies +=
                i32::from(splice.insert.contains(&id)) - i32::from(splice.remove.contains(&id));
        }
        if copies > 0 {
            first.get_or_insert(index + 1);
            last = Some(index + 1);
        }
    }
    (first, last)
}

fn position(thread: &Thread, counts: &Counts, id: BlockId, index: usize) -> Option<Position> {
    let call = thread.calls().get(index)?;
    let sequence = thread.sequences().at(index);
    let at = sequence.iter().position(|other| *other == id)?;
    let mut previous = None;
    let sizes: Vec<Tokens> = sequence
        .iter()
        .map(|id| {
            let block = thread.block(*id);
            let labels = usize::from(block.starts_message_after(previous.replace(block)));
            label_tokens(call) * labels + counts.get(thread, *id)
        })
        .collect();
    let sum = |sizes: &[Tokens]| sizes.iter().copied().sum::<Tokens>();
    let reported = call.reported_tokens().filter(|_| !call.missing.is_empty());
    let unlogged = reported.unwrap_or_default() - sum(&sizes);
    Some(Position {
        block: at + 1,
        blocks: sequence.len(),
        tokens_before: unlogged + sum(&sizes[..=at]) - counts.get(thread, id),
        tokens_to_frontier: sum(&sizes[at + 1..]),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use ctxview_core::sketch::Sketch;

    #[test]
    fn a_block_knows_its_position_and_when_it_left() {
        let sketch = Sketch::of(
            "system:100 rules:50 prompt:10 | call:20 result:300 | reply:5 COMPACT summary:9 |",
        );
        let detail =
            |call| BlockDetail::of(&sketch.thread, &sketch.counts(), BlockId(1), call, 0).unwrap();
        let position = Position {
            block: 2,
            blocks: 5,
            tokens_before: Tokens(4 + 100 + 4),
            tokens_to_frontier: Tokens(10 + 4 + 20 + 4 + 300),
        };
        assert_eq!(detail(1).position, Some(position));
        assert_eq!((detail(2).position, detail(2).last_call), (None, Some(2)));
    }
}
