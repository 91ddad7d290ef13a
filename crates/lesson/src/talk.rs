//! A talk: lessons, sessions and live demonstrations in a running order. `docs/file-formats.md` describes its file.

use ctxview_core::version::refuse_newer;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::{Fault, bundled};

pub const EXTENSION: &str = "ctxtalk";
const VERSION: u64 = 1;
const VERSION_FIELD: &str = "ctxview_talk";
const MOST_PARTS: usize = 200;
const LECTURE: &str = include_str!("../../../talks/lecture.ctxtalk");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Talk {
    #[serde(default)]
    pub title: String,
    /// As they are written, so that one which cannot be read is saved again unchanged.
    #[ts(as = "Vec<TalkPart>")]
    pub parts: Vec<Value>,
}

/// It has either a `ref` or a `folder`.
#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields = nullable)]
pub struct TalkPart {
    /// A lesson or a session.
    #[serde(rename = "ref")]
    pub reference: Option<String>,
    /// Where the session of a live demonstration will appear.
    pub folder: Option<String>,
    /// A lesson's steps or a session's calls, from 1.
    pub first: Option<u32>,
    pub last: Option<u32>,
}

impl TalkPart {
    pub fn of(written: &Value) -> Result<Self, Fault> {
        let part: Self = serde_path_to_error::deserialize(written).map_err(|error| {
            format!("{error}; if a newer ctxview wrote this part, update ctxview")
        })?;
        match (&part.reference, &part.folder) {
            (Some(_), None) | (None, Some(_)) => Ok(part),
            _ => Err("a part needs either `ref` or `folder`; give one of them".into()),
        }
    }
}

impl Talk {
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let file: Value =
            serde_json::from_str(text).map_err(|error| format!("{error}; mend the JSON there"))?;
        if file[VERSION_FIELD].as_u64().is_none() {
            return Err(format!(
                "it has no `{VERSION_FIELD}`; add \"{VERSION_FIELD}\": {VERSION}"
            ));
        }
        refuse_newer(&file, VERSION_FIELD, VERSION)?;
        let mut talk: Self = serde_path_to_error::deserialize(file).map_err(|it| it.to_string())?;
        if talk.parts.len() > MOST_PARTS {
            return Err(format!("it has over {MOST_PARTS} parts; split it"));
        }
        for part in talk.parts.iter_mut().filter(|part| !part.is_object()) {
            *part = json!({"ref": part.take()});
        }
        Ok(talk)
    }

    pub fn to_json(&self) -> String {
        let file = json!({VERSION_FIELD: VERSION, "title": self.title, "parts": self.parts});
        format!("{file:#}\n")
    }

    /// Changes the path of each part that is not bundled.
    pub fn with_paths(mut self, change: impl Fn(&str) -> String) -> Self {
        for fields in self.parts.iter_mut().filter_map(Value::as_object_mut) {
            for (_, path) in fields
                .iter_mut()
                .filter(|(key, _)| *key == "ref" || *key == "folder")
            {
                if let Some(text) = path.as_str().filter(|text| !text.starts_with("lesson:")) {
                    *path = change(text).into();
                }
            }
        }
        self
    }

    /// The lecture, and then one for each course.
    pub fn bundled() -> Vec<Self> {
        let of_course = |course: bundled::Course| Self {
            title: course.title,
            parts: course
                .lessons
                .iter()
                .map(|it| json!({"ref": it.reference}))
                .collect(),
        };
        Self::parse(LECTURE)
            .into_iter()
            .chain(bundled::courses().into_iter().map(of_course))
            .collect()
    }
}
