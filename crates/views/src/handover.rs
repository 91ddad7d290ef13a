//! What passed between a parent and a sub-agent. Not every format links the two by an id, so they
//! are matched by their words.

use std::cmp::Reverse;
use std::collections::HashSet;

use ctxview_core::Analysis;
use ctxview_core::mask::MaskedText;
use ctxview_core::model::{Block, BlockId, Category, Delegation, Role, Thread, Tokens};
use ctxview_core::phrase::{Phrase, readable, unescaped};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::helpers::{numbered, replied_tool_calls};

const LONGEST_EXCERPT: usize = 240;
/// An answer is recognised by its first words, as a harness may cut it short.
const ANSWER_WORDS: usize = 12;
const DELEGATING_TOOLS: [&str; 4] = ["agent", "task", "delegate", "spawn"];
/// Words by which a result only confirms that a sub-agent has started.
const RECEIPTS: [&str; 5] = [
    "dispatched",
    "launched",
    "in background",
    "\"task_name\"",
    "\"agent_id\"",
];

/// A block of the parent that holds what passed between the two.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Handover {
    pub block: BlockId,
    pub tokens: Tokens,
    pub excerpt: MaskedText,
    /// The parent's first call that carries the block.
    pub first_call: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Trace {
    pub started_at: Option<usize>,
    pub went_in: Option<Handover>,
    pub came_back: Option<Handover>,
}

/// A parent's tool calls, any of which may have started a sub-agent.
pub(crate) struct Delegations<'a> {
    parent: &'a Analysis,

    candidates: Vec<Candidate>,
    claimed: HashSet<BlockId>,
}

struct Candidate {
    call: usize,
    block: BlockId,
    arguments: Vec<String>,
    has_delegating_name: bool,
}

impl Candidate {
    /// The length and the index of the longest argument that `task` contains. A single word, such as the
    /// agent's name, counts as length 0: it decides only when the task is encrypted.
    fn best_argument(&self, task: &str) -> Option<(usize, usize)> {
        let arguments = self.arguments.iter().map(|text| text.trim()).enumerate();
        let held = arguments.filter(|(_, text)| {
            let is_evidence = self.has_delegating_name || text.len() * 2 >= task.len();
            is_evidence && !text.is_empty() && task.contains(text)
        });
        let length = |text: &str| usize::from(text.contains(char::is_whitespace)) * text.len();
        held.map(|(place, text)| (length(text), place)).max()
    }
}

impl<'a> Delegations<'a> {
    pub fn of(parent: &'a Analysis) -> Self {
        let thread = parent.thread();
        let candidates = replied_tool_calls(thread).map(|(call, id)| {
            let block = thread.block(id);
            let name = block.name.as_deref().unwrap_or_default().to_lowercase();
            Candidate {
                call,
                block: id,
                arguments: arguments(&block.text),
                has_delegating_name: DELEGATING_TOOLS.iter().any(|word| name.contains(word)),
            }
        });
        Self {
            parent,
            candidates: candidates.collect(),
            claimed: HashSet::new(),
        }
    }

    /// `first` is the child's first call of its own.
    pub fn trace(&mut self, child: &Thread, first: usize) -> Trace {
        if let Some(stored) = child.lesson.as_ref().and_then(|it| it.delegation) {
            return self.restore(stored, child, first);
        }
        self.match_words(child, first)
    }

    /// Where a frozen lesson's words still agree with what it stored, they give the better excerpts.
    fn restore(&mut self, stored: Delegation, child: &Thread, first: usize) -> Trace {
        let matched = self.match_words(child, first);
        let handover = |id: BlockId, matched: Option<Handover>| {
            let words = || self.parent.shown().block(id).decoded(readable);
            let matched = matched.filter(|it| it.block == id);
            matched.unwrap_or_else(|| self.handover(id, words()))
        };
        let start = self.candidates.iter().find(|it| it.block == stored.went_in);
        Trace {
            started_at: start.map(|it| it.call),
            went_in: Some(handover(stored.went_in, matched.went_in)),
            came_back: stored.came_back.map(|id| handover(id, matched.came_back)),
        }
    }

