//! GitHub Copilot CLI's event logs. Events count in file order, and sub-agents share the file.

mod agent;
mod agent_list;
mod history;
mod legacy;
mod messages;
mod shared_content;
mod skim;
mod system;

use std::collections::HashMap;
use std::path::PathBuf;

use ctxview_core::model::{Problem, Thread};
use serde_json::Value;

use self::agent::Agent;
use self::agent_list::AgentList;
pub use self::messages::split_text;
use self::shared_content::SharedContent;
use crate::json::{Fields, seconds_in};
use crate::shown_place::ShownPlace;
use crate::{Format, Places, Reader, gaps};

pub const FORMAT: Format = Format {
    name: "copilot",
    description: "a GitHub Copilot CLI session",
    command_to_record: Some("copilot"),
    recognises,
    reader: |_| Box::<Copilot>::default(),
    skimmer: Some(|_| Box::<skim::Skim>::default()),
    usual_places,
    shown_places: &[ShownPlace::in_home("Copilot CLI", ".copilot/session-state")],
    ..Format::DEFAULTS
};

fn recognises(record: &Value) -> bool {
    let has = |key| record["data"].get(key).is_some();
    match record.text("type") {
        Some("session.start") => has("sessionId"),
        Some("user.message" | "assistant.message" | "system.message") => has("content"),
        Some(_) => false,
        None => legacy::is_session(record),
    }
}

fn usual_places(places: &Places) -> Vec<PathBuf> {
    let roots = (places.variable)("COPILOT_HOME")
        .into_iter()
        .chain([places.home.join(".copilot")]);
    let folders =
        |root: PathBuf| ["session-state", "history-session-state"].map(|name| root.join(name));
    roots.flat_map(folders).collect()
}

/// An event, and where it stands.
#[derive(Clone, Copy)]
struct Event<'a> {
    kind: &'a str,
    data: &'a Value,
    line: u32,
    time: Option<i64>,
    /// The event's index. A line's number will not do, as one line may hold every event.
    number: usize,
}

#[derive(Default)]
struct Copilot {
    agents: AgentList,
    main: Agent,
    /// In the order of `agents.sub_agents`.
    sub_agents: Vec<Agent>,
    shared: SharedContent,
    events: usize,
    event_numbers: HashMap<String, usize>,
}

impl Reader for Copilot {
    fn read(&mut self, record: Value, line: u32) -> Result<(), String> {
        if legacy::is_session(&record) {
            return legacy::events(&record).try_for_each(|event| self.read_event(&event, line));
        }
        self.read_event(&record, line)
    }

    fn pause(&mut self) {
        self.main.pause(&self.agents.main);
        for (agent, outline) in self.sub_agents.iter_mut().zip(&self.agents.sub_agents) {
            agent.pause(outline);
        }
    }

    fn problems(&self) -> Vec<Problem> {
        let agents = [&self.main].into_iter().chain(&self.sub_agents);
        let mut problems: Vec<_> = agents.filter_map(Agent::guessed_truncation).collect();
        problems.extend(gaps::problems(&self.main.builder.thread));
        problems
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        let sub_agents = self.agents.sub_agents.iter().zip(&self.sub_agents);
        let mut threads = vec![(None, &self.main.builder.thread)];
        threads.extend(
            sub_agents.map(|(outline, agent)| (outline.id.as_deref(), &agent.builder.thread)),
        );
        threads
    }
}

impl Copilot {
    fn read_event(&mut self, record: &Value, line: u32) -> Result<(), String> {
        let kind = record
            .text("type")
            .ok_or("not a Copilot event, so this record was skipped")?;
        if let Some(id) = record.id("id") {
            if self.event_numbers.contains_key(id) {
                return Ok(());
            }
            self.event_numbers.insert(id.to_owned(), self.events);
        }
        self.main.lacks_start |= line == 1
            && self.events == 0
            && kind != "session.start"
            && record.id("parentId").is_some();
        let event = Event {
            kind,
            data: &record["data"],
            line,
            time: seconds_in(&record["timestamp"]),
            number: self.events,
        };
        self.events += 1;
        self.agents.read(record);
        self.shared.read(event);
        self.sub_agents
            .resize_with(self.agents.sub_agents.len(), Agent::default);

        let agent = match agent_list::agent_of(record) {
            None => Some(&mut self.main),
            Some(id) => self
                .agents
                .position(id)
                .and_then(|index| self.sub_agents.get_mut(index)),
        };
        let Some(agent) = agent else { return Ok(()) };
        agent.builder.thread.project = self.agents.main.project.clone();
        agent.builder.thread.is_sub_agent = agent_list::agent_of(record).is_some();
        let rewound_to = event.data.text("upToEventId");
        match rewound_to.and_then(|id| self.event_numbers.get(id)) {
            Some(number) if kind == "session.snapshot_rewind" => agent.rewind(*number),
            _ => agent.read(event, &self.shared)?,
        }
        Ok(())
    }
}
