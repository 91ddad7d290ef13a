//! Ways to reach a thread's blocks that several views need.

use std::collections::HashMap;

use ctxview_core::Analysis;
use ctxview_core::model::{Block, BlockId, Category, Thread, Tokens};

use crate::{BlockDetail, BlockView, Position};

pub(crate) fn numbered(thread: &Thread) -> impl Iterator<Item = (BlockId, &Block)> {
    (0..).map(BlockId).zip(thread.blocks())
}

pub(crate) fn size(analysis: &Analysis, id: BlockId) -> Tokens {
    analysis.counts().get(analysis.thread(), id)
}

/// What the block's row is called.
pub(crate) fn label(analysis: &Analysis, id: BlockId) -> String {
    BlockView::of(analysis.shown().block(id), Tokens::ZERO).label
}

/// The same figures as the block's detail gives.
pub(crate) fn position(analysis: &Analysis, id: BlockId, call: usize) -> Option<Position> {
    let past_the_text = analysis.thread().block(id).text.len();
    BlockDetail::of(
        analysis.thread(),
        analysis.counts(),
        id,
        call,
        past_the_text,
    )?
    .position
}

/// The parts of a call that its log lacks, in words.
pub(crate) fn missing_parts(thread: &Thread, call: usize) -> Vec<String> {
    let missing = thread.calls()[call].missing.iter();
    missing.map(|part| part.noun().to_owned()).collect()
}

/// Shortens a list, and tells by how much.
pub(crate) fn cap<T>(list: &mut Vec<T>, most: usize) -> usize {
    let more = list.len().saturating_sub(most);
    list.truncate(most);
    more
}

/// The tool call that each result, or file inside a result, answers.
pub(crate) fn answered_calls(thread: &Thread) -> HashMap<BlockId, BlockId> {
    let mut newest = HashMap::new();
    let mut answered = HashMap::new();
    for (id, block) in numbered(thread) {
        let Some(call_id) = block.tool_call_id.as_deref() else {
            continue;
        };
        if block.category == Category::ToolCalls {
            newest.insert(call_id, id);
        } else if let Some(call) = newest.get(call_id) {
            answered.insert(id, *call);
        }
    }
    answered
}
