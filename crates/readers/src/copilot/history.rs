//! The messages that an agent's next request would carry.

use std::collections::HashMap;

use ctxview_core::count::Family;
use ctxview_core::model::{Block, BlockId, Category, Role, Thread};

use super::Event;

#[derive(Clone)]
struct Item {
    block: Block,
    /// Set once a call has carried it.
    id: Option<BlockId>,
    event: usize,
    /// For a tool call or result, the call's place among all tool calls.
    rank: Option<usize>,
}

#[derive(Default)]
pub struct History {
    items: Vec<Item>,
    ranks: HashMap<String, usize>,
    tool_calls: usize,
    /// Tool calls below this rank were cleared, and so are results that come for them.
    cleared_ranks: usize,
    /// What each compaction took out, by its event, in case the session is rewound past it.
    compacted: Vec<(usize, Vec<Item>)>,
}

impl History {
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn ends_with_reply(&self) -> bool {
        self.items
            .last()
            .is_some_and(|item| item.block.role == Role::Assistant)
    }

    pub fn push(&mut self, blocks: Vec<Block>, event: Event) {
        self.extend(blocks, event, true);
    }

    pub fn extend(&mut self, blocks: Vec<Block>, event: Event, opens_message: bool) {
        for mut item in message(blocks, event, opens_message) {
            if let Some(call) = &item.block.tool_call_id {
                item.rank = Some(self.tool_calls);
                self.ranks.insert(call.clone(), self.tool_calls);
                self.tool_calls += 1;
            }
            self.items.push(item);
        }
    }

    /// Results are logged as they finish, and sent in the order of their calls, right after the reply.
    pub fn insert_result(&mut self, blocks: Vec<Block>, event: Event) {
        let call = blocks.first().and_then(|block| block.tool_call_id.as_ref());
        let rank = call.and_then(|call| self.ranks.get(call)).copied();
        if rank.is_some_and(|rank| rank < self.cleared_ranks) {
            return;
        }
        let goes_before = |item: &Item| {
            let is_earlier = item.rank.is_some() && item.rank <= rank;
            rank.is_none() || is_earlier || item.block.role == Role::Assistant
        };
        let at = self.items.iter().rposition(goes_before);
        let at = at.map_or(self.items.len(), |at| at + 1);
        let is_own_message = blocks.first().is_some_and(|block| block.role == Role::Tool);
        let items = message(blocks, event, is_own_message).map(|item| Item { rank, ..item });
        self.items.splice(at..at, items);
    }

    /// Takes back the message of an event, if no call has carried it.
    pub fn withdraw(&mut self, event: usize) {
        self.items
            .retain(|item| item.event != event || item.id.is_some());
    }

    pub fn drop_thinking(&mut self) {
        self.items
            .retain(|item| item.block.category != Category::Thinking);
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.compacted.clear();
        self.cleared_ranks = self.tool_calls;
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// How many blocks came before an event, with the results of their tool calls.
    pub fn len_before(&self, event: usize) -> usize {
        let is_later = |item: &Item| {
            item.event > event
                && !matches!(
                    item.block.category,
                    Category::ToolResults | Category::Summary
                )
        };
        self.items.iter().position(is_later).unwrap_or(self.len())
    }

    /// The ids of the blocks in `range`, which enter the thread if they are new.
    pub fn store(
        &mut self,
        range: std::ops::Range<usize>,
        thread: &mut Thread,
        family: Family,
    ) -> Vec<BlockId> {
        let id_of = |item: &mut Item| {
            *item
                .id
                .get_or_insert_with(|| thread.add_block(item.block.clone(), family))
        };
        self.items[range].iter_mut().map(id_of).collect()
    }

    pub fn unsent(&self) -> impl Iterator<Item = Block> {
        let unsent = self.items.iter().filter(|item| item.id.is_none());
        unsent.map(|item| item.block.clone())
    }

    pub fn compact(&mut self, length: usize, summary: Block, event: Event) {
        let removed = self
            .items
            .splice(..length, message(vec![summary], event, true));
        self.compacted.push((event.number, removed.collect()));
    }

    /// Removes the oldest replies with their results, until `messages` have gone. The last reply stays.
    pub fn truncate(&mut self, messages: u64) {
        let opens_reply =
            |item: &Item| item.block.role == Role::Assistant && item.block.opens_message;
        let last_reply = self.items.iter().rposition(opens_reply).unwrap_or(0);
        let newest = self.items.split_off(last_reply);
        let (mut removed, mut is_removing) = (0, false);
        self.items.retain(|item| {
            if opens_reply(item) {
                is_removing = removed < messages;
            }
            let is_result = item.block.category == Category::ToolResults;
            let goes = is_removing && (is_result || item.block.role == Role::Assistant);
            removed += u64::from(goes && (is_result || opens_reply(item)));
            !goes
        });
        self.items.extend(newest);
    }

    /// Forgets an event and all that came after it. Says whether that undid a compaction.
    pub fn rewind(&mut self, event: usize) -> bool {
        let compactions = self.compacted.len();
        while let Some((_, removed)) = self.compacted.pop_if(|(at, _)| *at >= event) {
            self.items.splice(..0, removed);
        }
        self.items.retain(|item| item.event < event);
        self.compacted.len() < compactions
    }
}

fn message(blocks: Vec<Block>, event: Event, opens: bool) -> impl Iterator<Item = Item> {
    blocks
        .into_iter()
        .enumerate()
        .map(move |(index, block)| Item {
            block: Block {
                line: Some(event.line),
                opens_message: opens && index == 0,
                ..block
            },
            id: None,
            event: event.number,
            rank: None,
        })
}
