//! The eviction simulator: what each call would have carried under another rule and budget.
//! `docs/eviction.md` states the rules.

pub mod access;
mod catalogue;
mod compaction;
mod digest;
mod entry;
mod fact;
mod keys;
mod needs;
mod presets;
mod recorded;
mod replay;
mod score;
mod simulator;
mod strategies;
mod window;

#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use catalogue::{StrategyInfo, StrategyName};
pub use compaction::{CompactionView, Part};
pub use digest::WrittenDigest;
pub use entry::Item;
pub use fact::{Fact, Fate, Located};
pub use keys::keys_of;
pub use needs::Miss;
pub use presets::langchain::{Message, MessageKind, trim_messages};
pub use score::{Rates, Scorecard};
pub use simulator::{Digest, Removal, Run, SimulatedCall, Simulation, Simulator};
pub use window::Window;

use ctxview_core::model::{BlockId, Category, Tokens};

/// A rule for making room.
trait Strategy {
    /// Whether the rule acts on this call.
    fn fires(&self, window: &Window) -> bool {
        !window.fits()
    }

    fn make_room(&self, window: &mut Window);
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Options {
    /// How many finished turns `keep-recent` keeps beside the current one.
    pub keep_turns: usize,
    /// The largest digest that `summarise` writes. Without it: a tenth of the budget, at most 2,000.
    pub digest_tokens: Option<Tokens>,
    /// How many of the newest results `clear-tool-results` and `anthropic-context-editing` spare.
    pub keep_results: usize,
    /// Whether a preset's fixed sizes shrink with a budget below 200,000.
    pub scale_presets: bool,
    pub pinned_blocks: Vec<BlockId>,
    pub pinned_categories: Vec<Category>,
    /// They take the place of digests that are extracted by rule.
    #[serde(default)]
    pub written_digests: Vec<WrittenDigest>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            keep_turns: 2,
            digest_tokens: None,
            keep_results: 3,
            scale_presets: true,
            pinned_blocks: Vec::new(),
            pinned_categories: Vec::new(),
            written_digests: Vec::new(),
        }
    }
}
