//! A lesson as its file spells it. What has its usual value is not written.

use ctxview_core::model::{
    Category, EvictionTab, Lens, LoopStage, Missing, Origin, Panel, Role, StepView, Template,
    Tokens,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Serialize, Deserialize)]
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
    pub line: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tokens: Option<Tokens>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: Value,
}

#[derive(PartialEq, Serialize, Deserialize)]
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
