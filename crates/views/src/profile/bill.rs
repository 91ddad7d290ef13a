//! What each call cost, and why.

use std::ops::Range;

use ctxview_core::cost::{ChargeKind, CostSource};
use ctxview_core::mask::MaskedText;
use ctxview_core::model::{BlockId, CacheMissCause, Tokens, Usage};
use ctxview_core::text::{count, total};
use ctxview_core::{Analysis, CacheMiss, PrefixChange, masked_format};
use serde::Serialize;
use ts_rs::TS;

/// So many of the dearest calls are explained, and as many of the dearest cache misses.
const MOST_EXPLAINED: usize = 200;
/// With this share of a call's cost, a cache miss is the reason for it.
const DECIDING_SHARE: f64 = 1.0 / 3.0;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct BillView {
    /// In US dollars, for each call that is covered. Null where it is not known.
    pub costs: Vec<Option<f64>>,
    /// The indexes of the calls with a cache miss.
    pub missing_calls: Vec<usize>,
    /// Null if no call records a cache read.
    pub miss_summary: Option<MaskedText>,
    /// Empty without usage.
    pub charges: Vec<ChargeRow>,
    /// The dearest first.
    pub explained: Vec<BilledCall>,
}

/// One kind of token, over all calls.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ChargeRow {
    pub tokens: MaskedText,
    pub words: &'static str,
    /// At list prices. Null unless all calls with a usage have one.
    pub cost: Option<MaskedText>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct BilledCall {
    pub call: usize,
    pub cost: Option<MaskedText>,
    pub source: Option<CostSource>,
    pub why: MaskedText,
    pub miss: Option<CacheMissView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct CacheMissView {
    pub tokens: MaskedText,
    pub extra_cost: Option<MaskedText>,
    pub change: Option<ChangeView>,
}

/// The first block that differs from what the call before sent, and a call that carries it.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ChangeView {
    pub block: BlockId,
    pub call: usize,
    pub label: MaskedText,
}

fn estimated(dollars: f64, typical: f64) -> MaskedText {
    CostSource::Computed.amount(dollars, typical)
}

/// One of the provider's counts, or of a simulation's.
fn counted(analysis: &Analysis, tokens: Tokens) -> MaskedText {
    total(tokens, !analysis.simulates_usage())
}

impl BillView {
    pub fn of(analysis: &Analysis, calls: Range<usize>) -> Self {
        let cost = |index: usize| Some(analysis.costs()[index]?.dollars);
        let miss = |index: usize| analysis.cache_misses()[index];
        let weight = |index: usize| (cost(index), miss(index).map(|it| it.tokens));
        let mut ranked: Vec<_> = calls
            .clone()
            .filter(|it| weight(*it) != (None, None))
            .collect();
        ranked.sort_by(|a, b| {
            let ((a_cost, a_missed), (b_cost, b_missed)) = (weight(*a), weight(*b));
            let by_cost = b_cost.unwrap_or(0.0).total_cmp(&a_cost.unwrap_or(0.0));
            by_cost.then(b_missed.cmp(&a_missed))
        });
        let typical = ranked.first().copied().and_then(cost).unwrap_or_default();
        let rest = ranked.split_off(MOST_EXPLAINED.min(ranked.len()));
        let further_misses = rest.into_iter().filter(|index| miss(*index).is_some());
        ranked.extend(further_misses.take(MOST_EXPLAINED));
        let explain = |index| BilledCall::of(analysis, index, typical);
        Self {
            costs: calls.clone().map(cost).collect(),
            missing_calls: calls.clone().filter(|it| miss(*it).is_some()).collect(),
            miss_summary: miss_summary(analysis, calls.clone()),
            charges: ChargeRow::all_in(analysis, calls),
            explained: ranked.into_iter().map(explain).collect(),
        }
    }
}

fn miss_summary(analysis: &Analysis, calls: Range<usize>) -> Option<MaskedText> {
    let mut usages = analysis.usages()[calls.clone()].iter().flatten();
    usages.find(|usage| usage.cache_read.is_some() && !usage.is_sum)?;
    let misses: Vec<_> = analysis.cache_misses()[calls].iter().flatten().collect();
    let number = match misses.len() {
        0 => return Some("No cache miss".into()),
        1 => "1 cache miss".into(),
        several => masked_format!("{} cache misses", Tokens(several as u64)),
    };
    let tokens = counted(analysis, misses.iter().map(|miss| miss.tokens).sum());
    Some(match misses.iter().map(|miss| miss.extra_cost).sum() {
        Some(extra) => masked_format!("{}, {} extra", number, estimated(extra, extra)),
        None => masked_format!("{}, of {} tokens", number, tokens),
    })
}

