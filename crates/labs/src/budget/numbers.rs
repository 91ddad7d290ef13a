//! What a class compares its sessions by.

use ctxview_core::model::Tokens;
use ctxview_core::{Analysis, masked_format};
use ctxview_lesson::largest_call;
use ctxview_views::{RemainderView, Tenant};

use crate::result::LabNumber;

pub fn session_numbers(analysis: &Analysis) -> Vec<LabNumber> {
    let accounts = analysis.accounts();
    let Some(largest) = largest_call(analysis) else {
        return Vec::new();
    };
    let (call, peak) = (&analysis.thread().calls()[largest], &accounts[largest]);
    let whole = [
        LabNumber::tokens("peak", "Largest call", peak.tokens),
        LabNumber::tokens("first", "First call", accounts[0].tokens),
        LabNumber::new("calls", "Calls", accounts.len() as f64),
        LabNumber::tokens(
            "sent",
            "Sent in all",
            accounts.iter().map(|it| it.tokens).sum(),
        ),
    ];
    let tenant = |tenant: Tenant| {
        LabNumber::tokens(
            tenant.key(),
            masked_format!("{} in the largest call", tenant.name),
            tenant.tokens(&peak.tally),
        )
    };
    // A tenant that the log leaves out has no number, since 0 would be untrue.
    let is_known = |it: &Tenant| it.tokens(&peak.tally) > Tokens::ZERO || !it.is_incomplete(call);
    let tenants = Tenant::ALL.into_iter().filter(is_known).map(tenant);
    let remainder = RemainderView::unlogged(call, peak);
    let unlogged = remainder
        .and_then(|remainder| remainder.tokens)
        .map(|tokens| {
            LabNumber::new(
                "unlogged",
                "Not in the log, in the largest call",
                tokens as f64,
            )
        });
    whole.into_iter().chain(tenants).chain(unlogged).collect()
}
