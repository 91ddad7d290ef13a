//! Codex rollouts: the items of the Responses API in the order of the history, between events.

mod base;
mod calls;
mod header;
mod history;
mod items;
pub mod markers;
mod output;
mod rollout;
mod skim;

use std::path::PathBuf;

use serde_json::Value;

use crate::json::Fields;
use crate::{Format, Places};

pub const FORMAT: Format = Format {
    name: "codex",
    description: "a Codex rollout",
    recognises,
    reader: |path| Box::new(rollout::Rollout::new(path)),
    skimmer: Some(|_| Box::<skim::Skim>::default()),
    tables: None,
    usual_places,
};

/// The folders of Codex's home that hold rollouts.
const FOLDERS: [&str; 2] = ["sessions", "archived_sessions"];

fn recognises(record: &Value) -> bool {
    match record.text("type") {
        Some("session_meta" | "response_item" | "event_msg" | "turn_context" | "compacted") => {
            record["payload"].is_object()
        }
        Some(_) => false,
        // The earliest rollouts have bare items, with these between them.
        None => record.text("record_type") == Some("state"),
    }
}

fn usual_places(places: &Places) -> Vec<PathBuf> {
    let homes = (places.variable)("CODEX_HOME")
        .into_iter()
        .chain([places.home.join(".codex")]);
    homes
        .flat_map(|home| FOLDERS.map(|folder| home.join(folder)))
        .collect()
}
