//! One thread of a capture, built from requests that each repeat their history.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ctxview_core::model::{Block, Category, Origin, Role, Thread};

use super::Exchange;
use super::compaction::is_servers_summary;
use super::profile::{Profile, fingerprint, is_dialogue};
use super::tasks::tasks_in;
use crate::builder::{Aligner, Key, ThreadBuilder};
use crate::outline::title_from;

/// A shorter prompt could be found in another request by chance.
const SHORTEST_QUOTE: usize = 8;

#[derive(Default)]
pub struct Conversation {
    pub builder: ThreadBuilder,
    pub id: String,
    pub name: Option<String>,
    pub session: Option<String>,
    pub parent: Option<usize>,
    pub updated: Option<i64>,
    /// The profile of the last request.
    pub last: Profile,
    pub first_prompt: Option<Arc<str>>,
    /// Arguments of the latest tool calls that may be tasks for other agents.
    pub tasks: Vec<String>,
    /// Conversations from this index on started after the last call.
    pub conversations_at_last_call: usize,
    /// A summary was asked for, and the history has not been cut yet.
    pub awaits_compaction: bool,
    aligner: Aligner,
    last_prompt: Option<Arc<str>>,
    /// The fingerprints of all dialogue so far.
    seen: HashSet<u64>,
    /// What came after the last call and was seen only in a request for a summary.
    arrived: Vec<Key>,
    /// Maps a request's last block, and the blocks of its reply, to the call.
    ends: HashMap<Key, usize>,
}

impl Conversation {
    pub fn new(id: String) -> Self {
        Self {
            id,
            ..Self::default()
        }
    }

    pub fn thread(&self) -> &Thread {
        &self.builder.thread
    }

    pub fn has_had(&self, block: &Block) -> bool {
        fingerprint(block).is_some_and(|it| self.seen.contains(&it))
    }

    /// How many blocks of a request's dialogue have been in this conversation.
    pub fn shared_with(&self, request: &Profile) -> usize {
        let dialogue = request.dialogue.iter();
        dialogue.filter(|block| self.seen.contains(block)).count()
    }

    /// Like `shared_with`, but only at the request's start.
    /// Any two conversations may share a later "go on".
    pub fn shared_start(&self, request: &Profile) -> usize {
        let dialogue = request.dialogue.iter();
        dialogue
            .take_while(|block| self.seen.contains(block))
            .count()
    }

    pub fn is_quoted_in(&self, request: &Profile) -> bool {
        let text = request.prompt.as_deref().unwrap_or_default();
        let prompts = self.first_prompt.iter().chain(&self.last_prompt);
        prompts
            .map(|prompt| prompt.trim())
            .any(|prompt| prompt.len() >= SHORTEST_QUOTE && text.contains(prompt))
    }

    /// Adds a call that is no part of a conversation, and so follows none.
    pub fn add_side_call(&mut self, mut exchange: Exchange) {
        let request = std::mem::take(&mut exchange.request);
        let request = self.aligner.align(&mut self.builder, request);
        self.builder.set_history(&request);
        exchange.call.prompt = 1;
        self.finish(exchange, &request);
    }

    pub fn add_call(&mut self, mut exchange: Exchange, profile: Profile) {
        let mut blocks = std::mem::take(&mut exchange.request);
        let is_compacted =
            self.builder.follows().is_some() && self.is_compacted_in(&blocks, &profile);
        let by_server = blocks.iter().any(is_servers_summary);
        if is_compacted {
            blocks.iter_mut().for_each(mark_if_reloaded);
            self.awaits_compaction = false;
        }

        let first_new = self.builder.next_key();
        let request = self.aligner.align(&mut self.builder, blocks);
        let arrived = std::mem::take(&mut self.arrived);
        let new = request.iter().filter(|key| **key >= first_new);
        let new = new.chain(&arrived).map(|key| self.builder.block(*key));
        let brings_prompt = new.clone().any(|block| block.category == Category::User);
        let new_tasks = tasks_in(new.chain(&exchange.reply));
        if !new_tasks.is_empty() {
            self.tasks = new_tasks;
        }
        if is_compacted {
            self.builder
                .compact(request.clone(), by_server || !brings_prompt);
        } else {
            let follows = self.call_continued_by(&request, first_new);
            self.builder.continue_from(follows);
            self.builder.set_history(&request);
        }
        self.remember(profile, &exchange.reply);
        self.finish(exchange, &request);
    }

    /// Adds a call whose request holds only what has arrived since the last reply.
    pub fn add_next_turn(&mut self, mut exchange: Exchange) {
        let last_reply = self.thread().calls().last().map_or(0, |it| it.reply.len());
        let start = self.builder.history().len() - last_reply;
        for block in std::mem::take(&mut exchange.request) {
            let key = self.aligner.draft(&mut self.builder, block);
            self.builder.extend(&[key]);
        }
        let added = self.builder.history()[start..].to_vec();
        let blocks = added.iter().map(|key| self.builder.block(*key));
        let dialogue: Vec<_> = blocks.filter_map(fingerprint).collect();
        self.seen.extend(&dialogue);
        self.seen
            .extend(exchange.reply.iter().filter_map(fingerprint));
        self.last.dialogue.extend(dialogue);
        self.last.has_history = true;
        self.finish(exchange, &added);
    }

