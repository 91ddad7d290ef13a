//! OpenCode 2: its database and its export.

mod checkpoint;
mod head;
mod messages;
mod session;

use serde_json::Value;

use crate::database::{self, Database, Tables, ThreadReading};
use crate::export::{Contents, Export};
use crate::json::Fields;
use crate::opencode::common;
use crate::{Format, Outline, opencode};

pub const FORMAT: Format = Format {
    name: "opencode2",
    description: "an OpenCode 2 database or export",
    command_to_record: Some("opencode"),
    recognises: |record| outline(record).is_some(),
    reader: |_| {
        Box::new(Export::new(outline, |record, line| {
            session::build(&record["info"], record.list("messages"), &[], Some(line))
        }))
    },
    skimmer: Some(|_| Box::new(Contents::new(outline))),
    tables: Some(Tables {
        recognises: |database| database.has_table("session_v2"),
        outlines: |database| common::outlines(database, "session_v2"),
        thread,
    }),
    usual_places: opencode::usual_places,
    neighbours: opencode::neighbours,
    ..Format::DEFAULTS
};

fn outline(record: &Value) -> Option<Outline> {
    let (info, messages) = (&record["info"], record["messages"].as_array()?);
    let is_version_2 = info["location"].is_object()
        || messages
            .iter()
            .any(|message| message.text("type").is_some());
    (is_version_2 && common::is_session(info)).then(|| common::outline(info))
}

fn thread(database: &Database, id: &str) -> database::Result<Option<ThreadReading>> {
    let Some(row) = database
        .rows("select * from session_v2 where id = ?1", [id])?
        .pop()
    else {
        return Ok(None);
    };
    let mut problems = Vec::new();
    let rows = database.rows(
        "select * from session_message where session_id = ?1 order by seq",
        [id],
    )?;
    let messages: Vec<_> = rows
        .iter()
        .filter_map(|row| common::row_data(row, &["id", "type"], &mut problems))
        .collect();
    let sources = head::sources(database, id, &mut problems);
    let (thread, more) = session::build(&common::session_info(&row), &messages, &sources, None);
    Ok(Some((thread, [problems, more].concat())))
}
