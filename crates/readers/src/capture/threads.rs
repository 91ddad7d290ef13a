//! Sorts requests into conversations, with one more thread for the calls beside them.

use std::sync::LazyLock;

use ctxview_core::model::{CallKind, Thread};

use super::conversation::Conversation;
use super::labels::{Splits, Summaries, label, label_in_project, label_later};
use super::profile::{Profile, hash};
use super::{Exchange, Hints, call_kind, side_prompts, tasks};
use crate::Outline;
use crate::side_requests::SIDE_THREAD;

/// How many conversations a request is compared with, so that time grows linearly with the capture.
const MOST_OPEN: usize = 256;

pub struct Threads {
    pub project: Option<String>,
    conversations: Vec<Conversation>,
    /// The conversations that may go on, with the one that was last called at the end.
    open: Vec<usize>,
    side_calls: Conversation,
    summaries: Summaries,
    splits: Splits,
}

impl Default for Threads {
    fn default() -> Self {
        let mut side_calls = Conversation::new(SIDE_THREAD.into());
        side_calls.builder.thread.title = Some("Side requests".into());
        side_calls.parent = Some(0);
        Self {
            project: None,
            conversations: Vec::new(),
            open: Vec::new(),
            side_calls,
            summaries: Summaries::default(),
            splits: Splits::default(),
        }
    }
}

impl Threads {
    pub fn add(&mut self, mut exchange: Exchange) {
        exchange.request = label(exchange.request, &mut self.splits);
        self.mark_summaries_and_lines(&mut exchange);
        let profile = Profile::of(&exchange.request);
        let nearest = self.nearest(&profile, &exchange.hints);
        let conversation = nearest.map(|index| &self.conversations[index]);
        exchange.call.kind = call_kind::kind_of(&exchange, &profile, conversation);
        if exchange.call.kind == CallKind::Main {
            let continued =
                nearest.filter(|index| self.continues(*index, &profile, &exchange.hints));
            let index = continued.unwrap_or_else(|| self.start(&profile, &exchange.hints));
            return self.add_main_call(index, exchange, profile);
        }
        if exchange.call.kind == CallKind::Compaction {
            self.summaries.expect(&exchange.reply);
            if let Some(index) = nearest {
                self.conversations[index].expect_compaction(&exchange, &profile);
            }
        }
        let conversation = nearest.map(|index| &self.conversations[index]);
        side_prompts::mark(&mut exchange, &profile, conversation);
        self.side_calls.add_side_call(exchange);
    }

    /// Adds a call that follows the last main one, and whose request holds only what has arrived since.
    pub fn add_next_turn(&mut self, mut exchange: Exchange) {
        exchange.request = label_later(exchange.request);
        self.mark_summaries_and_lines(&mut exchange);
        if let Some(index) = self.open.last() {
            self.conversations[*index].add_next_turn(exchange);
        }
    }

    fn mark_summaries_and_lines(&mut self, exchange: &mut Exchange) {
        self.summaries.label(&mut exchange.request);
        for block in exchange.request.iter_mut().chain(&mut exchange.reply) {
            block.line = exchange.call.line;
            label_in_project(block, self.project.as_deref());
        }
    }

    /// The conversation that a request has most to do with. Of equals, the one that was last called.
    fn nearest(&self, request: &Profile, hints: &Hints) -> Option<usize> {
        let may_hold = |index: &usize| {
            let conversation = &self.conversations[*index];
            conversation.name == hints.thread && conversation.session == hints.session
        };
        let nearness = |index: &usize| {
            let conversation = &self.conversations[*index];
            let last = &conversation.last;
            let is_compacted = conversation.awaits_compaction && request.resembles(last);
            let end = last.dialogue.last();
            (
                conversation.shared_start(request),
                conversation.shared_with(request),
                end.is_some_and(|end| request.dialogue.contains(end)),
                is_compacted,
                request.has_head_of(last),
                request.system == last.system,
                conversation.is_quoted_in(request),
            )
        };
        self.open
            .iter()
            .copied()
            .filter(may_hold)
            .max_by_key(nearness)
    }

