//! What a call's figure holds, from its first token to its last, and how many tokens the page has room for.

use std::collections::HashSet;
use std::ops::Range;

use ctxview_core::Analysis;
use ctxview_core::account::Account;
use ctxview_core::layout::{Layout, SpanKind};
use ctxview_core::model::{BlockId, Category, Fidelity, Origin, Tokens};
use ctxview_views::palette::Paint;

use super::grid::Grid;

const COLUMNS: usize = 2;
const SMALLEST_PAGE: f64 = 1000.0;
const ROUND_STEPS: [f64; 8] = [1.0, 1.2, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Unlogged,
    /// With the first block of its message.
    RoleLabel(BlockId),
    Block(BlockId, Category),
    /// What the provider counted beyond the other pieces.
    Difference,
}

pub struct Piece {
    pub kind: Kind,
    pub tokens: Range<f64>,
    pub size: Tokens,
    /// Whether the call before did not send it. In the first call, nothing is marked so.
    pub is_new: bool,
    pub is_typed: bool,
}

impl Piece {
    pub fn paint(&self) -> Paint {
        match self.kind {
            Kind::Unlogged => Paint::REMAINDER,
            Kind::RoleLabel(_) => Paint::ROLE_LABELS,
            Kind::Block(_, category) => Paint::of(category),
            Kind::Difference => Paint::DIFFERENCE,
        }
    }

    pub fn category(&self) -> Option<Category> {
        match self.kind {
            Kind::Block(_, category) => Some(category),
            _ => None,
        }
    }
}

/// In order. Blocks without tokens are left out.
pub fn pieces_of(analysis: &Analysis, call: usize) -> Vec<Piece> {
    let thread = analysis.thread();
    let before = call.checked_sub(1).map(|call| thread.sequences().at(call));
    let before: Option<HashSet<_>> = before.map(HashSet::from_iter);
    let spans = Layout::of(analysis, call).map_or(Vec::new(), |layout| layout.spans);
    let (mut pieces, mut end) = (Vec::new(), Tokens::ZERO);
    for span in spans.into_iter().filter(|span| span.tokens > Tokens::ZERO) {
        let kind = match (span.kind, span.block) {
            (SpanKind::Label, Some(id)) => Kind::RoleLabel(id),
            (_, Some(id)) => Kind::Block(id, thread.block(id).category),
            (_, None) => Kind::Unlogged,
        };
        let sent_before = span.block.zip(before.as_ref());
        end = span.start + span.tokens;
        pieces.push(Piece {
            kind,
            tokens: span.start.0 as f64..end.0 as f64,
            size: span.tokens,
            is_new: sent_before.is_some_and(|(id, before)| !before.contains(&id)),
            is_typed: matches!(kind, Kind::Block(id, Category::User) if thread.block(id).origin == Origin::Typed),
        });
    }
    let total = analysis.accounts()[call].tokens;
    pieces.extend((total > end).then(|| Piece {
        kind: Kind::Difference,
        tokens: end.0 as f64..total.0 as f64,
        size: total - end,
        is_new: false,
        is_typed: false,
    }));
    pieces
}

/// The page is the window. Where there is none, or the call exceeds it, the page fits the session's largest call.
pub fn grid_of(analysis: &Analysis, call: usize) -> Grid {
    let accounts = analysis.accounts();
    let window = analysis.limits()[call].map(|limit| limit.window);
    let capacity = match window.filter(|window| *window >= drawn_size(&accounts[call])) {
        Some(window) => window.0.max(1) as f64,
        None => rounded_up(accounts.iter().map(drawn_size).max().unwrap_or_default()),
    };
    // A text has one name, so it needs no more than one margin.
    let is_text = analysis.thread().calls()[call].fidelity == Fidelity::Text;
    Grid::new(capacity, if is_text { 1 } else { COLUMNS })
}

/// Our counts may add up to more than the provider's total.
fn drawn_size(account: &Account) -> Tokens {
    let laid_out = account.tally.sum() + account.remainder.unlogged;
    laid_out.max(account.tokens)
}

fn rounded_up(tokens: Tokens) -> f64 {
    let least = (tokens.0 as f64).max(SMALLEST_PAGE);
    let unit = 10_f64.powf(least.log10().floor());
    let step = ROUND_STEPS.into_iter().find(|step| step * unit >= least);
    unit * step.unwrap_or(10.0)
}
