//! What `ctxview record` writes: a header, and then each call as a change to an earlier one.

mod change;
mod writer;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ctxview_core::version::refuse_newer;
use serde_json::Value;

pub use self::writer::{RecordedCall, RecordingWriter, header};
use crate::capture::{Capture, Traffic};
use crate::json::Fields;
use crate::wire::time_of;
use crate::{Format, Places};

pub const FORMAT: Format = Format {
    name: "recording",
    description: "a recording made by `ctxview record`",
    how_to_see_the_rest: "The provider’s server holds or adds this part, so no recording shows it.",
    recognises: |record| record.get(VERSION_FIELD).is_some() || is_call(record),
    reader: |log| Capture::reader(log, reader()),
    skimmer: Some(|log| Capture::reader(log, reader())),
    usual_places,
    ..Format::DEFAULTS
};

const VERSION_FIELD: &str = "ctxview_recording";
const VERSION: u64 = 1;
/// How many calls are held as bases for later ones: one for each agent that may go on.
const MOST_BASES: usize = 32;

/// Where recordings go that were given no name. `data` is the folder for every program's data.
pub fn folder_in(data: &Path) -> PathBuf {
    data.join("ctxview").join("recordings")
}

fn usual_places(places: &Places) -> Vec<PathBuf> {
    places.data_folders().map(|it| folder_in(&it)).collect()
}

fn is_call(record: &Value) -> bool {
    record["call"].is_u64() && record["path"].is_string() && record.get("bodies").is_some()
}

/// The bodies of the calls that later ones may be changes to, by number.
#[derive(Default)]
struct Bases(BTreeMap<u64, Value>);

impl Bases {
    /// The writer and the reader must forget the same calls.
    fn add(&mut self, call: u64, bodies: Value, replaced: Option<u64>) {
        replaced.and_then(|call| self.0.remove(&call));
        self.0.insert(call, bodies);
        if self.0.len() > MOST_BASES {
            self.0.pop_first();
        }
    }
}

fn reader() -> impl FnMut(&mut Capture, Value, u32) -> Result<(), String> {
    let mut bases = Bases::default();
    let mut is_newer = false;
    move |capture, record, line| {
        if record.get(VERSION_FIELD).is_some() {
            capture.set_project(record.text("project"));
            let known = refuse_newer(&record, VERSION_FIELD, VERSION);
            (bases, is_newer) = (Bases::default(), known.is_err());
            return known;
        }
        match is_newer {
            true => Ok(()),
            false => read_call(capture, &mut bases, record, line),
        }
    }
}

fn read_call(
    capture: &mut Capture,
    bases: &mut Bases,
    mut record: Value,
    line: u32,
) -> Result<(), String> {
    let number = record["call"].as_u64().filter(|_| is_call(&record));
    let number = number.ok_or("not a recorded call, so this record was skipped")?;
    let base = record["base"].as_u64();
    let old = base.map_or(Some(Value::Null), |base| bases.0.get(&base).cloned());
    let mut bodies = old
        .and_then(|old| change::apply(old, record.take_field("bodies")))
        .ok_or("this call repeats an earlier one that is damaged or missing, so it was skipped; open a whole copy")?;
    bases.add(
        number,
        bodies.clone(),
        base.filter(|_| record.flag("replaces_base")),
    );

    let (request, response) = (bodies.take_field("request"), bodies.take_field("response"));
    if !capture.add_if_stored(record.text("path"), &request, &response) {
        let mut traffic = Traffic::new(request, response, line);
        traffic.url = record.text("path");
        traffic.call.time = time_of(&record);
        capture.add_traffic(traffic);
    }
    Ok(())
}
