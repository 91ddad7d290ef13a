//! One call as a bar.

use ctxview_core::Analysis;
use ctxview_core::layout::Layout;
use ctxview_core::model::{Category, Tokens};
use serde::Serialize;
use ts_rs::TS;

/// A bar with more runs is cut into slices, in each of which a category has one run.
const MOST_RUNS: usize = 400;
const SLICES: u64 = 80;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct CallBar {
    pub call: usize,
    /// The call's total.
    pub tokens: Tokens,
    /// Whether `tokens` is the provider's own number.
    pub reported: bool,
    /// Whether our counts of its session are exact.
    pub exact: bool,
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
    /// None if there is no call at `index`.
    pub fn of(analysis: &Analysis, index: usize) -> Option<Self> {
        let thread = analysis.thread();
        let mut runs: Vec<CategoryRun> = Vec::new();
        for span in Layout::of(analysis, index)?.spans {
            let category = span.block.map(|id| thread.block(id).category);
            let tokens = span.tokens;
            match runs.last_mut() {
                Some(run) if run.category == category => run.tokens += tokens,
                _ if tokens == Tokens::ZERO => {}
                _ => runs.push(CategoryRun { category, tokens }),
            }
        }
        Some(Self {
            call: index,
            tokens: analysis.accounts()[index].tokens,
            reported: thread.calls()[index].reported_tokens().is_some(),
            exact: analysis.is_exact(),
            runs: if runs.len() > MOST_RUNS {
                sliced(runs)
            } else {
                runs
            },
        })
    }

    /// The room that the bar needs on a scale.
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
