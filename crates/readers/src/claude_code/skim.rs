//! Lists a log's threads while parsing only the few lines that name them.

use super::record::Record;
use super::titles::Titles;
use crate::json::{Fields, raw_strings, raw_values};
use crate::{Outline, Skimmer, parse_record};

#[derive(Default)]
struct AgentOutline {
    outline: Outline,
    titles: Titles,
    has_dialogue: bool,
}

#[derive(Default)]
pub struct Skim {
    main: AgentOutline,
    sidechains: Vec<AgentOutline>,
}

impl Skimmer for Skim {
    fn skim(&mut self, record: &[u8], _line: u32) {
        let is_sidechain = raw_values(record, r#""isSidechain""#)
            .next()
            .is_some_and(|value| value.starts_with(b"true"));
        let agent = if is_sidechain {
            self.sidechain_of(record)
        } else {
            Some(&mut self.main)
        };
        let Some(agent) = agent else { return };

        let names_title = || {
            raw_strings(record, r#""type""#)
                .next()
                .is_some_and(|kind| kind.ends_with("-title"))
        };
        let may_hold_prompt = || {
            let is_result = raw_values(record, r#""tool_use_id""#).next().is_some();
            !is_result && raw_strings(record, r#""role""#).next() == Some("user")
        };
        let is_wanted = !agent.has_dialogue
            || names_title()
            || (!agent.titles.has_prompt() && may_hold_prompt());
        if is_wanted {
            Record::peek(record, |record| agent.read(record));
        }
        let time = raw_strings(record, r#""timestamp""#)
            .next()
            .and_then(|time| time.parse::<jiff::Timestamp>().ok());
        agent.outline.updated = agent
            .outline
            .updated
            .max(time.map(jiff::Timestamp::as_second));
    }

    fn outlines(&self) -> Vec<Outline> {
        let agents = [&self.main]
            .into_iter()
            .filter(|main| main.has_dialogue)
            .chain(&self.sidechains);
        let outline = |(index, agent): (usize, &AgentOutline)| Outline {
            id: agent.outline.key.clone().filter(|_| index > 0),
            title: agent.titles.best(),
            ..agent.outline.clone()
        };
        agents.enumerate().map(outline).collect()
    }
}

impl Skim {
    fn sidechain_of(&mut self, record: &[u8]) -> Option<&mut AgentOutline> {
        let ids: Vec<&str> = raw_strings(record, r#""agentId""#).collect();
        let position_of = |agents: &[AgentOutline], id: &str| {
            agents
                .iter()
                .position(|agent| agent.outline.key.as_deref() == Some(id))
        };
        let is_root = raw_values(record, r#""parentUuid""#)
            .next()
            .is_some_and(|value| value.starts_with(b"null"));
        let known = match ids[..] {
            [] if !is_root => self.sidechains.len().checked_sub(1),
            [id] => position_of(&self.sidechains, id),
            _ => None,
        };
        if let Some(index) = known {
            return self.sidechains.get_mut(index);
        }

        let record = parse_record(record).ok()?;
        let own_id = record.text("agentId").or(record
            .text("uuid")
            .filter(|_| record["logicalParentUuid"].is_null()))?;
        let index = position_of(&self.sidechains, own_id).unwrap_or_else(|| {
            let outline = Outline {
                key: Some(own_id.to_owned()),
                ..Outline::default()
            };
            self.sidechains.push(AgentOutline {
                outline,
                ..AgentOutline::default()
            });
            self.sidechains.len() - 1
        });
        let agent = &mut self.sidechains[index];
        agent
            .outline
            .child_keys
            .extend(record["toolUseResult"].text("agentId").map(str::to_owned));
        Some(agent)
    }
}

impl AgentOutline {
    fn read(&mut self, record: &Record) {
        self.titles.read(record);
        if !self.has_dialogue && record.is_dialogue() {
            self.has_dialogue = true;
            self.outline.project = record.cwd.owned();
            self.outline.is_beside = record.is_of_side_request();
            let session = record.session_id.owned();
            if record.is_sidechain == true {
                self.outline.parent_key = session
            } else {
                self.outline.key = session
            }
        }
    }
}
