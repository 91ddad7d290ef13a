//! The calls that paid again for what the cache could have served, and why.

use std::collections::HashSet;

use super::Analysis;
use crate::cost::smallest_cached;
use crate::model::{BlockId, CacheMissCause, Call, Category, Family, Thread, Tokens, Usage};

/// A smaller shortfall comes from where the provider cuts its cache entries.
const SMALLEST_MISS: Tokens = Tokens(1024);
/// Claude looks this far back for a cache entry.
const MOST_BLOCKS_BACK: usize = 20;
const MINUTE: u32 = 60;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CacheMiss {
    /// What the call before sent too, and the cache did not serve.
    pub tokens: Tokens,
    pub cause: CacheMissCause,
    /// Whether the provider named the cause. Any other is only likely.
    pub is_recorded: bool,
    /// In US dollars at list prices, beyond what reading those tokens would have cost.
    pub extra_cost: Option<f64>,
    /// The seconds since the call before.
    pub pause: Option<u32>,
    pub change: Option<PrefixChange>,
}

/// The first place at which a call differs from what the call before sent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PrefixChange {
    /// The index of the call before, and its block there.
    pub earlier_call: usize,
    pub old: BlockId,
    /// None if the call ends there.
    pub new: Option<BlockId>,
}

/// One for each call.
pub fn cache_misses(analysis: &Analysis) -> Vec<Option<CacheMiss>> {
    let thread = analysis.thread();
    let mut caching_models = HashSet::new();
    // For each call, the last call of its branch that has a usage, since any compaction.
    let mut measured: Vec<Option<usize>> = Vec::new();
    let mut writes_for_an_hour = false;
    let miss = |(index, call): (usize, &Call)| {
        let continues = call.compaction.is_none() && !thread.is_beside(index);
        let followed = call.follows.filter(|_| continues);
        let earlier = followed.and_then(|call| *measured.get(call)?);
        let Some(usage) = request_usage(analysis, index) else {
            measured.push(earlier);
            return None;
        };
        measured.push(Some(index));
        let life = cache_life(call, writes_for_an_hour);
        if usage.cache_write > Some(Tokens::ZERO) {
            writes_for_an_hour = usage.cache_write_1h > Some(Tokens::ZERO);
        }
        // A server without a cache reports zeros, and misses nothing.
        if usage.cache_read.max(usage.cache_write) > Some(Tokens::ZERO) {
            caching_models.insert(thread.calls()[index].model.as_deref());
        }
        let has_cache = caching_models.contains(&thread.calls()[index].model.as_deref());
        CacheMiss::of(analysis, earlier.filter(|_| has_cache)?, index, life)
    };
    thread.calls().iter().enumerate().map(miss).collect()
}

/// None unless the usage is that of one whole request.
fn request_usage(analysis: &Analysis, index: usize) -> Option<Usage> {
    let is_sound = analysis.accounts()[index].remainder.fault.is_none();
    analysis.usages()[index].filter(|usage| is_sound && !usage.is_sum)
}

/// The seconds for which the provider promises to keep an unused prefix, where it does.
pub(super) fn cache_life(call: &Call, is_for_an_hour: bool) -> Option<u32> {
    let is_open = call.model.as_deref()?.contains("gpt-oss");
    match Family::of(call.model.as_deref()) {
        _ if is_for_an_hour => Some(60 * MINUTE),
        _ if is_open => None,
        Family::GptFrom56 => Some(30 * MINUTE),
        Family::EarlyGemini | Family::Gemini | Family::Gemma => None,
        Family::Qwen | Family::Mistral | Family::Unknown => None,
        _ => Some(5 * MINUTE),
    }
}

