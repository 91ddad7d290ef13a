//! Reads a rollout's records, and finds where one call ends and the next begins.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ctxview_core::model::{Block, Call, Category, Content, Problem, Role, Thread, Tokens};
use serde_json::Value;

use super::header::{self, Copied};
use super::history::History;
use super::output::{Budget, patch_result_as_sent};
use super::{base, items, markers};
use crate::Reader;
use crate::json::Fields;
use crate::wire::openai_responses::input_tokens;
use crate::wire::{text_block, tokens_in};

#[derive(Default)]
pub struct Rollout {
    path: PathBuf,
    history: History,
    has_header: bool,
    copied: Copied,
    bases: Vec<PathBuf>,
    lost_base: Option<Problem>,
    /// The record being read: its line, if it is in this file, and whether another thread made it.
    line: Option<u32>,
    inherited: bool,
    /// A reply that waits for its usage, with any outputs that were logged meanwhile.
    pending: Vec<Block>,
    /// The last item that the pending reply had seen, where that is recorded.
    sampled_through: Value,
    /// Early versions log the usage first, and the reply after it.
    reply_comes_late: bool,
    reasoning_tokens: Option<Tokens>,
    /// Whether nothing has happened since the last call, which may then be a compaction's.
    call_is_fresh: bool,
    in_task: bool,
    has_usage: bool,
    response_ids: HashSet<String>,
    running_total: Value,
    window: Option<Tokens>,
    budget: Option<Budget>,
}

impl Reader for Rollout {
    fn read(&mut self, record: Value, line: u32) -> Result<(), String> {
        if record.text("type") == Some("session_meta") && !self.has_header {
            self.read_header(&record["payload"], line);
            return Ok(());
        }
        self.line = Some(line);
        self.inherited = self.copied.holds(&record);
        self.apply(&record);
        Ok(())
    }

    fn pause(&mut self) {
        let unsent = [self.history.unsent(), &self.pending].concat();
        self.history.thread.set_unsent(unsent);
    }

    fn problems(&self) -> Vec<Problem> {
        Vec::from_iter(self.lost_base.clone())
    }

    fn side_files(&self) -> Vec<PathBuf> {
        self.bases.clone()
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        vec![(None, &self.history.thread)]
    }
}

