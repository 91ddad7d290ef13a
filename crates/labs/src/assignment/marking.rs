//! Marks one answer.

use ctxview_core::mask::Mask;
use ctxview_core::model::BlockId;
use ctxview_core::number::parse_amount;
use ctxview_core::text::SavedText;
use ctxview_lesson::file::BlockNames;
use ctxview_lesson::{Key, Task, TaskKind, ViewState};
use ctxview_views::label;
use serde::Serialize;
use ts_rs::TS;

use super::Setting;
use crate::hand_in::Answer;
use crate::result::{LabNumber, LabResult};
use crate::rule::RuleOutcome;

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Mark {
    /// The student's answer, in words.
    pub answer: String,
    /// Null where a person must mark it.
    pub points: Option<f64>,
    /// Whether the mark rests on something that only the student vouches for.
    pub is_on_word: bool,
    pub note: String,
    /// It changes with the answer, so that a mark by hand is not carried over to another one.
    pub fingerprint: String,
    /// For a rule, one for each session.
    pub outcomes: Vec<RuleOutcome>,
}

/// For the words of an assignment or a hand-in, which were saved already.
pub(super) fn saved(text: &str) -> SavedText {
    Mask::default().show(text).into()
}

pub(super) fn right_answer(
    setting: &Setting,
    state: &ViewState,
    task: &Task,
    key: &Result<Key, String>,
) -> String {
    let answer = setting.words(&task.answer, state);
    match (task.kind, key) {
        (TaskKind::Choice, _) => choice(setting, state, task, &answer).unwrap_or_default(),
        (_, Ok(Key::Blocks(blocks))) => {
            let names = blocks.iter().filter_map(|id| block(setting, state, *id));
            Vec::from_iter(names).join(" or ")
        }
        (_, Ok(Key::Between(least, most))) if least < most && !task.tolerance.is_empty() => {
            format!("{answer} ± {}", task.tolerance.trim_start_matches('±'))
        }
        _ => answer,
    }
}

fn choice(setting: &Setting, state: &ViewState, task: &Task, number: &str) -> Option<String> {
    let index = number.trim().parse::<usize>().ok()?.checked_sub(1)?;
    Some(setting.words(task.choices.get(index)?, state))
}

fn block(setting: &Setting, state: &ViewState, id: BlockId) -> Option<String> {
    let analysis = setting.analysis(state).ok()?;
    let category = analysis.thread().blocks().get(id.index())?.category;
    let (label, size) = (label(analysis, id), analysis.size(analysis.tokens(id)));
    Some(format!("{}: {label} ({size})", category.noun()))
}

/// One task of one hand-in.
pub(super) struct Marking<'a> {
    pub setting: &'a Setting,
    /// What the hand-in calls the session's blocks.
    pub names: &'a BlockNames,
    pub state: &'a ViewState,
    pub task: &'a Task,
    /// The task's words on the lesson's session, which are the same for every student.
    pub question: &'a str,
    pub key: &'a Result<Key, String>,
    pub run_rule: &'a dyn Fn(&str) -> Vec<RuleOutcome>,
}

impl Marking<'_> {
    /// Adds the task's numbers and tables to `result`.
    pub fn mark(&self, answer: Option<&Answer>, result: &mut LabResult) -> Mark {
        let Self {
            setting,
            state,
            task,
            ..
        } = *self;
        let evidence = answer.and_then(|it| it.evidence.as_ref());
        let evidence = evidence.filter(|it| it.kind() == task.kind);
        let text = answer.map_or("", |it| it.answer.trim());
        if let Some((evidence, analysis)) = evidence.zip(setting.analysis(state).ok()) {
            let finding = evidence.examine(analysis, setting.is_own);
            result.append(finding.result);
            return Mark {
                answer: finding.summary,
                points: finding.earns_points.then_some(task.points),
                is_on_word: finding.is_on_word || setting.is_own,
                note: finding.note,
                ..Mark::default()
            };
        }
        match task.kind {
            TaskKind::Number
            | TaskKind::Call
            | TaskKind::Choice
            | TaskKind::Block
            | TaskKind::Text
                if !text.is_empty() =>
            {
                self.mark_by_key(text, result)
            }
            TaskKind::Rule if !text.is_empty() => self.mark_rule(text, result),
            _ => Mark {
                points: Some(0.0),
                note: "No answer.".into(),
                ..Mark::default()
            },
        }
    }

    fn mark_by_key(&self, text: &str, result: &mut LabResult) -> Mark {
        let Self {
            setting,
            state,
            task,
            key,
            ..
        } = *self;
        let clicked = self.names.in_session(state.session.as_deref()).get(text);
        let number = parse_amount(text);
        let described = match task.kind {
            TaskKind::Choice => choice(setting, state, task, text),
            TaskKind::Block => clicked.and_then(|id| block(setting, state, id)),
            _ => None,
        };
        let is_number = task.kind.is_number();
        if let (true, Ok(number)) = (is_number, &number) {
            result.numbers.push(LabNumber::new(
                saved(&task.id),
                saved(self.question),
                *number,
            ));
        }
        let (is_right, note) = match (key, number) {
            (_, Err(cause)) if is_number => (None, cause),
            (Err(cause), _) => (None, format!("It has no key here: {cause}.")),
            (Ok(Key::None), _) => (None, String::new()),
            (Ok(Key::Any), _) => (Some(true), String::new()),
            (Ok(Key::Blocks(right)), _) => (
                Some(clicked.is_some_and(|id| right.contains(&id))),
                self.own_key(),
            ),
            (Ok(key), number) => (
                Some(number.is_ok_and(|it| key.has_number(it))),
                self.own_key(),
            ),
        };
        let is_computed = task.answer.contains('{') || task.kind == TaskKind::Block;
        Mark {
            answer: described.unwrap_or_else(|| text.to_owned()),
            points: is_right.map(|is_right| if is_right { task.points } else { 0.0 }),
            // Only the student knows whether a prediction came before a look at the answer.
            is_on_word: task.prediction || (setting.is_own && is_computed),
            note,
            ..Mark::default()
        }
    }

    fn own_key(&self) -> String {
        match self.setting.is_own && self.task.kind != TaskKind::Choice {
            true => format!(
                "On their session: {}.",
                right_answer(self.setting, self.state, self.task, self.key)
            ),
            false => String::new(),
        }
    }

    /// Each session on which the rule wins gives an equal share of the points.
    fn mark_rule(&self, rule: &str, result: &mut LabResult) -> Mark {
        let outcomes = (self.run_rule)(rule);
        let sessions = [
            ("misses", "Misses on the lab's session"),
            ("misses_kept_back", "Misses on the session kept back"),
        ];
        let mut notes = Vec::new();
        for (outcome, (key, name)) in outcomes.iter().zip(sessions) {
            let misses = outcome.score.map(|score| score.misses);
            result
                .numbers
                .extend(misses.map(|it| LabNumber::new(key, name, it as f64)));
            let against =
                misses.map(|it| format!("{name}: {it}, against {}.", outcome.sliding_misses));
            notes.extend(
                against.or(outcome
                    .fault
                    .as_ref()
                    .map(|it| format!("The rule fails: {}.", it.message))),
            );
        }
        notes.dedup();
        let wins = outcomes.iter().filter(|it| it.wins).count();
        Mark {
            answer: rule.to_owned(),
            points: Some(self.task.points * wins as f64 / outcomes.len().max(1) as f64),
            note: notes.join(" "),
            outcomes,
            ..Mark::default()
        }
    }
}
