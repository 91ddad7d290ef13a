//! What a student hands in: answers, and the evidence to grade them by. `docs/file-formats.md`
//! describes the file.

use std::collections::BTreeMap;
use std::fmt::Display;

use ctxview_core::text::SavedText;
use ctxview_core::version::refuse_newer;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::evidence::Evidence;
use crate::result::LabResult;

pub(crate) const VERSION: u64 = 2;
/// In bytes, without the transcript.
const LARGEST_WORK: usize = 4 << 20;
/// The field by which a hand-in is known.
pub const MARK: &str = "ctxview_hand_in";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HandIn {
    pub ctxview_hand_in: u64,
    /// The version of ctxview that counted.
    #[serde(default)]
    pub ctxview: String,
    /// The assignment's id.
    pub lab: String,
    #[serde(default)]
    pub title: SavedText,
    #[serde(default)]
    pub student: String,
    /// In seconds since 1970.
    #[serde(default)]
    pub saved: u64,
    /// As the student's app computed it. Grading takes from it only what it cannot work out again.
    #[serde(flatten)]
    pub result: LabResult,
    #[serde(default)]
    pub answers: Vec<Answer>,
    /// The student's own session, as a frozen lesson.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<Box<RawValue>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    /// The task's id. Version 1 has none.
    #[serde(default)]
    pub task: Option<String>,
    pub question: SavedText,
    /// As typed; a choice's number, or a block's id.
    pub answer: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
}

impl HandIn {
    pub fn to_json(&self) -> serde_json::Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    /// A failure gives the cause and the remedy.
    pub fn parse(text: &str) -> Result<Self, String> {
        let damaged = |cause: &dyn Display| {
            format!("it is a damaged hand-in ({cause}). Ask for it to be saved again")
        };
        // Parsed JSON takes up to forty times the room of its text, so the size is checked first.
        let mut fields: BTreeMap<String, &RawValue> =
            serde_json::from_str(text).map_err(|error| damaged(&error))?;
        let transcript = fields.remove("transcript").filter(|it| it.get() != "null");
        if fields.values().map(|it| it.get().len()).sum::<usize>() > LARGEST_WORK {
            return Err(format!(
                "its answers and tables are larger than {} MB, which no lab produces. Ask for it to be saved again",
                LARGEST_WORK >> 20
            ));
        }
        let value = serde_json::to_value(fields).map_err(|error| damaged(&error))?;
        refuse_newer(&value, MARK, VERSION)?;
        let hand_in = serde_path_to_error::deserialize(value).map_err(|error| damaged(&error))?;
        Ok(Self {
            transcript: transcript.map(RawValue::to_owned),
            ..hand_in
        })
    }

    /// Version 1 holds no evidence, and its answers are those of its lab's free texts, in order.
    pub fn has_tasks(&self) -> bool {
        self.ctxview_hand_in > 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newer_or_damaged_one_says_so() {
        let fault = |text| HandIn::parse(text).unwrap_err();
        assert!(fault(r#"{"ctxview_hand_in": 3, "lab": "x"}"#).contains("newer ctxview"));
        assert!(fault(r#"{"ctxview_hand_in": 1}"#).contains("missing field `lab`"));
        assert!(fault(r#"{"ctxview_hand_in": 1,"#).contains("line 1"));
    }
}
