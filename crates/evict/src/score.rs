//! The scorecard: what was sent, lost and paid, as it happened or under a strategy.

use ctxview_core::Analysis;
use ctxview_core::cost::{CostSource, PriceList, Rates, Tiers};
use ctxview_core::model::{Call, CallKind, Category, Tokens, Usage};
use serde::Serialize;
use ts_rs::TS;

use crate::simulation::Simulation;

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Scorecard {
    pub peak: Tokens,
    /// By all calls together, summary calls included.
    pub sent: Tokens,
    /// Whether `peak` and `sent` are the provider's own numbers.
    pub reported: bool,
    /// Whether they are the real calls of a session that is counted exactly.
    pub exact: bool,
    /// What was removed or cleared. Categories that lost nothing are left out.
    pub lost: Vec<Loss>,
    pub misses: usize,
    pub summary_calls: usize,
    /// Real compactions whose request for a summary is not among the calls, and so is in no total.
    pub unlogged_summaries: usize,
    pub calls_over_budget: usize,
    /// The share of the input that a cache served or, under a strategy, could have served at best.
    pub cached_share: Option<f64>,
    /// In US dollars, with the replies.
    pub cost_without_cache: Option<f64>,
    pub cost_with_cache: Option<f64>,
    /// Of `cost_with_cache`.
    pub cost_source: Option<CostBasis>,
    /// The calls that the costs leave out, for want of a usage or a price.
    pub calls_without_cost: usize,
    /// The calls that are priced with less output than their replies hold.
    pub calls_lacking_output: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CostBasis {
    Recorded,
    /// Recorded usage at list prices.
    Computed,
    /// Simulated usage at list prices.
    Estimated,
    /// No model has a price, so the costs serve only to compare strategies.
    Nominal,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Loss {
    pub category: Category,
    pub tokens: Tokens,
}

/// What all scorecards of one analysis share.
pub(crate) struct Scorer {
    /// For each call, its price. If no call has one, all have the nominal price.
    prices: Vec<Option<Tiers>>,
    /// For each call, the size of its reply: the recorded output, or our count where that is lacking or far short.
    replies: Vec<Tokens>,
}

impl Scorer {
    pub fn new(analysis: &Analysis) -> Self {
        let calls = analysis.thread().calls();
        let mut list = PriceList::new(analysis.models());
        let mut prices: Vec<_> = calls.iter().map(|call| list.tiers(call)).collect();
        if prices.iter().all(Option::is_none) {
            prices.fill(Some(Tiers::flat(Rates::NOMINAL)));
        }
        let reply = |(index, call): (usize, &Call)| {
            let counted = || call.reply.iter().map(|id| analysis.tokens(*id)).sum();
            call.reported_output().unwrap_or_else(counted) + analysis.unrecorded_output(index)
        };
        Self {
            prices,
            replies: calls.iter().enumerate().map(reply).collect(),
        }
    }

    /// Of the last call that has a price.
    pub fn last_tiers(&self) -> Tiers {
        let last = self.prices.iter().flatten().next_back().cloned();
        last.unwrap_or_else(|| Tiers::flat(Rates::NOMINAL))
    }

    fn rates(&self, call: usize, input: Tokens) -> Option<Rates> {
        Some(self.prices[call].as_ref()?.at(input))
    }

    /// Estimates under an ideal cache.
    pub fn simulated(&self, simulation: &Simulation, analysis: &Analysis) -> Scorecard {
        let mut score = Scorecard::without_totals(simulation, analysis);
        let (mut cached, mut without_cache, mut with_cache) = (Tokens::ZERO, 0.0, 0.0);
        for (index, call) in simulation.calls.iter().enumerate() {
            // A logged request for a summary is paid for with its digest, and only where one was made.
            if analysis.thread().is_beside(index) {
                continue;
            }
            let rates = self.rates(index, call.tokens);
            let caching = rates.unwrap_or(Rates::NOMINAL);
            // What an earlier session left in the cache is there under every strategy.
            let in_cache = match analysis.thread().calls()[index].reported_cache_read() {
                Some(read) if index == 0 => read.min(call.tokens),
                _ => call.unchanged,
            };
            let usage = Usage {
                output: Some(self.replies[index]),
                ..caching.usage_with_ideal_cache(call.tokens, in_cache)
            };
            cached += usage.cache_read.unwrap_or_default();
            score.peak = score.peak.max(call.tokens);
            score.sent += call.tokens;
            score.calls_over_budget += usize::from(!call.fits);
            match rates {
                Some(rates) => {
                    without_cache += rates.cost(&uncached(usage));
                    with_cache += rates.cost(&usage);
                }
                None => score.calls_without_cost += 1,
            }
        }
        for digest in &simulation.digests {
            let usage = Usage {
                output: Some(digest.tokens * digest.calls),
                ..Usage::of_input(digest.read * digest.calls)
            };
            score.sent += usage.input;
            score.summary_calls += digest.calls;
            match self.rates(digest.call, digest.read) {
                Some(rates) => {
                    without_cache += rates.cost(&usage);
                    with_cache += rates.cost(&usage);
                }
                None => score.calls_without_cost += digest.calls,
            }
        }
        Scorecard {
            cached_share: Some(share(cached, score.sent)),
            cost_without_cache: Some(without_cache),
            cost_with_cache: Some(with_cache),
            cost_source: Some(match self.last_tiers().at(Tokens::ZERO).nominal {
                true => CostBasis::Nominal,
                false => CostBasis::Estimated,
            }),
            ..score
        }
    }

    /// The log's own totals, cache reads and bill, over all calls. `real` tells what was lost.
    pub fn recorded(&self, real: &Simulation, analysis: &Analysis) -> Scorecard {
        let (calls, bill) = (analysis.thread().calls(), analysis.bill());
        let count = |test: fn(&Call) -> bool| calls.iter().filter(|call| test(call)).count();
        let sizes = || real.calls.iter().map(|call| call.tokens);
        let usages = || analysis.usages().iter().flatten();
        let reads = usages().filter_map(|usage| usage.cache_read);
        let input = usages().map(|usage| usage.input).sum();
        let summary_calls = count(|call| call.kind == CallKind::Compaction);
        let compactions = count(|call| call.compaction.is_some());
        Scorecard {
            peak: sizes().max().unwrap_or_default(),
            sent: sizes().sum(),
            reported: calls.iter().all(|call| call.reported_tokens().is_some()),
            exact: analysis.is_exact(),
            summary_calls,
            unlogged_summaries: compactions.saturating_sub(summary_calls),
            calls_over_budget: real.calls.iter().filter(|call| !call.fits).count(),
            cached_share: reads.reduce(|a, b| a + b).map(|read| share(read, input)),
            cost_without_cache: bill.cost.and_then(|_| self.billed_without_cache(analysis)),
            cost_with_cache: bill.cost,
            cost_source: bill.cost_source.map(|source| match source {
                CostSource::Recorded => CostBasis::Recorded,
                CostSource::Computed => CostBasis::Computed,
                CostSource::Simulated => CostBasis::Estimated,
            }),
            calls_without_cost: bill.unknown_calls,
            calls_lacking_output: bill.calls_lacking_output,
            ..Scorecard::without_totals(real, analysis)
        }
    }

    /// What the calls of the bill would have cost with no cache. None unless all have a price.
    fn billed_without_cache(&self, analysis: &Analysis) -> Option<f64> {
        let calls = analysis.thread().calls().iter().enumerate();
        let billed = calls.filter(|(index, _)| analysis.costs()[*index].is_some());
        let cost = |(index, call): (usize, &Call)| {
            let rates = self.rates(index, call.reported_tokens().unwrap_or_default())?;
            (!rates.nominal).then_some(rates.cost(&uncached(analysis.usages()[index]?)))
        };
        billed.map(cost).sum()
    }
}

impl Scorecard {
    fn without_totals(simulation: &Simulation, analysis: &Analysis) -> Self {
        let mut lost = Vec::from(Category::ALL.map(|category| Loss {
            category,
            tokens: Tokens::ZERO,
        }));
        for removal in &simulation.removals {
            let category = analysis.thread().block(removal.block).category;
            lost[category as usize].tokens += analysis.tokens(removal.block);
        }
        lost.retain(|loss| loss.tokens > Tokens::ZERO);
        Self {
            lost,
            misses: simulation.misses.len(),
            ..Self::default()
        }
    }
}

fn uncached(usage: Usage) -> Usage {
    Usage {
        output: usage.output,
        ..Usage::of_input(usage.input)
    }
}

fn share(part: Tokens, whole: Tokens) -> f64 {
    part.0 as f64 / whole.0.max(1) as f64
}
