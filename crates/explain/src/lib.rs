//! The views that explain a session. Like the core, nothing here knows a log format or performs I/O.

pub mod between;
pub mod captions;
pub mod inside;

use ctxview_core::count::Counts;
use ctxview_core::model::Thread;

/// A thread that is being explained.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// The source of every figure, match and comparison. None of its words may be handed out.
    pub thread: &'a Thread,
    /// The source of every word: `thread` itself, or its masked twin with the same ids and calls.
    pub shown: &'a Thread,
    pub counts: &'a Counts,
}

impl<'a> Subject<'a> {
    pub fn unmasked(thread: &'a Thread, counts: &'a Counts) -> Self {
        Self {
            thread,
            shown: thread,
            counts,
        }
    }
}
