//! A whole session: where its tokens and its money went.

mod bill;
mod figures;
mod group_rows;
mod groups;
mod owners;
mod prompts;
mod report;
mod totals;

use std::ops::Range;

use ctxview_core::Analysis;
use ctxview_core::mask::MaskedText;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::bill::{BillView, BilledCall, CacheMissView, ChangeView, ChargeRow};
pub use self::figures::SessionFigures;
pub use self::group_rows::{GroupRow, Grouped, Grouping, RowKind};
pub use self::prompts::{PromptEntry, PromptMatch};
pub use self::report::ProfileReport;
pub use self::totals::{Headline, Totals};

/// What stands under the profile's charts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ProfileTable {
    #[default]
    File,
    Block,
    Tool,
    Server,
    Kind,
    Prompt,
    Bill,
    Compactions,
    Agents,
}

/// Calls by their numbers, from 1. Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct CallRange {
    pub first: u32,
    pub last: u32,
}

impl CallRange {
    /// The indexes of those calls that the thread has, or else of all its calls.
    pub fn indexes(range: Option<Self>, analysis: &Analysis) -> Range<usize> {
        let calls = analysis.thread().calls().len();
        let cut = |it: Self| (it.first as usize).saturating_sub(1)..calls.min(it.last as usize);
        range
            .map(cut)
            .filter(|it| !it.is_empty())
            .unwrap_or(0..calls)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Profile {
    /// The index of the first call that is covered.
    pub first_call: usize,
    pub totals: Totals,
    pub headlines: Vec<Headline>,
    /// What the totals leave out, or hold besides this thread's own work.
    pub notes: Vec<MaskedText>,
    /// The largest call, by kind.
    pub fullest: Vec<GroupRow>,
    pub bill: BillView,
    /// Those of the whole session, whatever is covered.
    pub prompts: Vec<PromptEntry>,
}

impl Profile {
    /// None for a thread without calls.
    pub fn of(analysis: &Analysis, range: Option<CallRange>) -> Option<Self> {
        let calls = CallRange::indexes(range, analysis);
        if calls.is_empty() {
            return None;
        }
        let totals = Totals::of(analysis, calls.clone());
        let peak = totals.peak_call - 1;
        let mut fullest =
            Grouped::within(analysis, Grouping::Kind, peak..peak + 1, usize::MAX).rows;
        fullest.iter_mut().for_each(|row| row.blocks.clear());
        Some(Self {
            first_call: calls.start,
            headlines: totals.headlines(),
            notes: totals.notes(),
            totals,
            fullest,
            bill: BillView::of(analysis, calls),
            prompts: PromptEntry::all_in(analysis),
        })
    }
}
