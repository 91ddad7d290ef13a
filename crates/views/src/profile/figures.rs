//! What the list of sessions shows of each.

use ctxview_core::Analysis;
use ctxview_core::cost::Bill;
use ctxview_core::model::Tokens;
use serde::Serialize;
use ts_rs::TS;

use super::Totals;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct SessionFigures {
    pub calls: usize,
    pub peak: Tokens,
    pub is_peak_reported: bool,
    pub bill: Bill,
    /// Without the calls that a fork copied. This is what it adds to its parent's bill.
    pub own_bill: Bill,
}

impl SessionFigures {
    pub fn of(analysis: &Analysis) -> Self {
        let (totals, calls) = (Totals::of_thread(analysis), analysis.thread().calls());
        let peak = totals.peak_call.checked_sub(1).map(|index| &calls[index]);
        let own = calls
            .iter()
            .zip(analysis.costs())
            .filter(|(call, _)| !call.inherited);
        Self {
            calls: totals.calls,
            peak: totals.peak,
            is_peak_reported: peak.is_some_and(|it| it.reported_tokens().is_some())
                || analysis.is_exact(),
            bill: totals.bill,
            own_bill: Bill::of(own.map(|(_, cost)| *cost)),
        }
    }
}
