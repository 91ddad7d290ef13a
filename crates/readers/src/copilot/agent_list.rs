//! Which agents a log holds, what they are called, and who started whom.

use std::collections::HashMap;

use serde_json::Value;

use super::messages::is_typed;
use crate::Outline;
use crate::json::Fields;
use crate::outline::title_from;

/// The sub-agent that an event belongs to. Older logs name it only by the tool call that started it.
pub fn agent_of(record: &Value) -> Option<&str> {
    let data = &record["data"];
    let started_by = data
        .text("toolCallId")
        .filter(|_| record["type"] == "subagent.started");
    record
        .text("agentId")
        .or(started_by)
        .or(data.text("parentToolCallId"))
}

#[derive(Default)]
pub struct AgentList {
    pub main: Outline,
    /// A sub-agent that the main agent started has no `parent_key`.
    pub sub_agents: Vec<Outline>,
    positions: HashMap<String, usize>,
    /// The sub-agent that made each tool call.
    callers: HashMap<String, String>,
}

impl AgentList {
    pub fn position(&self, id: &str) -> Option<usize> {
        self.positions.get(id).copied()
    }

    pub fn read(&mut self, record: &Value) {
        let (kind, data) = (record.text("type").unwrap_or_default(), &record["data"]);
        match agent_of(record) {
            Some(id) => self.read_sub_agent(id, kind, data),
            None => self.read_main(kind, data),
        }
    }

    fn read_main(&mut self, kind: &str, data: &Value) {
        let main = &mut self.main;
        match kind {
            "session.start" | "session.resume" => {
                let text = |value: &Value| value.as_str().map(str::to_owned);
                main.key = main.key.take().or(text(&data["sessionId"]));
                main.project = main.project.take().or(text(&data["context"]["cwd"]));
            }
            "user.message" if main.title.is_none() && is_typed(data) => {
                main.title = data.text("content").and_then(title_from);
            }
            "session.title_changed" => {
                main.title = data
                    .text("title")
                    .and_then(title_from)
                    .or(main.title.take());
            }
            _ => {}
        }
    }

    fn read_sub_agent(&mut self, id: &str, kind: &str, data: &Value) {
        let shows_agent = matches!(
            kind,
            "subagent.started" | "system.message" | "user.message" | "assistant.message"
        );
        if shows_agent && !self.positions.contains_key(id) {
            self.add(id, data);
        }
        for request in data.list("toolRequests") {
            let call = request.text("toolCallId").unwrap_or_default();
            self.callers.insert(call.to_owned(), id.to_owned());
        }
    }

    fn add(&mut self, id: &str, data: &Value) {
        let name = data.text("agentDisplayName").or(data.text("agentName"));
        let words = [name, data.text("agentDescription")].into_iter().flatten();
        let call = data.text("toolCallId").or(data.text("parentToolCallId"));
        self.positions.insert(id.to_owned(), self.sub_agents.len());
        self.sub_agents.push(Outline {
            id: Some(id.to_owned()),
            key: Some(id.to_owned()),
            parent_key: call.and_then(|call| self.callers.get(call)).cloned(),
            title: title_from(&words.collect::<Vec<_>>().join(": ")),
            ..Outline::default()
        });
    }
}
