//! Lists a log's threads without parsing the tool results, which are most of it.

use jiff::Timestamp;

use super::agent_list::AgentList;
use super::legacy;
use crate::json::raw_strings;
use crate::{Outline, Skimmer, parse_record};

#[derive(Default)]
pub struct Skim {
    agents: AgentList,
    updated: Option<i64>,
}

impl Skimmer for Skim {
    fn skim(&mut self, record: &[u8], _line: u32) {
        let times = raw_strings(record, r#""timestamp""#).filter_map(|time| time.parse().ok());
        self.updated = self.updated.max(times.last().map(Timestamp::as_second));

        let first_type = raw_strings(record, r#""type""#).next();
        if first_type.is_some_and(|kind| kind.starts_with("tool.")) {
            return;
        }
        match parse_record(record) {
            Ok(record) if legacy::is_session(&record) => {
                legacy::events(&record).for_each(|event| self.agents.read(&event));
            }
            Ok(record) => self.agents.read(&record),
            Err(_) => {}
        }
    }

    fn outlines(&self) -> Vec<Outline> {
        // Without its first line a session has no id, and its sub-agents still need to name it.
        let key = Some(self.agents.main.key.clone().unwrap_or_default());
        let main = Outline {
            key: key.clone(),
            updated: self.updated,
            ..self.agents.main.clone()
        };
        let sub_agents = self.agents.sub_agents.iter().map(|agent| Outline {
            parent_key: agent.parent_key.clone().or(key.clone()),
            project: self.agents.main.project.clone(),
            updated: self.updated,
            ..agent.clone()
        });
        [main].into_iter().chain(sub_agents).collect()
    }
}