    fn match_words(&mut self, child: &Thread, first: usize) -> Trace {
        let task = task_of(child, first);
        let answer = answer_of(child);
        let fitting = self
            .candidates
            .iter()
            .filter_map(|candidate| Some((candidate, candidate.best_argument(&task)?)));
        // Several children may have had the same task, a start may have failed, and one call may have started several.
        let best = fitting.max_by_key(|(candidate, (length, _))| {
            let results = || self.results_of(candidate.block).map(|(_, result)| result);
            let has_answer =
                |answer: &Phrase| results().any(|result| answer.find(result).is_some());
            let is_answered = *length > 0 && answer.as_ref().is_some_and(has_answer);
            let has_started = is_answered || results().any(is_receipt);
            let is_free = !self.claimed.contains(&candidate.block);
            (
                *length,
                candidate.has_delegating_name,
                has_started,
                is_free,
                Reverse(candidate.block),
            )
        });
        let Some((start, (length, place))) = best else {
            return Trace::default();
        };
        let shown = self
            .parent
            .shown()
            .block(start.block)
            .text()
            .map_many(arguments);
        let longest = shown.iter().max_by_key(|text| text.len());
        let words = shown.get(place).filter(|_| length > 0).or(longest);
        let trace = Trace {
            started_at: Some(start.call),
            went_in: Some(self.handover(start.block, words.cloned().unwrap_or_default())),
            came_back: self.came_back(start.block, answer.as_ref()),
        };
        self.claimed.insert(start.block);
        trace
    }

    /// A sub-agent in the background answers in a later block than the call's result.
    fn came_back(&self, start: BlockId, answer: Option<&Phrase>) -> Option<Handover> {
        let (thread, shown) = (self.parent.thread(), self.parent.shown());
        let holding_answer = |(id, block): (BlockId, &Block)| {
            let (hit, copy) = (answer?.find(block)?, shown.block(id));
            Some(match answer?.find_shown(copy) {
                Some((text, range)) => self.handover(id, text.slice(range.start..)),
                None => self.handover(id, hit.line_in(copy)),
            })
        };
        if let Some(handover) = self.results_of(start).find_map(holding_answer) {
            return Some(handover);
        }
        match self.results_of(start).next() {
            Some((id, result)) if !is_receipt(result) => {
                Some(self.handover(id, shown.block(id).decoded(readable)))
            }
            _ => numbered(thread)
                .skip(start.index())
                .filter(|(_, block)| block.role != Role::Assistant)
                .find_map(holding_answer),
        }
    }

    fn results_of(&self, call: BlockId) -> impl Iterator<Item = (BlockId, &'a Block)> + use<'a> {
        let thread = self.parent.thread();
        let call_id = &thread.block(call).tool_call_id;
        let later = numbered(thread).skip(call.index() + 1);
        later
            .filter(move |(_, block)| call_id.is_some() && block.tool_call_id == *call_id)
            .take_while(|(_, block)| block.category != Category::ToolCalls)
    }

    fn handover(&self, id: BlockId, words: MaskedText) -> Handover {
        Handover {
            block: id,
            tokens: self.parent.tokens(id),
            excerpt: words.excerpt(LONGEST_EXCERPT),
            first_call: self.parent.presence().first_call(id),
        }
    }
}

fn is_receipt(result: &Block) -> bool {
    RECEIPTS.iter().any(|word| result.text.contains(word))
}

/// What the child was told after any history that it was forked with.
fn task_of(child: &Thread, first: usize) -> String {
    let sequence = child.sequences().at(first);
    let blocks = sequence.iter().rev().map(|id| child.block(*id));
    let own = blocks.take_while(|block| block.role != Role::Assistant);
    let prompts: Vec<_> = own
        .filter(|block| block.category == Category::User)
        .map(|block| block.text.trim())
        .collect();
    prompts.join("\n")
}

/// The start of the child's last words, which some harnesses take as the argument of a tool.
fn answer_of(child: &Thread) -> Option<Phrase> {
    let last = &child.calls()[child.main_call_before(child.calls().len())?];
    let last_of = |category| {
        let mut reply = last.reply.iter().map(|id| child.block(*id));
        reply.rfind(|block| block.category == category)
    };
    let text = match last_of(Category::Assistant) {
        Some(block) => block.text.to_string(),
        None => arguments(&last_of(Category::ToolCalls)?.text)
            .into_iter()
            .max_by_key(String::len)?,
    };
    let words: Vec<_> = text.split_whitespace().take(ANSWER_WORDS).collect();
    Phrase::new(&words.join(" "))
}

/// Every string among a tool call's arguments, or all of its text where that is no JSON.
fn arguments(call: &str) -> Vec<String> {
    fn strings(value: Value) -> Vec<String> {
        match value {
            Value::String(text) => vec![text],
            Value::Array(items) => items.into_iter().flat_map(strings).collect(),
            Value::Object(fields) => fields
                .into_iter()
                .flat_map(|(_, value)| strings(value))
                .collect(),
            _ => Vec::new(),
        }
    }
    serde_json::from_str(call).map_or_else(|_| vec![unescaped(call)], strings)
}
