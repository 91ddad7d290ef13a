//! What a frozen lesson stores of the session that it was made from.

use ctxview_core::model::{
    CacheMissCause, CallKind, Category, Content, Evidence, Fidelity, Keys, Passes, Tokens, Usage,
};
use ctxview_core::text::SavedText;
use serde::{Deserialize, Serialize};
use serde_with::apply;

use super::is_default;

/// The blocks of the first session that hold what passed between it and a sub-agent.
#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrozenDelegation {
    #[serde_with(skip_apply)]
    pub went_in: String,
    pub came_back: Option<String>,
}

/// What a reader knew of a block, and an author leaves to be worked out.
#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrozenBlock {
    #[serde_with(skip_apply)]
    pub evidence: Evidence,
    pub content: Content,
    pub subject: Option<SavedText>,
    pub mark: Option<Category>,
    pub replaces: Option<String>,
    /// A model of the family that counted the block, where that is not the session's.
    pub counted_as: Option<SavedText>,
    #[serde_with(skip_apply)]
    pub keys: Keys<SavedText>,
}

/// What a reader knew of a call.
#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrozenCall {
    #[serde_with(skip_apply)]
    pub prompt: u32,
    #[serde_with(skip_apply)]
    pub fidelity: Fidelity,
    /// From 1.
    pub follows: Option<u32>,
    pub kind: CallKind,
    pub model: Option<SavedText>,
    pub reply_reserve: Option<Tokens>,
    pub inherited: bool,
    /// Whether the call's compaction was automatic.
    pub automatic: bool,
    pub swept: Vec<String>,
    /// In seconds since 1970.
    pub time: Option<i64>,
    pub usage: Option<FrozenUsage>,
    pub output_only: Option<Tokens>,
}

/// What the provider counted for a call, beside its `reported_tokens`.
#[apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrozenUsage {
    /// The input, where the log adds up several requests and so has no `reported_tokens`.
    summed_input: Option<Tokens>,
    cache_read: Option<Tokens>,
    cache_write: Option<Tokens>,
    cache_write_1h: Option<Tokens>,
    output: Option<Tokens>,
    reasoning: Option<Tokens>,
    cost: Option<f64>,
    earlier_passes: Passes,
    miss_cause: Option<CacheMissCause>,
}

impl FrozenUsage {
    /// None if `reported_tokens` says it all.
    pub(crate) fn of(usage: Usage) -> Option<Self> {
        let frozen = Self {
            summed_input: usage.is_sum.then_some(usage.input),
            cache_read: usage.cache_read,
            cache_write: usage.cache_write,
            cache_write_1h: usage.cache_write_1h,
            output: usage.output,
            reasoning: usage.reasoning,
            cost: usage.cost,
            earlier_passes: usage.earlier_passes,
            miss_cause: usage.miss_cause,
        };
        (!is_default(&frozen)).then_some(frozen)
    }

    pub(crate) fn to_usage(&self, reported_tokens: Option<Tokens>) -> Option<Usage> {
        Some(Usage {
            input: reported_tokens.or(self.summed_input)?,
            cache_read: self.cache_read,
            cache_write: self.cache_write,
            cache_write_1h: self.cache_write_1h,
            output: self.output,
            reasoning: self.reasoning,
            cost: self.cost,
            earlier_passes: self.earlier_passes,
            miss_cause: self.miss_cause,
            is_sum: reported_tokens.is_none(),
        })
    }
}
