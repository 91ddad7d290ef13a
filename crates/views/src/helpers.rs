//! What several views need.

use std::collections::HashMap;

use ctxview_core::Analysis;
use ctxview_core::mask::HiddenKind;
use ctxview_core::model::{Block, BlockId, Call, Category, Family, Thread, Tokens};

/// The most characters shown of a path or a tool's name.
pub(crate) const LONGEST_NAME: usize = 200;

pub(crate) fn numbered(thread: &Thread) -> impl Iterator<Item = (BlockId, &Block)> {
    (0..).map(BlockId).zip(thread.blocks())
}

/// The family that counts a stored or an unsent block.
pub(crate) fn family_of(thread: &Thread, id: BlockId) -> Family {
    if id.index() < thread.blocks().len() {
        thread.family_of(id)
    } else {
        thread.latest_family()
    }
}

/// Whether a frozen lesson's block lost words when the lesson was saved.
pub(crate) fn was_saved_masked(block: &Block) -> bool {
    let mut stand_ins = HiddenKind::ALL.iter().map(|kind| kind.stand_in());
    let was_emptied = block.text.is_empty() && block.stored_tokens > Some(Tokens::ZERO);
    let is_frozen_with_count = block.keys.is_some() && block.stored_tokens.is_some();
    is_frozen_with_count && (was_emptied || stand_ins.any(|it| block.text.contains(it)))
}

/// The parts of a call that its log lacks, in words.
pub(crate) fn missing_parts(call: &Call) -> Vec<&'static str> {
    call.missing.iter().map(|part| part.noun()).collect()
}

pub(crate) fn may_lack_anywhere(analysis: &Analysis, category: Category) -> bool {
    let mut calls = analysis.thread().calls().iter();
    calls.any(|call| call.may_lack(category))
}

/// Shortens a list, and tells by how much.
pub(crate) fn cap<T>(list: &mut Vec<T>, most: usize) -> usize {
    let more = list.len().saturating_sub(most);
    list.truncate(most);
    more
}

/// The tool calls in the replies, each with the index of its call.
pub(crate) fn replied_tool_calls(thread: &Thread) -> impl Iterator<Item = (usize, BlockId)> {
    let replies = thread.calls().iter().enumerate();
    replies
        .flat_map(|(index, call)| call.reply.iter().map(move |id| (index, *id)))
        .filter(|(_, id)| thread.block(*id).category == Category::ToolCalls)
}

/// Each result among `blocks`, or file inside a result, with the tool call that it answers.
pub(crate) fn answered_calls<'a>(
    blocks: impl Iterator<Item = (BlockId, &'a Block)>,
) -> HashMap<BlockId, BlockId> {
    let mut newest = HashMap::new();
    let mut answered = HashMap::new();
    for (id, block) in blocks {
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
