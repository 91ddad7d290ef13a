//! A conversation that only grows, for logs in which each reply is one call.

use std::collections::{HashSet, VecDeque};

use ctxview_core::model::{Block, Call, Category, Missing, Problem, Thread};

use crate::builder::{Key, ThreadBuilder};
use crate::database::ThreadReading;
use crate::gaps;
use crate::outline::{Outline, title_from};

/// What a harness adds at each call, where its log holds only the dialogue.
pub const HARNESS_PARTS: [Missing; 3] = [
    Missing::SystemPrompt,
    Missing::ToolDefinitions,
    Missing::InstructionFiles,
];

#[derive(Default)]
pub struct Dialogue {
    pub builder: ThreadBuilder,
    /// The tool calls of the last reply that have no result yet.
    unanswered: VecDeque<String>,
    /// The tool calls that a later call carried without their result.
    lacking_results: HashSet<String>,
    has_system: bool,
    made_up_ids: usize,
}

impl Dialogue {
    /// For a session that is at hand whole, in the record on `line`.
    pub fn of_session(outline: Outline, line: Option<u32>) -> Self {
        Self {
            builder: ThreadBuilder::of_session(outline, line),
            ..Self::default()
        }
    }

    /// Adds a message to the history.
    pub fn add(&mut self, blocks: Vec<Block>) -> Vec<Key> {
        let keys = self.draft(blocks);
        self.builder.extend(&keys);
        keys
    }

    /// Drafts a message. A result without an id answers the oldest call that has none.
    pub fn draft(&mut self, mut blocks: Vec<Block>) -> Vec<Key> {
        let mut answered = None;
        for block in &mut blocks {
            match (block.category, &block.tool_call_id) {
                (Category::System, _) => self.has_system = true,
                (Category::User, _) if self.builder.thread.title.is_none() => {
                    self.builder.thread.title = title_from(&block.text);
                }
                (Category::ToolResults, None) => {
                    answered = self.unanswered.pop_front().or(answered);
                    block.tool_call_id = answered.clone();
                }
                (Category::ToolResults, Some(id)) => self.unanswered.retain(|own| own != id),
                (Category::ToolCalls, _) => {
                    self.made_up_ids += 1;
                    let made_up = || format!("call-{}", self.made_up_ids);
                    let id = block.tool_call_id.get_or_insert_with(made_up);
                    self.unanswered.push_back(id.clone());
                }
                _ => {}
            }
        }
        self.builder.draft_message(blocks)
    }

    /// Adds the call that `reply` answered. `usually_missing` is said unless the log has held it.
    pub fn add_call(
        &mut self,
        mut call: Call,
        usually_missing: &[Missing],
        reply: Vec<Block>,
    ) -> Vec<Key> {
        self.lacking_results.extend(self.unanswered.drain(..));
        let is_lacking = |part: &Missing| match part {
            Missing::SystemPrompt | Missing::InstructionFiles => !self.has_system,
            Missing::ToolDefinitions => self.builder.head().is_empty(),
            Missing::ToolResults => !self.lacking_results.is_empty(),
            _ => true,
        };
        let candidates = usually_missing.iter().copied();
        let candidates = candidates.chain([Missing::ToolResults]);
        call.missing.extend(candidates.filter(is_lacking));
        call.missing
            .extend(gaps::starts_late(&self.builder).then_some(Missing::EarlierMessages));
        let reply = self.draft(reply);
        self.builder.add_call(call, &reply);
        reply
    }

    /// Takes out the thinking since the last prompt, for a harness that sends only that of the present one.
    pub fn forget_thinking(&mut self) {
        let category = |key: &Key| self.builder.block(*key).category;
        let history = self.builder.history();
        let start = history
            .iter()
            .rposition(|key| category(key) == Category::User);
        let start = start.unwrap_or(0);
        let mut kept = history[start..].to_vec();
        kept.retain(|key| category(key) != Category::Thinking);
        self.builder.truncate(start);
        self.builder.extend(&kept);
    }

    /// Replaces the history with the one that a compaction or a cut left.
    pub fn compact(&mut self, history: Vec<Key>) {
        let ids = history
            .iter()
            .map(|key| &self.builder.block(*key).tool_call_id);
        let ids: HashSet<_> = ids.flatten().collect();
        self.lacking_results.retain(|id| ids.contains(id));
        self.unanswered.retain(|id| ids.contains(id));
        self.builder.compact(history, true);
    }

    pub fn thread(&self) -> &Thread {
        &self.builder.thread
    }

    pub fn problems(&self) -> Vec<Problem> {
        gaps::problems(self.thread())
    }

    pub fn finish(self) -> ThreadReading {
        let (thread, mut problems) = self.builder.finish();
        problems.extend(gaps::problems(&thread));
        (thread, problems)
    }
}
