//! Works out which answers to a task are right.

use ctxview_core::model::{BlockId, Category};
use ctxview_core::number::parse_amount;

use crate::Fault;
use crate::captions::Figures;
use crate::step::ViewState;
use crate::task::{Task, TaskKind};

/// In the answer to "click the block", the largest block of the step's call.
const LARGEST_BLOCK: &str = "largest";

/// The answers to a task that are right on one session.
#[derive(Clone, Debug, PartialEq)]
pub enum Key {
    /// A person marks the task, or the work is its own measure.
    None,
    /// A prediction that earns its points by being made.
    Any,
    /// Numbers, calls and choices. Both ends count.
    Between(f64, f64),
    Blocks(Vec<BlockId>),
}

impl Task {
    /// `state` is that of the task's step.
    pub fn key(&self, state: &ViewState, figures: &Figures) -> Result<Key, Fault> {
        let is_number = self.kind.is_number();
        let answer = figures.fill(self.answer.trim(), state)?;
        if self.prediction && (answer.is_empty() || (is_number && self.tolerance.trim().is_empty()))
        {
            return Ok(Key::Any);
        }
        match self.kind {
            _ if answer.is_empty() => Ok(Key::None),
            _ if is_number => self.range_around(&answer),
            TaskKind::Choice => {
                let count = self.choices.len();
                let number = answer.parse().ok().filter(|it| (1..=count).contains(it));
                let number = number.ok_or_else(|| {
                    format!("the right answer is no choice; give a number from 1 to {count}")
                })?;
                Ok(Key::Between(number as f64, number as f64))
            }
            TaskKind::Block => right_blocks(&answer, state, figures).map(Key::Blocks),
            _ => Ok(Key::None),
        }
    }

    fn range_around(&self, answer: &str) -> Result<Key, Fault> {
        let value = parse_amount(answer).map_err(|_| {
            format!("the right answer, “{answer}”, is no number; type one, or choose a figure")
        })?;
        let margin = match self.tolerance.trim() {
            "" => 0.0,
            typed => {
                let amount = parse_amount(typed).map_err(|_| {
                    format!("the tolerance, “{typed}”, is no number; give one such as 200 or 5%")
                })?;
                match typed.ends_with('%') {
                    true => value * amount / 100.0,
                    false => amount,
                }
            }
        };
        // A share that is shown as "<1%" may be any up to that.
        let least = if answer.starts_with('<') { 0.0 } else { value };
        Ok(Key::Between(least - margin, value + margin))
    }
}

/// `answer` has ids, categories and `largest`, between spaces.
fn right_blocks(answer: &str, state: &ViewState, figures: &Figures) -> Result<Vec<BlockId>, Fault> {
    let session = state.session.as_deref();
    let (analysis, index) = figures.call(session, state.call as usize)?;
    let (thread, ids) = (analysis.thread(), figures.names().in_session(session));
    let sequence = thread.sequences().at(index);
    let most = sequence.iter().map(|id| analysis.tokens(*id)).max();
    let mut right = Vec::new();
    for word in answer.split_whitespace() {
        let category = Category::ALL.into_iter().find(|it| it.key() == word);
        let carried = sequence.iter().copied();
        match (ids.get(word), category) {
            (None, Some(category)) => {
                right.extend(carried.filter(|id| thread.block(*id).category == category));
            }
            (None, None) if word == LARGEST_BLOCK => {
                right.extend(carried.filter(|id| Some(analysis.tokens(*id)) == most));
            }
            _ => right.push(ids.one(word, "the right answer")?),
        }
    }
    match right.is_empty() {
        true => Err(format!(
            "call {} carries no such block; choose another",
            index + 1
        )),
        false => Ok(right),
    }
}

impl Key {
    pub fn has_number(&self, number: f64) -> bool {
        // A tolerance in percent is rounded in its last digit.
        let slack = 1e-9 * number.abs();
        match self {
            Self::Any => true,
            Self::Between(least, most) => (least - slack..=most + slack).contains(&number),
            Self::None | Self::Blocks(_) => false,
        }
    }
}
