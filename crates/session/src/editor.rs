//! The lesson editor: the session that it began from, and the lesson that is made of it.

use std::sync::Arc;

use ctxview_core::Analysis;
use ctxview_core::mask::{Mask, Privacy};
use ctxview_core::model::Tokens;
use ctxview_core::model_table::ModelTable;
use ctxview_core::text::SavedText;
use ctxview_lesson::edit::{BlockEdit, EditedLesson};
use ctxview_lesson::{
    Assignment, Figures, Frozen, Key, Plan, Step, Task, ViewState, WrittenSteps, analyses,
};
use ctxview_readers::{LogLocation, Reading};
use serde::Serialize;
use ts_rs::TS;

use crate::failure::Failure;
use crate::log::Log;
use crate::session::Session;

pub struct Editor {
    /// None for a session that is written from nothing.
    source: Option<Session>,
    models: Arc<ModelTable>,
    original: EditedLesson,
    edited: EditedLesson,
    sessions: Vec<Analysis>,
    figures: Figures,
    /// The lesson on screen: the edited one or, for a preview, the one that would be saved.
    shown: String,
    shows_original: bool,
    /// The one that the author declared.
    pub window: Option<Tokens>,
}

/// What the author goes on from.
#[derive(Debug, Serialize, TS)]
pub struct EditorStart {
    /// Names the source in drafts. Empty without one.
    pub key: String,
    pub is_lesson: bool,
    /// The lesson's file. Null for a bundled one, and for a log.
    pub path: Option<String>,
    /// A log's title is its first prompt, so this is empty for it.
    pub title: String,
    pub description: String,
    /// With their placeholders.
    pub steps: Vec<Step>,
    pub assignment: Option<Assignment>,
    /// How many calls the first session has.
    pub calls: usize,
    pub names: Vec<SessionNames>,
}

/// What the lesson's file calls a session's blocks, in the order of their ids.
#[derive(Debug, Serialize, TS)]
pub struct SessionNames {
    pub session: Option<String>,
    pub blocks: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
pub struct CheckedStep {
    /// With its placeholders filled in, unless it has a fault.
    pub step: Step,
    /// Why the step cannot be saved.
    pub fault: Option<String>,
    /// For each task, how its answers will be marked.
    pub marking: Vec<String>,
}

impl Editor {
    /// The ref of the lesson on screen.
    pub const REFERENCE: &str = "editor:lesson";

    pub fn new(mut source: Option<Session>, models: Arc<ModelTable>) -> Result<Self, Failure> {
        let sessions = source.as_mut().map(|it| it.count_all().analyses());
        let original = EditedLesson::of(&sessions.unwrap_or_default()).map_err(Failure::invalid)?;
        let mut editor = Self {
            window: source
                .as_ref()
                .and_then(|it| it.analysis().declared_window()),
            source,
            models,
            edited: original.clone(),
            original,
            sessions: Vec::new(),
            figures: Figures::of_lesson(&[]).0,
            shown: String::new(),
            shows_original: false,
        };
        editor.apply(&[], None)?;
        Ok(editor)
    }

    /// To be asked before any edit.
    pub fn start(&self) -> EditorStart {
        let log = self.source.as_ref().map(Session::log);
        let lesson_log = log.filter(|log| log.thread().lesson.is_some());
        let thread = lesson_log.map(Log::thread);
        let written = thread.map(WrittenSteps::of).unwrap_or_default();
        let key = match lesson_log {
            Some(log) => Some(log.key().with_id(None)),
            None => log.map(Log::key),
        };
        let key = key.map(|key| key.to_string()).unwrap_or_default();
        let description = thread.and_then(|it| it.lesson.as_ref()?.description.clone());
        EditorStart {
            is_lesson: thread.is_some(),
            path: lesson_log.filter(|log| log.is_live()).map(|_| key.clone()),
            key,
            title: thread.and_then(|it| it.title.clone()).unwrap_or_default(),
            description: description.unwrap_or_default(),
            steps: written.steps,
            assignment: written.assignment,
            calls: self.sessions.first().map_or(0, |it| it.accounts().len()),
            names: self.names(),
        }
    }

