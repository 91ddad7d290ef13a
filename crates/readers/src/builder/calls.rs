//! Adds calls, and works out each one's place in the conversation.

use std::collections::HashSet;

use ctxview_core::model::{BlockId, Call, CallKind, Category, Compaction, Family, Origin, Role};

use super::{Key, ThreadBuilder};

impl ThreadBuilder {
    /// Adds a call that sends the head and the history, and returns its index. The reply joins the history.
    pub fn add_call(&mut self, mut call: Call, reply: &[Key]) -> usize {
        let family = Family::of(call.model.as_deref());
        let head_rest = self.head.get(self.unchanged..).unwrap_or_default().to_vec();
        let history_start = self.unchanged.saturating_sub(self.head.len());
        let history_rest = self.history[history_start..].to_vec();

        self.fill_in(&mut call);
        let mut added = self.store_all(&head_rest, family);
        self.store_reserved_as(family);
        added.extend(self.store_all(&history_rest, family));
        let is_main = call.kind == CallKind::Main;
        if is_main {
            call.compaction = self.take_compaction(family);
        }
        call.reply = self.store_all(reply, family);

        let index = self.send(call, &added);
        self.unchanged = self.head.len() + self.history.len();
        self.extend(reply);
        if is_main {
            self.follows = Some(index);
        }
        index
    }

    /// Adds a request for a summary, which sends the head and `messages` and leaves the history alone.
    pub fn add_summary_call(&mut self, mut call: Call, messages: &[Key], reply: &[Key]) -> usize {
        let family = Family::of(call.model.as_deref());
        call.kind = CallKind::Compaction;
        self.fill_in(&mut call);
        let sequence = self.store_all(&[&self.head, messages].concat(), family);
        call.reply = self.store_all(reply, family);
        self.unchanged = 0;
        self.send(call, &sequence)
    }

    /// Adds a call whose request is the unchanged blocks and then `added`.
    fn send(&mut self, call: Call, added: &[BlockId]) -> usize {
        self.thread.add_request(self.unchanged, added);
        let by_model = || self.thinking.is_kept_by(call.model.as_deref());
        let keeps_all = self.keeps_thinking.unwrap_or_else(by_model);
        let (kept, rest) = self.thinking.apply(&self.thread, self.unchanged, keeps_all);
        self.thread.add_call_keeping(call, kept, &rest)
    }

    /// For logs that hold a reply in several records. The history is left alone.
    pub fn add_to_reply(&mut self, call: usize, keys: &[Key]) {
        let family = Family::of(self.thread.calls()[call].model.as_deref());
        self.store_reserved_as(family);
        let ids = self.store_all(keys, family);
        self.thread.call_mut(call).reply.extend(ids);
    }

    /// Gives the reserved blocks their ids now.
    pub fn store_reserved(&mut self, model: Option<&str>) {
        self.store_reserved_as(Family::of(model));
    }

    fn store_reserved_as(&mut self, family: Family) {
        let reserved = std::mem::take(&mut self.reserved);
        self.store_all(&reserved, family);
    }

    /// Gives the head to the calls from `first` on, for logs that tell it only after a reply.
    pub fn revise_head_from(&mut self, first: usize) {
        let head = self.store_all(&self.head.clone(), self.thread.latest_family());
        let blocks = self.thread.blocks().iter();
        let is_fixed: Vec<_> = blocks.map(|block| block.category.is_fixed()).collect();
        self.thread.revise(first, |sequence| {
            sequence.retain(|id| !is_fixed[id.index()]);
            sequence.splice(..0, head.iter().copied());
        });
        self.unchanged = 0;
    }

    /// A reader sets the prompt's number only in a thread that has no conversation to tell it from.
    fn fill_in(&mut self, call: &mut Call) {
        call.line = call.line.or(self.line);
        call.follows = self.follows;
        if call.prompt == 0 {
            call.prompt = self.prompt_number();
        }
    }

    /// Prompts are numbered as they lead to a call. Several that lead to one call count as one.
    fn prompt_number(&mut self) -> u32 {
        let continued = self
            .follows
            .map_or(1, |call| self.thread.calls()[call].prompt);
        let histories = self.replaced_histories().iter().chain([&self.history]);
        let prompt = histories.rev().find_map(|it| self.unanswered_prompt_in(it));
        let Some(prompt) = prompt else {
            return continued;
        };
        let next = self.prompt_numbers.len() as u32 + 1;
        // A compaction can leave an old prompt as the newest message.
        continued.max(*self.prompt_numbers.entry(prompt).or_insert(next))
    }

    /// The newest prompt after the model's last stored block.
    fn unanswered_prompt_in(&self, history: &[Key]) -> Option<Key> {
        let is_answer = |key: Key| self.is_stored(key) && self.block(key).role == Role::Assistant;
        let is_prompt = |key: &Key| {
            let block = self.block(*key);
            let is_typed = block.category == Category::User && block.origin == Origin::Typed;
            self.draft_of(*key).is_prompt.unwrap_or(is_typed)
        };
        let unanswered = history.iter().rev().take_while(|key| !is_answer(**key));
        unanswered.map(|key| self.original_of(*key)).find(is_prompt)
    }

    /// The histories that compactions have replaced since the call that the next one follows.
    fn replaced_histories(&self) -> &[Vec<Key>] {
        let histories = self
            .compaction
            .and_then(|it| self.compacted.get(it.first..));
        histories.unwrap_or_default()
    }

    /// With no call before it, there is nothing that a compaction could be seen to change.
    fn take_compaction(&mut self, family: Family) -> Option<Compaction> {
        let before = self.replaced_histories().concat();
        let automatic = self.compaction.take()?.automatic;
        let mut known = HashSet::<BlockId>::new();
        if let Some(followed) = self.follows {
            known.extend(self.thread.request_at(followed));
            known.extend(&self.thread.calls()[followed].reply);
        }
        let history = self.history.iter();
        let kept: HashSet<_> = history.map(|key| self.original_of(*key)).collect();

        let mut swept = Vec::new();
        for key in before {
            let original = self.original_of(key);
            let is_known = |key| self.id_of(key).is_some_and(|id| known.contains(&id));
            if is_known(key) || is_known(original) || self.block(key).origin == Origin::Compaction {
                continue;
            }
            if !kept.contains(&original) {
                let id = self.store(key, family);
                known.insert(id);
                swept.push(id);
            }
        }
        self.follows.map(|_| Compaction { automatic, swept })
    }
}
