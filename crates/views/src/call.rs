//! A call as the app holds it.

use ctxview_core::Analysis;
use ctxview_core::account::{Account, Growth, label_tokens};
use ctxview_core::limits::Limit;
use ctxview_core::mask::MaskedText;
use ctxview_core::masked_format;
use ctxview_core::model::{
    BlockId, Call, CallKind, Category, Fidelity, Splice, Tokens, drops_earlier_thinking,
};
use ctxview_core::text::join_with_and;
use serde::Serialize;
use ts_rs::TS;

use crate::Tenant;
use crate::helpers::missing_parts;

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
    /// The sum of our own counts, which is `tokens` less the remainder.
    pub counted: Tokens,
    /// In the order of the session's tenants.
    pub tenants: Vec<Tokens>,
    /// The cost of one role label.
    pub label_tokens: Tokens,
    pub remainder: Option<RemainderView>,
    pub growth: Growth,
    /// The prefix that the call before sent too, in blocks and in tokens.
    pub unchanged_blocks: usize,
    pub unchanged: Tokens,
    pub sent_so_far: Tokens,
    pub typed: Tokens,
    pub limit: Option<Limit>,
    pub fidelity: Fidelity,
    pub compacted: bool,
    /// The call does not continue the one before it.
    pub rewound: bool,
    pub inherited: bool,
}

/// What separates the provider's total from our counts.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct RemainderView {
    /// Signed. None when the log leaves something out and no total tells how much.
    pub tokens: Option<i64>,
    /// True for "not in this log", false for a counting difference.
    pub unlogged: bool,
    pub note: MaskedText,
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
            counted: account.tally.sum(),
            tenants: Tenant::ALL
                .iter()
                .map(|tenant| tenant.tokens(&account.tally))
                .collect(),
            label_tokens: label_tokens(call),
            remainder: RemainderView::of(call, account),
            growth: account.growth,
            unchanged_blocks: account.unchanged_blocks,
            unchanged: account.unchanged,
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

impl RemainderView {
    pub fn of(call: &Call, account: &Account) -> Option<Self> {
        let tokens = call.reported_tokens().map(|_| account.remainder);
        if !call.missing.is_empty() && account.remainder >= 0 {
            return Some(Self {
                tokens,
                unlogged: true,
                note: join_with_and(&missing_parts(call)),
            });
        }
        let holds_thinking = account.tally.of(Category::Thinking) > Tokens::ZERO;
        let sum = account.tally.sum();
        let note = match tokens? {
            ..0 if holds_thinking && call.model.as_deref().is_some_and(drops_earlier_thinking) => {
                masked_format!(
                    "our sum, ≈{}, has earlier thinking that this model is not shown",
                    sum
                )
            }
            ..0 => masked_format!("our sum, ≈{}, runs high", sum),
            _ => masked_format!("our sum, ≈{}, runs low", sum),
        };
        Some(Self {
            tokens,
            unlogged: false,
            note,
        })
    }

    pub fn name(&self) -> &'static str {
        Self::name_of(self.unlogged)
    }

    pub fn name_of(is_unlogged: bool) -> &'static str {
        if is_unlogged {
            "Not in this log"
        } else {
            "Counting difference"
        }
    }
}