    /// `edits` are all of them, from the first. Gives whether the lesson on screen has changed.
    /// After a failure it is as it was.
    pub fn apply(
        &mut self,
        edits: &[BlockEdit],
        model: Option<&SavedText>,
    ) -> Result<bool, Failure> {
        let is_original = edits.is_empty() && model.is_none();
        if is_original && self.shows_original {
            return Ok(false);
        }
        let edited = self.original.with(edits, model);
        let frozen = Frozen::of(&edited.file(), &self.models).map_err(Failure::invalid)?;
        self.sessions = analyses(&frozen.reading.threads(), &self.models);
        self.figures = Figures::of_lesson(&self.sessions).0;
        (self.edited, self.shown, self.shows_original) = (edited, frozen.text, is_original);
        Ok(true)
    }

    pub fn names(&self) -> Vec<SessionNames> {
        let of_session = |analysis: &Analysis| {
            let session = analysis
                .thread()
                .lesson
                .as_ref()
                .and_then(|it| it.id.clone());
            let blocks = self
                .figures
                .names()
                .in_session(session.as_deref())
                .names()
                .into();
            SessionNames { session, blocks }
        };
        self.sessions.iter().map(of_session).collect()
    }

    pub fn source(&self) -> Option<&Session> {
        self.source.as_ref()
    }

    pub fn lesson(&self) -> &EditedLesson {
        &self.edited
    }

    pub fn figures(&self) -> &Figures {
        &self.figures
    }

    /// What [`REFERENCE`](Self::REFERENCE) opens, turned to one of its sessions.
    pub fn log(&self, session: Option<String>) -> Result<Log, Failure> {
        let location = LogLocation::in_memory(Self::REFERENCE, []);
        let reading =
            Reading::of_bytes(&ctxview_lesson::FORMATS, &location, self.shown.as_bytes())?;
        let mut log = Log::in_memory(Self::REFERENCE, reading)?;
        log.turn_to(session);
        log.check()?;
        Ok(log)
    }

    /// Puts the lesson that would be saved on screen, until the next [`apply`](Self::apply).
    pub fn preview(&mut self, plan: &Plan) -> Result<(), Failure> {
        (self.shown, self.shows_original) = (self.freeze(plan)?.text, false);
        Ok(())
    }

    /// The source's mask, which knows its phrases and its secrets.
    pub fn mask(&self, privacy: Privacy) -> Result<Mask, Failure> {
        let of_source = self.source.as_ref().map(|it| it.mask(privacy));
        of_source.unwrap_or_else(|| Ok(Mask::new(privacy, &[])))
    }

    pub fn freeze(&self, plan: &Plan) -> Result<Frozen, Failure> {
        let written = self.edited.written().filter_map(|(session, name)| {
            let id = self
                .figures
                .names()
                .in_session(session.as_deref())
                .get(name)?;
            Some((session.clone(), id))
        });
        let plan = Plan {
            window: self.window,
            written: written.collect(),
            ..plan.clone()
        };
        let mask = self.mask(plan.privacy)?;
        ctxview_lesson::freeze(&self.sessions, &plan, &mask).map_err(Failure::invalid)
    }

    pub fn check(&self, step: Step) -> CheckedStep {
        let state = &step.state;
        let marking: Vec<_> = step
            .tasks
            .iter()
            .map(|task| self.marking(task, state))
            .collect();
        let call = self
            .figures
            .call(state.session.as_deref(), state.call as usize);
        let filled = call.and_then(|_| self.figures.fill_step(&step));
        let of_keys = marking.iter().filter_map(|it| it.as_ref().err());
        let mut faults = filled.as_ref().err().into_iter().chain(of_keys);
        CheckedStep {
            fault: faults
                .next()
                .cloned()
                .or_else(|| step.tasks.iter().find_map(Task::fault)),
            marking: marking.into_iter().map(Result::unwrap_or_default).collect(),
            step: filled.unwrap_or(step),
        }
    }

    fn marking(&self, task: &Task, state: &ViewState) -> Result<String, String> {
        let rounded = |number: f64| match (number.max(0.0) * 1000.0).round() / 1000.0 {
            whole if whole.fract() == 0.0 => Tokens(whole as u64).to_string(),
            other => other.to_string(),
        };
        Ok(match task.key(state, &self.figures)? {
            Key::None => String::new(),
            Key::Any => "Any prediction earns the points.".into(),
            Key::Between(least, most) if least == most => {
                format!("Only {} is right.", rounded(least))
            }
            Key::Between(least, most) => {
                format!("From {} to {} is right.", rounded(least), rounded(most))
            }
            Key::Blocks(blocks) if blocks.len() == 1 => "One block is right.".into(),
            Key::Blocks(blocks) => format!("Any of {} blocks is right.", blocks.len()),
        })
    }
}
