//! Turns the entries of one agent into calls.

use std::collections::{HashMap, HashSet};

use ctxview_core::model::{Call, Compaction, Missing, Role, Thread};
use serde_json::Value;

use super::entry::{Entry, EntryReader};
use super::layout::Layout;
use super::messages::{prompt_title, usage_in};
use super::pieces::{PieceId, Pieces};
use super::route::Route;
use super::tree::{ROOT, Tree};
use crate::json::{Fields, seconds_in};

/// What a log without system messages lacks.
const WHOLE_HEAD: [Missing; 4] = [
    Missing::SystemPrompt,
    Missing::ToolDefinitions,
    Missing::InstructionFiles,
    Missing::SkillList,
];

#[derive(Default)]
pub struct Agent {
    pub thread: Thread,
    tree: Tree,
    pieces: Pieces,
    layout: Layout,
    /// The call that each reply answers, by entry.
    calls: HashMap<usize, usize>,
    /// The number of each prompt that led to a call, by entry.
    prompts: HashMap<usize, u32>,
}

impl Agent {
    pub fn has_read(&self, record: &Value) -> bool {
        record
            .text("id")
            .and_then(|id| self.tree.find(id))
            .is_some()
    }

    pub fn read(&mut self, record: &Value, line: u32, inherited: bool) {
        let entry = self.entry_reader(line).entry(record);
        let parent = self.tree.parent_of(record);
        let index = self.tree.add(record.text("id"), parent, entry);
        let time = seconds_in(&record["timestamp"]);
        self.follow_up(&record["message"], time, parent, index, line, inherited);
    }

    /// Reads a message of a sub-agent, which has no entry around it.
    pub fn read_message(&mut self, message: &Value, line: u32, inherited: bool) {
        let entry = self.entry_reader(line).message(message);
        let parent = self.tree.newest();
        let index = self.tree.add(None, parent, entry);
        self.follow_up(message, None, parent, index, line, inherited);
    }

    pub fn pause(&mut self) {
        let route = &self.layout.route;
        let mut next = self.layout.clone();
        next.move_to(self.tree.newest(), route, &self.tree, &self.pieces);
        let unsent = next
            .sequence()
            .into_iter()
            .filter(|piece| !self.pieces.is_stored(*piece))
            .map(|piece| self.pieces.as_sent(piece, route));
        self.thread.set_unsent(unsent.collect());
    }

    fn entry_reader(&mut self, line: u32) -> EntryReader<'_> {
        EntryReader {
            pieces: &mut self.pieces,
            tree: &self.tree,
            project: self.thread.project.as_deref(),
            line,
        }
    }

    fn follow_up(
        &mut self,
        message: &Value,
        entry_time: Option<i64>,
        parent: usize,
        index: usize,
        line: u32,
        inherited: bool,
    ) {
        let usage = usage_in(&message["usage"]);
        match self.tree.entry(index) {
            Entry::Prompt(_) if self.thread.title.is_none() => {
                self.thread.title = prompt_title(&message["content"]);
            }
            // A broken reply without usage was refused, or never asked for.
            Entry::Reply(reply) if !reply.is_broken || usage.is_some() => {
                let call = Call {
                    model: message.text("model").map(str::to_owned),
                    response_id: message.text("responseId").map(str::to_owned),
                    line: Some(line),
                    // A message has the start of its request, in milliseconds.
                    time: (message["timestamp"].as_i64().map(|time| time / 1000)).or(entry_time),
                    usage,
                    inherited,
                    ..Call::default()
                };
                self.add_call(call, &Route::of(message), parent, index);
            }
            _ => {}
        }
    }

    fn add_call(&mut self, mut call: Call, route: &Route, parent: usize, reply: usize) {
        self.layout.move_to(parent, route, &self.tree, &self.pieces);
        self.layout.close();
        let request = self.layout.sequence();
        let sequence = self.pieces.store(&request, route, &mut self.thread);

        let previous = self
            .tree
            .ancestry(parent)
            .find(|index| self.calls.contains_key(index));
        call.follows = previous.and_then(|index| self.calls.get(&index).copied());
        call.prompt = self.prompt_number(previous, parent, call.follows);
        call.compaction = self.compaction(previous.unwrap_or(ROOT), parent, &request, route);
        if !self.layout.has_system {
            call.missing = WHOLE_HEAD.to_vec();
        }
        let pieces = self.tree.entry(reply).pieces();
        call.reply = self.pieces.store(pieces, route, &mut self.thread);
        self.calls
            .insert(reply, self.thread.add_call(call, &sequence));
        self.layout.move_to(reply, route, &self.tree, &self.pieces);
    }

    fn prompt_number(
        &mut self,
        previous: Option<usize>,
        leaf: usize,
        follows: Option<usize>,
    ) -> u32 {
        let new_prompt = self
            .tree
            .ancestry(leaf)
            .take_while(|index| Some(*index) != previous)
            .find(|index| matches!(self.tree.entry(*index), Entry::Prompt(_)));
        if let (None, Some(follows)) = (new_prompt, follows) {
            return self.thread.calls()[follows].prompt;
        }
        let next = self.prompts.len() as u32 + 1;
        *self
            .prompts
            .entry(new_prompt.unwrap_or(ROOT))
            .or_insert(next)
    }

    /// The compaction between the reply at `previous` and the request that ends at `leaf`.
    fn compaction(
        &mut self,
        previous: usize,
        leaf: usize,
        request: &[PieceId],
        route: &Route,
    ) -> Option<Compaction> {
        let tree = &self.tree;
        let at = tree
            .ancestry(leaf)
            .take_while(|index| *index > previous)
            .find(|index| matches!(tree.entry(*index), Entry::Compaction { .. }))?;
        let sent: HashSet<_> = request.iter().collect();
        let mut swept = Layout::uncompacted(previous, leaf, route, tree, &self.pieces);
        swept.retain(|piece| {
            !sent.contains(piece) && self.pieces.block(*piece).role != Role::Assistant
        });
        // The trigger is not logged. Only pi itself compacts and then goes on without a new prompt.
        let automatic = !tree
            .ancestry(leaf)
            .take_while(|index| *index > at)
            .any(|index| matches!(tree.entry(index), Entry::Prompt(_)));
        Some(Compaction {
            automatic,
            swept: self.pieces.store(&swept, route, &mut self.thread),
        })
    }
}
