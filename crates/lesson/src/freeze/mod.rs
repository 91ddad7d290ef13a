//! Freezes a session as a lesson: the words are masked, and the counts and misses are the original's.

mod part;
mod renumber;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ctxview_core::Analysis;
use ctxview_core::mask::{Mask, MaskedCopy, Privacy};
use ctxview_core::model::{BlockId, Tokens};
use ctxview_core::model_table::ModelTable;
use ctxview_core::text::SavedText;
use ctxview_readers::{LogLocation, Reading};
use ctxview_views::{Agents, SubAgent};
use serde::Deserialize;
use ts_rs::TS;

use self::part::Part;
use self::renumber::Renumbering;
use crate::captions::{Figures, analyses};
use crate::file::{
    BlockNames, FrozenDelegation, LessonFile, SessionEntry, StepEntry, VERSION, WrittenSteps,
};
use crate::read::{FORMAT, id_of};
use crate::step::Step;
use crate::task::Assignment;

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

/// What is to be frozen, and how.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct Plan {
    pub privacy: Privacy,
    /// Null for the session's own.
    pub title: Option<SavedText>,
    /// Null for the lesson's own.
    pub description: Option<SavedText>,
    /// The first and the last call to keep, from 1. Null for all.
    pub calls: Option<(usize, usize)>,
    /// With the source's sessions, calls and blocks. Null keeps a lesson's own steps.
    pub steps: Option<Vec<Step>>,
    /// It counts only if one of those steps has a task.
    pub assignment: Option<Assignment>,
    /// Whether the lecturer's notes and the keys are left out.
    pub for_students: bool,
    /// The window that the author declared, in place of the sessions' own.
    #[serde(skip)]
    #[ts(skip)]
    pub window: Option<Tokens>,
    /// The blocks that the author added, each with its session. Their words stay at every level.
    #[serde(skip)]
    #[ts(skip)]
    pub written: Vec<(Option<String>, BlockId)>,
}

impl Plan {
    pub fn whole(privacy: Privacy) -> Self {
        Self {
            privacy,
            title: None,
            description: None,
            calls: None,
            steps: None,
            assignment: None,
            for_students: false,
            window: None,
            written: Vec::new(),
        }
    }

