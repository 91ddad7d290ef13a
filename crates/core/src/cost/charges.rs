//! The kinds of token that a provider bills, each at its own rate.

use crate::model::{Tokens, Usage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChargeKind {
    Uncached,
    CacheRead,
    CacheWrite,
    Output,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Charge {
    pub kind: ChargeKind,
    pub tokens: Tokens,
    pub dollars: f64,
}

impl ChargeKind {
    pub const ALL: [Self; 4] = [
        Self::Uncached,
        Self::CacheRead,
        Self::CacheWrite,
        Self::Output,
    ];

    pub fn tokens_in(self, usage: &Usage) -> Tokens {
        let read = usage.cache_read.unwrap_or_default();
        let written = usage.cache_write.unwrap_or_default();
        match self {
            Self::Uncached => usage.input - read - written,
            Self::CacheRead => read,
            Self::CacheWrite => written,
            Self::Output => usage.output.unwrap_or_default(),
        }
    }

    /// What follows "tokens" in a sentence.
    pub fn words(self) -> &'static str {
        match self {
            Self::Uncached => "sent without the cache",
            Self::CacheRead => "read from the cache",
            Self::CacheWrite => "stored in the cache",
            Self::Output => "written by the model",
        }
    }
}
