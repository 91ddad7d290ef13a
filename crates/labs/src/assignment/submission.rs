//! Makes a student's answers into a hand-in.

use std::error::Error;
use std::time::UNIX_EPOCH;

use ctxview_core::mask::{Mask, Privacy};
use ctxview_core::model::BlockId;
use ctxview_core::number::parse_amount;
use ctxview_disk::system::system;
use ctxview_export::review::Words;
use ctxview_lesson::{Frozen, Plan, Task, TaskKind, ViewState, freeze};
use ctxview_session::Session;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::to_raw_value;
use ts_rs::TS;

use super::{OpenAssignment, Setting};
use crate::evidence::Evidence;
use crate::hand_in::{Answer, HandIn, VERSION};
use crate::result::LabResult;

type Failure = Box<dyn Error + Send + Sync>;

#[derive(Clone, Debug, Deserialize, TS)]
pub struct Submission {
    /// The assignment's ref.
    pub assignment: String,
    pub student: String,
    /// Whether the open session is the student's own, and not the assignment's.
    pub is_own_session: bool,
    /// Whether that session keeps its words, masked. Otherwise only its structure is handed in.
    pub with_text: bool,
    pub answers: Vec<GivenAnswer>,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct GivenAnswer {
    pub task: String,
    /// As typed, or a choice's number.
    pub text: String,
    pub block: Option<BlockId>,
    /// With all its texts. Those that the student did not agree to are taken out here.
    pub evidence: Option<Evidence>,
}

/// A hand-in, with what it was made from.
struct Prepared {
    hand_in: HandIn,
    originals: Vec<String>,
    transcript: Option<Frozen>,
}

impl Submission {
    /// `session` is the open one.
    pub fn to_json(&self, session: &Session) -> Result<String, Failure> {
        let Prepared {
            mut hand_in,
            transcript,
            ..
        } = self.prepare(session)?;
        if let Some(lesson) = transcript {
            hand_in.transcript = Some(to_raw_value(&serde_json::from_str::<Value>(&lesson.text)?)?);
        }
        Ok(hand_in.to_json()?)
    }

    /// The hand-in as a person reads it.
    pub fn words(&self, session: &Session) -> Result<Words, Failure> {
        let Prepared {
            hand_in,
            originals,
            transcript,
        } = self.prepare(session)?;
        let mut words = Words::default();
        originals.iter().for_each(|text| words.add_original(text));
        words.add("Your name or number", &hand_in.student);
        for Answer {
            question,
            answer,
            evidence,
            ..
        } in &hand_in.answers
        {
            words.add(question, answer);
            if let Some(table) = evidence.as_ref().and_then(Evidence::texts) {
                words.add(&table.title, &table.to_text());
            }
        }
        let LabResult {
            numbers,
            tables,
            method,
        } = &hand_in.result;
        let numbers = numbers
            .iter()
            .map(|it| format!("{}: {}", &*it.label, it.value));
        words.add("Numbers", &Vec::from_iter(numbers).join("\n"));
        tables
            .iter()
            .for_each(|table| words.add(&table.title, &table.to_text()));
        words.add("Method", &method.join("\n"));
        transcript
            .iter()
            .for_each(|lesson| words.append(Words::of_lesson(lesson)));
        Ok(words)
    }

    fn prepare(&self, session: &Session) -> Result<Prepared, Failure> {
        let assignment = OpenAssignment::open(&self.assignment)?;
        let on_own = assignment.on_own(self.is_own_session.then(|| session.analysis()));
        let setting = on_own.as_ref().unwrap_or(&assignment.lesson);
        let mask = session.mask(Privacy::Masked)?;
        let (mut result, mut answers, mut originals) =
            (LabResult::default(), Vec::new(), Vec::new());
        for (state, task) in setting.tasks() {
            let given = self.answers.iter().find(|given| given.task == task.id);
            let mut evidence = given.and_then(|it| it.evidence.clone());
            if let Some(evidence) = &mut evidence {
                result.append(evidence.result(setting.analysis(state)?));
                evidence.withhold();
                originals.extend(evidence.mask(&mask));
            }
            originals.extend(given.map(|it| it.text.clone()));
            answers.push(Answer {
                task: Some(task.id.clone()),
                question: mask.show(setting.words(&task.text, state)).into(),
                answer: given
                    .map(|it| it.saved(task, state, setting, &mask))
                    .unwrap_or_default(),
                evidence,
            });
        }
        for text in result.texts_mut() {
            originals.push(std::mem::replace(text, mask.show(text.as_str()).into()));
        }
        let needs_no_session = |task: &Task| {
            matches!(
                task.kind,
                TaskKind::Text | TaskKind::Choice | TaskKind::Buried | TaskKind::Window
            )
        };
        let has_transcript = setting.is_own
            && (self.with_text || !setting.tasks().all(|(_, task)| needs_no_session(task)));
        let now = system().now().duration_since(UNIX_EPOCH);
        Ok(Prepared {
            hand_in: HandIn {
                ctxview_hand_in: VERSION,
                ctxview: env!("CARGO_PKG_VERSION").into(),
                lab: assignment.settings.id.clone(),
                title: mask.show(assignment.title.as_str()).into(),
                // The name is not masked, as it may be an e-mail address.
                student: self.student.trim().to_owned(),
                saved: now.unwrap_or_default().as_secs(),
                result,
                answers,
                transcript: None,
            },
            originals,
            transcript: has_transcript
                .then(|| self.transcript(session))
                .transpose()?,
        })
    }

    /// The open thread alone, without steps.
    fn transcript(&self, session: &Session) -> Result<Frozen, Failure> {
        let privacy = match self.with_text {
            true => Privacy::Masked,
            false => Privacy::Structure,
        };
        let plan = Plan {
            steps: Some(Vec::new()),
            ..Plan::whole(privacy)
        };
        let own = std::slice::from_ref(session.analysis());
        Ok(freeze(own, &plan, &session.mask(privacy)?)?)
    }
}

impl GivenAnswer {
    fn saved(&self, task: &Task, state: &ViewState, setting: &Setting, mask: &Mask) -> String {
        let names = setting.figures.names().in_session(state.session.as_deref());
        let text = self.text.trim();
        match (task.kind, self.block) {
            // A frozen session names each block by its id.
            (TaskKind::Block, Some(id)) if setting.is_own => id.to_string(),
            (TaskKind::Block, block) => block.and_then(|id| names.name(id)).unwrap_or_default(),
            // Masking could take a number that is graded for a secret.
            (TaskKind::Number | TaskKind::Call | TaskKind::Choice, _)
                if parse_amount(text).is_ok() =>
            {
                text.to_owned()
            }
            _ => mask.show(text).into(),
        }
    }
}
