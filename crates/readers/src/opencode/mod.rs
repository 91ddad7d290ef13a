//! OpenCode 1: its database, its export, and the folders of JSON files that came before.

pub mod common;
mod folders;
pub mod markers;
mod parts;
pub mod reasoning;
mod session;

use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::{Value, json};

pub use self::markers::split_text;
use crate::database::{self, Database, Tables, ThreadReading};
use crate::export::Contents;
use crate::files::has_extension;
use crate::json::{Fields, as_text};
use crate::shown_place::ShownPlace;
use crate::{Format, LogLocation, Outline, Places};

pub const FORMAT: Format = Format {
    name: "opencode",
    description: "an OpenCode 1 database or export",
    command_to_record: Some("opencode"),
    recognises: |record| outline(record).is_some(),
    reader: |log| Box::new(folders::SessionFile::new(log)),
    skimmer: Some(|_| Box::new(Contents::new(outline))),
    tables: Some(Tables {
        recognises: |database| {
            ["session", "message", "part"]
                .iter()
                .all(|name| database.has_table(name))
        },
        outlines: |database| common::outlines(database, "session"),
        thread,
    }),
    usual_places,
    shown_places: &[ShownPlace {
        database: Some("opencode.db"),
        ..ShownPlace::in_home("OpenCode", ".local/share/opencode")
    }],
    neighbours,
    ..Format::DEFAULTS
};

fn outline(record: &Value) -> Option<Outline> {
    if folders::is_session_file(record) {
        return Some(common::outline(record));
    }
    let messages = record["messages"].as_array()?;
    let has_parts =
        messages.is_empty() || messages.iter().any(|message| message["parts"].is_array());
    (has_parts && common::is_session(&record["info"])).then(|| common::outline(&record["info"]))
}

fn thread(database: &Database, id: &str) -> database::Result<Option<ThreadReading>> {
    let Some(row) = database
        .rows("select * from session where id = ?1", [id])?
        .pop()
    else {
        return Ok(None);
    };
    let mut problems = Vec::new();
    let mut parts: HashMap<String, Vec<Value>> = HashMap::new();
    for row in database.rows("select * from part where session_id = ?1", [id])? {
        let part = common::row_data(&row, &["id"], &mut problems);
        parts
            .entry(as_text(&row["message_id"]))
            .or_default()
            .extend(part);
    }
    let mut messages = Vec::new();
    for row in database.rows("select * from message where session_id = ?1", [id])? {
        if let Some(info) = common::row_data(&row, &["id"], &mut problems) {
            let parts = parts.remove(info.text("id").unwrap_or_default());
            messages.push(json!({"info": info, "parts": parts}));
        }
    }
    let (thread, more) = session::build(&common::session_info(&row), &messages, None);
    Ok(Some((thread, [problems, more].concat())))
}

/// The databases themselves, of either version: their folder also holds logins and snapshots.
pub fn usual_places(places: &Places) -> Vec<PathBuf> {
    let data =
        (places.variable)("XDG_DATA_HOME").unwrap_or_else(|| places.home.join(".local/share"));
    let data = data.join("opencode");
    let is_database = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with("opencode") && name.ends_with(".db")
    };
    let mut found: Vec<_> = places.files.paths_in(&data).filter(is_database).collect();
    // The move to a database leaves the old files behind, and they would be listed twice.
    if found.is_empty() {
        found.push(data.join("storage/session"));
        let projects = places.files.paths_in(&data.join("project"));
        found.extend(projects.map(|project| project.join("storage/session/info")));
    }
    // The variable arrives as it was set, so a relative name lies in the data folder.
    found.extend((places.variable)("OPENCODE_DB").map(|path| data.join(path)));
    found
}

/// An export, or the storage from before the database, has a file for each session.
pub fn neighbours(log: &LogLocation) -> Vec<PathBuf> {
    match has_extension(&log.path, &["json"]) {
        true => log.files.logs_under(log.folder(), 1),
        false => Vec::new(),
    }
}
