//! A step as a lesson's file spells it.

use ctxview_core::mask::Mask;
use ctxview_core::model::{BlockId, Tokens};
use ctxview_core::text::SavedText;
use ctxview_evict::StrategyName;
use ctxview_views::{CallRange, Panel, ProfileTable, Template};
use serde::{Deserialize, Serialize};
use serde_with::apply;

use super::{FIRST_SESSION, Ids, is_default, plain};
use crate::Fault;
use crate::step::{
    Against, Beat, EvictionTab, Filter, LoopStage, Place, Step, StepView, ViewState, Zoom,
};
use crate::task::{Task, TaskKind};

#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StepEntry {
    pub session: Option<String>,
    #[serde_with(skip_apply)]
    pub call: u32,
    pub view: StepView,
    pub zoom: Zoom,
    pub span: Option<Tokens>,
    pub place: Option<PlaceEntry>,
    pub beat: Option<Beat>,
    pub filter: Filter,
    pub template: Template,
    pub panel: Option<Panel>,
    #[serde(rename = "loop")]
    pub loop_stage: Option<LoopStage>,
    pub find: Vec<SavedText>,
    pub budget: Option<Tokens>,
    pub tab: EvictionTab,
    pub strategies: Vec<StrategyName>,
    pub table: ProfileTable,
    pub range: Option<CallRange>,
    pub against: Option<AgainstEntry>,
    pub highlight: Vec<String>,
    pub select: Option<String>,
    pub question: Option<SavedText>,
    #[serde_with(skip_apply)]
    pub caption: SavedText,
    pub detail: Option<SavedText>,
    pub notes: Option<SavedText>,
    pub tasks: Vec<TaskEntry>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgainstEntry {
    #[serde(default, skip_serializing_if = "is_default")]
    pub session: Option<String>,
    pub call: u32,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a block's id, or an object with a `block`, a whole number as `token`, or both"
)]
pub enum PlaceEntry {
    Start(String),
    Inside {
        #[serde(default, skip_serializing_if = "is_default")]
        block: Option<String>,
        #[serde(default)]
        token: Tokens,
    },
}

impl PlaceEntry {
    /// None if the place's block has no name in the file.
    fn of(place: Place, name: impl Fn(BlockId) -> Option<String>) -> Option<Self> {
        let block = match place.block {
            Some(id) => Some(name(id)?),
            None => None,
        };
        Some(match (block, place.token) {
            (Some(block), Tokens::ZERO) => Self::Start(block),
            (block, token) => Self::Inside { block, token },
        })
    }

    pub(crate) fn block(&self) -> Option<&str> {
        match self {
            Self::Start(block) => Some(block),
            Self::Inside { block, .. } => block.as_deref(),
        }
    }

    fn to_place(&self, ids: &Ids, step: &str) -> Result<Place, Fault> {
        let id_of = |name| ids.one(name, &format!("the place of {step}"));
        Ok(Place {
            block: self.block().map(id_of).transpose()?,
            token: match self {
                Self::Start(_) => Tokens::ZERO,
                Self::Inside { token, .. } => *token,
            },
        })
    }
}

impl StepEntry {
    /// `name` gives a block's name in the file. A block without one is left out.
    pub(crate) fn of(step: &Step, mask: &Mask, name: impl Fn(BlockId) -> Option<String>) -> Self {
        let masked = |text: &str| SavedText::from(mask.show(text));
        let state = step.state.clone();
        Self {
            session: state.session,
            call: state.call,
            view: state.view,
            zoom: state.zoom,
            span: state.span,
            place: state.place.and_then(|place| PlaceEntry::of(place, &name)),
            beat: state.beat,
            filter: state.filter,
            template: state.template,
            panel: state.panel,
            loop_stage: state.loop_stage,
            find: step.state.phrases(mask).map(Into::into).collect(),
            budget: state.budget,
            tab: state.tab,
            strategies: state.strategies.clone(),
            table: state.table,
            range: state.range,
            against: state
                .against
                .map(|Against { session, call }| AgainstEntry { session, call }),
            highlight: state.highlight.into_iter().filter_map(&name).collect(),
            select: state.select.and_then(name),
            question: step.question.as_deref().map(masked),
            caption: masked(&step.caption),
            detail: step.detail.as_deref().map(masked),
            notes: step.notes.as_deref().map(masked),
            tasks: step
                .tasks
                .iter()
                .map(|it| TaskEntry::of(it, mask))
                .collect(),
        }
    }

    pub(crate) fn to_step(&self, ids: &Ids, place: &str) -> Result<Step, Fault> {
        let id_of = |session: &Option<String>| session.clone().filter(|it| it != FIRST_SESSION);
        let select = self.select.as_ref().map(|name| ids.one(name, place));
        let zoomed_to = self.place.as_ref().map(|it| it.to_place(ids, place));
        let state = ViewState {
            session: id_of(&self.session),
            call: self.call,
            view: self.view,
            zoom: self.zoom,
            span: self.span,
            place: zoomed_to.transpose()?,
            beat: self.beat,
            filter: self.filter,
            template: self.template,
            panel: self.panel,
            loop_stage: self.loop_stage,
            find: self.find.iter().map(|it| it.to_string()).collect(),
            budget: self.budget,
            tab: self.tab,
            strategies: self.strategies.clone(),
            table: self.table,
            range: self.range,
            against: self.against.as_ref().map(|other| Against {
                session: id_of(&other.session),
                call: other.call,
            }),
            highlight: ids.all(&self.highlight, place)?,
            select: select.transpose()?,
        };
        Ok(Step {
            state,
            caption: self.caption.to_string(),
            detail: plain(&self.detail),
            question: plain(&self.question),
            notes: plain(&self.notes),
            tasks: self.tasks.iter().map(TaskEntry::to_task).collect(),
        })
    }
}

#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TaskEntry {
    #[serde_with(skip_apply)]
    pub id: String,
    #[serde_with(skip_apply)]
    pub kind: TaskKind,
    #[serde_with(skip_apply)]
    pub text: SavedText,
    /// None for 1.
    pub points: Option<f64>,
    pub prediction: bool,
    pub choices: Vec<SavedText>,
    pub answer: SavedText,
    pub tolerance: SavedText,
    pub shows: SavedText,
}

impl TaskEntry {
    fn of(task: &Task, mask: &Mask) -> Self {
        let masked = |text: &String| SavedText::from(mask.show(text.as_str()));
        Self {
            id: task.id.clone(),
            kind: task.kind,
            text: masked(&task.text),
            points: Some(task.points).filter(|points| *points != 1.0),
            prediction: task.prediction,
            choices: task.choices.iter().map(masked).collect(),
            answer: masked(&task.answer),
            tolerance: masked(&task.tolerance),
            shows: masked(&task.shows),
        }
    }

    fn to_task(&self) -> Task {
        Task {
            id: self.id.clone(),
            kind: self.kind,
            text: self.text.to_string(),
            points: self.points.unwrap_or(1.0),
            prediction: self.prediction,
            choices: self.choices.iter().map(|it| it.to_string()).collect(),
            answer: self.answer.to_string(),
            tolerance: self.tolerance.to_string(),
            shows: self.shows.to_string(),
        }
    }
}
