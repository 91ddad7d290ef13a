use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;
use ts_rs::TS;

use super::{Block, BlockId, Call, CallKind, Category, Family, Lesson, Sequences, Tokens};

/// Something in a file that could not be read. The rest of the file still was.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Problem {
    pub line: Option<u32>,
    pub message: String,
}

/// The calls of one agent.
///
/// Blocks are only ever added, so an id means the same block for as long as the thread lives.
/// A clone is cheap: it shares the blocks and calls until either thread changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thread {
    pub title: Option<String>,
    /// The folder that the agent worked in.
    pub project: Option<String>,
    /// Whether another agent started it, and so wrote its prompts. In a lesson, the first session did.
    pub is_sub_agent: bool,
    /// The window of each model for which the log records one.
    pub recorded_windows: BTreeMap<String, Tokens>,
    pub lesson: Option<Lesson>,
    /// Problems by which no text is lost, so that they leave every answer about text standing.
    pub warnings: Vec<String>,
    pub(crate) blocks: Arc<Vec<Block>>,
    pub(crate) families: Arc<Vec<Family>>,
    pub(crate) calls: Arc<Vec<Call>>,
    pub(crate) sequences: Arc<Sequences>,
    /// What each request carried, where a reader recorded that. The provider may have dropped some of it.
    pub(crate) requests: Arc<Sequences>,
    pub(crate) tool_calls: Arc<FxHashMap<String, BlockId>>,
    pub(crate) unsent: Vec<Block>,
}

impl Thread {
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub fn block(&self, id: BlockId) -> &Block {
        &self.blocks[id.index()]
    }

    /// The ids of the unsent blocks follow those of the stored ones.
    pub fn stored_or_unsent(&self, id: BlockId) -> Option<&Block> {
        self.blocks.iter().chain(&self.unsent).nth(id.index())
    }

    /// The family by which a block is counted: that of the model which first met it.
    pub fn family_of(&self, id: BlockId) -> Family {
        self.families[id.index()]
    }

    pub fn calls(&self) -> &[Call] {
        &self.calls
    }

    /// The index of the last main call before `index`, which a call follows unless it was rewound.
    pub fn main_call_before(&self, index: usize) -> Option<usize> {
        self.calls[..index]
            .iter()
            .rposition(|call| call.kind == CallKind::Main)
    }

    /// Whether it is a request beside this thread's conversation. A thread of such requests alone has none.
    pub fn is_beside(&self, index: usize) -> bool {
        self.calls[index].kind != CallKind::Main
            && self.main_call_before(self.calls.len()).is_some()
    }

    pub fn is_rewound(&self, index: usize) -> bool {
        let call = &self.calls[index];
        call.kind == CallKind::Main && call.follows != self.main_call_before(index)
    }

    pub fn call_mut(&mut self, index: usize) -> &mut Call {
        &mut Arc::make_mut(&mut self.calls)[index]
    }

    pub fn sequences(&self) -> &Sequences {
        &self.sequences
    }

    /// A call's sequence, together with the thinking that the provider dropped from it.
    pub fn request_at(&self, index: usize) -> Vec<BlockId> {
        if index < self.requests.changes().len() {
            self.requests.at(index)
        } else {
            self.sequences.at(index)
        }
    }

    pub fn last_request(&self) -> &[BlockId] {
        self.requests.last()
    }

    /// Records the request of the next call: the first `kept` blocks of the last request, and then `rest`.
    pub fn add_request(&mut self, kept: usize, rest: &[BlockId]) {
        Arc::make_mut(&mut self.requests).push_keeping(kept, rest);
    }

    /// What has arrived since the last reply: the next call, not yet sent.
    pub fn unsent(&self) -> &[Block] {
        &self.unsent
    }

    /// What a prompt is called in a picture.
    pub fn prompt_title(&self) -> &'static str {
        match self.is_sub_agent {
            true => "From its parent",
            false => "You typed",
        }
    }

    /// The family of the last call's model.
    pub fn latest_family(&self) -> Family {
        Family::of(self.calls.last().and_then(|call| call.model.as_deref()))
    }

    /// How many blocks, from the first, are the same in both threads and are counted alike.
    pub fn blocks_shared_with(&self, other: &Self) -> usize {
        let own = self.blocks.iter().zip(&*self.families);
        own.zip(other.blocks.iter().zip(&*other.families))
            .take_while(|(a, b)| a == b)
            .count()
    }

    pub fn add_block(&mut self, mut block: Block, family: Family) -> BlockId {
        let id = BlockId::at(self.blocks.len());
        self.describe_result(&mut block);
        if let (Category::ToolCalls, Some(call_id)) = (block.category, &block.tool_call_id) {
            Arc::make_mut(&mut self.tool_calls).insert(call_id.clone(), id);
        }
        Arc::make_mut(&mut self.blocks).push(block);
        Arc::make_mut(&mut self.families).push(family);
        id
    }

    /// Adds a call and returns its index.
    pub fn add_call(&mut self, call: Call, sequence: &[BlockId]) -> usize {
        self.add_call_keeping(call, 0, sequence)
    }

    /// Adds a call that sends the first `kept` blocks of the last one's sequence and then `rest`.
    pub fn add_call_keeping(&mut self, call: Call, kept: usize, rest: &[BlockId]) -> usize {
        Arc::make_mut(&mut self.calls).push(call);
        Arc::make_mut(&mut self.sequences).push_keeping(kept, rest);
        self.calls.len() - 1
    }

    /// Corrects the sequences of the calls from `first` on, for logs that tell part of a request late.
    pub fn revise(&mut self, first: usize, mut edit: impl FnMut(&mut Vec<BlockId>)) {
        if first < self.requests.changes().len() {
            Arc::make_mut(&mut self.requests).revise(first, &mut edit);
        }
        Arc::make_mut(&mut self.sequences).revise(first, edit);
    }

    pub fn set_unsent(&mut self, mut blocks: Vec<Block>) {
        blocks
            .iter_mut()
            .for_each(|block| self.describe_result(block));
        self.unsent = blocks;
    }

    /// The newest tool call with this id.
    pub fn tool_call(&self, tool_call_id: &str) -> Option<&Block> {
        self.tool_calls.get(tool_call_id).map(|id| self.block(*id))
    }

    /// A result names only its call's id, so it takes the tool and the subject from that call.
    fn describe_result(&self, block: &mut Block) {
        if block.category != Category::ToolResults {
            return;
        }
        if let Some(call) = block
            .tool_call_id
            .as_ref()
            .and_then(|id| self.tool_call(id))
        {
            block.name = block.name.take().or_else(|| call.name.clone());
            block.subject = call.subject.clone();
            block.mark = call.mark;
        }
    }
}
