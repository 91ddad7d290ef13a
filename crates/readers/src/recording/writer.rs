//! Turns requests and their replies into the lines of a recording.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::change::{Change, size};
use super::{Bases, VERSION, VERSION_FIELD};
use crate::capture::{forget_logins, is_model_request, may_store, parse_body, whole_response};
use crate::parse_record;

/// A call that keeps this share of an earlier one continues it, and takes its place as a base.
const CONTINUING_PERCENT: usize = 90;

/// The first line. `project` is the folder in which the agent was started.
pub fn header(program: &str, project: Option<&str>) -> String {
    let header = json!({VERSION_FIELD: VERSION, "program": program, "project": project});
    format!("{header}\n")
}

pub struct RecordedCall {
    time: Timestamp,
    path: String,
    bodies: Value,
}

impl RecordedCall {
    /// None unless the request asks a model, or stores what one will get. `path` has no query.
    pub fn of(time: Timestamp, path: &str, request: &[u8], response: &[u8]) -> Option<Self> {
        let mut request = parse_record(request).ok()?;
        if !is_model_request(&request, Some(path)) && !may_store(path) {
            return None;
        }
        let mut response = whole_response(parse_body(response).unwrap_or_default());
        // A response may repeat its request's tools.
        forget_logins(&mut request);
        forget_logins(&mut response);
        Some(Self {
            time,
            path: path.to_owned(),
            bodies: Value::from_iter([("request", request), ("response", response)]),
        })
    }
}

#[derive(Default)]
pub struct RecordingWriter {
    calls: u64,
    bases: Bases,
}

impl RecordingWriter {
    /// Gives the call's line to `write`. If that fails, later lines do not depend on this one.
    pub fn add<E>(
        &mut self,
        call: RecordedCall,
        write: impl FnOnce(&str) -> Result<(), E>,
    ) -> Result<(), E> {
        let changes = (self.bases.0.iter())
            .map(|(number, old)| (Some(*number), size(old), Change::between(old, &call.bodies)));
        let best = changes.max_by_key(|(.., change)| change.kept);
        let (base, old_size, change) = (best.filter(|(.., change)| change.kept > 0))
            .unwrap_or_else(|| (None, 0, Change::between(&Value::Null, &call.bodies)));
        let old_reply = base.map_or(0, |base| size(&self.bases.0[&base]["response"]));
        let continues = 100 * change.kept >= CONTINUING_PERCENT * (old_size - old_reply);
        let replaced = base.filter(|_| continues);

        let mut record = json!({
            "call": self.calls + 1,
            "time": call.time.to_string(),
            "path": call.path,
            "base": base,
            "replaces_base": replaced.is_some(),
        });
        record["bodies"] = change.json;
        write(&format!("{record}\n"))?;
        self.calls += 1;
        self.bases.add(self.calls, call.bodies, replaced);
        Ok(())
    }
}
