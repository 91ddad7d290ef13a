use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{BlockId, Tokens};

/// What a lesson adds to a thread. Each session of a lesson has all of its steps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lesson {
    pub description: Option<String>,
    /// What this session is called beside the lesson's others.
    pub name: Option<String>,
    /// Whether the lesson's first session started this one.
    pub is_sub_agent: bool,
    /// The window that its author declared.
    pub window: Option<Tokens>,
    /// Instruction files that the project has and no call carries.
    pub unsent_files: Vec<String>,
    /// The lines of the log that its author wrote for it.
    pub log: Vec<String>,
    /// The author's name for each block.
    pub block_names: Vec<String>,
    /// Their text still has its figures in braces.
    pub steps: Vec<Step>,
}

/// One whole picture, and what is said about it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Step {
    /// Null for the lesson's first session. Block ids are those of this session.
    pub session: Option<String>,
    /// From 1.
    pub call: u32,
    pub view: StepView,
    pub lens: Lens,
    pub layer: Option<u8>,
    pub template: Template,
    pub panel: Panel,
    #[serde(rename = "loop")]
    pub loop_stage: Option<LoopStage>,
    pub find: Vec<String>,
    pub budget: Option<Tokens>,
    pub tab: EvictionTab,
    pub against: Option<Against>,
    pub highlight: Vec<BlockId>,
    pub select: Option<BlockId>,
    pub caption: String,
    pub detail: Option<String>,
    pub question: Option<String>,
    pub notes: Option<String>,
}

impl Step {
    /// What the step says, in the order in which the room gets it, and last the notes.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let texts = [
            self.question.as_ref(),
            Some(&self.caption),
            self.detail.as_ref(),
            self.notes.as_ref(),
        ];
        texts.into_iter().flatten().map(String::as_str)
    }
}

/// The other side of a comparison.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Against {
    /// Null for the lesson's first session.
    pub session: Option<String>,
    /// From 1.
    pub call: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StepView {
    #[default]
    Sequence,
    Eviction,
    Compare,
    Agents,
    Bytes,
}

/// A way to draw the sequence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Lens {
    #[default]
    Sent,
    Chat,
    Layers,
    Plain,
    Roles,
    Messages,
    Template,
    Cache,
    Log,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Template {
    #[default]
    Harmony,
    Chatml,
    Llama3,
}

/// What stands beside the sequence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Panel {
    #[default]
    Tenants,
    Map,
    Loop,
    Growth,
    Find,
    Files,
    Versions,
    Tools,
    Skills,
    Sizes,
    Messages,
}

/// What the harness does between a reply and the next call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LoopStage {
    Intercept,
    Permit,
    Execute,
    Append,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum EvictionTab {
    #[default]
    Lanes,
    Scorecard,
    Chart,
    Compactions,
}
