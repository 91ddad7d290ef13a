//! Works out a hand-in's marks from the instructor's copy and the evidence. It reads no mark in it.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use ctxview_core::Analysis;
use ctxview_core::text::SavedText;
use ctxview_disk::stable_hash;
use ctxview_lesson::{FORMATS, Key, Task, TaskKind, ViewState, WrittenSteps};
use ctxview_readers::{LogLocation, Reading};
use ctxview_views::EvictionRunner;
use serde::Serialize;
use ts_rs::TS;

use super::marking::{Mark, Marking, right_answer, saved};
use super::{OpenAssignment, Setting};
use crate::hand_in::HandIn;
use crate::result::LabResult;
use crate::rule::{Contest, RuleOutcome};

pub struct Grader<'a> {
    assignment: &'a OpenAssignment,
    tasks: Vec<MarkedTask>,
    /// For each task, its key on the lesson's session.
    keys: Vec<Result<Key, String>>,
    /// By task: the lab's session, and then the one that was kept back.
    contests: HashMap<&'a str, Vec<Contest<'a>>>,
    /// By task and rule, as many students hand in the same one.
    outcomes: Mutex<HashMap<(String, String), Vec<RuleOutcome>>>,
}

/// A task as the class view lists it.
#[derive(Clone, Debug, Serialize, TS)]
pub struct MarkedTask {
    pub id: String,
    pub kind: TaskKind,
    pub text: String,
    pub points: f64,
    /// On the lesson's own session. Empty if the task has no key.
    pub right_answer: String,
}

#[derive(Default)]
pub struct Graded {
    /// One for each task.
    pub marks: Vec<Mark>,
    pub result: LabResult,
    /// The keys of the numbers that rest on the student's word.
    pub on_word: Vec<SavedText>,
    pub notes: Vec<String>,
}

/// The student's own session, from their hand-in.
struct OwnSession {
    setting: Setting,
    written: WrittenSteps,
}

impl<'a> Grader<'a> {
    /// Rules are run on `kept_back` too, at the budget that its eviction view opens with.
    pub fn new(assignment: &'a OpenAssignment, kept_back: Option<&'a EvictionRunner>) -> Self {
        let lesson = &assignment.lesson;
        let contests = |(state, task): (&ViewState, &'a Task)| {
            let runner = lesson.figures.runner(state.session.as_deref()).ok()?;
            let budget = state.budget.unwrap_or(runner.replay.opening_budget);
            let other = kept_back.map(|it| Contest::new(&it.simulator, it.replay.opening_budget));
            let all = [Contest::new(&runner.simulator, budget)]
                .into_iter()
                .chain(other);
            Some((task.id.as_str(), all.collect()))
        };
        let rules = lesson
            .tasks()
            .filter(|(_, task)| task.kind == TaskKind::Rule);
        let keys = keys_in(lesson);
        let listed = |((state, task), key): ((&ViewState, &Task), _)| MarkedTask {
            id: task.id.clone(),
            kind: task.kind,
            text: lesson.words(&task.text, state),
            points: task.points,
            right_answer: right_answer(lesson, state, task, key),
        };
        Self {
            assignment,
            tasks: lesson.tasks().zip(&keys).map(listed).collect(),
            keys,
            contests: rules.filter_map(contests).collect(),
            outcomes: Mutex::default(),
        }
    }

    pub fn title(&self) -> &str {
        &self.assignment.title
    }

    pub fn tasks(&self) -> Vec<MarkedTask> {
        self.tasks.clone()
    }

