//! A call as the app holds it.

use ctxview_core::Analysis;
use ctxview_core::account::{Growth, label_tokens};
use ctxview_core::limits::Limit;
use ctxview_core::mask::MaskedText;
use ctxview_core::model::{BlockId, CallKind, Fidelity, Splice, Tokens};
use ctxview_core::remainder::TotalFault;
use serde::Serialize;
use ts_rs::TS;

use crate::{RemainderView, Tenant};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct CallView {
    pub prompt: u32,
    pub kind: CallKind,
    pub model: Option<MaskedText>,
    pub changes: Vec<Splice>,
    pub reply: Vec<BlockId>,
    pub tokens: Tokens,
    /// Whether `tokens` is the provider's own number.
    pub reported: bool,
    /// Why `tokens` is not the size of the request, if it is not.
    pub total_fault: Option<TotalFault>,
    /// The sum of our own counts, which is `tokens` less the remainders.
    pub counted: Tokens,
    /// In the order of the session's tenants.
    pub tenants: Vec<Tokens>,
    /// The cost of one role label.
    pub label_tokens: Tokens,
    /// The indexes of the tenants of which the log may lack a part.
    pub incomplete: Vec<usize>,
    pub remainders: Vec<RemainderView>,
    pub growth: Growth,
    /// The prefix that the call before sent too, in blocks and in tokens.
    pub unchanged_blocks: usize,
    pub unchanged: Tokens,
    /// What the provider's cache served, where the log records that.
    pub cache_read: Option<Tokens>,
    pub sent_so_far: Tokens,
    pub typed: Tokens,
    pub limit: Option<Limit>,
    pub fidelity: Fidelity,
    pub compacted: bool,
    /// The call does not continue the one before it.
    pub rewound: bool,
    pub inherited: bool,
}

impl CallView {
    pub fn of(analysis: &Analysis, index: usize) -> Self {
        let thread = analysis.thread();
        let (call, account) = (&thread.calls()[index], &analysis.accounts()[index]);
        Self {
            prompt: call.prompt,
            kind: call.kind,
            model: analysis.shown().model(index),
            changes: thread.sequences().changes()[index].clone(),
            reply: call.reply.clone(),
            tokens: account.tokens,
            reported: call.reported_tokens().is_some(),
            total_fault: account.remainder.fault,
            counted: account.tally.sum(),
            tenants: Tenant::ALL
                .iter()
                .map(|tenant| tenant.tokens(&account.tally))
                .collect(),
            label_tokens: label_tokens(call),
            incomplete: (0..Tenant::ALL.len())
                .filter(|at| Tenant::ALL[*at].is_incomplete(call))
                .collect(),
            remainders: RemainderView::all(call, account),
            growth: account.growth,
            unchanged_blocks: account.unchanged_blocks,
            unchanged: account.unchanged,
            cache_read: call.reported_cache_read(),
            sent_so_far: account.sent_so_far,
            typed: account.typed,
            limit: analysis.limits()[index],
            fidelity: call.fidelity,
            compacted: call.compaction.is_some(),
            rewound: thread.is_rewound(index),
            inherited: call.inherited,
        }
    }
}
