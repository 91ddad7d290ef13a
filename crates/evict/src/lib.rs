//! The eviction simulator: what each call would have carried under another rule and budget.
//! `docs/eviction.md` states the rules.

mod catalogue;
mod context;
mod difference;
mod digest;
mod entry;
mod fact;
mod keys;
mod misses;
mod own_rule;
mod presets;
mod recorded;
mod replay;
mod score;
mod score_text;
mod script;
mod simulation;
mod simulator;
mod strategies;
mod trim;
mod what_if;

#[cfg(test)]
mod tests;

pub use catalogue::{StrategyInfo, StrategyName};
pub use context::{Context, Options, Removal};
pub use digest::{Digest, WrittenDigest};
pub use entry::Item;
pub use fact::{Fact, Fate, Located};
pub use keys::{Identity, attached_file, is_unchanged_note, keys_of};
pub use misses::Miss;
pub use recorded::{CompactionView, Part};
pub use score::{CostBasis, Scorecard};
pub use score_text::{ScoreText, cost_caption, score_notes};
pub use script::{FIELDS as RULE_FIELDS, ScriptFault};
pub use simulation::{SimulatedCall, Simulation};
pub use simulator::{Run, Simulator};
pub use trim::{Message, MessageKind, trim_messages};
pub use what_if::WhatIf;
