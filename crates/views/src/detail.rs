//! A selected block: its origin, its position and its text.

use ctxview_core::Analysis;
use ctxview_core::layout::{Layout, Position};
use ctxview_core::mask::MaskedText;
use ctxview_core::masked_format;
use ctxview_core::model::{Block, BlockId, Evidence, Origin, Provenance};
use serde::Serialize;
use ts_rs::TS;

use crate::texts::text_of;

/// The most text sent to the app at once.
const TEXT_PAGE_BYTES: usize = 64 * 1024;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct BlockDetail {
    pub origin: MaskedText,
    pub evidence: MaskedText,
    /// Null when the call does not carry the block.
    pub position: Option<Position>,
    /// The first and last calls that carry it, from 1.
    pub first_call: Option<usize>,
    pub last_call: Option<usize>,
    /// The block's `texts` answer, or a part of it.
    pub text: MaskedText,
    /// The byte at which the rest of the text starts, if there is more.
    pub more_from: Option<usize>,
}

impl BlockDetail {
    /// `call` is an index. The text starts at byte `from`.
    pub fn of(analysis: &Analysis, id: BlockId, call: usize, from: usize) -> Option<Self> {
        let whole = Self::whole(analysis, id)?;
        let start = whole.text.floor_char_boundary(from);
        let end = whole.text.floor_char_boundary(start + TEXT_PAGE_BYTES);
        Some(Self {
            position: Layout::of(analysis, call).and_then(|layout| layout.position(id)),
            text: whole.text.slice(start..end),
            more_from: (end < whole.text.len()).then_some(end),
            ..whole
        })
    }

    /// With all of its text, and no position.
    pub fn whole(analysis: &Analysis, id: BlockId) -> Option<Self> {
        let block = analysis.thread().stored_or_unsent(id)?;
        let (shown, presence) = (analysis.shown().block(id), analysis.presence());
        let is_from_parent = analysis.thread().is_sub_agent && block.origin == Origin::Typed;
        Some(Self {
            origin: match is_from_parent {
                true => "Written by the agent that started this one".into(),
                false => {
                    shown.describe(|block| declared_origin(block).unwrap_or_else(|| origin(block)))
                }
            },
            evidence: evidence(block),
            position: None,
            first_call: presence.first_call(id).map(|index| index + 1),
            last_call: presence.last_call(id).map(|index| index + 1),
            text: text_of(analysis, id),
            more_from: None,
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

fn evidence(block: &Block) -> MaskedText {
    let how = match block.evidence {
        Evidence::Recorded => "recorded in the log",
        Evidence::Marker => "known from the harness's marker",
        Evidence::Declared => "declared by the author",
    };
    let line = block.line.map(|line| masked_format!(", line {}", line));
    masked_format!(
        "{}: {}{}",
        block.category.noun(),
        how,
        line.unwrap_or_default()
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use ctxview_core::model::Tokens;
    use ctxview_core::sketch::Sketch;

    #[test]
    fn a_block_knows_its_position_and_when_it_left() {
        let sketch = Sketch::of(
            "system:100 rules:50 prompt:10 | call:20 result:300 | reply:5 COMPACT summary:9 |",
        );
        let detail = |call| BlockDetail::of(&sketch.analysis(), BlockId(1), call, 0).unwrap();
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