impl ChargeRow {
    fn all_in(analysis: &Analysis, calls: Range<usize>) -> Vec<Self> {
        let with_usage =
            |index: usize| Some((index, analysis.usages()[index]?.with_earlier_passes()));
        // Without the reply and the cache, an input is no part of a bill.
        let billed: Vec<_> = calls
            .filter_map(with_usage)
            .filter(|(_, it)| it.output.is_some())
            .collect();
        let sums = ChargeKind::ALL.map(|kind| {
            let tokens: Tokens = billed.iter().map(|(_, usage)| kind.tokens_in(usage)).sum();
            let price = |(index, usage): &(usize, Usage)| {
                Some(analysis.rates()[*index]?.charges(usage)[kind as usize].dollars)
            };
            (kind, tokens, billed.iter().map(price).sum::<Option<f64>>())
        });
        let typical = sums.iter().filter_map(|(.., cost)| *cost).sum();
        let row = |(kind, tokens, cost): (ChargeKind, Tokens, Option<f64>)| Self {
            tokens: counted(analysis, tokens),
            words: kind.words(),
            cost: cost.map(|cost| estimated(cost, typical)),
        };
        let sums = sums
            .into_iter()
            .filter(|(_, tokens, _)| *tokens > Tokens::ZERO);
        sums.map(row).collect()
    }
}

impl BilledCall {
    /// `typical` sets the decimals.
    fn of(analysis: &Analysis, index: usize, typical: f64) -> Self {
        let (cost, miss) = (analysis.costs()[index], analysis.cache_misses()[index]);
        let miss_view = |miss: CacheMiss| CacheMissView {
            tokens: counted(analysis, miss.tokens),
            extra_cost: miss.extra_cost.map(|extra| estimated(extra, typical)),
            change: miss
                .change
                .map(|change| ChangeView::of(analysis, change, index)),
        };
        Self {
            call: index,
            cost: cost.map(|cost| cost.source.amount(cost.dollars, typical)),
            source: cost.map(|cost| cost.source),
            why: why(analysis, index),
            miss: miss.map(miss_view),
        }
    }
}

impl ChangeView {
    fn of(analysis: &Analysis, change: PrefixChange, index: usize) -> Self {
        // A block that the call before carried too has only moved up, so the old block is what changed.
        let is_new = |id: &BlockId| !analysis.presence().carries(*id, change.earlier_call);
        let (block, call) = match change.new.filter(is_new) {
            Some(new) => (new, index),
            None => (change.old, change.earlier_call),
        };
        let label = crate::label(analysis, block);
        Self { block, call, label }
    }
}

fn why(analysis: &Analysis, index: usize) -> MaskedText {
    let Some(miss) = analysis.cache_misses()[index] else {
        return largest_charge(analysis, index);
    };
    let cost = analysis.costs()[index].map(|cost| cost.dollars);
    match miss.extra_cost.zip(cost) {
        Some((extra, cost)) if extra < DECIDING_SHARE * cost => masked_format!(
            "{}; also a cache miss, {}",
            largest_charge(analysis, index),
            cause(miss)
        ),
        _ => masked_format!("Cache miss, {}", cause(miss)),
    }
}

fn largest_charge(analysis: &Analysis, index: usize) -> MaskedText {
    let Some(usage) = analysis.usages()[index].map(Usage::with_earlier_passes) else {
        return "The log does not tell".into();
    };
    let Some(rates) = analysis.rates()[index] else {
        return masked_format!("{} tokens sent", counted(analysis, usage.input));
    };
    let charges = rates.charges(&usage);
    let sum: f64 = charges.iter().map(|charge| charge.dollars).sum();
    let largest = charges
        .into_iter()
        .max_by(|a, b| a.dollars.total_cmp(&b.dollars));
    let largest = largest.expect("there are four");
    let is_after_compaction = analysis.thread().calls()[index].compaction.is_some();
    masked_format!(
        "{} {} tokens {}{}",
        if largest.dollars > sum / 2.0 {
            "Mostly"
        } else {
            "Largest part:"
        },
        counted(analysis, largest.tokens),
        largest.kind.words(),
        if is_after_compaction {
            ", after a compaction"
        } else {
            ""
        }
    )
}

fn cause(miss: CacheMiss) -> MaskedText {
    let pause = miss.pause.map(duration).unwrap_or_default();
    let event = match miss.cause {
        CacheMissCause::Unexplained if miss.pause > Some(300) => {
            return masked_format!("unexplained, after a pause of {}", pause);
        }
        CacheMissCause::Unexplained => return "unexplained".into(),
        CacheMissCause::Expired => masked_format!("it expired in a pause of {}", pause),
        CacheMissCause::ModelChanged => "the model changed".into(),
        CacheMissCause::ToolsChanged => "the tool definitions changed".into(),
        CacheMissCause::SystemChanged => "the system prompt changed".into(),
        CacheMissCause::MessagesChanged => "an earlier block changed".into(),
        CacheMissCause::UnloggedChanged => "the part that is not in this log changed".into(),
        CacheMissCause::TooShort => "the call before was too short to be cached".into(),
        CacheMissCause::ManyBlocks => "over 20 blocks were added at once".into(),
    };
    let standing = if miss.is_recorded {
        "as recorded"
    } else {
        "probably"
    };
    masked_format!("{} because {}", standing, event)
}

fn duration(seconds: u32) -> MaskedText {
    match (f64::from(seconds) / 60.0).round() as usize {
        // A cache's life is a round number of minutes, so a pause just beyond it must not look equal.
        minutes @ (5 | 30 | 60) if seconds as usize > minutes * 60 => {
            masked_format!("just over {}", count(minutes, "minute"))
        }
        minutes @ ..120 => count(minutes, "minute"),
        minutes @ ..2880 => count((minutes + 30) / 60, "hour"),
        minutes => count((minutes + 720) / 1440, "day"),
    }
}
