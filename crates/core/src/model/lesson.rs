use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{BlockId, Tokens};

/// What a lesson adds to a thread.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lesson {
    pub description: Option<String>,
    /// The window that its author declared.
    pub window: Option<Tokens>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Step {
    /// From 1.
    pub call: u32,
    pub view: StepView,
    pub highlight: Vec<BlockId>,
    pub caption: String,
    pub detail: Option<String>,
    pub question: Option<String>,
    pub notes: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StepView {
    #[default]
    Sequence,
    Eviction,
    Bytes,
}