    pub fn grade(&self, hand_in: &HandIn) -> Graded {
        let mut graded = Graded::default();
        let own = self.own_session(hand_in);
        let (setting, keys) = match &own {
            Ok(Some(own)) => {
                graded
                    .notes
                    .push("Done on the student's own session, which rests on their word.".into());
                (&own.setting, &keys_in(&own.setting))
            }
            Ok(None) => (&self.assignment.lesson, &self.keys),
            Err(cause) => {
                graded
                    .notes
                    .push(format!("The student's session does not open: {cause}"));
                let unknown = Err("the student's session does not open".to_owned());
                (&self.assignment.lesson, &vec![unknown; self.keys.len()])
            }
        };
        let mut earlier_texts = hand_in.answers.iter();
        for (((state, task), key), listed) in setting.tasks().zip(keys).zip(&self.tasks) {
            let answer = match hand_in.has_tasks() {
                true => hand_in
                    .answers
                    .iter()
                    .find(|it| it.task.as_ref() == Some(&task.id)),
                false if task.kind == TaskKind::Text => earlier_texts.next(),
                false => None,
            };
            let marking = Marking {
                setting,
                names: match &own {
                    Ok(Some(own)) => &own.written.names,
                    _ => setting.figures.names(),
                },
                state,
                task,
                question: &listed.text,
                key,
                run_rule: &|rule| self.run_rule(task, rule),
            };
            let mut mark = match answer {
                None if !hand_in.has_tasks() && task.kind != TaskKind::Text => Mark {
                    note: "This hand-in is from release 0.1, and holds no evidence for it.".into(),
                    is_on_word: true,
                    ..Mark::default()
                },
                answer => marking.mark(answer, &mut graded.result),
            };
            let given = answer.map(|it| (&it.answer, &it.evidence));
            mark.fingerprint = stable_hash(&serde_json::to_string(&given).unwrap_or_default());
            graded.marks.push(mark);
        }
        if setting.is_own {
            graded
                .on_word
                .extend(graded.result.numbers.iter().map(|it| it.key.clone()));
        }
        let has_work = hand_in.answers.iter().any(|it| it.evidence.is_some());
        if !hand_in.has_tasks() {
            graded.result = LabResult::default();
        }
        if has_work || !hand_in.has_tasks() {
            graded.take_claims(hand_in);
        }
        graded
    }

    /// None where the hand-in was done on the lesson's session, or must be graded as if it were.
    fn own_session(&self, hand_in: &HandIn) -> Result<Option<OwnSession>, String> {
        let is_wanted = hand_in.has_tasks() && self.assignment.settings.own_session;
        let Some(transcript) = hand_in.transcript.as_ref().filter(|_| is_wanted) else {
            return Ok(None);
        };
        let location = LogLocation::in_memory("The transcript", []);
        let reading = Reading::of_bytes(&FORMATS, &location, transcript.get().as_bytes());
        let reading = reading.map_err(|error| error.to_string())?;
        let thread = reading
            .require_thread(&location.path, None)
            .map_err(|error| error.to_string())?;
        if thread.calls().is_empty() {
            return Err("it has no calls.".into());
        }
        let analysis = Analysis::of(thread, &self.assignment.models);
        Ok(self
            .assignment
            .on_own(Some(&analysis))
            .map(|setting| OwnSession {
                setting,
                written: WrittenSteps::of(thread),
            }))
    }

    fn run_rule(&self, task: &Task, rule: &str) -> Vec<RuleOutcome> {
        let known = || self.outcomes.lock().unwrap_or_else(PoisonError::into_inner);
        let name = (task.id.clone(), rule.to_owned());
        if let Some(outcomes) = known().get(&name) {
            return outcomes.clone();
        }
        let contests = self.contests.get(task.id.as_str()).into_iter().flatten();
        let outcomes: Vec<_> = contests.map(|contest| contest.run(rule)).collect();
        known().insert(name, outcomes.clone());
        outcomes
    }
}

impl Graded {
    /// Adds what the hand-in claims and grading could not work out.
    pub fn take_claims(&mut self, hand_in: &HandIn) {
        let (own, mut claimed) = (&mut self.result, hand_in.result.clone());
        claimed
            .numbers
            .retain(|it| own.numbers.iter().all(|known| known.key != it.key));
        claimed
            .tables
            .retain(|it| own.tables.iter().all(|known| known.title != it.title));
        own.method.clear();
        if hand_in.has_tasks() {
            for table in &mut claimed.tables {
                table.title = saved(&format!("{}, on the student's word", &*table.title));
            }
        }
        self.on_word
            .extend(claimed.numbers.iter().map(|it| it.key.clone()));
        own.append(claimed);
    }
}

fn keys_in(setting: &Setting) -> Vec<Result<Key, String>> {
    let tasks = setting.tasks();
    tasks
        .map(|(state, task)| task.key(state, &setting.figures))
        .collect()
}
