//! The marks and comments that the instructor typed, which the app keeps as a draft.

use std::collections::HashMap;

use ctxview_disk::drafts;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::assignment::Mark;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct HandMarks {
    /// By a row's `owner`, and then by task.
    marks: HashMap<String, HashMap<String, HandMark>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct HandMark {
    pub points: Option<f64>,
    pub comment: String,
    /// That of the answer which was marked.
    pub fingerprint: String,
}

impl HandMarks {
    /// `lab` is the assignment's id. A failure gives the cause and the remedy.
    pub fn load(lab: &str) -> Result<Self, String> {
        let stored = drafts::load(&format!("marks {lab}")).map_err(|error| error.to_string())?;
        let marks: Option<Self> = serde_json::from_value(stored.work).map_err(|error| {
            format!("Your marks for “{lab}” cannot be read ({error}). Bring back an earlier version in the class view.")
        })?;
        Ok(marks.unwrap_or_default())
    }

    pub fn of(&self, owner: &str, task: &str) -> Option<&HandMark> {
        self.marks.get(owner)?.get(task)
    }
}

impl HandMark {
    /// None if another version of the answer was marked.
    pub fn points_for(&self, mark: &Mark) -> Option<f64> {
        self.points.filter(|_| self.fingerprint == mark.fingerprint)
    }
}
