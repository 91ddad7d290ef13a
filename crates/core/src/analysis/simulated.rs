//! The usage of a lesson's calls, which were never made, as our model of a cache works it out.

use crate::cost::Rates;
use crate::model::{Tokens, Usage};

use super::Analysis;
use super::cache_misses::cache_life;

/// The ideal cache of the eviction view, which here also expires.
pub fn simulated_usage(analysis: &Analysis, index: usize) -> Usage {
    let (call, account) = (
        &analysis.thread().calls()[index],
        &analysis.accounts()[index],
    );
    let pause_and_life = call.pause.zip(cache_life(call, false));
    let cached = match pause_and_life.is_some_and(|(pause, life)| pause > life) {
        true => Tokens::ZERO,
        false => account.unchanged,
    };
    let rates = analysis.rates()[index].unwrap_or(Rates::NOMINAL);
    Usage {
        output: Some(call.reply.iter().map(|id| analysis.tokens(*id)).sum()),
        ..rates.usage_with_ideal_cache(account.tokens, cached)
    }
}
