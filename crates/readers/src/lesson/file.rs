//! A lesson as its file spells it. What has its usual value is not written.

use std::collections::BTreeMap;

use ctxview_core::model::{
    CallKind, Category, Content, EvictionTab, Evidence, Fidelity, Keys, Lens, LoopStage, Missing,
    Origin, Owner, Panel, Role, StepView, Template, Tokens,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LessonFile {
    pub ctxview_lesson: u64,
    pub title: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub model: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub window: Option<Tokens>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reply_reserve: Option<Tokens>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unsent_files: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub log: Vec<Value>,
    /// By model.
    #[serde(default, skip_serializing_if = "is_default")]
    pub recorded_windows: BTreeMap<String, Tokens>,
    pub blocks: Vec<BlockEntry>,
    pub calls: Vec<CallEntry>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sessions: Vec<SessionEntry>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub steps: Vec<StepEntry>,
}

/// A further session. What it leaves out, it takes from the first.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SessionEntry {
    pub id: String,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sub_agent: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub model: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub window: Option<Tokens>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reply_reserve: Option<Tokens>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unsent_files: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub log: Option<Vec<Value>>,
    pub calls: Vec<CallEntry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BlockEntry {
    pub id: String,
    pub role: Role,
    pub category: Category,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub origin: Option<Origin>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cause: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tool_call_id: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub deferred: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub opens_message: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub line: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tokens: Option<Tokens>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub owner: Option<Owner>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub frozen: Option<FrozenBlock>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: Value,
}

impl BlockEntry {
    /// A text of several lines is written as a list, so that the file can be read.
    pub fn new(id: String, role: Role, category: Category, text: &str) -> Self {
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
            text: match text {
                "" => Value::Null,
                _ if text.contains('\n') => text.split('\n').collect(),
                _ => text.into(),
            },
        }
    }
}

/// What a reader knew of a block, and an author leaves to be worked out.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrozenBlock {
    pub evidence: Evidence,
    #[serde(default, skip_serializing_if = "is_default")]
    pub content: Content,
    #[serde(default, skip_serializing_if = "is_default")]
    pub subject: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mark: Option<Category>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub replaces: Option<String>,
    /// A model of the family that counted it, where that is not the session's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub counted_as: Option<String>,
    pub keys: Keys,
}

/// The same of a call.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrozenCall {
    pub prompt: u32,
    pub fidelity: Fidelity,
    /// From 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub follows: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: CallKind,
    #[serde(default, skip_serializing_if = "is_default")]
    pub model: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reply_reserve: Option<Tokens>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub inherited: bool,
    /// Of its compaction.
    #[serde(default, skip_serializing_if = "is_default")]
    pub automatic: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub swept: Vec<String>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CallEntry {
    /// The whole sequence to start from, in place of the previous call's and its reply.
    #[serde(default, skip_serializing_if = "is_default")]
    pub blocks: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub remove: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub add: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reply: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub compaction: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reported_tokens: Option<Tokens>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub missing: Vec<Missing>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub frozen: Option<FrozenCall>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StepEntry {
    #[serde(default, skip_serializing_if = "is_default")]
    pub session: Option<String>,
    pub call: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub view: StepView,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lens: Lens,
    #[serde(default, skip_serializing_if = "is_default")]
    pub layer: Option<u8>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub template: Template,
    #[serde(default, skip_serializing_if = "is_default")]
    pub panel: Panel,
    #[serde(default, rename = "loop", skip_serializing_if = "is_default")]
    pub loop_stage: Option<LoopStage>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub find: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub budget: Option<Tokens>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tab: EvictionTab,
    #[serde(default, skip_serializing_if = "is_default")]
    pub against: Option<AgainstEntry>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub highlight: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub select: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub question: Option<String>,
    pub caption: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub detail: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Option<String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgainstEntry {
    #[serde(default, skip_serializing_if = "is_default")]
    pub session: Option<String>,
    pub call: u32,
}

impl LessonFile {
    pub fn to_json(&self) -> String {
        // Its only map has text for keys, so this cannot fail.
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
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
            "ctxview_lesson": 1, "title": "Tea",
            "blocks": [{"id": "ask", "role": "user", "category": "user", "text": "Tea?"}],
            "calls": [{"add": ["ask"]}],
            "sessions": [{"id": "b", "name": "B", "log": [], "calls": [{"blocks": []}]}],
            "steps": [{"call": 1, "loop": "permit", "caption": "Ask"}],
        });
        let file: LessonFile = serde_json::from_value(written.clone()).unwrap();
        assert_eq!(serde_json::to_value(file).unwrap(), written);
    }
}
