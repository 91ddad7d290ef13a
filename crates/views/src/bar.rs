//! One call as a bar.

use ctxview_core::Analysis;
use ctxview_core::account::{Account, label_tokens};
use ctxview_core::model::{Category, Tokens};
use serde::Serialize;
use ts_rs::TS;

use crate::helpers::size;

/// A bar with more runs is cut into slices, in each of which a category has one run.
const MOST_RUNS: usize = 400;
const SLICES: u64 = 80;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct CallBar {
    pub call: usize,
    /// The call's total.
    pub tokens: Tokens,
    /// Whether `tokens` is the provider's own figure.
    pub reported: bool,
    /// The sequence in order. The runs are our counts, so their sum may differ a little from a reported total.
    pub runs: Vec<CategoryRun>,
}

/// Neighbouring blocks of one category, with their role labels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct CategoryRun {
    /// Null for what is not in the log, which is taken to come first.
    pub category: Option<Category>,
    pub tokens: Tokens,
}

impl CallBar {
    pub fn of(analysis: &Analysis, index: usize, account: &Account) -> Self {
        let thread = analysis.thread();
        let call = &thread.calls()[index];
        let mut runs = Vec::new();
        if !call.missing.is_empty() && account.remainder > 0 {
            runs.push(CategoryRun {
                category: None,
                tokens: account.tokens - account.tally.sum(),
            });
        }
        let mut previous = None;
        for id in thread.sequences().at(index) {
            let block = thread.block(id);
            let labels = usize::from(block.starts_message_after(previous.replace(block)));
            let category = Some(block.category);
            let tokens = size(analysis, id) + label_tokens(call) * labels;
            match runs.last_mut() {
                Some(run) if run.category == category => run.tokens += tokens,
                _ if tokens == Tokens::ZERO => {}
                _ => runs.push(CategoryRun { category, tokens }),
            }
        }
        Self {
            call: index,
            tokens: account.tokens,
            reported: call.reported_tokens().is_some(),
            runs: if runs.len() > MOST_RUNS {
                sliced(runs)
            } else {
                runs
            },
        }
    }

    /// The room that it needs on a scale.
    pub(crate) fn length(&self) -> Tokens {
        self.tokens
            .max(self.runs.iter().map(|run| run.tokens).sum())
    }
}

fn sliced(runs: Vec<CategoryRun>) -> Vec<CategoryRun> {
    let total: Tokens = runs.iter().map(|run| run.tokens).sum();
    let mut sliced: Vec<CategoryRun> = Vec::new();
    let (mut start, mut filled) = (0, Tokens::ZERO);
    for run in runs {
        match sliced[start..]
            .iter_mut()
            .find(|other| other.category == run.category)
        {
            Some(other) => other.tokens += run.tokens,
            None => sliced.push(run),
        }
        filled += run.tokens;
        if filled.0 > total.0 / SLICES {
            (start, filled) = (sliced.len(), Tokens::ZERO);
        }
    }
    sliced
}
