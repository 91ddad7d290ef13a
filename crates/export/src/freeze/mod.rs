//! Freezes a session as a lesson: the words are masked, and the counts and misses are the original's.

mod edited;
mod models;
mod part;
mod steps;

use std::sync::Arc;

use ctxview_core::count::Counts;
use ctxview_core::mask::{Mask, Privacy, Twin};
use ctxview_core::model::{Step, Thread};
use ctxview_core::model_table::ModelTable;
use ctxview_disk::{Session, Source, ThreadRef, lessons};
use ctxview_readers::lesson::VERSION;
use ctxview_readers::lesson::file::{LessonFile, SessionEntry};
use serde::Deserialize;
use ts_rs::TS;

pub use self::edited::LessonStart;
use self::part::{Original, Part};
use crate::Error;
use crate::review::Words;

/// What is to be frozen, and how.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct Plan {
    pub privacy: Privacy,
    /// Null for the session's own.
    pub title: Option<String>,
    /// The first and the last call to keep, from 1. Null for all.
    pub calls: Option<(usize, usize)>,
    /// With the source's sessions, calls and blocks. Null keeps a lesson's own steps.
    pub steps: Option<Vec<Step>>,
    /// Whether the lecturer's notes are left out, as in a page for students.
    #[serde(skip)]
    #[ts(skip)]
    pub drops_notes: bool,
}

impl Plan {
    pub fn whole(privacy: Privacy) -> Self {
        Self {
            privacy,
            title: None,
            calls: None,
            steps: None,
            drops_notes: false,
        }
    }
}

/// A lesson's text, and the proof that it opens.
pub struct Frozen {
    pub text: String,
    pub session: Session,
    /// The texts that it was made from, before masking.
    pub originals: Vec<Arc<str>>,
}

impl Frozen {
    pub fn of(file: &LessonFile, table: &ModelTable) -> Result<Self, Error> {
        let text = file.to_json();
        let session = Session::of_text(ThreadRef::parse("The lesson"), &text)?;
        lessons::steps(&session, table)?;
        Ok(Self {
            text,
            session,
            originals: Vec::new(),
        })
    }

    /// Read back from the lesson itself, so that a review shows what the file holds.
    pub fn words(&self, table: &ModelTable) -> Result<Words, Error> {
        let steps = lessons::steps(&self.session, table)?;
        Ok(Words::of_lesson(&self.session, &steps, &self.originals))
    }
}

pub fn freeze(source: Source, plan: &Plan) -> Result<Frozen, Error> {
    let mask = source.session.mask(plan.privacy)?;
    if source.thread().lesson.is_none() {
        let steps = plan.steps.clone().unwrap_or_default();
        let only = (None, source.thread(), source.analysis.counts());
        return freeze_threads(source, &[only], &steps, plan, &mask);
    }
    let edited = plan
        .steps
        .as_ref()
        .map(|steps| edited::with_steps(source, plan, steps));
    let edited = match edited.transpose()? {
        // A lesson that loses no word and no call stays as its author wrote it.
        Some(edited) if plan.calls.is_none() && edited::is_left_whole(&edited, &mask) => {
            return Ok(edited);
        }
        other => other,
    };
    let lesson = edited.as_ref().map_or(source.session, |it| &it.session);
    let steps = match plan.privacy == Privacy::Structure && plan.steps.is_none() {
        true => Vec::new(),
        false => steps::portable(lesson, source.analysis.models())?,
    };
    let threads = lesson.threads();
    let counts: Vec<_> = threads.iter().map(|(_, it)| Counts::of(it)).collect();
    let counted = threads.into_iter().zip(&counts);
    let threads: Vec<_> = counted.map(|((id, it), counts)| (id, it, counts)).collect();
    freeze_threads(source, &threads, &steps, plan, &mask)
}

/// The plan's range of calls is that of the first thread.
fn freeze_threads(
    source: Source,
    threads: &[(Option<&str>, &Thread, &Counts)],
    steps: &[Step],
    plan: &Plan,
    mask: &Mask,
) -> Result<Frozen, Error> {
    // One twin serves all sessions, so that a file has the same stand-in in each.
    let mut twin = Twin::default();
    let (mut parts, mut originals) = (Vec::new(), Vec::new());
    for (id, thread, counts) in threads {
        twin.keep_first(0);
        twin.update(thread, mask);
        let original = Original {
            thread,
            shown: twin.thread(),
            counts,
            table: source.analysis.models(),
            mask,
            shares_blocks: threads.len() > 1,
        };
        let calls = plan.calls.filter(|_| parts.is_empty());
        let part = Part::of(original, *id, parts.len(), calls)?;
        originals.extend(part.originals(thread));
        parts.push(part);
    }

    let mut entries = Vec::new();
    for (number, step) in (1..).zip(steps) {
        let step = Step {
            notes: step.notes.clone().filter(|_| !plan.drops_notes),
            ..step.clone()
        };
        originals.extend(step.texts().map(Arc::from));
        entries.push(steps::entry(number, &mask.step(&step), &parts)?);
    }
    let mut file = LessonFile {
        steps: entries,
        ..assemble(parts)
    };
    file.window = source.analysis.declared_window().or(file.window);
    if let Some(title) = plan.title.as_ref().filter(|title| !title.trim().is_empty()) {
        file.title = mask.text(title.trim()).into_owned();
    }
    Ok(Frozen {
        originals,
        ..Frozen::of(&file, source.analysis.models())?
    })
}

fn assemble(parts: Vec<Part>) -> LessonFile {
    let mut parts = parts.into_iter();
    let mut file = parts.next().map(|first| first.file).unwrap_or_default();
    file.ctxview_lesson = VERSION;
    for Part {
        key,
        is_sub_agent,
        file: own,
        ..
    } in parts
    {
        file.blocks.extend(own.blocks);
        file.sessions.push(SessionEntry {
            name: own.name.unwrap_or_else(|| key.clone().unwrap_or_default()),
            id: key.unwrap_or_default(),
            sub_agent: is_sub_agent,
            model: own.model,
            window: own.window,
            reply_reserve: None,
            unsent_files: Some(own.unsent_files),
            log: Some(own.log),
            calls: own.calls,
        });
    }
    file
}
