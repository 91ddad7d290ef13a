//! Reads a rollout's records, after those of any rollout that it continues.

use ctxview_core::model::{Block, Category, Problem, Role, Thread, Tokens};
use serde_json::Value;

use super::calls::Calls;
use super::header::{self, Copied};
use super::output::{OutputLimit, patch_result_as_sent};
use super::{base, items, markers};
use crate::json::{Fields, seconds_in};
use crate::wire::{is_unknown, text_block, tokens_in};
use crate::{LogLocation, Reader, gaps};

#[derive(Default)]
pub struct Rollout {
    log: LogLocation,
    calls: Calls,
    has_header: bool,
    copied: Copied,
    lost_base: Option<Problem>,
    in_task: bool,
    output_limit: Option<OutputLimit>,
}

impl Reader for Rollout {
    fn read(&mut self, record: Value, line: u32) -> Result<(), String> {
        if record.text("type") == Some("session_meta") && !self.has_header {
            self.read_header(&record["payload"], line);
            return Ok(());
        }
        if record.text("type") == Some("response_item") && !record["payload"].is_object() {
            return Err("this item has no payload, so it was skipped".into());
        }
        // Every rollout starts with a header, of which the earliest kind has no payload.
        self.calls.history.lacks_start |=
            line == 1 && !self.has_header && record["payload"].is_object();
        self.calls.line = Some(line);
        let is_copied = self.copied.holds(&record);
        // A copy may end in a reply of the parent's, without its usage.
        if self.calls.inherited && !is_copied {
            self.calls.abandon_reply();
        }
        self.calls.inherited = is_copied;
        self.apply(&record);
        Ok(())
    }

    fn pause(&mut self) {
        self.calls.pause();
    }

    fn problems(&self) -> Vec<Problem> {
        let thread = &self.calls.history.builder.thread;
        let lost_start = self.lost_base.clone().or_else(|| gaps::lost_start(thread));
        let problems = lost_start.into_iter().chain(gaps::unknown_parts(thread));
        problems.collect()
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        vec![(None, &self.calls.history.builder.thread)]
    }
}

impl Rollout {
    pub fn new(log: &LogLocation) -> Self {
        Self {
            log: log.clone(),
            ..Self::default()
        }
    }

    fn read_header(&mut self, header: &Value, line: u32) {
        self.has_header = true;
        self.copied = Copied::of(header);
        let history = &mut self.calls.history;
        history.builder.thread.project = header.text("cwd").map(str::to_owned);
        history.builder.thread.is_sub_agent = header::parent(header).is_some();
        history.builder.thread.title = header::agent_title(header);
        history.base_instructions = header::base_instructions(header).map(|mut block| {
            block.line = Some(line);
            history.builder.draft(block)
        });

        let log = self.log.clone();
        let (bases, lost) = base::chain(&log, header);
        self.calls.history.lacks_start = lost.is_some();
        self.lost_base = lost.map(|id| Problem {
            line: Some(line),
            message: format!("the earlier history is in the rollout whose name ends in {id}.jsonl, which was not found; put that file beside this one and open it again"),
        });
        (self.calls.line, self.calls.inherited) = (None, true);
        for base in bases {
            base.records(&log).for_each(|record| self.apply(&record));
        }
    }

    fn apply(&mut self, record: &Value) {
        let payload = &record["payload"];
        self.calls.time = seconds_in(&record["timestamp"]);
        match record.text("type").unwrap_or_default() {
            "response_item" if payload.is_object() => self.read_item(payload, record),
            "event_msg" => self.read_event(payload, record),
            "compacted" => self.read_compaction(payload),
            "turn_context" => {
                self.calls.start_request();
                self.output_limit = OutputLimit::of_policy(&payload["truncation_policy"]);
                self.read_model(payload);
            }
            "token_usage_record" => {
                let id = payload.id("response_id");
                self.read_model(payload);
                self.calls.read_usage(&payload["usage"], id);
            }
            // The earliest versions log bare items, and no usage.
            kind if payload.is_null() && is_item_type(kind) => {
                self.read_item(record, record);
                if record.text("role") == Some("assistant") {
                    self.calls.end_reply();
                }
            }
            _ => {}
        }
    }

