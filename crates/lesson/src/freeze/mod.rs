//! Freezes a session as a lesson: the words are masked, and the counts and misses are the original's.

mod part;

use std::sync::Arc;

use ctxview_core::Analysis;
use ctxview_core::mask::{Mask, MaskedCopy, Privacy};
use ctxview_core::model::{BlockId, Thread, Tokens};
use ctxview_core::model_table::ModelTable;
use ctxview_core::text::SavedText;
use ctxview_readers::{LogLocation, Reading};
use ctxview_views::CallRange;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::part::Part;
use crate::captions::{analyses, filled_steps};
use crate::file::{AgainstEntry, LessonFile, SessionEntry, StepEntry, VERSION, written_steps};
use crate::placeholder::{self, Piece};
use crate::read::FORMAT;
use crate::step::Step;

/// What messages call a lesson that is in no file yet.
const NAME: &str = "The lesson";

/// Why nothing was frozen. Each message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The session has no calls yet. Try again once the model has replied.")]
    NoCalls,
    #[error("The session has no calls {first} to {last}. Give a range within 1 to {count}.")]
    NoSuchCalls {
        first: usize,
        last: usize,
        count: usize,
    },
    #[error(
        "Step {step} shows call {call}, which is not in the lesson. Widen the range of calls, or remove the step."
    )]
    StepOutside { step: usize, call: u32 },
    #[error("{NAME}: {0}.")]
    Damaged(String),
    #[error(transparent)]
    Read(#[from] ctxview_readers::Error),
}

/// What the author of an open lesson goes on from.
#[derive(Debug, Serialize, TS)]
pub struct LessonStart {
    pub title: String,
    /// With their placeholders.
    pub steps: Vec<Step>,
    /// How many calls the first session has.
    pub calls: usize,
    /// The lesson's file. Null for a bundled one.
    pub path: Option<String>,
}

impl LessonStart {
    /// `first` is the first thread of what is open. None for a log.
    pub fn of(first: &Thread, path: Option<String>) -> Option<Self> {
        first.lesson.is_some().then(|| Self {
            title: first.title.clone().unwrap_or_default(),
            steps: written_steps(first),
            calls: first.calls().len(),
            path,
        })
    }
}

/// What is to be frozen, and how.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct Plan {
    pub privacy: Privacy,
    /// Null for the session's own.
    pub title: Option<SavedText>,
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

    fn given_title(&self) -> Option<SavedText> {
        self.title.as_ref()?.trimmed()
    }
}

/// A lesson's text, and what reading it back gave.
pub struct Frozen {
    pub text: String,
    pub reading: Reading,
    /// With their placeholders filled in.
    pub steps: Vec<Step>,
    /// The texts that the lesson was made from, before masking.
    pub originals: Vec<Arc<str>>,
}

impl Frozen {
    /// Fails unless the lesson opens and every placeholder has a value.
    pub fn of(file: &LessonFile, models: &Arc<ModelTable>) -> Result<Self, Error> {
        let (text, location) = (file.to_json(), LogLocation::in_memory(NAME, []));
        let reading = Reading::of_bytes(&[&FORMAT], &location, text.as_bytes())?;
        reading.require_thread(&location.path, None)?;
        let steps = match file.steps.is_empty() {
            true => Vec::new(),
            false => filled_steps(&analyses(&reading.threads(), models)).map_err(Error::Damaged)?,
        };
        Ok(Self {
            text,
            reading,
            steps,
            originals: Vec::new(),
        })
    }
}

