//! Lists a session's threads while parsing few of its messages.

use std::collections::HashSet;

use jiff::Timestamp;
use serde_json::Value;

use super::messages::prompt_title;
use super::other_threads::{SideRequests, SubAgentRun};
use crate::json::{Fields, raw_strings, raw_values};
use crate::outline::title_from;
use crate::side_requests::SIDE_THREAD;
use crate::{Outline, Skimmer, parse_record};

#[derive(Default)]
pub struct Skim {
    main: Outline,
    sub_agents: Vec<Outline>,
    side: Option<Outline>,
    parsed_ids: HashSet<String>,
}

impl Skimmer for Skim {
    fn skim(&mut self, record: &[u8], _line: u32) {
        let time = raw_strings(record, r#""timestamp""#).find_map(|time| time.parse().ok());
        self.main.updated = self.main.updated.max(time.map(Timestamp::as_second));

        let is_wanted = self.main.title.is_none()
            || !raw_strings(record, r#""type""#).any(|kind| kind == "message")
            || raw_values(record, r#""results""#).next().is_some();
        if let Some(Ok(record)) = is_wanted.then(|| parse_record(record)) {
            self.read(&record);
        }
    }

    fn outlines(&self) -> Vec<Outline> {
        // Without its header a session has no id, and its other threads still need to name it.
        let key = Some(self.main.key.clone().unwrap_or_default());
        let main = Outline {
            key: key.clone(),
            ..self.main.clone()
        };
        let children = self
            .sub_agents
            .iter()
            .chain(&self.side)
            .map(|child| Outline {
                parent_key: key.clone(),
                project: self.main.project.clone(),
                ..child.clone()
            });
        [main].into_iter().chain(children).collect()
    }
}

impl Skim {
    fn read(&mut self, record: &Value) {
        let id = record.id("id").map(str::to_owned);
        if id.clone().is_some_and(|id| !self.parsed_ids.insert(id)) {
            return;
        }
        let message = &record["message"];
        match record.text("type") {
            Some("session") => {
                self.main.key = id;
                self.main.project = record.text("cwd").map(str::to_owned);
            }
            Some("session_info") => {
                let name = record.text("name").and_then(title_from);
                self.main.title = name.or(self.main.title.take());
            }
            Some("message") if self.main.title.is_none() && message["role"] == "user" => {
                self.main.title = prompt_title(&message["content"]);
            }
            _ => {}
        }
        let updated = self.main.updated;
        let child = |id, title| Outline {
            id: Some(id),
            title,
            updated,
            ..Outline::default()
        };
        for run in SubAgentRun::all_in(record) {
            let id = SubAgentRun::id(self.sub_agents.len());
            self.sub_agents.push(child(id, run.title()));
        }
        if SideRequests::kind_of(record).is_some() {
            self.side = Some(Outline {
                is_beside: true,
                ..child(SIDE_THREAD.into(), Some(SideRequests::TITLE.into()))
            });
        }
    }
}
