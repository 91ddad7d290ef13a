//! What is inside one thread.

pub(crate) mod blocks;
pub(crate) mod copies;
mod diff;
pub(crate) mod file_text;
mod file_tree;
mod finding;
pub(crate) mod phrase;
mod reads;
mod skill_costs;
mod tool_list;
mod versions;
mod window_sizes;

#[cfg(test)]
pub(crate) mod story;
#[cfg(test)]
mod tests;

pub use copies::{LoadReason, LoadedFile};
pub use diff::{DiffLine, DiffLineKind, LineDiff};
pub use file_tree::{FileRow, FileState, FileTree, TreeFile};
pub use finding::{FindAnswer, Finding, FoundBlock, FoundExcerpt};
pub use skill_costs::{SkillBody, SkillCosts};
pub use tool_list::{ToolEntry, ToolList, ToolTotal, UndefinedTool};
pub use versions::{FileVersion, VersionedFile, Versions};
pub use window_sizes::{WindowSize, WindowSizes};
