//! One thread of a capture, built from requests that each repeat their history.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ctxview_core::count::Family;
use ctxview_core::model::{Block, BlockId, Category, Compaction, Origin, Role, Thread};

use super::Exchange;
use super::tasks::tasks_in;
use super::traits::{Traits, fingerprint, is_dialogue};
use crate::align::Aligner;
use crate::outline::title_from;

/// A shorter prompt could be found in another request by chance.
const SHORTEST_QUOTE: usize = 8;

#[derive(Default)]
pub struct Conversation {
    pub thread: Thread,
    pub id: String,
    pub name: Option<String>,
    pub session: Option<String>,
    pub parent: Option<usize>,
    pub updated: Option<i64>,
    /// Those of its last request.
    pub last: Traits,
    pub first_prompt: Option<Arc<str>>,
    /// What its latest tool calls may have handed to other agents.
    pub tasks: Vec<String>,
    /// How many conversations there were at its last call.
    pub conversations_then: usize,
    /// A summary was asked for, and the history has not been cut yet.
    pub awaits_compaction: bool,
    aligner: Aligner,
    last_prompt: Option<Arc<str>>,
    seen: HashSet<u64>,
    /// What came after the last call and was seen only in a request for a summary.
    arrived: Vec<BlockId>,
    /// For the last block of a request, and the blocks of its reply, that call.
    ends: HashMap<BlockId, usize>,
}

impl Conversation {
    pub fn new(id: String) -> Self {
        Self {
            id,
            ..Self::default()
        }
    }

    /// How many blocks of a request's dialogue it has seen.
    pub fn shared_with(&self, request: &Traits) -> usize {
        let dialogue = request.dialogue.iter();
        dialogue.filter(|block| self.seen.contains(block)).count()
    }

    /// The same from the start only. Any two conversations may share a later "go on".
    pub fn shared_start(&self, request: &Traits) -> usize {
        let dialogue = request.dialogue.iter();
        dialogue
            .take_while(|block| self.seen.contains(block))
            .count()
    }

    pub fn is_quoted_in(&self, request: &Traits) -> bool {
        let text = request.prompt.as_deref().unwrap_or_default();
        let prompts = self.first_prompt.iter().chain(&self.last_prompt);
        prompts
            .map(|prompt| prompt.trim())
            .any(|prompt| prompt.len() >= SHORTEST_QUOTE && text.contains(prompt))
    }

    /// Adds a call that is no part of a conversation, and so follows none.
    pub fn add_side_call(&mut self, mut exchange: Exchange) {
        let (sequence, _) = self.store_request(&mut exchange);
        exchange.call.prompt = 1;
        self.finish(exchange, &sequence);
    }

    pub fn add_call(&mut self, mut exchange: Exchange, traits: Traits) {
        let last_call = self.thread.calls().len().checked_sub(1);
        let is_compacted = last_call.is_some() && self.is_compacted_in(&exchange.request, &traits);
        if is_compacted {
            exchange.request.iter_mut().for_each(mark_if_reloaded);
            self.awaits_compaction = false;
        }

        let (sequence, first_new) = self.store_request(&mut exchange);
        let arrived = std::mem::take(&mut self.arrived);
        let new = self.thread.blocks()[first_new..].iter();
        let late = new.chain(arrived.iter().map(|id| self.thread.block(*id)));
        let brings_prompt = late.clone().any(|block| block.category == Category::User);
        let new_tasks = tasks_in(late.chain(&exchange.reply));
        let call = &mut exchange.call;
        let prompt = self.thread.calls().last().map_or(0, |last| last.prompt);
        call.prompt = (prompt + u32::from(brings_prompt)).max(1);
        call.follows = if is_compacted {
            last_call
        } else {
            self.call_continued_by(&sequence, first_new)
        };
        if let Some(follows) = call.follows {
            self.infer_reply(follows, &sequence);
            let kept: HashSet<_> = sequence
                .iter()
                .chain(&self.thread.calls()[follows].reply)
                .collect();
            call.compaction = is_compacted.then(|| Compaction {
                automatic: !brings_prompt,
                swept: arrived
                    .into_iter()
                    .filter(|id| !kept.contains(id))
                    .collect(),
            });
        }
        if !new_tasks.is_empty() {
            self.tasks = new_tasks;
        }
        self.remember(traits, &exchange.reply);
        self.finish(exchange, &sequence);
    }

    /// Notes a request for a summary. If that repeats the history, it shows what came after the last call.
    pub fn expect_compaction(&mut self, exchange: &Exchange, traits: &Traits) {
        self.awaits_compaction = true;
        let Some(last_call) = self.thread.calls().len().checked_sub(1) else {
            return;
        };
        if !self.grows_into(traits) || !self.arrived.is_empty() {
            return;
        }
        let is_wish = |block: &&Block| Some(&block.text) == traits.prompt.as_ref();
        let dialogue = exchange
            .request
            .iter()
            .filter(|block| fingerprint(block).is_some());
        let blocks = dialogue.skip(self.last.dialogue.len());
        let has_reply = !self.thread.calls()[last_call].reply.is_empty();
        let later = blocks.skip_while(|block| has_reply && block.role == Role::Assistant);
        let family = self.thread.latest_family();
        for block in later.filter(|block| !is_wish(block)) {
            self.seen.extend(fingerprint(block));
            self.arrived
                .push(self.aligner.add(&mut self.thread, block.clone(), family));
        }
        let sequence = [self.thread.sequences().last(), &self.arrived].concat();
        self.infer_reply(last_call, &sequence);
    }

