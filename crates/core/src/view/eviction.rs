//! The eviction view: one replay of the session, and the strategies' lanes at a budget.

use rayon::prelude::*;
use serde::Serialize;
use ts_rs::TS;

use crate::count::Counts;
use crate::evict::{Options, Simulation, Simulator, StrategyName};
use crate::model::{Call, Missing, Splice, Thread, Tokens};

/// Where the opening budget is tried, as shares of the way from the first call's size to the peak.
const OPENING_BUDGETS: [f64; 6] = [0.6, 0.7, 0.5, 0.8, 0.35, 0.9];

/// What does not depend on the budget.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ReplayView {
    /// For each call, the changes to its branch with the harness's compactions undone.
    pub changes: Vec<Vec<Splice>>,
    /// For each call, its size with nothing evicted.
    pub needs: Vec<Tokens>,
    pub unlogged: Tokens,
    /// The instruction files are inside the unlogged part, so their eviction cannot be shown.
    pub hides_instructions: bool,
    pub smallest_budget: Tokens,
    pub largest_budget: Tokens,
    pub budget_step: Tokens,
    /// A budget at which the strategies differ on this session, if there is one.
    pub opening_budget: Tokens,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Lane {
    pub strategy: StrategyName,
    pub title: &'static str,
    pub rule: &'static str,
    pub simulation: Simulation,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct EvictionView {
    pub budget: Tokens,
    pub lanes: Vec<Lane>,
}

impl EvictionView {
    pub fn of(
        thread: &Thread,
        counts: &Counts,
        simulator: &Simulator,
        options: Options,
        budget: Tokens,
    ) -> Self {
        let lane = |strategy: StrategyName| Lane {
            strategy,
            title: strategy.title(),
            rule: strategy.rule(),
            simulation: simulator.run(thread, counts, strategy, options, budget),
        };
        Self {
            budget,
            lanes: StrategyName::BASIC.into_par_iter().map(lane).collect(),
        }
    }

    /// Lower is better: first the lanes that look alike, then the calls that cannot fit.
    fn dullness(&self) -> (usize, usize) {
        let calls = || self.lanes.iter().map(|lane| &lane.simulation.calls);
        let alike = calls()
            .enumerate()
            .filter(|(index, own)| calls().take(*index).any(|other| other == *own));
        (
            alike.count(),
            calls().flatten().filter(|call| !call.fits).count(),
        )
    }
}

impl ReplayView {
    pub fn of(thread: &Thread, counts: &Counts, simulator: &Simulator) -> Self {
        let options = Options::default();
        let unlimited = simulator.run(
            thread,
            counts,
            StrategyName::SlidingWindow,
            options,
            Tokens(u64::MAX),
        );
        let needs: Vec<_> = unlimited.calls.iter().map(|call| call.tokens).collect();
        let first = needs.first().copied().unwrap_or_default();
        let peak = needs.iter().copied().max().unwrap_or_default();
        // A session that was compacted often would need budgets that no model has.
        let largest_sent = thread
            .calls()
            .iter()
            .filter_map(|call| call.reported_tokens)
            .max();
        let top = largest_sent.map_or(peak, |largest| peak.min(largest.max(first) * 2));

        let step = 10u64.pow((top - first).0.max(1).ilog10().saturating_sub(2));
        let rounded = |tokens: Tokens| Tokens(tokens.0.div_ceil(step).max(1).saturating_mul(step));
        let candidates = OPENING_BUDGETS.map(|share| first + (top - first).scaled(share));
        let mut best = ((usize::MAX, 0), top);
        for budget in
            candidates.map(|budget| rounded(Tokens(budget.0 - budget.0 % (step * 10)).max(first)))
        {
            let dullness = EvictionView::of(thread, counts, simulator, options, budget).dullness();
            if dullness < best.0 {
                best = (dullness, budget);
            }
            if dullness == (0, 0) {
                break;
            }
        }
        let hides = |call: &Call| call.missing.contains(&Missing::InstructionFiles);
        Self {
            changes: simulator.replayed().changes().to_vec(),
            needs,
            unlogged: simulator.unlogged(),
            hides_instructions: thread.calls().first().is_some_and(hides),
            smallest_budget: rounded(first - (top - first).scaled(0.1).min(first.scaled(0.5))),
            largest_budget: rounded(top + (top - first).scaled(0.1) + Tokens(step)),
            budget_step: Tokens(step),
            opening_budget: best.1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sketch::Sketch;

    #[test]
    fn the_view_opens_at_a_budget_where_the_strategies_differ() {
        let turn = "prompt:20 | call:40 result:900 | reply:60 ";
        let sketch = Sketch::of(&format!(
            "system:2000 rules:400 {} prompt:9 |",
            turn.repeat(5)
        ));
        let (thread, counts) = (&sketch.thread, &sketch.counts());
        let simulator = Simulator::new(thread, counts);
        let replay = ReplayView::of(thread, counts, &simulator);
        let view = EvictionView::of(
            thread,
            counts,
            &simulator,
            Options::default(),
            replay.opening_budget,
        );

        assert_eq!(view.dullness(), (0, 0));
        assert!(replay.smallest_budget < replay.opening_budget);
        assert!(replay.largest_budget > *replay.needs.last().unwrap());
    }
}
