//! Lists a rollout while parsing only its first few lines.

use serde_json::Value;

use super::header::{self, Copied};
use super::items;
use crate::json::{Fields, raw_strings};
use crate::{Outline, Skimmer, parse_record};

#[derive(Default)]
pub struct Skim {
    outline: Outline,
    copied: Copied,
    /// Whether the rollout continues another, which may have the same thread id.
    has_base: bool,
}

impl Skimmer for Skim {
    fn skim(&mut self, record: &[u8], _line: u32) {
        let time = raw_strings(record, r#""timestamp""#)
            .next()
            .and_then(|time| time.parse::<jiff::Timestamp>().ok());
        self.outline.updated = self
            .outline
            .updated
            .max(time.map(jiff::Timestamp::as_second));
        if self.has_base && raw_strings(record, r#""kind""#).next() == Some("started") {
            let children = raw_strings(record, r#""agent_thread_id""#);
            self.outline.child_keys.extend(children.map(str::to_owned));
        }
        if let Some(Ok(record)) = self.outline.title.is_none().then(|| parse_record(record)) {
            self.read(&record);
        }
    }

    fn outlines(&self) -> Vec<Outline> {
        vec![self.outline.clone()]
    }
}

impl Skim {
    fn read(&mut self, record: &Value) {
        let payload = record.get("payload").unwrap_or(record);
        if record.text("type") == Some("session_meta") && self.outline.key.is_none() {
            self.read_header(payload, record.text("timestamp").unwrap_or_default());
        } else if !self.copied.holds(record) && payload.text("role") == Some("user") {
            self.outline.title = items::title(&items::blocks(payload, None));
        }
    }

    fn read_header(&mut self, header: &Value, time: &str) {
        self.copied = Copied::of(header);
        self.outline.title = header::agent_title(header);
        self.outline.project = header.text("cwd").map(str::to_owned);
        self.outline.parent_key = header::parent(header).map(str::to_owned);
        self.has_base = !header["history_base"].is_null() && self.outline.parent_key.is_none();
        self.outline.key = header.text("id").map(|id| {
            if self.has_base {
                format!("{id} {time}")
            } else {
                id.to_owned()
            }
        });
    }
}
