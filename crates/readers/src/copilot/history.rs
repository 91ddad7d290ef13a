//! The ways in which Copilot changes the messages of the next request, other than by adding one.

use std::collections::HashMap;

use ctxview_core::model::{Block, Category, Role};

use crate::builder::{Key, ThreadBuilder};

/// Results are logged as they finish, and sent in the order of their calls, right after the reply.
#[derive(Default)]
pub struct ResultOrder {
    /// Keys rise in the order of the calls.
    calls: HashMap<String, Key>,
    /// Earlier tool calls were cleared, and so are results that come for them.
    pub cleared_before: Key,
}

impl ResultOrder {
    pub fn note_calls(&mut self, builder: &ThreadBuilder, reply: &[Key]) {
        let call = |key: &Key| Some((builder.block(*key).tool_call_id.clone()?, *key));
        self.calls.extend(reply.iter().filter_map(call));
    }

    pub fn insert(&self, builder: &mut ThreadBuilder, mut result: Vec<Block>) {
        let call_of = |block: &Block| self.calls.get(block.tool_call_id.as_ref()?).copied();
        let Some(first) = result.first_mut() else {
            return;
        };
        first.opens_message = first.role == Role::Tool;
        let call = call_of(first);
        if call.is_some_and(|call| call < self.cleared_before) {
            return;
        }
        let goes_before = |key: &Key| {
            let block = builder.block(*key);
            let is_earlier = call_of(block).is_some_and(|other| Some(other) <= call);
            call.is_none() || is_earlier || block.role == Role::Assistant
        };
        let history = builder.history();
        let before = history.iter().rposition(goes_before);
        let at = before.map_or(history.len(), |at| at + 1);
        let keys = builder.draft_all(result);
        builder.insert(at, &keys);
    }
}

/// Takes a message back, if no call has carried it.
pub fn withdraw(builder: &mut ThreadBuilder, message: &[Key]) {
    if message.iter().any(|key| !builder.is_stored(*key)) {
        builder.retain(|key, _| !message.contains(&key));
    }
}

/// How many blocks of the history were drafted before `first_later`, with the results of their tool calls.
pub fn length_before(builder: &ThreadBuilder, first_later: Key) -> usize {
    let is_earlier = |key: &&Key| {
        let category = builder.block(**key).category;
        **key < first_later || matches!(category, Category::ToolResults | Category::Summary)
    };
    builder.history().iter().take_while(is_earlier).count()
}

/// The history without its oldest replies and their results, `messages` in all. The last reply stays.
pub fn without_oldest_replies(builder: &ThreadBuilder, messages: u64) -> Vec<Key> {
    let opens_reply = |key: &Key| {
        let block = builder.block(*key);
        block.role == Role::Assistant && block.opens_message
    };
    let last_reply = builder.history().iter().rposition(opens_reply);
    let (older, newest) = builder.history().split_at(last_reply.unwrap_or(0));
    let mut kept = Vec::new();
    let (mut removed, mut is_removing) = (0, false);
    for key in older {
        if opens_reply(key) {
            is_removing = removed < messages;
        }
        let block = builder.block(*key);
        let is_result = block.category == Category::ToolResults;
        if is_removing && (is_result || block.role == Role::Assistant) {
            removed += u64::from(is_result || opens_reply(key));
        } else {
            kept.push(*key);
        }
    }
    kept.extend(newest);
    kept
}
