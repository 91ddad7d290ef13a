//! A lesson with tasks: as a student sees it, hands it in, and is graded on it.

mod grader;
mod marking;
mod sheet;
mod submission;

use std::sync::Arc;

use ctxview_core::Analysis;
use ctxview_core::model_table::ModelTable;
use ctxview_disk::{model_table, open_log, parse_ref};
use ctxview_lesson::{
    Assignment, Figures, Step, StepView, Task, TaskKind, ViewState, WrittenSteps, analyses,
    largest_call,
};
use ctxview_session::Log;

pub use self::grader::{Graded, Grader, MarkedTask};
pub use self::marking::Mark;
pub use self::sheet::AssignmentSheet;
pub use self::submission::Submission;

pub struct OpenAssignment {
    pub settings: Assignment,
    pub title: String,
    description: String,
    /// On the lesson's own sessions.
    lesson: Setting,
    models: Arc<ModelTable>,
}

/// The steps of an assignment, on the session that they are done on.
struct Setting {
    steps: Vec<Step>,
    figures: Figures,
    is_own: bool,
}

impl OpenAssignment {
    /// A failure gives the cause and the remedy.
    pub fn open(reference: &str) -> Result<Self, String> {
        let log = open_log(&parse_ref(reference)).map_err(|error| error.to_string())?;
        Self::of(&log, model_table().0.into())
    }

    pub fn of(log: &Log, models: Arc<ModelTable>) -> Result<Self, String> {
        let thread = log.thread();
        let mut settings = WrittenSteps::of(thread).assignment.ok_or_else(|| {
            format!(
                "{} has no questions. Name an assignment, or add questions to it in the lesson editor.",
                log.reference()
            )
        })?;
        let (figures, steps) = Figures::of_lesson(&analyses(&log.threads(), &models));
        let lesson = Setting {
            steps,
            figures,
            is_own: false,
        };
        // Rules are ranked, so all run on the same session.
        settings.own_session &= lesson.tasks().all(|(_, task)| task.kind != TaskKind::Rule);
        let description = thread.lesson.as_ref().and_then(|it| it.description.clone());
        Ok(Self {
            settings,
            title: thread.title.clone().unwrap_or_default(),
            description: description.unwrap_or_default(),
            lesson,
            models,
        })
    }

    /// None unless there is a student's session, and the assignment allows it.
    fn on_own(&self, own: Option<&Analysis>) -> Option<Setting> {
        let own = own.filter(|_| self.settings.own_session)?;
        let moved = |step: &Step| Step {
            state: self.moved_to(own, &step.state),
            ..step.clone()
        };
        Some(Setting {
            steps: self.lesson.steps.iter().map(moved).collect(),
            figures: Figures::of_other(own),
            is_own: true,
        })
    }

    /// The lesson's largest call stands for the student's, and any other for the call of that number.
    fn moved_to(&self, own: &Analysis, state: &ViewState) -> ViewState {
        let shown = self
            .lesson
            .figures
            .call(state.session.as_deref(), state.call as usize);
        let is_largest = shown.is_ok_and(|(lesson, index)| largest_call(lesson) == Some(index));
        let call = match largest_call(own).filter(|_| is_largest) {
            Some(index) => index + 1,
            None => own.accounts().len().clamp(1, state.call as usize),
        };
        ViewState {
            call: call as u32,
            view: match state.view {
                StepView::Compare => StepView::Sequence,
                view => view,
            },
            zoom: state.zoom,
            filter: state.filter,
            template: state.template,
            panel: state.panel,
            find: state.find.clone(),
            tab: state.tab,
            strategies: state.strategies.clone(),
            table: state.table,
            ..ViewState::default()
        }
    }
}

impl Setting {
    fn tasks(&self) -> impl Iterator<Item = (&ViewState, &Task)> {
        let steps = self.steps.iter();
        steps.flat_map(|step| step.tasks.iter().map(|task| (&step.state, task)))
    }

    fn analysis(&self, state: &ViewState) -> Result<&Analysis, String> {
        let call = self
            .figures
            .call(state.session.as_deref(), state.call as usize);
        Ok(call?.0)
    }

    /// A figure that this session cannot give reads as a question mark.
    fn words(&self, text: &str, state: &ViewState) -> String {
        self.figures.fill_or(text, state, "?")
    }
}
