//! Which blocks came from which line, and when they reach the model.

use std::collections::{HashMap, HashSet};

use ctxview_core::Analysis;
use ctxview_core::model::{Block, BlockId, Category, Thread};
use ctxview_core::presence::Presence;
use serde_json::Value;

use super::LineReach;
use super::summary::{LineSummary, opening};

pub struct LineBlocks<'a> {
    thread: &'a Thread,
    call: usize,
    presence: &'a Presence,
    by_line: HashMap<u32, Vec<BlockId>>,
    /// The blocks whose evidence names no line, such as a system prompt, with how they start.
    lineless: Vec<(String, BlockId)>,
    /// The lines that the file's other threads are made of.
    others: HashSet<u32>,
}

/// A thread's blocks, and then its unsent ones under the ids that follow.
pub fn every_block(thread: &Thread) -> impl Iterator<Item = (BlockId, &Block)> {
    (0..)
        .map(BlockId)
        .zip(thread.blocks().iter().chain(thread.unsent()))
}

impl<'a> LineBlocks<'a> {
    pub fn of(analysis: &'a Analysis, call: usize) -> Self {
        Self {
            thread: analysis.thread(),
            call,
            presence: analysis.presence(),
            by_line: HashMap::new(),
            lineless: Vec::new(),
            others: HashSet::new(),
        }
    }

    /// Prepares for questions about lines. `others` are the threads that share the log.
    pub fn with_lines<'b>(mut self, others: impl Iterator<Item = &'b Thread>) -> Self {
        for (id, block) in every_block(self.thread) {
            match block.line {
                Some(line) => self.by_line.entry(line).or_default().push(id),
                None => self
                    .lineless
                    .extend(opening_of(block).map(|words| (words, id))),
            }
        }
        self.others = others
            .flat_map(every_block)
            .filter_map(|(_, block)| block.line)
            .collect();
        self
    }

    pub fn of_line(&self, number: u32, summary: &LineSummary) -> (Vec<BlockId>, LineReach) {
        let blocks = match self.by_line.get(&number) {
            Some(blocks) => blocks.clone(),
            None if self.others.contains(&number) => return (Vec::new(), LineReach::OtherThread),
            None => {
                let quoted = self
                    .lineless
                    .iter()
                    .filter(|(words, _)| summary.has_opening(words));
                quoted.map(|(_, id)| *id).collect()
            }
        };
        let reach = self.reach(&blocks);
        (blocks, reach)
    }

    pub fn reach(&self, blocks: &[BlockId]) -> LineReach {
        let calls = self.thread.calls();
        let waits = |id: &BlockId| {
            id.index() >= self.thread.blocks().len()
                || calls.last().is_some_and(|call| call.reply.contains(id))
        };
        let reach = |id: &BlockId| match self.presence.first_call(*id) {
            _ if self.presence.carries(*id, self.call) => LineReach::ThisCall,
            _ if calls[self.call].reply.contains(id) => LineReach::Reply,
            Some(_) => LineReach::OtherCall,
            None if waits(id) => LineReach::NotYet,
            None => LineReach::Never,
        };
        blocks.iter().map(reach).min().unwrap_or(LineReach::Never)
    }
}

/// A tool's definition is JSON, of which a log's line holds the description as one string.
fn opening_of(block: &Block) -> Option<String> {
    if block.category != Category::ToolDefinitions {
        return opening(&block.text);
    }
    let definition: Value = serde_json::from_str(&block.text).ok()?;
    opening(definition["description"].as_str()?)
}