    fn grows_into(&self, request: &Traits) -> bool {
        request.dialogue.starts_with(&self.last.dialogue)
    }

    fn is_compacted_in(&self, request: &[Block], traits: &Traits) -> bool {
        let mut summaries = request
            .iter()
            .filter(|block| block.category == Category::Summary);
        // Encrypted summaries all look alike.
        let is_new = |summary| match fingerprint(summary) {
            Some(summary) => !self.seen.contains(&summary),
            None => !self.last.has_summary,
        };
        summaries.any(is_new) || (self.awaits_compaction && !self.grows_into(traits))
    }

    /// The ids of the request's blocks, and the index of the first block that it added.
    fn store_request(&mut self, exchange: &mut Exchange) -> (Vec<BlockId>, usize) {
        let Self {
            thread, aligner, ..
        } = self;
        let mut previous = thread.sequences().last().to_vec();
        let reply = thread.calls().last().map_or(&[][..], |last| &last.reply);
        previous.extend(reply);
        previous.extend(self.arrived.iter().filter(|id| !reply.contains(id)));
        let first_new = thread.blocks().len();
        let family = Family::of(exchange.call.model.as_deref());
        let request = std::mem::take(&mut exchange.request);
        (aligner.align(thread, &previous, request, family), first_new)
    }

    /// The last call, unless the history was rewound to an earlier one or to the start.
    fn call_continued_by(&self, sequence: &[BlockId], first_new: usize) -> Option<usize> {
        let last = self.thread.calls().len().checked_sub(1)?;
        let by_model = |id: &BlockId| self.thread.block(*id).role == Role::Assistant;
        let Some(last_answer) = sequence.iter().rposition(by_model) else {
            return (!self.last.has_history).then_some(last);
        };
        let answered = sequence[..=last_answer].iter();
        let latest = answered.filter_map(|id| self.ends.get(id)).max().copied();
        // A rewind goes back to a reply that is known. An unknown one answers a later call.
        let is_unknown = sequence[last_answer].index() >= first_new;
        let is_passed = |call: &usize| is_unknown && !self.thread.calls()[*call].reply.is_empty();
        latest.filter(|call| !is_passed(call)).or(Some(last))
    }

    /// Without a response, a later request shows what the model answered.
    fn infer_reply(&mut self, call: usize, sequence: &[BlockId]) {
        let end = sequence
            .iter()
            .rposition(|id| self.ends.get(id) == Some(&call));
        let Some(end) = end.filter(|_| self.thread.calls()[call].reply.is_empty()) else {
            return;
        };
        let after = sequence[end + 1..]
            .iter()
            .map(|id| (*id, self.thread.block(*id)));
        let reply: Vec<_> = after
            .skip_while(|(_, block)| block.role != Role::Assistant && !is_dialogue(block))
            .take_while(|(_, block)| block.origin == Origin::Model)
            .map(|(id, _)| id)
            .collect();
        self.ends.extend(reply.iter().map(|id| (*id, call)));
        self.thread.call_mut(call).reply = reply;
    }

    fn remember(&mut self, traits: Traits, reply: &[Block]) {
        self.seen.extend(&traits.dialogue);
        self.seen.extend(reply.iter().filter_map(fingerprint));
        self.last_prompt = traits.prompt.clone().or(self.last_prompt.take());
        if self.thread.calls().is_empty() && !traits.has_history {
            self.first_prompt = traits.prompt.clone();
        }
        self.last = traits;
    }

    fn finish(&mut self, exchange: Exchange, sequence: &[BlockId]) {
        let Exchange {
            mut call,
            reply,
            hints,
            ..
        } = exchange;
        let Self {
            thread, aligner, ..
        } = self;
        let family = Family::of(call.model.as_deref());
        let add = |block| aligner.add(thread, block, family);
        call.reply = reply.into_iter().map(add).collect();
        let end = sequence.iter().rfind(|id| is_dialogue(thread.block(**id)));
        let index = thread.calls().len();
        self.ends
            .extend(end.into_iter().chain(&call.reply).map(|id| (*id, index)));
        thread
            .recorded_windows
            .extend(call.model.clone().zip(hints.window));
        if thread.title.is_none() {
            thread.title = title_of(sequence.iter().map(|id| thread.block(*id)));
        }
        self.updated = self.updated.max(call.time);
        thread.add_call(call, sequence);
    }
}

/// The first prompt. What a harness adds in the person's name comes before it.
fn title_of<'a>(blocks: impl Iterator<Item = &'a Block>) -> Option<String> {
    let prompts = blocks
        .skip_while(|block| block.category != Category::User)
        .take_while(|block| block.role != Role::Assistant)
        .filter(|block| block.category == Category::User);
    prompts.filter_map(|block| title_from(&block.text)).last()
}

/// A block that was there before the compaction keeps its id, and with that its origin.
fn mark_if_reloaded(block: &mut Block) {
    if matches!(block.origin, Origin::Start | Origin::Injected) && !block.category.is_fixed() {
        block.origin = Origin::Reloaded;
    }
}
