//! One thread beside another, or beside its log.

mod agents;
mod bar;
mod comparison;
mod handover;
mod tool_flags;

#[cfg(test)]
mod tests;

pub use agents::{AgentSummary, Agents, SubAgent};
pub use bar::{CallBar, CategoryRun};
pub use comparison::{CategoryPair, ComparedFile, ComparedSide, Comparison, FilePair, FilePairing};
pub use handover::Handover;
pub use tool_flags::{ToolFault, ToolFlag, ToolFlags};
