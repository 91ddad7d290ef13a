//! A scorecard in words, so that the app, the figures and the command line all say the same.

use ctxview_core::cost::{Tiers, dollars};
use ctxview_core::masked_format;
use ctxview_core::model::Tokens;
use ctxview_core::text::{MaskedText, total};
use serde::Serialize;
use ts_rs::TS;

use crate::score::{CostBasis, Scorecard};

const NOT_RECORDED: &str = "not recorded";

/// Only what the log records, or what is counted exactly, goes without a ≈.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ScoreText {
    pub peak: MaskedText,
    pub sent: MaskedText,
    pub summary_calls: MaskedText,
    pub cached_share: MaskedText,
    pub cost_without_cache: MaskedText,
    pub cost_with_cache: MaskedText,
}

impl ScoreText {
    /// A nominal cost is given as a share of the cost of `everything`, which evicts nothing.
    pub fn of(score: &Scorecard, everything: &Scorecard) -> Self {
        let typical = everything.cost_with_cache.unwrap_or_default();
        let is_simulated = matches!(
            score.cost_source,
            Some(CostBasis::Estimated | CostBasis::Nominal)
        );
        let is_partial = score.calls_without_cost + score.calls_lacking_output > 0;
        let cost = |cost: Option<f64>, is_recorded: bool| match cost {
            // The log has a usage or a cost, but the model has no price.
            None if score.cached_share.or(score.cost_with_cache).is_some() => "not known".into(),
            None => NOT_RECORDED.into(),
            Some(cost) if score.cost_source == Some(CostBasis::Nominal) => {
                masked_format!("≈{:.0}%", 100.0 * cost / typical.max(f64::MIN_POSITIVE))
            }
            Some(cost) if is_partial => masked_format!("≥{}", dollars(cost, typical)),
            Some(cost) => masked_format!("{}{}", mark(is_recorded), dollars(cost, typical)),
        };
        let is_recorded = score.cost_source == Some(CostBasis::Recorded);
        Self {
            peak: total(score.peak, score.reported || score.exact),
            sent: total(score.sent, score.reported || score.exact),
            summary_calls: match (score.summary_calls, score.unlogged_summaries) {
                (calls, 0) => masked_format!("{}", calls),
                (0, _) => NOT_RECORDED.into(),
                (calls, _) => masked_format!("≥{}", calls),
            },
            cached_share: score.cached_share.map_or(NOT_RECORDED.into(), |share| {
                masked_format!("{}{}%", mark(!is_simulated), (100.0 * share).floor())
            }),
            cost_without_cache: cost(score.cost_without_cache, false),
            cost_with_cache: cost(score.cost_with_cache, is_recorded),
        }
    }
}

fn mark(is_recorded: bool) -> &'static str {
    if is_recorded { "" } else { "≈" }
}

/// In cents, or finer for a rate below ten cents.
fn per_million(rate: f64) -> MaskedText {
    dollars(rate, rate * 10.0)
}

/// What the costs are, in one line for a slide.
pub fn cost_caption(real: &Scorecard, everything: &Scorecard) -> MaskedText {
    let happened = match real.cost_source {
        Some(CostBasis::Recorded) => "The first cost is the recorded bill. ",
        Some(CostBasis::Estimated) => "The first cost is from simulated usage. ",
        Some(_) => "The first cost is from recorded usage. ",
        None => "",
    };
    let strategies = match everything.cost_source {
        Some(CostBasis::Nominal) => "With no price known, keeping everything costs 100%.",
        _ => "Strategies are estimated with an ideal cache.",
    };
    masked_format!("{}{}", happened, strategies)
}

/// How to read the scorecard, in whole sentences. `tiers` are those of the last call.
pub fn score_notes(real: &Scorecard, everything: &Scorecard, tiers: &Tiers) -> Vec<MaskedText> {
    let rates = tiers.at(Tokens::ZERO);
    let happened = match real.cost_source {
        Some(CostBasis::Recorded) => "“As it happened” has the log’s own cache reads and bill.",
        Some(CostBasis::Estimated) => "“As it happened” has simulated usage, at list prices.",
        Some(_) => "“As it happened” has the log’s own usage, at list prices.",
        None => "The log does not tell what this session cost.",
    };
    let prices = match rates.nominal {
        true => "No price is known for this model, so their costs are shares of keeping everything with a cache.".into(),
        false => masked_format!(
            "A million tokens cost {}, or {} from the cache, at the last call’s list price.",
            per_million(rates.input),
            per_million(rates.cache_read)
        ),
    };
    let mut notes = vec![
        happened.into(),
        "The other rows are estimates with an ideal cache, which never expires, so compare them with “Keep everything”.".into(),
        prices,
    ];
    for (start, rates) in tiers.higher_up_to(everything.peak.max(real.peak)) {
        notes.push(masked_format!(
            "A call above {} tokens pays {}, or {} from the cache.",
            start - Tokens(1),
            per_million(rates.input),
            per_million(rates.cache_read)
        ));
    }
    notes.push("Every cost includes the replies.".into());
    if real.unlogged_summaries > 0 {
        let note = "The harness’s requests for a summary are not all among these calls, so “As it happened” leaves those out.";
        notes.push(note.into());
    }
    let real_lacks_some = real.cost_source.is_some() && real.calls_without_cost > 0;
    if real_lacks_some || everything.calls_without_cost > 0 {
        notes.push("≥ leaves out the calls that have no usage or no price.".into());
    }
    if real.calls_lacking_output > 0 {
        notes.push("The log records too little output, so the real cost was higher.".into());
    }
    notes
}
