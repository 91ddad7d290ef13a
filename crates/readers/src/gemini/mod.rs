//! Gemini CLI chats: a journal of changes to a list of messages or, in older versions, the list itself.

mod chat;
mod journal;
pub mod markers;
mod message;
mod skim;

use std::path::PathBuf;

use serde_json::Value;

use crate::json::Fields;
use crate::shown_place::ShownPlace;
use crate::{Format, LogLocation, Places};

pub const FORMAT: Format = Format {
    name: "gemini-cli",
    description: "a Gemini CLI chat",
    command_to_record: Some("gemini"),
    recognises,
    reader: |log| Box::new(journal::Journal::new(log)),
    skimmer: Some(|_| Box::<skim::Skim>::default()),
    usual_places,
    shown_places: &[ShownPlace::in_home("Gemini CLI", ".gemini/tmp")],
    neighbours,
    ..Format::DEFAULTS
};

fn recognises(record: &Value) -> bool {
    let is_header = record.text("sessionId").is_some() && record.text("projectHash").is_some();
    let is_reply = record.text("type") == Some("gemini") && record.text("id").is_some();
    is_header || is_reply || record["$set"].text("lastUpdated").is_some()
}

fn usual_places(places: &Places) -> Vec<PathBuf> {
    // The variable replaces the home folder, and the macOS sandbox writes under `.cache`.
    let homes = (places.variable)("GEMINI_CLI_HOME")
        .into_iter()
        .chain([places.home.to_owned()]);
    let roots = homes.flat_map(|home| [home.join(".cache"), home]);
    roots.map(|root| root.join(".gemini").join("tmp")).collect()
}

/// A sub-agent is in a folder of its parent's, inside `chats`.
fn neighbours(log: &LogLocation) -> Vec<PathBuf> {
    let mut above = log.path.ancestors().take(3);
    let chats = above.find(|folder| folder.ends_with("chats"));
    log.files.logs_under(chats.unwrap_or(log.folder()), 2)
}
