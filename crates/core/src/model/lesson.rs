use std::sync::Arc;

use super::{BlockId, Tokens};

/// What a lesson adds to a thread.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lesson {
    /// None for the lesson's first session, and in a masked copy.
    pub id: Option<String>,
    pub description: Option<String>,
    /// What this session is called beside the lesson's others.
    pub name: Option<String>,
    /// For a sub-agent that was frozen, since its words may no longer tell.
    pub delegation: Option<Delegation>,
    /// Whether the calls' usage is worked out by our model of a cache.
    pub simulates_usage: bool,
    /// The window that its author declared.
    pub window: Option<Tokens>,
    /// Instruction files that the project has and no call carries.
    pub unsent_files: Vec<String>,
    /// The lines of the log that its author wrote for it.
    pub log: Vec<String>,
    /// The whole lesson as JSON, which only the `lesson` crate reads. Empty in a masked copy.
    pub file: Arc<str>,
}

/// The blocks of a parent that hold what passed between it and a sub-agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delegation {
    pub went_in: BlockId,
    pub came_back: Option<BlockId>,
}