/// `sessions` is the one thread of a log, or all sessions of a lesson, counted whole.
pub fn freeze(sessions: &[Analysis], plan: &Plan, mask: &Mask) -> Result<Frozen, Error> {
    let first = sessions.first().ok_or(Error::NoCalls)?;
    let window = sessions.iter().find_map(Analysis::declared_window);
    let (lesson, steps) = match (&first.thread().lesson, &plan.steps) {
        (Some(lesson), Some(steps)) => (lesson, steps),
        (Some(_), None) if plan.privacy != Privacy::Structure => {
            return freeze_sessions(sessions, &portable_steps(sessions)?, window, plan, mask);
        }
        (_, steps) => {
            let steps = steps.as_deref().unwrap_or_default();
            return freeze_sessions(sessions, steps, window, plan, mask);
        }
    };
    let file = edited_file(&lesson.file, steps, window, plan)?;
    let edited = Frozen::of(&file, first.models())?;
    // A lesson that loses no word and no call stays as its author wrote it.
    let loses_no_word = mask.privacy() == Privacy::Full && mask.spans(&edited.text).is_empty();
    if loses_no_word && plan.calls.is_none() {
        return Ok(edited);
    }
    let sessions = analyses(&edited.reading.threads(), first.models());
    freeze_sessions(&sessions, &portable_steps(&sessions)?, window, plan, mask)
}

/// A lesson's file with the title, steps and window that were set in the app. All else stays.
fn edited_file(
    json: &str,
    steps: &[Step],
    window: Option<Tokens>,
    plan: &Plan,
) -> Result<LessonFile, Error> {
    let mut file: LessonFile =
        serde_json::from_str(json).map_err(|error| Error::Damaged(error.to_string()))?;
    let name = |id: BlockId| Some(file.blocks.get(id.index())?.id.clone());
    let entry = |step| StepEntry::of(step, &Mask::default(), name);
    file.steps = steps.iter().map(entry).collect();
    file.title = plan.given_title().unwrap_or(file.title);
    file.window = window.or(file.window);
    Ok(file)
}

/// A lesson's steps as they can go into a frozen copy. Blocks and sessions get new names there, so
/// a step whose placeholders name any has them filled in.
fn portable_steps(sessions: &[Analysis]) -> Result<Vec<Step>, Error> {
    let has_arguments = |piece: &Piece| match piece {
        Piece::Placeholder(placeholder) => placeholder.source.contains([' ', '@', ':']),
        Piece::Words(_) => false,
    };
    let names_something = |text: &str| {
        let pieces = placeholder::parse(text).unwrap_or_default();
        pieces.iter().any(has_arguments)
    };
    let mut steps = written_steps(sessions[0].thread());
    let filled = filled_steps(sessions).map_err(Error::Damaged)?;
    for (step, filled) in steps.iter_mut().zip(filled) {
        if step.texts().any(names_something) {
            *step = filled;
            for text in step.texts_mut() {
                *text = text.replace('{', "{{").replace('}', "}}");
            }
        }
    }
    Ok(steps)
}

/// The plan's range of calls is that of the first session.
fn freeze_sessions(
    sessions: &[Analysis],
    steps: &[Step],
    window: Option<Tokens>,
    plan: &Plan,
    mask: &Mask,
) -> Result<Frozen, Error> {
    // One masked copy serves all sessions, so that a file has the same stand-in in each.
    let mut copy = MaskedCopy::default();
    let (mut parts, mut originals) = (Vec::new(), Vec::new());
    for (place, session) in sessions.iter().enumerate() {
        copy.keep_first(0);
        copy.update(session.thread(), mask);
        let calls = plan.calls.filter(|_| place == 0);
        let part = Part::of(
            &session.with_masked_copy(&copy),
            place,
            calls,
            sessions.len() > 1,
        )?;
        originals.extend(part.originals(session.thread()));
        parts.push(part);
    }

    let mut entries = Vec::new();
    for (number, step) in (1..).zip(steps) {
        let step = Step {
            notes: step.notes.clone().filter(|_| !plan.drops_notes),
            ..step.clone()
        };
        originals.extend(step.texts().map(Arc::from));
        entries.push(renumbered(number, &step, mask, &parts)?);
    }
    let mut file = LessonFile {
        steps: entries,
        ..assemble(parts)
    };
    file.window = window.or(file.window);
    if let Some(title) = plan.given_title() {
        file.title = mask.show(&*title).into();
    }
    Ok(Frozen {
        originals,
        ..Frozen::of(&file, sessions[0].models())?
    })
}