    fn continues(&self, index: usize, request: &Profile, hints: &Hints) -> bool {
        let conversation = &self.conversations[index];
        let last = &conversation.last;
        let shares = conversation.shared_with(request) > 0;
        let is_compacted =
            conversation.awaits_compaction || request.has_summary || request.mentions_summary;
        if hints.thread.is_some() || (is_compacted && request.resembles(last)) {
            return true;
        }
        if request.has_history {
            return shares || request.has_head_of(last);
        }
        // A request without history starts a conversation, or starts this one again.
        let is_own_session = hints.session.is_some() && conversation.parent.is_none();
        let asks_again = request.prompt == last.prompt || (shares && request.tools.is_none());
        request.has_head_of(last) && (is_own_session || (asks_again && !last.has_history))
    }

    fn start(&mut self, request: &Profile, hints: &Hints) -> usize {
        let index = self.conversations.len();
        let mut conversation = Conversation::new((index + 1).to_string());
        conversation.builder.thread.project = self.project.clone();
        conversation.name = hints.thread.clone();
        conversation.session = hints.session.clone();
        conversation.parent = self.parent_of(request, hints);
        conversation.builder.thread.is_sub_agent = conversation.parent.is_some();
        self.conversations.push(conversation);
        index
    }

    fn parent_of(&self, request: &Profile, hints: &Hints) -> Option<usize> {
        let find = |is_parent: &dyn Fn(&Conversation) -> bool| {
            let mut open = self.open.iter().copied();
            open.rfind(|index| is_parent(&self.conversations[*index]))
        };
        let prompt = request.prompt.as_deref().filter(|_| !request.has_history);
        let is_named = |other: &Conversation| hints.parent.is_some() && other.name == hints.parent;
        let gave_task = |other: &Conversation| {
            other.session == hints.session
                && prompt.is_some_and(|prompt| tasks::is_among(prompt, &other.tasks))
        };
        let leads_session = |other: &Conversation| {
            hints.session.is_some() && other.session == hints.session && other.parent.is_none()
        };
        find(&is_named)
            .or_else(|| find(&gave_task))
            .or_else(|| find(&leads_session))
    }

    fn add_main_call(&mut self, index: usize, exchange: Exchange, profile: Profile) {
        let count = self.conversations.len();
        let Some((conversation, later)) = self.conversations[index..].split_first_mut() else {
            return;
        };
        conversation.add_call(exchange, profile);
        // Without responses, the call that started a sub-agent shows only after the sub-agent has run.
        let known = conversation
            .conversations_at_last_call
            .saturating_sub(index + 1);
        for other in later.iter_mut().skip(known) {
            let prompt = other.first_prompt.as_deref();
            if prompt.is_some_and(|prompt| tasks::is_among(prompt, &conversation.tasks)) {
                other.parent.get_or_insert(index);
                other.builder.thread.is_sub_agent = true;
            }
        }
        conversation.conversations_at_last_call = count;
        self.open.retain(|open| *open != index);
        self.open.push(index);
        if self.open.len() > MOST_OPEN {
            self.open.remove(0);
        }
    }

    pub fn has_only_side_calls(&self) -> bool {
        self.conversations.is_empty() && !self.side_calls.thread().calls().is_empty()
    }

    /// The threads that have calls, each with its id. The first has none.
    fn listed(&self) -> impl Iterator<Item = (Option<&str>, &Conversation)> {
        let all = self.conversations.iter().chain([&self.side_calls]);
        all.filter(|conversation| !conversation.thread().calls().is_empty())
            .enumerate()
            .map(|(index, it)| ((index > 0).then_some(it.id.as_str()), it))
    }

    pub fn all(&self) -> Vec<(Option<&str>, &Thread)> {
        static EMPTY: LazyLock<Thread> = LazyLock::new(Thread::default);
        let threads: Vec<_> = self.listed().map(|(id, it)| (id, it.thread())).collect();
        if threads.is_empty() {
            return vec![(None, &EMPTY)];
        }
        threads
    }

    pub fn outlines(&self) -> Vec<Outline> {
        // Keys are compared across files, so they hold something of this file's own.
        let key = |it: &Conversation| format!("{}-{:x}", it.id, hash(&it.last.dialogue));
        let outline = |(id, conversation): (Option<&str>, &Conversation)| {
            let parent = conversation
                .parent
                .and_then(|index| self.conversations.get(index));
            Outline {
                id: id.map(str::to_owned),
                title: conversation.thread().title.clone(),
                project: self.project.clone(),
                updated: conversation.updated,
                key: Some(key(conversation)),
                parent_key: parent.map(key),
                is_beside: id == Some(SIDE_THREAD),
                ..Outline::default()
            }
        };
        self.listed().map(outline).collect()
    }
}
