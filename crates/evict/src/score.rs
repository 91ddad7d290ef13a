//! The scorecard: what a strategy sent, lost and would have cost.

use ctxview_core::Analysis;
use ctxview_core::cost::Rates;
use ctxview_core::model::{Category, Tokens, Usage};
use serde::Serialize;
use ts_rs::TS;

use crate::simulation::Simulation;

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Scorecard {
    pub peak: Tokens,
    /// By all calls together, summary calls included.
    pub sent: Tokens,
    /// What was removed or cleared. Categories that lost nothing are left out.
    pub lost: Vec<Loss>,
    pub misses: usize,
    pub summary_calls: usize,
    pub calls_over_budget: usize,
    /// The share of `sent` that a cache could have served, at best.
    pub cached_share: f64,
    /// In US dollars. The recorded replies cost the same under every strategy, and are left out.
    pub cost_without_cache: f64,
    pub cost_with_cache: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Loss {
    pub category: Category,
    pub tokens: Tokens,
}

impl Scorecard {
    /// `rates` has one entry for each call.
    pub(crate) fn of(simulation: &Simulation, analysis: &Analysis, rates: &[Rates]) -> Self {
        let mut score = Self {
            lost: losses(simulation, analysis),
            misses: simulation.misses.len(),
            ..Self::default()
        };
        let mut cached = Tokens::ZERO;
        for (index, (call, rates)) in simulation.calls.iter().zip(rates).enumerate() {
            // A logged request for a summary is paid for with its digest, and only where one was made.
            if analysis.thread().is_beside(index) {
                continue;
            }
            let usage = rates.usage_with_ideal_cache(call.tokens, call.unchanged);
            cached += usage.cache_read.unwrap_or_default();
            score.peak = score.peak.max(call.tokens);
            score.sent += call.tokens;
            score.calls_over_budget += usize::from(!call.fits);
            score.cost_without_cache += rates.cost(&Usage::of_input(call.tokens));
            score.cost_with_cache += rates.cost(&usage);
        }
        for digest in &simulation.digests {
            let usage = Usage {
                output: Some(digest.tokens * digest.calls),
                ..Usage::of_input(digest.read * digest.calls)
            };
            let cost = rates[digest.call].cost(&usage);
            score.sent += usage.input;
            score.summary_calls += digest.calls;
            score.cost_without_cache += cost;
            score.cost_with_cache += cost;
        }
        score.cached_share = cached.0 as f64 / score.sent.0.max(1) as f64;
        score
    }
}

fn losses(simulation: &Simulation, analysis: &Analysis) -> Vec<Loss> {
    let mut losses = Vec::from(Category::ALL.map(|category| Loss {
        category,
        tokens: Tokens::ZERO,
    }));
    for removal in &simulation.removals {
        let category = analysis.thread().block(removal.block).category;
        losses[category as usize].tokens += analysis.tokens(removal.block);
    }
    losses.retain(|loss| loss.tokens > Tokens::ZERO);
    losses
}
