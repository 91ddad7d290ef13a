//! pi session files, in all three header versions.
//!
//! Entries form a tree (`tree`). Each reply's request is laid out from its ancestors (`request`), in
//! the way that pi sends them to that model (`route`).

mod agent;
mod entry;
mod markers;
mod messages;
mod other_threads;
mod request;
mod route;
mod skim;
mod system;
mod tree;

use std::path::{Path, PathBuf};

use ctxview_core::model::{Problem, Thread};
use jiff::Timestamp;
use serde_json::Value;

use self::agent::Agent;
pub use self::markers::split_text;
use self::other_threads::{SideRequests, SubAgentRun};
use crate::json::Fields;
use crate::outline::title_from;
use crate::shown_place::ShownPlace;
use crate::side_requests::SIDE_THREAD;
use crate::{Format, Places, Reader, gaps, parse_record};

pub const FORMAT: Format = Format {
    name: "pi",
    description: "a pi session",
    command_to_record: Some("pi"),
    recognises,
    reader: |_| Box::<Pi>::default(),
    skimmer: Some(|_| Box::<skim::Skim>::default()),
    usual_places,
    shown_places: &[ShownPlace::in_home("pi", ".pi/agent/sessions")],
    ..Format::DEFAULTS
};

const EVENT_STREAM: &str = "this is the output of `pi --mode json`, which ctxview does not read; open the session's own log, which `ctxview list` shows";

fn recognises(record: &Value) -> bool {
    let has = |key| record.get(key).is_some();
    let message = &record["message"];
    match record.text("type") {
        Some("session") => has("id") && has("cwd") && has("timestamp"),
        Some("model_change") => has("modelId"),
        Some("thinking_level_change") => has("thinkingLevel"),
        Some("message") => {
            message.text("role").is_some() && (has("parentId") || message["timestamp"].is_number())
        }
        _ => false,
    }
}

fn usual_places(places: &Places) -> Vec<PathBuf> {
    let mut folders = Vec::from_iter((places.variable)("PI_CODING_AGENT_SESSION_DIR"));
    let roots = (places.variable)("PI_CODING_AGENT_DIR")
        .into_iter()
        .chain([places.home.join(".pi").join("agent")]);
    for root in roots {
        folders.push(root.join("sessions"));
        folders.extend(session_folder_set_in(&root, places));
    }
    folders
}

/// A relative `sessionDir` differs for each project, so it names no one place.
fn session_folder_set_in(root: &Path, places: &Places) -> Option<PathBuf> {
    let text: Vec<u8> = places
        .files
        .lines(&root.join("settings.json"))
        .flatten()
        .collect();
    let settings = parse_record(&text).ok()?;
    let folder = Path::new(settings.text("sessionDir")?);
    match folder.strip_prefix("~") {
        Ok(in_home) => Some(places.home.join(in_home)),
        Err(_) => folder.is_absolute().then(|| folder.to_owned()),
    }
}

fn time_of(record: &Value) -> Option<Timestamp> {
    record.text("timestamp")?.parse().ok()
}

#[derive(Default)]
struct Pi {
    main: Agent,
    sub_agents: Vec<(String, Agent)>,
    side: SideRequests,
    /// A fork copies entries with their times, so entries older than its header are the parent's.
    forked_at: Option<Timestamp>,
    session_id: Option<String>,
    /// The line of the last record that could be parsed.
    last_line: u32,
}

impl Pi {
    fn has_lost_parent(&self, record: &Value, line: u32) -> bool {
        match record.get("parentId") {
            // Version 1 names no parents, so only a lost header tells.
            None => line == 1 && self.session_id.is_none(),
            Some(parent) => {
                parent.as_str() != self.session_id.as_deref() && self.main.lacks_parent_of(record)
            }
        }
    }
}

impl Reader for Pi {
    fn read(&mut self, record: Value, line: u32) -> Result<(), String> {
        // A damaged line is reported already, and explains a lost parent.
        let follows_damage = line > std::mem::replace(&mut self.last_line, line) + 1;
        match record.text("type") {
            Some("agent_start") => return Err(EVENT_STREAM.into()),
            None => return Err("not a pi entry, so this record was skipped".into()),
            Some("session") => {
                let is_fork = record
                    .first_of(&["parentSession", "branchedFrom"])
                    .is_some();
                self.session_id = record.id("id").map(str::to_owned);
                self.forked_at = time_of(&record).filter(|_| is_fork);
                self.main.builder.thread.project = record.text("cwd").map(str::to_owned);
                return Ok(());
            }
            Some(_) if self.main.has_read(&record) => return Ok(()),
            Some("session_info") => {
                let name = record.text("name").and_then(title_from);
                self.main.builder.thread.title = name.or(self.main.builder.thread.title.take());
            }
            Some(_) => {}
        }
        let inherited = self
            .forked_at
            .is_some_and(|fork| time_of(&record).is_some_and(|time| time < fork));
        let has_lost_parent = !follows_damage && self.has_lost_parent(&record, line);
        let had_calls = !self.main.builder.thread.calls().is_empty();
        self.main.lacks_entries |= has_lost_parent;
        self.main.read(&record, line, inherited);
        self.side
            .read(&record, line, inherited, &self.main.builder.thread);
        for run in SubAgentRun::all_in(&record) {
            let agent = run.agent(self.main.builder.thread.project.clone(), line, inherited);
            let id = SubAgentRun::id(self.sub_agents.len());
            self.sub_agents.push((id, agent));
        }
        // A loss before the first call is reported as a late start.
        if has_lost_parent && had_calls {
            return Err(
                "the entry before this one is not in the file, so later calls lack messages".into(),
            );
        }
        Ok(())
    }

    fn problems(&self) -> Vec<Problem> {
        let sub_agents = self.sub_agents.iter().map(|(_, agent)| agent);
        let in_sub_agents = sub_agents.flat_map(|agent| gaps::unknown_parts(&agent.builder.thread));
        let mut problems = gaps::problems(&self.main.builder.thread);
        problems.extend(in_sub_agents);
        problems
    }

    fn pause(&mut self) {
        self.main.pause();
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        let sub_agents = self.sub_agents.iter();
        let mut threads = vec![(None, &self.main.builder.thread)];
        threads.extend(sub_agents.map(|(id, agent)| (Some(id.as_str()), &agent.builder.thread)));
        threads.extend(self.side.thread().map(|side| (Some(SIDE_THREAD), side)));
        threads
    }
}
