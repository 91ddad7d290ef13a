//! A lesson's step: what is on screen, and what is said about it.

use ctxview_core::mask::{Mask, MaskedText, Privacy};
use ctxview_core::model::{BlockId, Tokens};
use ctxview_evict::StrategyName;
use ctxview_views::{CallRange, Panel, ProfileTable, Template};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::task::Task;

/// All that decides what is on screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct ViewState {
    /// Null for the lesson's first session. Block ids are those of this session.
    pub session: Option<String>,
    /// From 1.
    pub call: u32,
    pub view: StepView,
    pub zoom: Zoom,
    /// For the zoom `whole`: how many tokens are in view. Null for the whole window.
    pub span: Option<Tokens>,
    /// What a zoomed view is about. Null for the selected block, or else the first search hit, the
    /// first highlight or the frontier.
    pub place: Option<Place>,
    /// Where the animation into the call stops. Null once the reply is written.
    pub beat: Option<Beat>,
    pub filter: Filter,
    pub template: Template,
    pub panel: Option<Panel>,
    #[serde(rename = "loop")]
    pub loop_stage: Option<LoopStage>,
    pub find: Vec<String>,
    pub budget: Option<Tokens>,
    pub tab: EvictionTab,
    /// Empty for the three basic ones. The first is the one that is shown alone.
    pub strategies: Vec<StrategyName>,
    pub table: ProfileTable,
    /// The calls that the profile covers. Null for all.
    pub range: Option<CallRange>,
    pub against: Option<Against>,
    pub highlight: Vec<BlockId>,
    pub select: Option<BlockId>,
}

/// A step sets the whole screen, and inherits nothing from the step before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Step {
    #[serde(flatten)]
    pub state: ViewState,
    pub caption: String,
    pub detail: Option<String>,
    pub question: Option<String>,
    pub notes: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Task>>", optional)]
    pub tasks: Vec<Task>,
}

/// A step whose words have passed a mask, which is the only kind that the screen accepts.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(type = "Step")]
pub struct MaskedStep(Step);

impl MaskedStep {
    /// A step's words were written for the room, so `Structure` leaves them. Its tasks hold keys, and go.
    pub fn of(step: &Step, mask: &Mask) -> Self {
        let mut masked = step.clone();
        masked.tasks.clear();
        masked.state.find = step.state.phrases(mask).map(Into::into).collect();
        for text in masked.texts_mut() {
            *text = mask.show(text.as_str()).into();
        }
        Self(masked)
    }

    pub fn step(&self) -> &Step {
        &self.0
    }
}

impl Step {
    /// What the step says, in the order in which the room gets it, and then its notes and tasks.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let texts = [
            self.question.as_ref(),
            Some(&self.caption),
            self.detail.as_ref(),
            self.notes.as_ref(),
        ];
        let of_tasks = self.tasks.iter().flat_map(|task| {
            let key = [&task.answer, &task.shows];
            [&task.text].into_iter().chain(&task.choices).chain(key)
        });
        let all = texts.into_iter().flatten().chain(of_tasks);
        all.map(String::as_str).filter(|text| !text.is_empty())
    }

    /// Without the lecturer's notes and the keys.
    pub fn for_students(&self) -> Self {
        Self {
            notes: None,
            tasks: self.tasks.iter().map(Task::for_students).collect(),
            ..self.clone()
        }
    }

    pub(crate) fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        // No `..` here, so that a new text cannot escape masking.
        let Self {
            state: _,
            caption,
            detail,
            question,
            notes,
            tasks,
        } = self;
        [caption]
            .into_iter()
            .chain([detail, question, notes].into_iter().flatten())
            .chain(tasks.iter_mut().flat_map(Task::texts_mut))
    }
}

impl ViewState {
    /// The only words of a view state, masked.
    pub(crate) fn phrases(&self, mask: &Mask) -> impl Iterator<Item = MaskedText> {
        let Self {
            find,
            // The app finds the lesson's sessions by the ids in these two.
            session: _,
            against: _,
            call: _,
            view: _,
            zoom: _,
            span: _,
            place: _,
            beat: _,
            filter: _,
            template: _,
            panel: _,
            loop_stage: _,
            budget: _,
            tab: _,
            strategies: _,
            table: _,
            range: _,
            highlight: _,
            select: _,
        } = self;
        // A phrase to find is a quote from the log.
        let kept = find.iter().filter(|_| mask.privacy() != Privacy::Structure);
        kept.map(|phrase| mask.show(phrase.as_str()))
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
    Profile,
    Eviction,
    Compare,
    Bytes,
}

/// How closely the picture shows the sequence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Zoom {
    #[default]
    Whole,
    Text,
    Tokens,
    Blocks,
}

/// A place in a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Place {
    pub block: Option<BlockId>,
    /// How far into the block or, with no block, into the call.
    pub token: Tokens,
}

/// A moment on the way from one call to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Beat {
    /// The blocks that the call drops are struck out, and still there.
    Leaving,
    /// The last reply has joined the sequence.
    Joined,
    /// Results and injections are there too.
    Arrived,
    /// All is marked as sent, and the reply is not written yet.
    Sent,
}

/// What the picture shows of a call, or marks in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    #[default]
    All,
    /// What a chat shows.
    Conversation,
    /// The conversation, and tool calls and results.
    ToolUse,
    /// Those, and the files and notes that the harness adds.
    Notes,
    /// Without colour.
    Plain,
    /// Numbered messages and their role labels, with the text cut short.
    Roles,
    /// The cached or unchanged prefix is marked.
    Cache,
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
    Single,
    /// The same, with the text of its summary.
    Summary,
    /// The strategies side by side.
    #[default]
    Lanes,
    Scorecard,
    Chart,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn structure_keeps_a_steps_words_and_drops_its_quotes() {
        let mut step = Step {
            caption: "Ask nadia@example.org".into(),
            ..Step::default()
        };
        step.state.find.push("the merger".into());
        for privacy in [Privacy::Masked, Privacy::Structure] {
            let masked = MaskedStep::of(&step, &Mask::new(privacy, &[])).0;
            assert_eq!(masked.caption, "Ask [e-mail]");
            assert_eq!(masked.state.find.is_empty(), privacy == Privacy::Structure);
        }
    }
}
