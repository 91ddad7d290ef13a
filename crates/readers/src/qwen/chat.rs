//! Builds the calls of one chat. Each row continues its parent, which after a rewind is not the row before.

use std::collections::HashMap;

use ctxview_core::model::{Block, Call, Category, Missing, Problem, Role, Thread, Tokens};
use serde_json::Value;

use super::{custom_title, message_blocks};
use crate::builder::{Aligner, Key, ThreadBuilder};
use crate::capture::label_later;
use crate::json::{Fields, seconds_in};
use crate::markers::marked_as;
use crate::outline::title_among;
use crate::wire::{tokens_in, usage};
use crate::{Reader, gaps};

const MISSING: [Missing; 6] = [
    Missing::SystemPrompt,
    Missing::ToolDefinitions,
    Missing::InstructionFiles,
    Missing::SkillList,
    Missing::Environment,
    Missing::Reminders,
];

#[derive(Default)]
struct Row {
    parent: Option<usize>,
    keys: Vec<Key>,
    /// Whether `keys` are the whole history, as after a compaction.
    is_whole: bool,
    /// The last call on the way to this row.
    call: Option<usize>,
}

#[derive(Default)]
pub struct Chat {
    builder: ThreadBuilder,
    aligner: Aligner,
    rows: Vec<Row>,
    by_id: HashMap<String, usize>,
    /// The id and the input of the last response, which the row before its reply records.
    last_response: Option<(String, Option<Tokens>)>,
    /// Whether the last message was the model's.
    is_replying: bool,
}

impl Reader for Chat {
    fn read(&mut self, record: Value, line: u32) -> Result<(), String> {
        let id = record.id("uuid");
        let id = id.ok_or("not a row of a Qwen Code chat, so this record was skipped")?;
        if self.by_id.contains_key(id) {
            return Ok(());
        }
        self.builder.line = Some(line);
        let thread = &mut self.builder.thread;
        thread.project = thread.project.take().or(record.text("cwd").map(Into::into));
        thread.is_sub_agent |= record.text("agentId").is_some();
        thread.title = custom_title(&record).or(thread.title.take());

        let parent = self.turn_to_parent_of(&record);
        let mut row = Row {
            parent,
            ..Row::default()
        };
        match record.text("type") {
            Some("system") => self.read_system(&record, &mut row),
            Some("assistant") => row.keys = self.add_reply(&record),
            _ => row.keys = self.add_message(&record),
        }
        row.call = self.builder.follows();
        self.by_id.insert(id.to_owned(), self.rows.len());
        self.rows.push(row);
        Ok(())
    }

    fn pause(&mut self) {
        self.builder.pause(Vec::new());
    }

    fn problems(&self) -> Vec<Problem> {
        gaps::problems(&self.builder.thread)
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        vec![(None, &self.builder.thread)]
    }
}

impl Chat {
    /// Makes the history that of the row's parent. A row whose parent was lost follows the one before.
    fn turn_to_parent_of(&mut self, record: &Value) -> Option<usize> {
        let last = self.rows.len().checked_sub(1);
        let parent = match record.get("parentUuid") {
            Some(Value::Null) => None,
            id => (id.and_then(|id| self.by_id.get(id.as_str()?).copied())).or(last),
        };
        if parent != last {
            let earlier = |at: &usize| self.rows[*at].parent.filter(|_| !self.rows[*at].is_whole);
            let path: Vec<_> = std::iter::successors(parent, earlier).collect();
            let keys = path.iter().rev().flat_map(|at| &self.rows[*at].keys);
            self.builder.set_history(&keys.copied().collect::<Vec<_>>());
            (self.builder).continue_from(parent.and_then(|at| self.rows[at].call));
            self.is_replying = false;
        }
        parent
    }

    fn blocks_of(&self, message: &Value) -> Vec<Block> {
        label_later(message_blocks(
            message,
            self.builder.thread.project.as_deref(),
        ))
    }

    fn draft(&mut self, blocks: Vec<Block>) -> Vec<Key> {
        let draft = |block| self.aligner.draft(&mut self.builder, block);
        blocks.into_iter().map(draft).collect()
    }

