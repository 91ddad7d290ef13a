//! Claude Code session logs, from the first generation to the request journal.
//!
//! Rows form a tree. Each reply's request is rebuilt from its ancestors by the harness's rules
//! (`history`, `assemble`), and replaced by the exact request where the journal holds it (`journal`).

mod agent;
mod assemble;
mod attachment_labels;
mod attachments;
mod clearing;
mod forks;
mod head;
mod history;
mod journal;
mod last_request;
mod long_strings;
pub mod markers;
mod message_hash;
pub mod notices;
mod piece;
mod record;
mod record_fields;
mod reply;
mod rows;
mod skim;
mod split;
mod titles;
mod user_rows;

use std::path::{Path, PathBuf};

use ctxview_core::model::{Problem, Thread};
use serde_json::Value;

use self::agent::Agent;
use self::forks::Forks;
use self::journal::Journal;
use self::record::Record;
use crate::json::Fields;
use crate::shown_place::ShownPlace;
use crate::{Format, LogLocation, Places, Reader};

pub const FORMAT: Format = Format {
    name: "claude-code",
    description: "a Claude Code session log",
    command_to_record: Some("claude"),
    recognises,
    reader: |log| Box::new(ClaudeCode::new(log)),
    skimmer: Some(|_| Box::<skim::Skim>::default()),
    usual_places,
    shown_places: &[ShownPlace::in_home("Claude Code", ".claude/projects")],
    // What Claude Code keeps there is no conversation.
    skips: |path| path.ends_with("subagents/model-calls"),
    neighbours,
    ..Format::DEFAULTS
};

fn recognises(record: &Value) -> bool {
    let has = |key| record.get(key).is_some();
    match record.text("type") {
        Some("user" | "assistant") => {
            record["message"].is_object() && (has("uuid") || has("sessionId"))
        }
        Some("summary") => has("leafUuid"),
        Some("file-history-snapshot") => has("snapshot"),
        Some("attachment" | "system" | "queue-operation" | "api-request-route") => has("sessionId"),
        _ => false,
    }
}

fn usual_places(places: &Places) -> Vec<PathBuf> {
    let roots = (places.variable)("CLAUDE_CONFIG_DIR")
        .into_iter()
        .chain([places.home.join(".claude")]);
    roots.map(|root| root.join("projects")).collect()
}

/// Sub-agents are in `SESSION/subagents` or, in older versions, beside the sessions.
fn neighbours(log: &LogLocation) -> Vec<PathBuf> {
    let is_agent = |file: &Path| {
        let name = file.file_name().unwrap_or_default();
        name.as_encoded_bytes().starts_with(b"agent-")
    };
    let mut above = log.path.ancestors().take(4);
    if let Some(agents) = above.find(|folder| folder.ends_with("subagents")) {
        let parent = agents.parent().map(|it| it.with_added_extension("jsonl"));
        return [log.files.logs_under(agents, 3), Vec::from_iter(parent)].concat();
    }
    let agents = log.path.with_extension("").join("subagents");
    let mut beside = log.files.logs_under(log.folder(), 1);
    beside.retain(|file| is_agent(&log.path) || is_agent(file));
    [log.files.logs_under(&agents, 3), beside].concat()
}

struct ClaudeCode {
    main: Agent,
    /// Early versions write sub-agents into the parent's file. A sub-agent's own file holds just one.
    sidechains: Vec<(String, Agent)>,
    journal: Journal,
    forks: Forks,
}

impl ClaudeCode {
    fn new(log: &LogLocation) -> Self {
        Self {
            main: Agent::default(),
            sidechains: Vec::new(),
            journal: Journal::default(),
            forks: Forks::new(log),
        }
    }

    /// The index of the sidechain that a row belongs to.
    fn sidechain_of(&mut self, record: &Record) -> usize {
        let parent = record
            .parent_uuid
            .get()
            .or(record.logical_parent_uuid.get());
        let mut sidechains = self.sidechains.iter();
        let known = match (record.agent_id.get(), parent) {
            (Some(id), _) => sidechains.position(|(known, _)| known == id),
            (None, Some(parent)) => sidechains
                .rposition(|(_, agent)| agent.has_row(parent))
                .or(self.sidechains.len().checked_sub(1)),
            (None, None) => None,
        };
        known.unwrap_or_else(|| {
            let id = record.agent_id.owned().or(record.uuid.owned());
            self.sidechains
                .push((id.unwrap_or_default(), Agent::default()));
            self.sidechains.len() - 1
        })
    }

    fn read_row(&mut self, record: &mut Record, line: u32) -> Result<(), String> {
        if record.is_sidechain == true {
            let index = self.sidechain_of(record);
            let (_, agent) = &mut self.sidechains[index];
            return agent.read(record, line, &self.journal, false);
        }
        let inherited = self.forks.is_inherited(record);
        self.main.read(record, line, &self.journal, inherited)
    }
}

impl Reader for ClaudeCode {
    fn read(&mut self, record: Value, line: u32) -> Result<(), String> {
        let outcome = self.read_json(&record.to_string(), line);
        outcome.map_err(|error| error.to_string())?
    }

    fn read_json(&mut self, json: &str, line: u32) -> serde_json::Result<Result<(), String>> {
        let read = |record: &mut Record| match record.kind.get() {
            Some(kind) if kind.starts_with("api-request") => {
                self.journal.read(serde_json::from_str(json)?);
                Ok(Ok(()))
            }
            _ => Ok(self.read_row(record, line)),
        };
        let skipped = || Ok(Err("not a JSON object, so this record was skipped".into()));
        Record::with(json, read)?.unwrap_or_else(skipped)
    }

    fn pause(&mut self) {
        self.main.pause();
        self.sidechains
            .iter_mut()
            .for_each(|(_, agent)| agent.pause());
    }

    fn problems(&self) -> Vec<Problem> {
        let sidechains = self.sidechains.iter().map(|(_, agent)| agent);
        let agents = [&self.main].into_iter().chain(sidechains);
        agents.flat_map(Agent::unknown_parts).collect()
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        let mut threads: Vec<_> = self
            .sidechains
            .iter()
            .map(|(id, agent)| (Some(id.as_str()), agent.thread()))
            .collect();
        match threads.first_mut() {
            Some((id, _)) if !self.main.has_dialogue() => *id = None,
            _ => threads.insert(0, (None, self.main.thread())),
        }
        threads
    }
}