/// A step with the sessions, calls and blocks that it has in the frozen lesson.
fn renumbered(number: usize, step: &Step, mask: &Mask, parts: &[Part]) -> Result<StepEntry, Error> {
    let place = |session: &Option<String>, call: u32| {
        let part = parts.iter().find(|part| part.id == *session);
        let part = part.filter(|part| part.calls.contains(&(call as usize).wrapping_sub(1)));
        part.map(|part| (part, call - part.calls.start as u32))
            .ok_or(Error::StepOutside { step: number, call })
    };
    let (part, call) = place(&step.state.session, step.state.call)?;
    let against = step.state.against.as_ref().map(|other| {
        place(&other.session, other.call).map(|(part, call)| AgainstEntry {
            session: part.key.clone().map(Into::into),
            call,
        })
    });
    let range = step.state.range.map(|CallRange { first, last }| {
        let [first, last] = [first, last].map(|call| place(&step.state.session, call));
        Ok::<_, Error>(CallRange {
            first: first?.1,
            last: last?.1,
        })
    });
    Ok(StepEntry {
        session: part.key.clone().map(Into::into),
        call,
        range: range.transpose()?,
        against: against.transpose()?,
        ..StepEntry::of(step, mask, |id| part.name(id))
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
            name: own
                .name
                .unwrap_or_else(|| key.clone().unwrap_or_default().into()),
            id: key.unwrap_or_default().into(),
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::bundled;
    use crate::read::file_of;

    #[test]
    fn a_step_keeps_its_place_unless_the_block_is_left_out() {
        let block = |id: &str| json!({"id": id, "role": "user", "category": "user", "text": id});
        let step = |place| json!({"call": 2, "place": place, "span": 9, "caption": "Look"});
        let places = [
            json!("gone"),
            json!({"block": "kept", "token": 1}),
            json!({"token": 5}),
        ];
        let file = file_of(json!({
            "ctxview_lesson": 2, "title": "Tea",
            "blocks": [block("gone"), block("kept")],
            "calls": [{"add": ["gone"]}, {"blocks": ["kept"]}],
            "steps": places.map(step),
        }));
        let models = ModelTable::bundled().into();
        let open = Frozen::of(&file.unwrap(), &models).unwrap();
        let sessions = analyses(&open.reading.threads(), &models);
        let places_in = |calls| {
            let plan = Plan {
                calls,
                ..Plan::whole(Privacy::Masked)
            };
            let frozen = freeze(&sessions, &plan, &Mask::new(Privacy::Masked, &[])).unwrap();
            let states = frozen.steps.iter().map(|step| &step.state);
            assert!(states.clone().all(|it| it.span == Some(Tokens(9))));
            json!(states.map(|it| it.place).collect::<Vec<_>>())
        };
        let at = |block: Option<u32>, token: u32| json!({"block": block, "token": token});
        let whole = json!([at(Some(0), 0), at(Some(1), 1), at(None, 5)]);
        assert_eq!(places_in(None), whole);
        let second_call = json!([null, at(Some(0), 1), at(None, 5)]);
        assert_eq!(places_in(Some((2, 2))), second_call);
    }

    #[test]
    fn an_edited_lesson_keeps_its_authors_names_until_a_word_is_masked() {
        let models = ModelTable::bundled().into();
        let text = bundled::find("lesson:two-harnesses").unwrap();
        let mut file = file_of(serde_json::from_str(text).unwrap()).unwrap();
        let open = Frozen::of(&file, &models).unwrap();
        let sessions = analyses(&open.reading.threads(), &models);
        let plan = Plan {
            title: Some(" Week 3 ".into()),
            steps: Some(written_steps(sessions[0].thread()).split_off(1)),
            ..Plan::whole(Privacy::Full)
        };
        let saved = |phrases| freeze(&sessions, &plan, &Mask::new(Privacy::Full, phrases)).unwrap();

        file.title = "Week 3".into();
        file.steps.remove(0);
        assert_eq!(saved(&[]).text, file.to_json());

        let phrases = ["Week".to_owned()];
        let masked = saved(&phrases);
        assert!(!masked.text.contains("Week") && masked.text.contains(r#""id": "session2""#));
        assert!(
            masked
                .steps
                .iter()
                .map(|it| &it.caption)
                .eq(open.steps[1..].iter().map(|it| &it.caption))
        );
    }
}
