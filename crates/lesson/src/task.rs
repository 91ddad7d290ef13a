//! What makes a lesson an assignment: the tasks that students do at its steps.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

const MOST_POINTS: f64 = 1000.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Assignment {
    /// What its hand-ins call it.
    pub id: String,
    /// Whether students may do it on a session of their own.
    #[serde(default)]
    pub own_session: bool,
    /// Whether this is the students' copy, which has no key.
    #[serde(default)]
    pub for_students: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TaskKind {
    Number,
    Choice,
    Block,
    Call,
    Text,
    Budget,
    Buried,
    Redesign,
    Window,
    Rule,
}

impl TaskKind {
    pub fn is_number(self) -> bool {
        matches!(self, Self::Number | Self::Call)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Task {
    /// What hand-ins and marks call it, whatever its place or its words.
    pub id: String,
    pub kind: TaskKind,
    pub text: String,
    pub points: f64,
    /// Whether the student must lock the answer before going on.
    pub prediction: bool,
    pub choices: Vec<String>,
    /// The key: a number or a placeholder, a choice's number, blocks, or a model answer. May be empty.
    pub answer: String,
    /// How far off a number may be, such as `200` or `5%`.
    pub tolerance: String,
    /// In the students' copy, the placeholder that a prediction shows once it is locked.
    pub shows: String,
}

impl Task {
    /// What is wrong with it and, after a semicolon, the remedy.
    pub fn fault(&self) -> Option<String> {
        let is_blank = |text: &String| text.trim().is_empty();
        Some(if is_blank(&self.text) {
            "a question has no text; write what the student is asked".into()
        } else if self.kind == TaskKind::Choice && self.choices.len() < 2 {
            "a question has too few choices; give two or more".into()
        } else if self.choices.iter().any(is_blank) {
            "a question has an empty choice; write it or remove it".into()
        } else if !(0.0..=MOST_POINTS).contains(&self.points) {
            format!(
                "a question has {} points; give from 0 to {MOST_POINTS}",
                self.points
            )
        } else {
            return None;
        })
    }

    pub(crate) fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        // No `..` here, so that a new text cannot escape masking.
        let Self {
            id: _,
            kind: _,
            points: _,
            prediction: _,
            tolerance: _,
            text,
            choices,
            answer,
            shows,
        } = self;
        [text].into_iter().chain(choices).chain([answer, shows])
    }

    /// Only a prediction's placeholder stays, whose value the session in the copy gives anyway.
    pub fn for_students(&self) -> Self {
        let is_number = self.kind.is_number();
        let is_shown = self.prediction && is_number && self.answer.contains('{');
        Self {
            answer: String::new(),
            shows: if is_shown { &self.answer } else { &self.shows }.clone(),
            ..self.clone()
        }
    }
}
