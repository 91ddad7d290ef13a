//! What is compared to tell whether two requests belong to one conversation.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use ctxview_core::model::{Block, Category, Role};
use rustc_hash::FxBuildHasher;

use super::shape::RESPONSE_SCHEMA;

const OPENING_BYTES: usize = 200;
/// A summary calls itself one within this many words.
const SUMMARY_WORDS: usize = 5;

#[derive(Clone, Default)]
pub struct Profile {
    /// How the system prompt opens. Dates and passages further down change from call to call.
    pub system: String,
    /// A hash of the names of the tools, if there are any.
    pub tools: Option<u64>,
    /// A fingerprint of each block that is part of the dialogue.
    pub dialogue: Vec<u64>,
    /// Whether the request carries anything that the model said before.
    pub has_history: bool,
    pub has_summary: bool,
    /// A message before the prompt calls itself a summary. That is enough to join a thread, but not for a label.
    pub mentions_summary: bool,
    /// The last thing said in the person's name, if the model has not answered it yet.
    pub prompt: Option<Arc<str>>,
}

impl Profile {
    pub fn of(blocks: &[Block]) -> Self {
        let all = |category| {
            blocks
                .iter()
                .filter(move |block| block.category == category)
        };
        // The longest part is used: a short one may hold a billing line or a greeting that every agent shares.
        let system = all(Category::System)
            .filter(|block| block.name.as_deref() != Some(RESPONSE_SCHEMA))
            .max_by_key(|block| block.text.len());
        let first_line = system.and_then(|block| block.text.trim_start().lines().next());
        let tools: Vec<_> = all(Category::ToolDefinitions)
            .map(|block| &block.name)
            .collect();
        let unanswered = blocks
            .iter()
            .rev()
            .take_while(|block| block.role != Role::Assistant);
        let mut prompts = unanswered.filter(|block| block.category == Category::User);
        let earlier = all(Category::User).rev().skip(1);
        let is_summary = |block: &Block| {
            let mut words = block.text.split_whitespace().take(SUMMARY_WORDS);
            words.any(|word| word.to_lowercase().contains("summary"))
        };
        Self {
            mentions_summary: earlier.last().is_some_and(is_summary),
            system: opening(first_line.unwrap_or_default()).to_owned(),
            tools: (!tools.is_empty()).then(|| hash(&tools)),
            dialogue: blocks.iter().filter_map(fingerprint).collect(),
            has_history: blocks.iter().any(|block| block.role == Role::Assistant),
            has_summary: all(Category::Summary).next().is_some(),
            prompt: prompts
                .find(|block| !block.text.is_empty())
                .map(|block| block.text.clone()),
        }
    }

    pub fn has_head_of(&self, other: &Self) -> bool {
        self.system == other.system && self.tools == other.tools
    }

    /// Whether both requests could come from one agent, whose prompt or tools may have changed between them.
    pub fn resembles(&self, other: &Self) -> bool {
        self.system == other.system || (self.tools.is_some() && self.tools == other.tools)
    }
}

pub fn opening(text: &str) -> &str {
    &text[..text.floor_char_boundary(OPENING_BYTES)]
}

/// Instruction files and reminders are left out, as every conversation in a project has the same.
pub fn is_dialogue(block: &Block) -> bool {
    use Category::*;
    matches!(
        block.category,
        User | Assistant | ToolCalls | ToolResults | Summary
    )
}

pub fn fingerprint(block: &Block) -> Option<u64> {
    let is_distinctive = !block.text.is_empty() || block.tool_call_id.is_some();
    (is_dialogue(block) && is_distinctive)
        .then(|| hash((block.category, &block.tool_call_id, &block.text)))
}

pub fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
