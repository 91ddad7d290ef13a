//! The eviction simulator: what each call would have carried under another rule and budget.
//! `docs/eviction.md` states the rules.

mod digest;
mod keep_recent;
mod replay;
mod simulator;
mod sliding_window;
mod summarise;
mod window;

#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use simulator::{Digest, Removal, SimulatedCall, Simulation, Simulator};
pub use window::{Item, Window};

use crate::model::Tokens;

/// A rule for making room. It is asked only when the window is over budget.
trait Strategy {
    fn make_room(&mut self, window: &mut Window);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum StrategyName {
    SlidingWindow,
    KeepRecent,
    Summarise,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Options {
    /// How many finished turns `keep-recent` keeps beside the current one.
    pub keep_turns: usize,
    /// The largest digest that `summarise` writes. Without it: a tenth of the budget, at most 2,000.
    pub digest_tokens: Option<Tokens>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            keep_turns: 2,
            digest_tokens: None,
        }
    }
}

impl StrategyName {
    pub const BASIC: [Self; 3] = [Self::SlidingWindow, Self::KeepRecent, Self::Summarise];

    pub fn key(self) -> &'static str {
        self.words().0
    }

    pub fn title(self) -> &'static str {
        self.words().1
    }

    pub fn rule(self) -> &'static str {
        self.words().2
    }

    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::SlidingWindow => (
                "sliding-window",
                "Sliding window",
                "drops the oldest messages",
            ),
            Self::KeepRecent => (
                "keep-recent",
                "Keep recent",
                "the head stays, the middle goes",
            ),
            Self::Summarise => ("summarise", "Summarise", "a digest replaces older turns"),
        }
    }

    fn start(self, options: Options) -> Box<dyn Strategy> {
        match self {
            Self::SlidingWindow => Box::new(sliding_window::SlidingWindow),
            Self::KeepRecent => Box::new(keep_recent::KeepRecent {
                turns: options.keep_turns,
            }),
            Self::Summarise => Box::new(summarise::Summarise::new(options.digest_tokens)),
        }
    }
}
