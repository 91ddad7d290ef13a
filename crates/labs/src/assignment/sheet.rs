//! An assignment as a student sees it.

use ctxview_core::Analysis;
use ctxview_lesson::{Step, Task, bundled};
use serde::Serialize;
use ts_rs::TS;

use super::OpenAssignment;

#[derive(Debug, Serialize, TS)]
pub struct AssignmentSheet {
    pub id: String,
    pub title: String,
    pub description: String,
    pub allows_own_session: bool,
    /// Whether the steps are on the student's session.
    pub is_on_own_session: bool,
    /// Whether it is a file with keys, which is not the one to hand out.
    pub is_instructors_copy: bool,
    /// For a bundled lab, the lesson whose session it has.
    pub sample: Option<&'static str>,
    /// With their placeholders filled in, and without notes and keys.
    pub steps: Vec<Step>,
}

impl AssignmentSheet {
    pub fn of(assignment: &OpenAssignment, own: Option<&Analysis>) -> Self {
        let on_own = assignment.on_own(own);
        let setting = on_own.as_ref().unwrap_or(&assignment.lesson);
        let filled = |step: &Step| {
            let words = |text: &String| setting.words(text, &step.state);
            let step = step.for_students();
            let task = |task: &Task| Task {
                text: words(&task.text),
                choices: task.choices.iter().map(words).collect(),
                shows: words(&task.shows),
                ..task.clone()
            };
            Step {
                caption: words(&step.caption),
                detail: step.detail.as_ref().map(words),
                question: step.question.as_ref().map(words),
                tasks: step.tasks.iter().map(task).collect(),
                ..step
            }
        };
        let settings = &assignment.settings;
        let lab = bundled::LABS.iter().find(|lab| lab.id == settings.id);
        Self {
            id: settings.id.clone(),
            title: assignment.title.clone(),
            description: assignment.description.clone(),
            allows_own_session: settings.own_session,
            is_on_own_session: setting.is_own,
            is_instructors_copy: !settings.for_students && lab.is_none(),
            sample: lab.map(|lab| lab.sample),
            steps: setting.steps.iter().map(filled).collect(),
        }
    }
}
