//! Says what each block of a request is, where the wire gives only its role.

use std::collections::HashSet;
use std::sync::Arc;

use ctxview_core::model::{Block, Category, Content, Evidence, Origin, Role};
use ctxview_core::paths::short_path;

use super::shape::head_length;
use crate::claude_code::notices::split_notices;
use crate::markers::{cline, qwen, vscode};
use crate::opencode::common::SUMMARY_QUESTION;
use crate::wire::tools;
use crate::{claude_code, codex, copilot, gemini, hermes, opencode, pi};

/// Each function knows one harness's markers, and returns any other block as it is.
const SPLITTERS: &[fn(Block) -> Vec<Block>] = &[
    qwen::split_text,
    claude_code::markers::split_user_text,
    codex::markers::split_text,
    pi::split_text,
    hermes::split_text,
    opencode::split_text,
    copilot::split_text,
    vscode::split_text,
    cline::split_text,
    gemini::markers::split_text,
];

/// How harnesses open the message that stands for a compacted history.
const SUMMARY_OPENINGS: [&str; 6] = [
    "Another language model started to solve",
    "<state_snapshot>",
    "[CONTEXT COMPACTION",
    "<conversation-checkpoint>",
    "The conversation history before this point was compacted",
    "Some of the conversation history has been summarized",
];
/// What harnesses say next, in the model's name or the person's.
const AFTER_SUMMARY: [&str; 2] = [
    "Got it. Thanks for the additional context!",
    "Continue if you have next steps",
];
/// A shorter reply could be found in a message by chance.
const SHORTEST_SUMMARY: usize = 20;

fn split_by_markers(block: Block) -> Vec<Block> {
    if block.content != Content::Text {
        return vec![block];
    }
    SPLITTERS.iter().fold(vec![block], |blocks, split| {
        blocks.into_iter().flat_map(split).collect()
    })
}

/// Each block of the last request with its parts, as the next request repeats most of them.
#[derive(Default)]
pub struct Splits(Vec<(Block, Vec<Block>)>);

impl Splits {
    fn split(&mut self, blocks: Vec<Block>) -> Vec<Block> {
        let mut known = std::mem::take(&mut self.0).into_iter();
        for block in blocks {
            let same = known.next().filter(|(old, _)| *old == block);
            let split = || (block.clone(), split_by_markers(block));
            self.0.push(same.unwrap_or_else(split));
        }
        let parts = self.0.iter().flat_map(|(_, parts)| parts);
        let mut parts: Vec<_> = parts.cloned().collect();
        gemini::markers::label_referenced_files(&mut parts);
        parts
    }
}

/// Names files from the project's folder, as a harness's own log does, and marks the tools that load guidance.
pub fn label_in_project(block: &mut Block, project: Option<&str>) {
    match (block.category, project) {
        (Category::Instructions | Category::Memory, Some(_)) => {
            block.name = block.name.as_deref().map(|path| short_path(path, project));
        }
        (Category::ToolCalls, _) => {
            if project.is_some() {
                let (id, name) = (block.tool_call_id.as_deref(), block.name.as_deref());
                let in_project = tools::call(id, name, &(*block.text).into(), project);
                (block.subject, block.file_access) = (in_project.subject, in_project.file_access);
            }
            block.mark = block.mark.or(tools::guidance_kind(block.name.as_deref()));
        }
        _ => {}
    }
}

pub fn label(blocks: Vec<Block>, splits: &mut Splits) -> Vec<Block> {
    let mut blocks = splits.split(blocks);
    let head = head_length(&blocks);
    blocks[head..].iter_mut().for_each(label_if_system_message);
    let mut blocks = split_notices(blocks);
    let before_first_reply = blocks
        .iter_mut()
        .take_while(|it| it.role != Role::Assistant);
    for block in before_first_reply.filter(|it| it.origin == Origin::Injected) {
        block.origin = Origin::Start;
    }
    blocks
}

/// The same for the blocks that arrive after a reply.
pub fn label_later(blocks: Vec<Block>) -> Vec<Block> {
    let mut blocks = Splits::default().split(blocks);
    blocks.iter_mut().for_each(label_if_system_message);
    split_notices(blocks)
}

fn label_if_system_message(block: &mut Block) {
    if block.category == Category::System {
        (block.category, block.name) = (Category::Reminders, Some("System message".into()));
        block.origin = Origin::Injected;
    }
}

/// Finds the summaries in requests: by a harness's marker, or as the reply to a request for one.
#[derive(Default)]
pub struct Summaries {
    awaited: Option<Arc<str>>,
    found: HashSet<Arc<str>>,
}

impl Summaries {
    pub fn expect(&mut self, reply: &[Block]) {
        let text = reply
            .iter()
            .rfind(|block| block.category == Category::Assistant);
        self.awaited = text
            .map(|block| block.text.trim())
            .filter(|text| text.len() >= SHORTEST_SUMMARY)
            .map(Arc::from);
    }

    pub fn label(&mut self, blocks: &mut [Block]) {
        let is_message =
            |block: &&mut Block| matches!(block.category, Category::User | Category::Assistant);
        let mut messages: Vec<_> = blocks.iter_mut().filter(is_message).collect();
        let mut follows_summary = false;
        if let [question, answer, _, ..] = messages.as_mut_slice()
            && *question.text == *SUMMARY_QUESTION
            && answer.role == Role::Assistant
        {
            mark_as_framing(question);
            self.found.insert(answer.text.clone());
        }
        for block in messages {
            let opens =
                |openings: &[&str]| openings.iter().any(|text| block.text.starts_with(text));
            if self
                .awaited
                .take_if(|text| block.text.contains(&**text))
                .is_some()
            {
                self.found.insert(block.text.clone());
            }
            if opens(&SUMMARY_OPENINGS) || self.found.contains(&block.text) {
                (block.category, block.origin) = (Category::Summary, Origin::Compaction);
                block.name = Some("Summary of earlier turns".into());
                block.evidence = Evidence::Marker;
                follows_summary = true;
            } else if follows_summary && opens(&AFTER_SUMMARY) {
                mark_as_framing(block);
            }
        }
    }
}

fn mark_as_framing(block: &mut Block) {
    (block.category, block.origin) = (Category::Reminders, Origin::Compaction);
    block.name = Some("Note around a summary".into());
    block.evidence = Evidence::Marker;
}
