//! Freezes a session as a lesson: the words are masked, and the counts and misses are the original's.

mod models;
mod part;
mod steps;

use ctxview_core::count::Counts;
use ctxview_core::mask::{Privacy, Twin};
use ctxview_core::model::Step;
use ctxview_readers::lesson::VERSION;
use ctxview_readers::lesson::file::{LessonFile, SessionEntry};
use ctxview_store::{Session, Source, ThreadRef, lessons};
use serde::Deserialize;
use ts_rs::TS;

use self::part::{Original, Part};
use crate::Error;

/// What is to be frozen, and how.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct Plan {
    pub privacy: Privacy,
    /// Further text to mask.
    pub phrases: Vec<String>,
    /// Null for the session's own.
    pub title: Option<String>,
    /// The first and the last call to keep, from 1. Null for all.
    pub calls: Option<(usize, usize)>,
    /// With the source's calls and blocks. Null keeps a lesson's own steps and further sessions.
    pub steps: Option<Vec<Step>>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            privacy: Privacy::Masked,
            phrases: Vec::new(),
            title: None,
            calls: None,
            steps: None,
        }
    }
}

/// A lesson's text, and the proof that it opens.
pub struct Frozen {
    pub text: String,
    pub session: Session,
}

pub fn freeze(source: Source, plan: &Plan) -> Result<Frozen, Error> {
    let mask = source.mask(plan.privacy, &plan.phrases);
    let is_whole_lesson =
        source.thread().lesson.is_some() && plan.calls.is_none() && plan.steps.is_none();
    let mut threads = vec![(None, source.thread())];
    if is_whole_lesson {
        threads = source.session.threads();
    }

    // One twin serves all sessions, so that a file has the same stand-in in each.
    let mut twin = Twin::default();
    let mut parts = Vec::new();
    for &(id, thread) in &threads {
        twin.keep_first(0);
        twin.update(thread, &mask);
        let own_counts = is_whole_lesson.then(|| Counts::of(thread));
        let original = Original {
            thread,
            shown: twin.thread(),
            counts: own_counts.as_ref().unwrap_or(source.counts),
            table: source.table,
            mask: &mask,
            shares_blocks: threads.len() > 1,
        };
        parts.push(Part::of(original, id, parts.len(), plan.calls)?);
    }

    let steps = match &plan.steps {
        Some(steps) => steps.clone(),
        None if is_whole_lesson && plan.privacy != Privacy::Structure => {
            let filled = lessons::steps(source.session, source.table)?;
            filled.into_iter().map(steps::with_plain_braces).collect()
        }
        None => Vec::new(),
    };
    let steps = (1..)
        .zip(&steps)
        .map(|(number, step)| steps::entry(number, &mask.step(step), &parts));
    let mut file = LessonFile {
        steps: steps.collect::<Result<_, _>>()?,
        ..assemble(parts)
    };
    file.window = source.window.or(file.window);
    if let Some(title) = plan.title.as_ref().filter(|title| !title.trim().is_empty()) {
        file.title = mask.text(title.trim()).into_owned();
    }

    let text = file.to_json();
    let session = Session::of_text(ThreadRef::parse("The lesson"), &text)?;
    lessons::steps(&session, source.table)?;
    Ok(Frozen { text, session })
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
