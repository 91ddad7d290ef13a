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
use crate::shown_place::ShownPlace;
use crate::{Format, LogLocation, Places};

pub const FORMAT: Format = Format {
    name: "codex",
    description: "a Codex rollout",
    command_to_record: Some("codex"),
    recognises,
    reader: |log| Box::new(rollout::Rollout::new(log)),
    skimmer: Some(|_| Box::<skim::Skim>::default()),
    usual_places,
    shown_places: &[ShownPlace::in_home("Codex", ".codex/sessions")],
    neighbours,
    ..Format::DEFAULTS
};

/// The folders of Codex's home that hold rollouts.
const FOLDERS: [&str; 2] = ["sessions", "archived_sessions"];
/// How many days with sessions may lie between the start of a parent and of its sub-agent.
const MOST_DAYS_APART: usize = 3;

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

/// The rollouts of the days around the log's own, where they are filed by year, month and day.
fn neighbours(log: &LogLocation) -> Vec<PathBuf> {
    let day = log.folder();
    let mut date = day.iter().rev().take(3);
    let is_dated = date.all(|name| name.to_string_lossy().parse::<u16>().is_ok());
    let Some(root) = day.ancestors().nth(3).filter(|_| is_dated) else {
        return log.files.logs_under(day, 1);
    };
    let below = |folder: PathBuf| log.files.paths_in(&folder);
    let days: Vec<_> = below(root.to_owned())
        .flat_map(below)
        .flat_map(below)
        .collect();
    let at = days.iter().position(|other| other == day).unwrap_or(0);
    let around = days.iter().take(at + 1 + MOST_DAYS_APART);
    around
        .skip(at.saturating_sub(MOST_DAYS_APART))
        .flat_map(|day| log.files.logs_under(day, 1))
        .collect()
}
