//! Builds a thread from a session that is at hand whole, as a database's or an export's is.

use std::collections::HashSet;

use ctxview_core::count::Family;
use ctxview_core::model::{
    Block, BlockId, Call, CallKind, Category, Compaction, Origin, Problem, Thread,
};

use crate::Outline;
use crate::database::ThreadReading;

/// A block that is known, but takes an id only when a call carries it. Keys rise as blocks are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(usize);

struct Draft {
    block: Block,
    id: Option<BlockId>,
    /// The block of which it is a cleared or shortened copy. That one is never a copy itself.
    original: Option<Key>,
}

/// Where the conversation stands. A rewind goes back to an earlier one.
#[derive(Clone, Default)]
pub struct Position {
    pub history: Vec<Key>,
    /// What has arrived since the last main call.
    arrivals: Vec<Key>,
    last_main_call: Option<usize>,
    /// Set when a compaction has come since that call, to whether it was automatic.
    compaction: Option<bool>,
}

#[derive(Default)]
pub struct Transcript {
    pub thread: Thread,
    /// The system prompt and tools of the next call.
    pub head: Vec<Key>,
    pub position: Position,
    drafts: Vec<Draft>,
    prompts: u32,
    problems: Vec<Problem>,
    line: Option<u32>,
}

impl Transcript {
    /// `line` is that of the export's record.
    pub fn new(outline: Outline, line: Option<u32>) -> Self {
        let mut transcript = Self {
            line,
            ..Self::default()
        };
        transcript.thread.title = outline.title;
        transcript.thread.project = outline.project;
        transcript
    }

    pub fn report(&mut self, message: impl Into<String>) {
        self.problems.push(Problem {
            line: self.line,
            message: message.into(),
        });
    }

    pub fn block(&self, key: Key) -> &Block {
        &self.drafts[key.0].block
    }

    /// Every block drafted from now on has this key or a greater one.
    pub fn next_key(&self) -> Key {
        Key(self.drafts.len())
    }

    pub fn draft(&mut self, mut block: Block) -> Key {
        let key = self.next_key();
        block.line = self.line;
        self.drafts.push(Draft {
            block,
            id: None,
            original: None,
        });
        key
    }

    pub fn draft_message(&mut self, mut blocks: Vec<Block>) -> Vec<Key> {
        if let Some(first) = blocks.first_mut() {
            first.opens_message = true;
        }
        blocks.into_iter().map(|block| self.draft(block)).collect()
    }

    /// What the harness sent in place of a block that it cleared or shortened.
    pub fn draft_stand_in(&mut self, replaced: Key, text: &str) -> Key {
        let Draft {
            block, original, ..
        } = &self.drafts[replaced.0];
        let original = original.unwrap_or(replaced);
        let key = self.draft(Block {
            text: text.into(),
            content: ctxview_core::model::Content::Text,
            ..block.clone()
        });
        self.drafts[key.0].original = Some(original);
        key
    }

    /// Adds a message that is no call's reply.
    pub fn arrive(&mut self, message: &[Key]) {
        let is_typed = |key: &Key| self.block(*key).category == Category::User;
        self.prompts += u32::from(message.iter().any(is_typed));
        self.position.history.extend(message);
        self.position.arrivals.extend(message);
    }

    /// Adds a main call, which sends the head and the history. Its reply joins the history.
    pub fn call(&mut self, mut call: Call, reply: &[Key]) {
        let family = Family::of(call.model.as_deref());
        let history = self.position.history.clone();
        let head = self.head.clone();
        self.store(&head, family);
        let arrivals = std::mem::take(&mut self.position.arrivals);
        let arrivals = self.store(&arrivals, family);
        if let Some(automatic) = self.position.compaction.take() {
            let kept = self.store(&history, family);
            let originals = kept.iter().filter_map(|id| self.thread.block(*id).replaces);
            let kept: HashSet<_> = originals.chain(kept.iter().copied()).collect();
            let is_swept = |id: &BlockId| {
                !kept.contains(id) && self.thread.block(*id).origin != Origin::Compaction
            };
            let swept = arrivals.into_iter().filter(is_swept).collect();
            call.compaction = Some(Compaction { automatic, swept });
        }
        self.position.last_main_call = Some(self.add_call(call, &history, reply));
        self.position.history.extend(reply);
    }

    /// Adds the request for a summary, which sends the head and `messages`.
    pub fn summary_call(&mut self, call: Call, messages: &[Key], reply: &[Key]) {
        self.add_call(
            Call {
                kind: CallKind::Compaction,
                ..call
            },
            messages,
            reply,
        );
    }

    pub fn compact(&mut self, mut history: Vec<Key>, automatic: bool) {
        let mut seen = HashSet::new();
        history.retain(|key| seen.insert(*key));
        self.position.history = history;
        // With no call before it, there is nothing that it could be seen to change.
        self.position.compaction = self.position.last_main_call.map(|_| automatic);
    }

    pub fn finish(mut self) -> ThreadReading {
        let waiting = self.head.iter().chain(&self.position.history);
        let waiting = waiting
            .map(|key| &self.drafts[key.0])
            .filter(|draft| draft.id.is_none());
        self.thread
            .set_unsent(waiting.map(|draft| draft.block.clone()).collect());
        crate::outline::title_by_first_prompt(&mut self.thread);
        (self.thread, self.problems)
    }

    fn add_call(&mut self, call: Call, messages: &[Key], reply: &[Key]) -> usize {
        let family = Family::of(call.model.as_deref());
        let sequence = self.store(&[&self.head, messages].concat(), family);
        let call = Call {
            prompt: self.prompts.max(1),
            line: self.line,
            follows: self.position.last_main_call,
            reply: self.store(reply, family),
            ..call
        };
        self.thread.add_call(call, &sequence)
    }

    fn store(&mut self, keys: &[Key], family: Family) -> Vec<BlockId> {
        keys.iter().map(|key| self.id_of(*key, family)).collect()
    }

    fn id_of(&mut self, key: Key, family: Family) -> BlockId {
        let Draft { id, original, .. } = self.drafts[key.0];
        if let Some(id) = id {
            return id;
        }
        let replaces = original.map(|original| self.id_of(original, family));
        let draft = &mut self.drafts[key.0];
        let block = Block {
            replaces,
            ..draft.block.clone()
        };
        *draft.id.insert(self.thread.add_block(block, family))
    }
}
