//! What the app and the command line show: one module for each view, each a function from an
//! analysis and a query to an answer. Every number is computed here; the programs only draw it.

mod agents;
mod bar;
mod block;
mod bytes;
mod call;
mod compare;
mod detail;
mod diff;
mod eviction;
mod file_copies;
mod file_text;
mod handover;
mod helpers;
pub mod palette;
mod panels;
mod profile;
mod remainder;
mod rows;
mod search;
mod session;
mod templates;
mod tenant;
mod texts;
mod tokens;
mod tool_flags;
mod tool_uses;

#[cfg(test)]
mod tests;

pub use agents::*;
pub use bar::*;
pub use block::*;
pub use bytes::*;
pub use call::*;
pub use compare::*;
pub use detail::*;
pub use diff::*;
pub use eviction::*;
pub use file_copies::*;
pub use handover::*;
pub use panels::{Panel, PanelAnswer, answer};
pub use profile::*;
pub use remainder::RemainderView;
pub use rows::{BlockRow, CallRow};
pub use search::*;
pub use session::*;
pub use templates::*;
pub use tenant::*;
pub use texts::texts;
pub use tokens::*;
pub use tool_flags::*;