impl CacheMiss {
    fn of(analysis: &Analysis, earlier: usize, index: usize, life: Option<u32>) -> Option<Self> {
        let (thread, usage) = (analysis.thread(), request_usage(analysis, index)?);
        let sent_before = request_usage(analysis, earlier)?.input;
        let tokens = sent_before.min(usage.input) - usage.cache_read?;
        if tokens <= SMALLEST_MISS {
            return None;
        }
        let (before, call) = (&thread.calls()[earlier], &thread.calls()[index]);
        let between = || u32::try_from(call.time?.checked_sub(before.time?)?).ok();
        let pause = call.pause.or_else(between);
        let change = PrefixChange::of(analysis, earlier, index);
        let unlogged = |call: usize| analysis.accounts()[call].remainder.unlogged;
        let is_claude = Family::of(call.model.as_deref()).is_claude();

        let likely = if before.model != call.model {
            CacheMissCause::ModelChanged
        } else if pause.zip(life).is_some_and(|(pause, life)| pause > life) {
            CacheMissCause::Expired
        } else if let Some(change) = change {
            change.cause(thread)
        } else if sent_before < smallest_cached(call.model.as_deref().unwrap_or_default()) {
            CacheMissCause::TooShort
        } else if unlogged(earlier) != unlogged(index) && before.missing == call.missing {
            CacheMissCause::UnloggedChanged
        } else if is_claude && blocks_added(thread, index) > MOST_BLOCKS_BACK {
            CacheMissCause::ManyBlocks
        } else {
            CacheMissCause::Unexplained
        };
        let rates = analysis.rates()[index];
        Some(Self {
            tokens,
            cause: usage.miss_cause.unwrap_or(likely),
            is_recorded: usage.miss_cause.is_some(),
            extra_cost: rates.map(|rates| rates.cost_of_missing(tokens, &usage)),
            pause,
            change,
        })
    }
}

fn blocks_added(thread: &Thread, index: usize) -> usize {
    let changes = thread.sequences().changes()[index].iter();
    changes.map(|splice| splice.insert.len()).sum()
}

impl PrefixChange {
    /// None if the call only adds, or changes too little of the end to make a miss.
    fn of(analysis: &Analysis, earlier: usize, index: usize) -> Option<Self> {
        let sequences = analysis.thread().sequences();
        let accounts = analysis.accounts();
        // Most calls only add, and that is known without their sequences.
        if earlier + 1 == index && accounts[index].unchanged_blocks == accounts[earlier].blocks {
            return None;
        }
        let (old, new) = (sequences.at(earlier), sequences.at(index));
        let shared = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let behind: Tokens = old[shared..].iter().map(|id| analysis.tokens(*id)).sum();
        (behind > SMALLEST_MISS).then(|| Self {
            earlier_call: earlier,
            old: old[shared],
            new: new.get(shared).copied(),
        })
    }