    fn add_message(&mut self, record: &Value) -> Vec<Key> {
        if record["subtype"] == "realtime_message" {
            return Vec::new();
        }
        let mut blocks = self.blocks_of(&record["message"]);
        if record["provenance"] == "system" || record["subtype"] == "notification" {
            for block in blocks.iter_mut().filter(|it| it.category == Category::User) {
                *block = marked_as(block.clone(), Category::Reminders, "Notification");
            }
        }
        let title = &mut self.builder.thread.title;
        *title = title.take().or_else(|| title_among(&blocks));
        let keys = self.draft(blocks);
        self.builder.extend(&keys);
        self.is_replying = false;
        keys
    }

    fn add_reply(&mut self, record: &Value) -> Vec<Key> {
        let keys = self.draft(self.blocks_of(&record["message"]));
        let usage = usage::of(record);
        // A sub-agent logs each tool call of a round as a row of its own, without usage.
        let is_more = usage.is_none() && (self.is_replying || record.get("agentId").is_some());
        let is_new_round = record.get("agentRound").is_some();
        self.is_replying = true;
        if let Some(call) = self.builder.follows().filter(|_| is_more && !is_new_round) {
            self.builder.add_to_reply(call, &keys);
            self.builder.extend(&keys);
            return keys;
        }
        let response = self.last_response.take();
        let response = response.filter(|(_, input)| *input == usage.map(|it| it.input));
        let model = record.id("model").map(str::to_owned);
        let window = tokens_in(&record["contextWindowSize"]).filter(|it| it.0 > 0);
        (self.builder.thread.recorded_windows).extend(model.clone().zip(window));
        let lost_start = gaps::starts_late(&self.builder).then_some(Missing::EarlierMessages);
        let call = Call {
            model,
            response_id: response.map(|(id, _)| id),
            time: seconds_in(&record["timestamp"]),
            usage,
            inherited: !record["forkedFrom"].is_null(),
            missing: MISSING.into_iter().chain(lost_start).collect(),
            ..Call::default()
        };
        self.builder.add_call(call, &keys);
        keys
    }

    fn read_system(&mut self, record: &Value, row: &mut Row) {
        let payload = &record["systemPayload"];
        let event = &payload["uiEvent"];
        if event["event.name"] == "qwen-code.api_response" {
            let input = tokens_in(&event["input_token_count"]);
            self.last_response = event.id("response_id").map(|id| (id.to_owned(), input));
        } else if let Some(history) = payload["compressedHistory"].as_array() {
            (row.keys, row.is_whole) = (self.compact(history), true);
        } else if self.was_answered_locally(payload) {
            self.builder.truncate(self.builder.history().len() - 1);
            (row.keys, row.is_whole) = (self.builder.history().to_vec(), true);
        }
    }

    /// Whether the last message is a slash command that never went to the model.
    fn was_answered_locally(&self, payload: &Value) -> bool {
        let last = self.builder.history().last();
        let last = last.filter(|key| !self.builder.is_stored(**key));
        let typed = last.map(|key| &*self.builder.block(*key).text);
        let is_local = payload["phase"] == "result" && !payload.flag("sentToModel");
        is_local && typed.is_some() && typed == payload.text("rawCommand")
    }

    /// The first prompt that is new is the summary. What was kept keeps its ids.
    fn compact(&mut self, history: &[Value]) -> Vec<Key> {
        let blocks = history.iter().flat_map(|it| self.blocks_of(it)).collect();
        let first_new = self.builder.next_key();
        let keys = self.aligner.align(&mut self.builder, blocks);
        let mut has_summary = false;
        for key in keys.iter().filter(|key| **key >= first_new) {
            let Some(block) = self.builder.block_mut(*key) else {
                continue;
            };
            if block.category == Category::User && !has_summary {
                *block = marked_as(block.clone(), Category::Summary, "Summary of earlier turns");
            }
            has_summary |= block.category == Category::Summary && block.role == Role::User;
        }
        self.builder.compact(keys.clone(), true);
        self.is_replying = false;
        keys
    }
}