impl Rollout {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            ..Self::default()
        }
    }

    fn read_header(&mut self, header: &Value, line: u32) {
        self.has_header = true;
        self.copied = Copied::of(header);
        self.history.thread.project = header.text("cwd").map(str::to_owned);
        self.history.thread.title = header::agent_title(header);
        self.history.base_instructions = header::base_instructions(header).map(|block| Block {
            line: Some(line),
            ..block
        });

        let (bases, lost) = base::chain(&self.path, header);
        self.lost_base = lost.map(|id| Problem {
            line: Some(line),
            message: format!("the earlier history is in the rollout whose name ends in {id}.jsonl, which was not found; put that file beside this one and open it again"),
        });
        (self.line, self.inherited) = (None, true);
        for base in bases {
            base.records().for_each(|record| self.apply(&record));
            self.bases.push(base.path);
        }
    }

    fn apply(&mut self, record: &Value) {
        let payload = &record["payload"];
        match record.text("type").unwrap_or_default() {
            "response_item" if payload.is_object() => self.read_item(payload, record),
            "event_msg" => self.read_event(payload, record),
            "compacted" => self.read_compaction(payload),
            "turn_context" => {
                self.reply_comes_late = false;
                self.budget = Budget::of_policy(&payload["truncation_policy"]);
                self.read_model(payload);
            }
            "token_usage_record" => {
                let id = payload.text("response_id").filter(|id| !id.is_empty());
                if id.is_none_or(|id| self.response_ids.insert(id.to_owned())) {
                    self.read_model(payload);
                    self.add_call(&payload["usage"], id);
                }
            }
            // The earliest versions log bare items, and no usage.
            kind if payload.is_null() && is_item_type(kind) => {
                self.read_item(record, record);
                if record.text("role") == Some("assistant") {
                    self.end_reply();
                }
            }
            _ => {}
        }
    }

    fn read_model(&mut self, payload: &Value) {
        if let Some(model) = payload.text("model") {
            self.history.model = Some(model.to_owned());
        }
    }

    fn blocks(&self, item: &Value) -> Vec<Block> {
        let mut blocks = items::blocks(item, self.history.thread.project.as_deref());
        blocks.iter_mut().for_each(|block| block.line = self.line);
        blocks
    }

    fn read_item(&mut self, item: &Value, record: &Value) {
        let blocks = self.blocks(item);
        let Some(first) = blocks.first() else { return };
        self.call_is_fresh &= first.role == Role::Assistant;
        match first.role {
            Role::Assistant => {
                self.read_reply(blocks, &record["metadata"]["sampled_through_sequence"])
            }
            Role::Tool => self.read_output(blocks, item, record),
            _ => {
                if first.text.starts_with(markers::TURN_ABORTED) {
                    self.abandon_reply();
                }
                self.end_reply();
                let title = &mut self.history.thread.title;
                if title.is_none() && !self.inherited {
                    *title = items::title(&blocks);
                }
                self.history.arrive(blocks);
            }
        }
    }

    fn read_reply(&mut self, blocks: Vec<Block>, sampled_through: &Value) {
        if self.reply_comes_late {
            blocks
                .into_iter()
                .for_each(|block| self.add_to_reply(block));
            return;
        }
        if self
            .pending
            .last()
            .is_some_and(|block| block.role == Role::Tool)
        {
            self.end_reply();
        } else if !sampled_through.is_null() && self.sampled_through != *sampled_through {
            self.abandon_reply();
        }
        self.sampled_through = sampled_through.clone();
        self.pending.extend(blocks);
    }

    fn read_output(&mut self, mut blocks: Vec<Block>, item: &Value, record: &Value) {
        let kind = item.text("type");
        if kind != Some("tool_search_output") {
            let usual = record.get("ordinal").map(|_| Budget::USUAL);
            if let Some(budget) = Budget::of_record(record).or(self.budget).or(usual) {
                budget.clip(&mut blocks);
            }
        }
        if let (Some("custom_tool_call_output"), [only]) = (kind, blocks.as_mut_slice())
            && let Some(text) = patch_result_as_sent(&only.text)
        {
            only.text = text.into();
        }
        if self.pending.is_empty() {
            self.history.arrive(blocks);
        } else {
            self.pending.extend(blocks);
        }
    }

    fn read_event(&mut self, event: &Value, record: &Value) {
        let window = tokens_in(&event["model_context_window"])
            .or(tokens_in(&event["info"]["model_context_window"]));
        self.window = window
            .filter(|window| *window > Tokens::ZERO)
            .or(self.window);
        match event.text("type").unwrap_or_default() {
            "token_count" => self.read_token_count(&event["info"], record),
            "task_started" | "turn_started" => self.in_task = true,
            "task_complete" | "turn_complete" => {
                self.end_reply();
                (self.in_task, self.call_is_fresh) = (false, false);
                // A compaction that is a task of its own was asked for.
                if let Some(compaction) = self.history.compaction() {
                    compaction.automatic = false;
                }
            }
            "turn_aborted" => self.abandon_reply(),
            "thread_rolled_back" => {
                self.abandon_reply();
                let turns = event["num_turns"].as_u64().unwrap_or_default();
                self.history
                    .roll_back(turns.try_into().unwrap_or(usize::MAX));
            }
            _ => {}
        }
    }

    /// These events are repeated, may be estimates, and in newer versions only echo a usage record.
    fn read_token_count(&mut self, info: &Value, record: &Value) {
        let total = &info["total_token_usage"];
        if total.is_null() || *total == self.running_total {
            return;
        }
        self.running_total = total.clone();
        let usage = &info["last_token_usage"];
        let comes_first = self.pending.is_empty();
        let is_newer = !self.response_ids.is_empty() || record.get("ordinal").is_some();
        if reported_input(usage).is_some() && !(comes_first && is_newer) {
            self.add_call(usage, None);
            self.reply_comes_late = comes_first;
        }
    }

    fn add_call(&mut self, usage: &Value, response_id: Option<&str>) {
        let reported_tokens = reported_input(usage);
        self.history.add_call(Call {
            response_id: response_id.map(str::to_owned),
            line: self.pending.first().map_or(self.line, |block| block.line),
            reported_tokens,
            inherited: self.inherited,
            ..Call::default()
        });
        if let (Some(model), Some(window)) = (self.history.model.clone(), self.window) {
            self.history.thread.recorded_windows.insert(model, window);
        }
        self.has_usage |= reported_tokens.is_some();
        (self.call_is_fresh, self.reply_comes_late) = (true, false);
        self.reasoning_tokens = tokens_in(&usage["reasoning_output_tokens"]);
        for block in std::mem::take(&mut self.pending) {
            if block.role == Role::Assistant {
                self.add_to_reply(block);
            } else {
                self.call_is_fresh = false;
                self.history.arrive(vec![block]);
            }
        }
    }

    fn add_to_reply(&mut self, mut block: Block) {
        // One figure covers all of a reply's reasoning, so the first item takes it.
        if block.category == Category::Thinking && block.content == Content::Opaque(None) {
            block.content = Content::Opaque(self.reasoning_tokens);
            self.reasoning_tokens = self.reasoning_tokens.map(|_| Tokens::ZERO);
        }
        self.history.add_to_reply(block);
    }

    /// A reply that got no usage was cut off, unless this provider never reports any.
    fn end_reply(&mut self) {
        if !self.pending.is_empty() && !self.has_usage && !self.inherited {
            self.add_call(&Value::Null, None);
        }
        self.abandon_reply();
    }

    /// What was received of a reply that failed stays in the history, but there is no call.
    fn abandon_reply(&mut self) {
        self.reply_comes_late = false;
        self.history.arrive(std::mem::take(&mut self.pending));
    }

    fn read_compaction(&mut self, compacted: &Value) {
        self.end_reply();
        let summary = compacted.text("message").unwrap_or_default();
        let last_call = self.history.thread.calls().last();
        let wrote_summary = match compacted.text("compaction_response_id") {
            Some(id) => last_call.is_some_and(|call| call.response_id.as_deref() == Some(id)),
            None => self.call_is_fresh && !summary.is_empty(),
        };
        if wrote_summary {
            self.history.set_last_call_aside();
        }
        self.call_is_fresh = false;

        let replacement = match compacted["replacement_history"].as_array() {
            Some(items) => items.iter().flat_map(|item| self.blocks(item)).collect(),
            None => {
                let mut summary = markers::labelled(
                    text_block(Role::User, summary),
                    Category::Summary,
                    "Summary",
                );
                (summary.line, summary.opens_message) = (self.line, true);
                [self.history.prompts(), vec![summary]].concat()
            }
        };
        let last_model = self.history.thread.calls().last().map(|call| &call.model);
        let is_same_model = last_model == Some(&self.history.model);
        self.history
            .compact(replacement, self.in_task && is_same_model);
    }
}

/// Zero stands for an estimate, or for a provider that counts nothing.
fn reported_input(usage: &Value) -> Option<Tokens> {
    input_tokens(usage).filter(|tokens| *tokens > Tokens::ZERO)
}

fn is_item_type(kind: &str) -> bool {
    matches!(kind, "message" | "reasoning")
        || kind.ends_with("_call")
        || kind.ends_with("_call_output")
}
