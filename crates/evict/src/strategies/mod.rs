//! The plain strategies. Each fires when a call is over budget.

mod clear_tool_results;
mod hindsight;
mod keep_recent;
mod largest_first;
mod least_recently_used;
mod sliding_window;
mod summarise;

pub use clear_tool_results::ClearToolResults;
pub use hindsight::Hindsight;
pub use keep_recent::KeepRecent;
pub use largest_first::LargestFirst;
pub use least_recently_used::LeastRecentlyUsed;
pub use sliding_window::SlidingWindow;
pub use summarise::Summarise;
