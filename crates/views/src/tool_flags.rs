//! Tool calls without a result, run twice, or repeating a read.

use std::collections::{HashMap, HashSet};

use ctxview_core::Analysis;
use ctxview_core::mask::MaskedText;
use ctxview_core::model::{Action, Block, BlockId, Category, Thread, Tokens};
use serde::Serialize;
use ts_rs::TS;

use crate::file_text::FileText;
use crate::helpers::{answered_calls, numbered};
use crate::label;

const MOST_FLAGS: usize = 100;
/// A call with longer arguments is not a read, so it is not compared.
const LONGEST_READ: usize = 2000;

/// The faults among the blocks of one call and its reply.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct ToolFlags {
    /// In the order of the sequence. Of many, the newest.
    pub flags: Vec<ToolFlag>,
    /// How many earlier ones there are.
    pub more: usize,
    /// The sum over all repeats.
    pub paid_twice: Tokens,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ToolFlag {
    pub block: BlockId,
    pub label: MaskedText,
    pub fault: ToolFault,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ToolFault {
    /// A tool call that was sent on without a result.
    NoResult,
    /// A second call, or a second result, with the id of `earlier`.
    RunTwice { earlier: BlockId, tokens: Tokens },
    /// The result of a read that `earlier` already answered with the same text.
    RepeatedRead { earlier: BlockId, tokens: Tokens },
}

impl ToolFlags {
    pub fn of(analysis: &Analysis, call: usize) -> Option<Self> {
        let thread = analysis.thread();
        let reply = &thread.calls().get(call)?.reply;
        let mut blocks = thread.sequences().at(call);
        blocks.extend(reply);
        let mut faults = repeated_reads(analysis, &blocks);
        let mut first_runs: HashMap<_, BlockId> = HashMap::new();
        let answers_by_call = answers_by_call(thread, &blocks);
        let is_tool_call =
            |block: &Block| block.category == Category::ToolCalls && block.tool_call_id.is_some();
        for id in blocks.iter().filter(|id| is_tool_call(thread.block(**id))) {
            let answers = answers_by_call.get(id).map_or(&[][..], Vec::as_slice);
            let block = thread.block(*id);
            // Some servers give every call the same id, so the arguments must be the same too.
            let run = (
                &block.tool_call_id,
                &block.name,
                &block.subject,
                block.text.len(),
            );
            let earlier = *first_runs.entry(run).or_insert(*id);
            if earlier != *id && thread.block(earlier).text == block.text {
                let tokens = answers
                    .iter()
                    .chain([id])
                    .map(|id| analysis.tokens(*id))
                    .sum();
                faults.insert(*id, ToolFault::RunTwice { earlier, tokens });
            } else if answers.is_empty() && (!reply.contains(id) || is_abandoned(analysis, *id)) {
                faults.insert(*id, ToolFault::NoResult);
            }
            faults.extend(second_results(analysis, answers));
        }

        let flagged: Vec<_> = blocks
            .iter()
            .filter_map(|id| Some((*id, *faults.get(id)?)))
            .collect();
        let more = flagged.len().saturating_sub(MOST_FLAGS);
        let flag = |&(block, fault): &(BlockId, ToolFault)| ToolFlag {
            block,
            label: label(analysis, block),
            fault,
        };
        Some(Self {
            flags: flagged[more..].iter().map(flag).collect(),
            more,
            paid_twice: flagged.iter().map(|(_, fault)| fault.paid_twice()).sum(),
        })
    }
}

impl ToolFault {
    fn paid_twice(self) -> Tokens {
        match self {
            Self::NoResult => Tokens::ZERO,
            Self::RunTwice { tokens, .. } | Self::RepeatedRead { tokens, .. } => tokens,
        }
    }
}

/// The blocks that answer each tool call among `blocks`, in order.
fn answers_by_call(thread: &Thread, blocks: &[BlockId]) -> HashMap<BlockId, Vec<BlockId>> {
    let answered = answered_calls(blocks.iter().map(|id| (*id, thread.block(*id))));
    let mut by_call: HashMap<_, Vec<_>> = HashMap::new();
    for (id, call) in blocks.iter().filter_map(|id| answered.get_key_value(id)) {
        by_call.entry(*call).or_default().push(*id);
    }
    by_call
}

/// A call in the reply cannot have its result yet. It lacks one only if the conversation goes on without.
fn is_abandoned(analysis: &Analysis, id: BlockId) -> bool {
    let (thread, presence) = (analysis.thread(), analysis.presence());
    let call_id = &thread.block(id).tool_call_id;
    let mut later = thread.blocks()[id.index() + 1..]
        .iter()
        .chain(thread.unsent());
    let next = later.find(|block| block.tool_call_id == *call_id);
    let is_prompted = thread
        .unsent()
        .iter()
        .any(|block| block.category == Category::User);
    let is_last_reply = thread
        .calls()
        .last()
        .is_some_and(|call| call.reply.contains(&id));
    next.is_none_or(|block| block.category == Category::ToolCalls)
        && (presence.first_call(id).is_some() || (is_last_reply && is_prompted))
}

/// A further block is a second result if it repeats the first, or comes from another line of the log.
fn second_results(analysis: &Analysis, answers: &[BlockId]) -> Vec<(BlockId, ToolFault)> {
    let thread = analysis.thread();
    let mut results = answers.iter().copied().filter(|id| {
        let block = thread.block(*id);
        block.category == Category::ToolResults && !block.text.is_empty()
    });
    let Some(earlier) = results.next() else {
        return Vec::new();
    };
    let first = thread.block(earlier);
    let is_second = |block: &Block| block.text == first.text || block.line != first.line;
    let fault = |id| {
        let tokens = analysis.tokens(id);
        (id, ToolFault::RunTwice { earlier, tokens })
    };
    results
        .filter(|id| is_second(thread.block(*id)))
        .map(fault)
        .collect()
}

/// The earlier read may have left the window, as after a restart: it was paid for all the same.
fn repeated_reads(analysis: &Analysis, blocks: &[BlockId]) -> HashMap<BlockId, ToolFault> {
    let (thread, presence) = (analysis.thread(), analysis.presence());
    let answered = answered_calls(numbered(thread));
    let mut by_request: HashMap<_, Vec<BlockId>> = HashMap::new();
    for (id, result) in numbered(thread) {
        if let Some(call) = answered.get(&id).map(|call| thread.block(*call))
            && result.category == Category::ToolResults
            && result.replaces.is_none()
            && call.text.len() <= LONGEST_READ
            && presence.first_call(id).is_some()
        {
            by_request
                .entry((&call.name, &call.text))
                .or_default()
                .push(id);
        }
    }
    let carried: HashSet<_> = blocks.iter().collect();
    let is_read = |result: &BlockId| {
        let access = thread.block(answered[result]).file_access.as_ref();
        access.is_some_and(|access| matches!(access.action, Action::Read | Action::Look))
    };
    let mut faults = HashMap::new();
    for results in by_request.into_values() {
        if results.len() < 2
            || !results.iter().any(|id| carried.contains(id))
            || !is_read(&results[0])
        {
            continue;
        }
        let texts: Vec<_> = results
            .iter()
            .map(|id| (*id, FileText::of(thread.block(*id))))
            .collect();
        let mut firsts = HashMap::new();
        for (id, text) in texts.iter().filter(|(_, text)| !text.is_notice()) {
            let earlier = *firsts.entry(text.lines()).or_insert(*id);
            if thread.block(earlier).tool_call_id != thread.block(*id).tool_call_id {
                let tokens = analysis.tokens(*id);
                faults.insert(*id, ToolFault::RepeatedRead { earlier, tokens });
            }
        }
    }
    faults
}
