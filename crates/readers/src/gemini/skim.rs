//! Lists a chat while parsing only its first few lines.

use serde_json::Value;

use super::message;
use crate::json::{Fields, raw_strings};
use crate::{Outline, Skimmer, parse_record};

#[derive(Default)]
pub struct Skim(Outline);

impl Skimmer for Skim {
    fn skim(&mut self, record: &[u8], _line: u32) {
        let times = raw_strings(record, r#""lastUpdated""#).filter_map(|time| time.parse().ok());
        self.0.updated = self
            .0
            .updated
            .max(times.map(jiff::Timestamp::as_second).max());
        // A sub-agent's file does not name its parent.
        for child in raw_strings(record, r#""agentId""#).map(str::to_owned) {
            if !self.0.child_keys.contains(&child) {
                self.0.child_keys.push(child);
            }
        }
        if let Some(Ok(record)) = self.0.title.is_none().then(|| parse_record(record)) {
            self.read(record.get("$set").unwrap_or(&record));
        }
    }

    fn outlines(&self) -> Vec<Outline> {
        vec![self.0.clone()]
    }
}

impl Skim {
    fn read(&mut self, record: &Value) {
        let outline = &mut self.0;
        if outline.key.is_none() {
            outline.key = record.text("sessionId").map(str::to_owned);
        }
        for record in [record].into_iter().chain(record.list("messages")) {
            outline.project = outline.project.take().or_else(|| message::project(record));
            outline.title = outline.title.take().or_else(|| message::title(record));
        }
    }
}