    fn cause(self, thread: &Thread) -> CacheMissCause {
        let involves = |category| {
            let mut blocks = self.new.into_iter().chain([self.old]);
            blocks.any(|id| thread.block(id).category == category)
        };
        if involves(Category::ToolDefinitions) {
            CacheMissCause::ToolsChanged
        } else if involves(Category::System) {
            CacheMissCause::SystemChanged
        } else {
            CacheMissCause::MessagesChanged
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sketch::Sketch;

    const GROWING: &str = "system:9000 prompt:996 | reply:10 prompt:10 | reply:10 prompt:10 |";

    /// Each call has the input that we count. It reads `reads` from the cache and writes the rest.
    fn billed(notation: &str, reads: &[u64]) -> Sketch {
        let mut sketch = Sketch::of(notation);
        let analysis = sketch.analysis();
        for (index, read) in reads.iter().map(|read| Tokens(*read)).enumerate() {
            let input = analysis.accounts()[index].tokens;
            let call = sketch.thread.call_mut(index);
            call.model = Some("claude-sonnet-4-5".into());
            call.time = Some(1_770_000_000);
            call.usage = Some(Usage {
                cache_read: Some(read),
                cache_write: Some(input - read),
                ..Usage::of_input(input)
            });
        }
        sketch
    }

    fn usage(sketch: &mut Sketch, call: usize) -> &mut Usage {
        sketch.thread.call_mut(call).usage.as_mut().unwrap()
    }

    fn causes(sketch: &Sketch) -> Vec<Option<CacheMissCause>> {
        let misses = cache_misses(&sketch.analysis()).into_iter();
        misses.map(|miss| Some(miss?.cause)).collect()
    }

    #[test]
    fn a_miss_is_what_was_sent_before_and_not_read_and_costs_the_difference() {
        let analysis = billed(GROWING, &[0, 8980, 4]).analysis();
        let [None, None, Some(miss)] = analysis.cache_misses() else {
            panic!("{:?}", analysis.cache_misses());
        };
        assert_eq!(miss.tokens, Tokens(10_028));
        assert_eq!(miss.cause, CacheMissCause::Unexplained);
        let expected = 10_028.0 * (3.75 - 0.3) / 1e6;
        assert!((miss.extra_cost.unwrap() - expected).abs() < 1e-9);
    }

    #[test]
    fn a_pause_expires_the_cache_only_beyond_its_life() {
        let mut sketch = billed(GROWING, &[0, 0]);
        for (pause, hour, cause) in [
            (300, 0, CacheMissCause::Unexplained),
            (301, 0, CacheMissCause::Expired),
            (301, 9000, CacheMissCause::Unexplained),
            (3601, 9000, CacheMissCause::Expired),
        ] {
            sketch.thread.call_mut(1).time = Some(1_770_000_000 + pause);
            usage(&mut sketch, 0).cache_write_1h = Some(Tokens(hour));
            assert_eq!(causes(&sketch)[1], Some(cause), "{pause} {hour}");
        }
    }

    #[test]
    fn a_recorded_cause_goes_before_a_likely_one() {
        let mut sketch = billed(GROWING, &[0, 0]);
        sketch.thread.call_mut(1).model = Some("claude-opus-4-5".into());
        assert_eq!(causes(&sketch)[1], Some(CacheMissCause::ModelChanged));
        usage(&mut sketch, 1).miss_cause = Some(CacheMissCause::ToolsChanged);
        let miss = sketch.analysis().cache_misses()[1].unwrap();
        assert_eq!(miss.cause, CacheMissCause::ToolsChanged);
        assert!(miss.is_recorded);
    }

    #[test]
    fn a_changed_prefix_is_named_with_its_place() {
        let notation = "prompt:5000 | call:9 result:3000 | call:9 result:4000 | CLEAR |";
        let analysis = billed(notation, &[0, 5004, 8021, 5004]).analysis();
        let miss = analysis.cache_misses()[3].unwrap();
        let change = PrefixChange {
            earlier_call: 2,
            old: BlockId(2),
            new: Some(BlockId(5)),
        };
        assert_eq!(miss.cause, CacheMissCause::MessagesChanged);
        assert_eq!(miss.change, Some(change));
    }

    #[test]
    fn a_compaction_a_rewind_and_a_server_without_a_cache_miss_nothing() {
        let compacted = billed("prompt:9000 | reply:5 COMPACT summary:5000 |", &[0, 0]);
        assert_eq!(causes(&compacted), [None, None]);

        let notation = "prompt:5000 | reply:5 prompt:9000 | REWIND:1 prompt:7000 |";
        assert_eq!(causes(&billed(notation, &[0, 5004, 5004])), [None; 3]);

        let mut uncached = billed(GROWING, &[0, 0, 0]);
        (0..3).for_each(|call| usage(&mut uncached, call).cache_write = Some(Tokens::ZERO));
        assert_eq!(causes(&uncached), [None; 3]);
    }

    #[test]
    fn a_call_without_usage_is_passed_over() {
        let mut sketch = billed(GROWING, &[0, 0, 0]);
        sketch.thread.call_mut(1).usage = None;
        let misses = cache_misses(&sketch.analysis());
        assert_eq!(
            (misses[1], misses[2].unwrap().tokens),
            (None, Tokens(10_004))
        );
    }

    #[test]
    fn a_short_prefix_and_a_burst_of_blocks_are_likely_causes() {
        let mut short = billed("prompt:2000 | reply:5 prompt:4000 |", &[0, 0]);
        (0..2).for_each(|call| short.thread.call_mut(call).model = Some("claude-haiku-4-5".into()));
        assert_eq!(causes(&short)[1], Some(CacheMissCause::TooShort));

        let notation = format!("prompt:9000 | {} |", "call:5 result:5 ".repeat(11));
        let burst = billed(&notation, &[0, 0]);
        assert_eq!(causes(&burst)[1], Some(CacheMissCause::ManyBlocks));
    }
}