    fn read_model(&mut self, payload: &Value) {
        if let Some(model) = payload.text("model") {
            self.calls.history.model = Some(model.to_owned());
        }
    }

    fn blocks(&self, item: &Value) -> Vec<Block> {
        let mut blocks = items::blocks(item, self.calls.history.builder.thread.project.as_deref());
        blocks
            .iter_mut()
            .for_each(|block| block.line = self.calls.line);
        blocks
    }

    fn read_item(&mut self, item: &Value, record: &Value) {
        let mut blocks = self.blocks(item);
        // An unknown item names no role, and must not end the reply in which it stands.
        if self.calls.is_in_reply() && item["role"].is_null() && blocks.iter().all(is_unknown) {
            for block in &mut blocks {
                (block.role, block.opens_message) = (Role::Assistant, false);
            }
        }
        let Some(first) = blocks.first() else { return };
        match first.role {
            Role::Assistant => self
                .calls
                .read_reply(blocks, &record["metadata"]["sampled_through_sequence"]),
            Role::Tool => self.read_output(blocks, item, record),
            _ => {
                let title = &mut self.calls.history.builder.thread.title;
                if title.is_none() && !self.calls.inherited {
                    *title = items::title(&blocks);
                }
                self.calls.read_input(blocks);
            }
        }
    }

    fn read_output(&mut self, mut blocks: Vec<Block>, item: &Value, record: &Value) {
        let kind = item.text("type");
        if kind != Some("tool_search_output") {
            let usual = record.get("ordinal").map(|_| OutputLimit::USUAL);
            if let Some(output_limit) = OutputLimit::of_record(record)
                .or(self.output_limit)
                .or(usual)
            {
                output_limit.clip(&mut blocks);
            }
        }
        if let (Some("custom_tool_call_output"), [only]) = (kind, blocks.as_mut_slice())
            && let Some(text) = patch_result_as_sent(&only.text)
        {
            only.text = text.into();
        }
        self.calls.read_output(blocks);
    }

    fn read_event(&mut self, event: &Value, record: &Value) {
        let window = tokens_in(&event["model_context_window"])
            .or(tokens_in(&event["info"]["model_context_window"]));
        self.calls.window = window
            .filter(|window| *window > Tokens::ZERO)
            .or(self.calls.window);
        match event.text("type").unwrap_or_default() {
            "token_count" => self
                .calls
                .read_token_count(&event["info"], record.get("ordinal").is_some()),
            "task_started" | "turn_started" => self.in_task = true,
            "task_complete" | "turn_complete" => {
                self.calls.end_task(event["last_agent_message"].is_string());
                self.in_task = false;
                // A compaction that is a task of its own was asked for.
                self.calls.history.builder.mark_compaction_as_manual();
            }
            "turn_aborted" => self.calls.abandon_reply(),
            "thread_rolled_back" => {
                self.calls.abandon_reply();
                let turns = event["num_turns"].as_u64().unwrap_or_default();
                self.calls
                    .history
                    .roll_back(turns.try_into().unwrap_or(usize::MAX));
            }
            _ => {}
        }
    }

    fn read_compaction(&mut self, compacted: &Value) {
        let summary = compacted.text("message").unwrap_or_default();
        self.calls
            .before_compaction(compacted.id("compaction_response_id"), !summary.is_empty());
        let replacement = match compacted["replacement_history"].as_array() {
            Some(items) => items.iter().flat_map(|item| self.blocks(item)).collect(),
            None => {
                let mut summary = markers::labelled(
                    text_block(Role::User, summary),
                    Category::Summary,
                    "Summary",
                );
                (summary.line, summary.opens_message) = (self.calls.line, true);
                [self.calls.history.prompts(), vec![summary]].concat()
            }
        };
        let last_model = self
            .calls
            .history
            .builder
            .thread
            .calls()
            .last()
            .map(|call| &call.model);
        let is_same_model = last_model == Some(&self.calls.history.model);
        self.calls
            .history
            .compact(replacement, self.in_task && is_same_model);
    }
}

fn is_item_type(kind: &str) -> bool {
    matches!(kind, "message" | "reasoning")
        || kind.ends_with("_call")
        || kind.ends_with("_call_output")
}
