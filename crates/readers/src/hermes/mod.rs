//! Hermes Agent: its database, with usage from its text log, and its export.

mod compactions;
mod head;
mod kept_rows;
mod markers;
mod rows;
mod session;
mod text_log;

use std::path::PathBuf;

use serde_json::Value;

pub use self::markers::split_text;
use crate::database::{self, Database, Tables, ThreadReading};
use crate::export::{Contents, Export};
use crate::json::Fields;
use crate::outline::title_from;
use crate::shown_place::{Base, ShownPlace};
use crate::{Format, Outline, Places};

pub const FORMAT: Format = Format {
    name: "hermes",
    description: "a Hermes Agent database or export",
    command_to_record: Some("hermes"),
    recognises: |record| exported_outline(record).is_some(),
    reader: |_| {
        Box::new(Export::new(exported_outline, |mut record, line| {
            let rows = match record.take_field("messages") {
                Value::Array(rows) => rows,
                _ => Vec::new(),
            };
            session::build(&record, rows, None, Some(line))
        }))
    },
    skimmer: Some(|_| Box::new(Contents::new(exported_outline))),
    tables: Some(Tables {
        recognises,
        outlines,
        thread,
    }),
    usual_places,
    shown_places: &[ShownPlace {
        harness: "Hermes",
        base: Base::DottedOrLocal,
        folder: "hermes",
        database: Some("state.db"),
    }],
    ..Format::DEFAULTS
};

/// An export's record is a session's row with its messages. A JSON snapshot is nearly the same.
fn exported_outline(record: &Value) -> Option<Outline> {
    let has = |keys: [&str; 3]| keys.iter().all(|key| record.get(key).is_some());
    let is_session =
        has(["id", "source", "started_at"]) || has(["session_id", "session_start", "platform"]);
    let messages = record["messages"].as_array().filter(|_| is_session)?;
    let prompt = messages.iter().find(|row| row.text("role") == Some("user"));
    let latest = messages.last().and_then(|row| row["timestamp"].as_f64());
    let outline = outline(record, prompt.and_then(|row| row.text("content")), latest);
    outline.id.is_some().then_some(outline)
}

fn outline(session: &Value, first_prompt: Option<&str>, latest: Option<f64>) -> Outline {
    let id = session
        .text("id")
        .or(session.text("session_id"))
        .map(str::to_owned);
    // A branch, or the continuation after a compaction, has a parent too.
    let parent = session
        .text("parent_session_id")
        .filter(|_| is_sub_agent(session));
    Outline {
        format: None,
        key: id.clone(),
        id,
        title: session.text("title").or(first_prompt).and_then(title_from),
        project: session.text("cwd").map(str::to_owned),
        updated: latest
            .or(session["started_at"].as_f64())
            .map(|time| time as i64),
        parent_key: parent.map(str::to_owned),
        ..Outline::default()
    }
}

fn is_sub_agent(session: &Value) -> bool {
    session.text("source") == Some("subagent")
        || !rows::decoded(&session["model_config"])["_delegate_from"].is_null()
}

fn recognises(database: &Database) -> bool {
    let query = "select started_at, system_prompt, tool_call_id from sessions, messages limit 0";
    database.rows(query, []).is_ok()
}

fn outlines(database: &Database) -> database::Result<Vec<Outline>> {
    let query = "select sessions.*, latest, substr(content, 1, 400) as first_prompt from sessions
        left join (
            select session_id, max(timestamp) as latest, min(iif(role = 'user', id, null)) as prompt_id
            from messages group by session_id
        ) as activity on activity.session_id = sessions.id
        left join messages on messages.id = prompt_id
        where sessions.id is not null";
    let rows = database.rows(query, [])?;
    let outline = |row: &Value| outline(row, row.text("first_prompt"), row["latest"].as_f64());
    Ok(rows.iter().map(outline).collect())
}

fn thread(database: &Database, id: &str) -> database::Result<Option<ThreadReading>> {
    let Some(mut session) = database
        .rows("select * from sessions where id = ?1", [id])?
        .pop()
    else {
        return Ok(None);
    };
    let rows = database.rows(
        "select * from messages where session_id = ?1 order by id",
        [id],
    )?;
    // From schema 25 on, a session holds only the hashes of its prompt and its tools.
    if let Some(prompt) = stored_text(database, &session["system_prompt_hash"]) {
        session["system_prompt"] = prompt;
    }
    if let Some(tools) = stored_text(database, &session["tool_names"]) {
        session["tools"] = rows::decoded(&tools).take_field("tools");
    }
    let log = text_log::TextLog::read(&database.log, id);
    Ok(Some(session::build(&session, rows, Some(&log), None)))
}

fn stored_text(database: &Database, hash: &Value) -> Option<Value> {
    let query = "select prompt from system_prompts where hash = ?1";
    let mut row = database.rows(query, [hash.as_str()?]).ok()?.pop()?;
    Some(row.take_field("prompt"))
}

/// The databases themselves: their folders also hold logins and the program.
fn usual_places(places: &Places) -> Vec<PathBuf> {
    let local =
        (places.variable)("LOCALAPPDATA").unwrap_or_else(|| places.home.join("AppData/Local"));
    let mut homes = vec![places.home.join(".hermes"), local.join("hermes")];
    homes.extend((places.variable)("HERMES_HOME"));
    let profiles: Vec<_> = homes
        .iter()
        .flat_map(|home| places.files.paths_in(&home.join("profiles")))
        .collect();
    homes
        .iter()
        .chain(&profiles)
        .map(|home| home.join("state.db"))
        .collect()
}
