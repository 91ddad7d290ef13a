//! The scorecard: what a strategy sent, lost and would have cost.

use serde::Serialize;
use ts_rs::TS;

use super::simulator::Simulation;
use ctxview_core::count::{Counts, claude_version};
use ctxview_core::model::{Category, Thread, Tokens};
use ctxview_core::model_table::ModelTable;

/// Stands in for a model without a price, so that strategies can still be compared.
const NOMINAL: Rates = Rates {
    input: 3.0,
    output: 15.0,
    cache_read: 0.3,
    cache_write: 3.75,
    smallest_cached: Tokens(1024),
    nominal: true,
};

/// US dollars for a million tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Rates {
    pub input: f64,
    pub output: f64,
    pub cache_read: f64,
    pub cache_write: f64,
    /// A shorter prefix is not cached.
    pub smallest_cached: Tokens,
    /// The table has no price for this model.
    pub nominal: bool,
}

impl Rates {
    /// Those of the thread's last model.
    pub fn of(thread: &Thread, table: &ModelTable) -> Self {
        let model = thread
            .calls()
            .iter()
            .rev()
            .find_map(|call| call.model.as_deref())
            .unwrap_or_default();
        let price = table.find(model).and_then(|facts| facts.price);
        let Some((price, input)) = price.and_then(|price| Some((price, price.input?))) else {
            return NOMINAL;
        };
        Self {
            input,
            output: price.output.unwrap_or(input),
            cache_read: price.cache_read.unwrap_or(input),
            cache_write: price
                .cache_write
                .filter(|rate| *rate > 0.0)
                .unwrap_or(input),
            smallest_cached: smallest_cached(model),
            nominal: false,
        }
    }
}

fn smallest_cached(model: &str) -> Tokens {
    Tokens(match (claude_version(model), model.contains("sonnet")) {
        (Some((4, 5 | 6)), false) => 4096,
        (Some((4, 7)), false) => 2048,
        (Some((5.., _)), false) => 512,
        _ if model.contains("gemini-2") => 2048,
        _ if model.contains("gemini") => 4096,
        _ => 1024,
    })
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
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
    pub fn of(simulation: &Simulation, thread: &Thread, counts: &Counts, rates: Rates) -> Self {
        let dollars = |tokens: Tokens, rate: f64| tokens.0 as f64 * rate / 1e6;
        // A logged request for a summary is paid for with its digest, and only where it was made.
        let calls = simulation
            .calls
            .iter()
            .enumerate()
            .filter(|(index, _)| !thread.is_beside(*index));
        let (calls, digests): (Vec<_>, _) =
            (calls.map(|(_, call)| call).collect(), &simulation.digests);
        let is_cacheable = |tokens: &Tokens| *tokens >= rates.smallest_cached;
        let conversation: Tokens = calls.iter().map(|call| call.tokens).sum();
        let cacheable: Tokens = calls
            .iter()
            .map(|call| call.tokens)
            .filter(is_cacheable)
            .sum();
        let cached: Tokens = calls
            .iter()
            .map(|call| call.unchanged)
            .filter(is_cacheable)
            .sum();
        let summarised: Tokens = digests
            .iter()
            .map(|digest| digest.read * digest.calls)
            .sum();
        let written: Tokens = digests
            .iter()
            .map(|digest| digest.tokens * digest.calls)
            .sum();
        let summaries = dollars(summarised, rates.input) + dollars(written, rates.output);

        let mut lost = Category::ALL.map(|category| Loss {
            category,
            tokens: Tokens::ZERO,
        });
        for removal in &simulation.removals {
            lost[thread.block(removal.block).category as usize].tokens +=
                counts.get(thread, removal.block);
        }
        let sent = conversation + summarised;
        Self {
            peak: calls
                .iter()
                .map(|call| call.tokens)
                .max()
                .unwrap_or_default(),
            sent,
            lost: lost
                .into_iter()
                .filter(|loss| loss.tokens > Tokens::ZERO)
                .collect(),
            misses: simulation.misses.len(),
            summary_calls: digests.iter().map(|digest| digest.calls).sum(),
            calls_over_budget: calls.iter().filter(|call| !call.fits).count(),
            cached_share: cached.0 as f64 / sent.0.max(1) as f64,
            cost_without_cache: dollars(conversation, rates.input) + summaries,
            cost_with_cache: dollars(cached, rates.cache_read)
                + dollars(cacheable - cached, rates.cache_write)
                + dollars(conversation - cacheable, rates.input)
                + summaries,
        }
    }
}
