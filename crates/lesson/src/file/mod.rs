//! A lesson as its file spells it. A field may be left out, and is not written while it has its
//! default value, unless it is marked `skip_apply`.

mod frozen;
mod names;
mod step;

use std::collections::BTreeMap;

use ctxview_core::mask::MaskedText;
use ctxview_core::model::{Category, Missing, Origin, Owner, Role, Tokens};
use ctxview_core::text::SavedText;
use ctxview_readers::as_text;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::apply;

pub use self::frozen::{FrozenBlock, FrozenCall, FrozenDelegation, FrozenUsage};
pub use self::names::{BlockNames, Ids, WrittenSteps};
pub use self::step::{AgainstEntry, StepEntry};
use crate::task::Assignment;

pub(crate) const VERSION: u64 = 2;
/// What steps and placeholders call a lesson's first session.
pub(crate) const FIRST_SESSION: &str = "main";

#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LessonFile {
    #[serde_with(skip_apply)]
    pub ctxview_lesson: u64,
    #[serde_with(skip_apply)]
    pub title: SavedText,
    pub description: Option<SavedText>,
    pub assignment: Option<Assignment>,
    pub name: Option<SavedText>,
    /// Whether the first session is a sub-agent, whose parent the lesson lacks.
    pub sub_agent: bool,
    pub model: Option<SavedText>,
    pub window: Option<Tokens>,
    pub reply_reserve: Option<Tokens>,
    pub simulated_usage: bool,
    pub unsent_files: Vec<SavedText>,
    pub log: Vec<SavedValue>,
    /// By model.
    pub recorded_windows: BTreeMap<SavedText, Tokens>,
    #[serde_with(skip_apply)]
    pub blocks: Vec<BlockEntry>,
    #[serde_with(skip_apply)]
    pub calls: Vec<CallEntry>,
    pub sessions: Vec<SessionEntry>,
    pub steps: Vec<StepEntry>,
}

/// A further session. A field that is left out has the first session's value.
#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SessionEntry {
    #[serde_with(skip_apply)]
    pub id: String,
    #[serde_with(skip_apply)]
    pub name: SavedText,
    pub sub_agent: bool,
    pub frozen: Option<FrozenDelegation>,
    pub model: Option<SavedText>,
    pub window: Option<Tokens>,
    pub reply_reserve: Option<Tokens>,
    pub unsent_files: Option<Vec<SavedText>>,
    pub log: Option<Vec<SavedValue>>,
    /// Its own, in place of the first session's.
    pub blocks: Option<Vec<BlockEntry>>,
    #[serde_with(skip_apply)]
    pub calls: Vec<CallEntry>,
}

#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BlockEntry {
    #[serde_with(skip_apply)]
    pub id: String,
    #[serde_with(skip_apply)]
    pub role: Role,
    #[serde_with(skip_apply)]
    pub category: Category,
    pub name: Option<SavedText>,
    pub origin: Option<Origin>,
    pub cause: Option<SavedText>,
    pub tool_call_id: Option<SavedText>,
    pub deferred: bool,
    pub opens_message: bool,
    pub line: Option<u32>,
    pub tokens: Option<Tokens>,
    pub source: Option<SavedText>,
    pub owner: Option<Owner>,
    pub frozen: Option<FrozenBlock>,
    pub text: SavedValue,
}

/// A [`SavedText`], or any JSON that an author wrote in its place.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedValue(Value);

impl SavedValue {
    pub(crate) fn of(text: MaskedText) -> Self {
        Self(String::from(text).into())
    }

    pub(crate) fn json(&self) -> &Value {
        &self.0
    }

    /// As a block's text, in which a list holds the lines.
    pub(crate) fn text(&self) -> String {
        match &self.0 {
            Value::Array(lines) => lines.iter().map(as_text).collect::<Vec<_>>().join("\n"),
            other => as_text(other),
        }
    }
}

impl BlockEntry {
    /// A text of several lines is written as a list, so that the file can be read.
    pub fn new(id: String, role: Role, category: Category, text: &SavedText) -> Self {
        Self {
            id,
            role,
            category,
            name: None,
            origin: None,
            cause: None,
            tool_call_id: None,
            deferred: false,
            opens_message: false,
            line: None,
            tokens: None,
            source: None,
            owner: None,
            frozen: None,
            text: SavedValue(match &**text {
                "" => Value::Null,
                _ if text.contains('\n') => text.split('\n').collect(),
                line => line.into(),
            }),
        }
    }
}

#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CallEntry {
    /// The whole sequence to start from, in place of the previous call's and its reply.
    pub blocks: Option<Vec<String>>,
    pub remove: Vec<String>,
    pub add: Vec<String>,
    pub reply: Vec<String>,
    pub compaction: bool,
    /// The seconds since the call before.
    pub pause: Option<u32>,
    pub reported_tokens: Option<Tokens>,
    pub missing: Vec<Missing>,
    pub frozen: Option<FrozenCall>,
}

impl LessonFile {
    /// One call that sends nothing, to write a session from.
    pub fn blank() -> Self {
        Self {
            ctxview_lesson: VERSION,
            title: "A written session".into(),
            model: Some("gpt-5".into()),
            calls: vec![CallEntry::default()],
            ..Self::default()
        }
    }

    pub fn to_json(&self) -> String {
        // The file's only map has text for keys, so this cannot fail.
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}

pub(crate) fn plain(text: &Option<SavedText>) -> Option<String> {
    text.as_deref().map(str::to_owned)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_written_as_it_was_read() {
        let written = serde_json::json!({
            "ctxview_lesson": 2, "title": "Tea",
            "blocks": [{"id": "ask", "role": "user", "category": "user", "text": "Tea?"}],
            "calls": [{"add": ["ask"]}],
            "sessions": [{"id": "b", "name": "B", "log": [], "calls": [{"blocks": []}]}],
            "steps": [
                {"call": 1, "loop": "permit", "place": "ask", "caption": "Ask"},
                {"call": 1, "place": {"block": "ask", "token": 1}, "caption": "In a block"},
                {"call": 1, "place": {"token": 5}, "caption": "In the call"},
            ],
        });
        let file: LessonFile = serde_json::from_value(written.clone()).unwrap();
        assert_eq!(serde_json::to_value(file).unwrap(), written);
    }
}
