//! A parent and its sub-agents at one scale, with their shares of the bill.

use ctxview_core::mask::MaskedText;
use ctxview_core::model::{Call, CallKind, Tokens};
use ctxview_core::text::percent;
use ctxview_core::{Analysis, masked_format};
use serde::Serialize;
use ts_rs::TS;

use crate::handover::Delegations;
use crate::{CallBar, Handover, Headline, Totals};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Agents {
    /// False where the open thread is one of the children.
    pub is_parent_open: bool,
    /// Left empty here, for the session to fill in.
    pub parent_reference: ThreadReference,
    pub parent: AgentSummary,
    /// In the order in which they were started, and then the threads of side requests.
    pub children: Vec<SubAgent>,
    /// The sub-agents that could not be read, or are too many. No sum includes them.
    pub left_out: usize,
    /// The parent and all below it. A call that a fork copied counts once.
    pub together: Totals,
    /// The cost of `together`, or else its tokens.
    pub headline: Headline,
    /// The length of the longest bar.
    pub scale: Tokens,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct AgentSummary {
    pub title: Option<MaskedText>,
    /// Of all its calls, inherited ones too, without its sub-agents.
    pub totals: Totals,
    /// The largest call of its own.
    pub peak: CallBar,
    /// This and the rest are what it adds to the sum: for a child, its own sub-agents too.
    pub calls: usize,
    pub sent: MaskedText,
    pub cost: Option<MaskedText>,
    /// Of the cost, or else of the tokens.
    pub share: Option<MaskedText>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct SubAgent {
    pub reference: ThreadReference,
    pub agent: AgentSummary,
    /// Whether it only makes requests beside the conversation, such as for a title.
    pub is_beside: bool,
    /// The parent's call whose reply started it. This and the next two are null where the log does not tell.
    pub started_at: Option<usize>,
    pub went_in: Option<Handover>,
    pub came_back: Option<Handover>,
}

/// What a thread is opened by. It is not masked, so it is never drawn.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ThreadReference(pub String);

impl Agents {
    /// None for a parent without calls.
    pub fn of(parent: &Analysis, left_out: usize) -> Option<Self> {
        let own = Totals::of_thread(parent);
        let mut together = own.clone();
        parent
            .unmasked_sub_agents()
            .for_each(|child| together.add_sub_agent(child));
        let summary = AgentSummary::of(parent, 0, &own, &together)?;
        let mut delegations = None;
        let describe = |(reference, child): (&str, Analysis)| {
            let calls = child.thread().calls();
            let is_own_turn = |call: &Call| !call.inherited && call.kind == CallKind::Main;
            let first_turn = calls.iter().position(is_own_turn);
            let first = first_turn.or_else(|| calls.iter().position(|call| !call.inherited))?;
            let trace = first_turn.map(|first| {
                let delegations = delegations.get_or_insert_with(|| Delegations::of(parent));
                delegations.trace(child.thread(), first)
            });
            let (trace, mut added) = (trace.unwrap_or_default(), Totals::default());
            added.add_sub_agent(&child);
            Some(SubAgent {
                reference: ThreadReference(reference.to_owned()),
                agent: AgentSummary::of(&child, first, &added, &together)?,
                is_beside: first_turn.is_none(),
                started_at: trace.started_at,
                went_in: trace.went_in,
                came_back: trace.came_back,
            })
        };
        let mut children: Vec<_> = parent.sub_agents().filter_map(describe).collect();
        children.sort_by_key(|child| {
            let block = child.went_in.as_ref().map(|handover| handover.block);
            (child.is_beside, block.is_none(), block)
        });
        let lengths = children.iter().map(|child| child.agent.peak.length());
        Some(Self {
            is_parent_open: true,
            parent_reference: ThreadReference(String::new()),
            scale: lengths.fold(summary.peak.length(), Tokens::max),
            parent: summary,
            headline: headline(&together, &children, left_out),
            children,
            left_out,
            together,
        })
    }
}

fn headline(together: &Totals, children: &[SubAgent], left_out: usize) -> Headline {
    let others = match children.iter().all(|child| child.is_beside) {
        true => "side requests",
        false => "sub-agents",
    };
    let (figure, unit) = match together.bill.amount() {
        Some(amount) => (amount, ""),
        None => (together.size(together.sent), "tokens "),
    };
    let at_least = if left_out > 0 { "or more " } else { "" };
    Headline {
        figure,
        caption: masked_format!("{}{}with its {}", at_least, unit, others),
    }
}

impl AgentSummary {
    /// `first` is its first call of its own, and `added` what it adds to `together`.
    fn of(analysis: &Analysis, first: usize, added: &Totals, together: &Totals) -> Option<Self> {
        let own = Totals::of(analysis, first..analysis.thread().calls().len());
        let share = match together.bill.cost {
            Some(whole) => added.bill.cost.map(|cost| percent(cost / whole)),
            None => Some(percent(added.sent.0 as f64 / together.sent.0.max(1) as f64)),
        };
        Some(Self {
            title: analysis.shown().name(),
            totals: Totals::of_thread(analysis),
            peak: CallBar::of(analysis, own.peak_call.checked_sub(1)?)?,
            calls: added.calls,
            sent: added.size(added.sent),
            cost: together
                .bill
                .cost
                .and_then(|whole| added.bill.amount_beside(whole)),
            share,
        })
    }
}