    /// Notes a request for a summary. One that repeats the history also shows what came after the last call.
    pub fn expect_compaction(&mut self, exchange: &Exchange, profile: &Profile) {
        self.awaits_compaction = true;
        let Some(last_call) = self.builder.follows() else {
            return;
        };
        if !self.grows_into(profile) || !self.arrived.is_empty() {
            return;
        }
        let by_server = exchange.reply.iter().any(is_servers_summary);
        let instruction = profile.prompt.as_ref().filter(|_| !by_server);
        let is_instruction = |block: &&Block| Some(&block.text) == instruction;
        let dialogue = exchange
            .request
            .iter()
            .filter(|block| fingerprint(block).is_some());
        let blocks = dialogue.skip(self.last.dialogue.len());
        let has_reply = !self.thread().calls()[last_call].reply.is_empty();
        let later = blocks.skip_while(|block| has_reply && block.role == Role::Assistant);
        for block in later.filter(|block| !is_instruction(block)) {
            self.seen.extend(fingerprint(block));
            self.arrived
                .push(self.aligner.draft(&mut self.builder, block.clone()));
        }
        self.builder.extend(&self.arrived);
        let history = self.builder.history().to_vec();
        self.infer_reply(last_call, &history);
    }

    fn grows_into(&self, request: &Profile) -> bool {
        request.dialogue.starts_with(&self.last.dialogue)
    }

    fn is_compacted_in(&self, request: &[Block], profile: &Profile) -> bool {
        let mut summaries = request
            .iter()
            .filter(|block| block.category == Category::Summary);
        // Encrypted summaries all look alike.
        let is_new = |summary| match fingerprint(summary) {
            Some(summary) => !self.seen.contains(&summary),
            None => !self.last.has_summary,
        };
        summaries.any(is_new) || (self.awaits_compaction && !self.grows_into(profile))
    }

    /// The last call, unless the history was rewound to an earlier one or to the start.
    fn call_continued_by(&self, request: &[Key], first_new: Key) -> Option<usize> {
        let last = self.builder.follows()?;
        let by_model = |key: &Key| self.builder.block(*key).role == Role::Assistant;
        let Some(last_answer) = request.iter().rposition(by_model) else {
            return (!self.last.has_history).then_some(last);
        };
        let answered = request[..=last_answer].iter();
        let latest = answered.filter_map(|key| self.ends.get(key)).max().copied();
        // A rewind goes back to a reply that is known. An unknown one answers a later call.
        let is_unknown = request[last_answer] >= first_new;
        let is_passed = |call: &usize| is_unknown && !self.thread().calls()[*call].reply.is_empty();
        latest.filter(|call| !is_passed(call)).or(Some(last))
    }

    /// Without a response, a later request shows what the model answered.
    fn infer_reply(&mut self, call: usize, later: &[Key]) {
        let is_end = |key: &Key| self.ends.get(key) == Some(&call);
        let end = later.iter().rposition(is_end);
        let Some(end) = end.filter(|_| self.thread().calls()[call].reply.is_empty()) else {
            return;
        };
        let after = later[end + 1..].iter();
        let reply: Vec<_> = after
            .map(|key| (*key, self.builder.block(*key)))
            .skip_while(|(_, block)| block.role != Role::Assistant && !is_dialogue(block))
            .take_while(|(_, block)| block.origin == Origin::Model)
            .map(|(key, _)| key)
            .collect();
        self.ends.extend(reply.iter().map(|key| (*key, call)));
        self.builder.add_to_reply(call, &reply);
    }

    fn remember(&mut self, profile: Profile, reply: &[Block]) {
        self.seen.extend(&profile.dialogue);
        self.seen.extend(reply.iter().filter_map(fingerprint));
        self.last_prompt = profile.prompt.clone().or(self.last_prompt.take());
        if self.thread().calls().is_empty() && !profile.has_history {
            self.first_prompt = profile.prompt.clone();
        }
        self.last = profile;
    }

    /// Adds the call, once the builder's history is its request. `request` holds at least the end of it.
    fn finish(&mut self, exchange: Exchange, request: &[Key]) {
        let Exchange {
            call, reply, hints, ..
        } = exchange;
        self.updated = self.updated.max(call.time);
        let window = call.model.clone().zip(hints.window);
        self.builder.thread.recorded_windows.extend(window);
        if self.thread().title.is_none() {
            let blocks = request.iter().map(|key| self.builder.block(*key));
            self.builder.thread.title = title_of(blocks);
        }

        let draft = |block| self.aligner.draft(&mut self.builder, block);
        let reply: Vec<_> = reply.into_iter().map(draft).collect();
        let follows = self.builder.follows();
        self.builder.keeps_thinking = hints.keeps_thinking;
        let index = self.builder.add_call(call, &reply);
        if let Some(follows) = follows {
            self.infer_reply(follows, request);
        }
        let mut keys = request.iter();
        let end = keys.rfind(|key| is_dialogue(self.builder.block(**key)));
        self.ends
            .extend(end.into_iter().chain(&reply).map(|key| (*key, index)));
    }
}

/// The first prompt. A harness puts its own user text first, so the last such block is taken.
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