    /// Gives `file`, which has its steps, the title and what else is set for the whole lesson.
    fn label(&self, file: &mut LessonFile, window: Option<Tokens>, mask: &Mask) {
        let masked = |text: SavedText| SavedText::from(mask.show(&*text));
        file.window = window.or(file.window);
        if let Some(title) = self.given_title() {
            file.title = masked(title);
        }
        if let Some(description) = &self.description {
            file.description = description.trimmed().map(masked);
        }
        let has_tasks = file.steps.iter().any(|step| !step.tasks.is_empty());
        let assignment = self.assignment.clone().filter(|_| has_tasks);
        file.assignment = assignment.map(|it| Assignment {
            for_students: it.for_students || self.for_students,
            ..it
        });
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
    /// Fails unless the lesson opens, and every placeholder and key has a value.
    pub fn of(file: &LessonFile, models: &Arc<ModelTable>) -> Result<Self, Error> {
        let (text, location) = (file.to_json(), LogLocation::in_memory(NAME, []));
        let reading = Reading::of_bytes(&[&FORMAT], &location, text.as_bytes())?;
        reading.require_thread(&location.path, None)?;
        let steps = match file.steps.is_empty() {
            true => Vec::new(),
            false => checked_steps(&analyses(&reading.threads(), models))?,
        };
        Ok(Self {
            text,
            reading,
            steps,
            originals: Vec::new(),
        })
    }
}

/// The steps with their placeholders filled in.
fn checked_steps(sessions: &[Analysis]) -> Result<Vec<Step>, Error> {
    let (figures, steps) = Figures::of_lesson(sessions);
    let check = |step: &Step| {
        for task in &step.tasks {
            task.key(&step.state, &figures)?;
        }
        figures.fill_step(step)
    };
    let named = |(number, step)| {
        check(step).map_err(|fault| Error::Damaged(format!("in step {number}, {fault}")))
    };
    (1..).zip(&steps).map(named).collect()
}

/// `sessions` is a log's thread and then its sub-agents, or all sessions of a lesson, counted whole.
pub fn freeze(sessions: &[Analysis], plan: &Plan, mask: &Mask) -> Result<Frozen, Error> {
    let first = sessions.first().ok_or(Error::NoCalls)?;
    let window = plan
        .window
        .or(sessions.iter().find_map(Analysis::declared_window));
    let is_edited = plan.steps.is_some();
    let mut plan = plan.clone();
    if !is_edited && plan.privacy != Privacy::Structure {
        let own = WrittenSteps::of(first.thread());
        (plan.steps, plan.assignment) = (Some(own.steps), own.assignment);
    }
    let mut steps = plan.steps.take().unwrap_or_default();
    if plan.for_students {
        steps = steps.iter().map(Step::for_students).collect();
    }
    // An edited lesson that loses no word and no call stays as its author wrote it.
    if let Some(lesson) = &first.thread().lesson
        && is_edited
        && mask.privacy() == Privacy::Full
        && plan.calls.is_none()
    {
        let mut file = with_steps(&lesson.file, &steps)?;
        plan.label(&mut file, window, &Mask::default());
        let edited = Frozen::of(&file, first.models())?;
        if mask.spans(&edited.text).is_empty() {
            return Ok(edited);
        }
    }
    let (mut file, originals) = frozen_file(sessions, &steps, &plan, mask)?;
    plan.label(&mut file, window, mask);
    Ok(Frozen {
        originals,
        ..Frozen::of(&file, first.models())?
    })
}

fn with_steps(json: &str, steps: &[Step]) -> Result<LessonFile, Error> {
    let mut file: LessonFile =
        serde_json::from_str(json).map_err(|error| Error::Damaged(error.to_string()))?;
    let names = BlockNames::of(&file).map_err(Error::Damaged)?;
    let entry = |step: &Step| {
        let ids = names.in_session(step.state.session.as_deref());
        StepEntry::of(step, &Mask::default(), |id| ids.name(id))
    };
    file.steps = steps.iter().map(entry).collect();
    Ok(file)
}

/// With the texts that it was made from. The plan's range of calls is that of the first session.
pub(crate) fn frozen_file(
    sessions: &[Analysis],
    steps: &[Step],
    plan: &Plan,
    mask: &Mask,
) -> Result<(LessonFile, Vec<Arc<str>>), Error> {
    let (figures, _) = Figures::of_lesson(sessions);
    let delegations = delegations(sessions);
    let shares_blocks = |session: &Analysis| {
        session.thread().lesson.is_some()
            && !figures.names().has_own_blocks(id_of(session.thread()))
    };
    let are_shared = sessions.iter().filter(|it| shares_blocks(it)).count() > 1;
    // One masked copy serves all sessions, so that a file has the same stand-in in each.
    let mut copy = MaskedCopy::default();
    let (mut parts, mut originals) = (Vec::<(Part, _)>::new(), Vec::new());
    for (place, session) in sessions.iter().enumerate() {
        let (id, agent) = (id_of(session.thread()), delegations.get(&place));
        let is_cut_off = match (parts.first(), agent.and_then(|it| it.started_at)) {
            (Some((first, _)), Some(start)) => !first.calls.contains(&start),
            _ => place > 0 && session.thread().calls().is_empty(),
        };
        if is_cut_off && steps.iter().all(|step| step.state.session.as_deref() != id) {
            continue;
        }
        copy.keep_first(0);
        copy.update(session.thread(), mask);
        let written = plan
            .written
            .iter()
            .filter(|(own, _)| own.as_deref() == id || (own.is_none() && shares_blocks(session)));
        let part = Part::of(
            &session.with_masked_copy(&copy),
            place,
            plan.calls.filter(|_| place == 0),
            are_shared && shares_blocks(session),
            &written.map(|(_, block)| *block).collect::<HashSet<_>>(),
        )?;
        originals.extend(part.originals(session.thread()));
        parts.push((part, agent));
    }

    let (parts, agents): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    let renumbering = Renumbering {
        parts: &parts,
        figures: &figures,
    };
    let mut entries = Vec::new();
    for (number, step) in (1..).zip(steps) {
        originals.extend(step.texts().map(Arc::from));
        entries.push(renumbering.step(number, step, mask)?);
    }
    let file = LessonFile {
        steps: entries,
        ..assemble(parts, &agents)
    };
    Ok((file, originals))
}

/// What passed between the first session and each sub-agent, by the sub-agent's place.
fn delegations(sessions: &[Analysis]) -> HashMap<usize, SubAgent> {
    let is_sub_agent = |it: &Analysis| it.thread().lesson.is_none() || it.thread().is_sub_agent;
    let others = sessions.iter().enumerate().skip(1);
    let children: Vec<_> = others
        .filter(|(_, session)| is_sub_agent(session))
        .map(|(place, session)| (place.to_string(), session.clone()))
        .collect();
    if children.is_empty() {
        return HashMap::new();
    }
    let agents = Agents::of(&sessions[0].with_sub_agents(children), 0);
    let children = agents.into_iter().flat_map(|it| it.children);
    children
        .filter_map(|child| Some((child.reference.0.parse().ok()?, child)))
        .collect()
}

/// `agents` has one entry for each part.
fn assemble(parts: Vec<Part>, agents: &[Option<&SubAgent>]) -> LessonFile {
    let mut parts = parts.into_iter();
    let Some(first) = parts.next() else {
        return LessonFile::default();
    };
    let delegation = |agent: &SubAgent| {
        Some(FrozenDelegation {
            went_in: first.name(agent.went_in.as_ref()?.block)?,
            came_back: agent.came_back.as_ref().and_then(|it| first.name(it.block)),
        })
    };
    let (mut sessions, mut recorded_windows) = (Vec::new(), first.file.recorded_windows.clone());
    for (part, agent) in parts.zip(&agents[1..]) {
        let (key, own) = (part.key.unwrap_or_default(), part.file);
        recorded_windows.extend(own.recorded_windows);
        sessions.push(SessionEntry {
            name: own.name.unwrap_or_else(|| key.clone().into()),
            id: key.into(),
            sub_agent: own.sub_agent,
            frozen: agent.and_then(delegation),
            model: own.model,
            window: own.window,
            reply_reserve: None,
            unsent_files: Some(own.unsent_files),
            log: Some(own.log),
            blocks: Some(own.blocks),
            calls: own.calls,
        });
    }
    LessonFile {
        ctxview_lesson: VERSION,
        sessions,
        recorded_windows,
        ..first.file
    }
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
            steps: Some(WrittenSteps::of(sessions[0].thread()).steps.split_off(1)),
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
