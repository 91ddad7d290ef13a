use ctxview_core::Analysis;
use ctxview_core::model::Thread;

use crate::Session;

/// A session that is counted whole, as exports and labs take it from either program.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub session: &'a Session,
    pub analysis: &'a Analysis,
}

impl<'a> Source<'a> {
    pub fn thread(&self) -> &'a Thread {
        self.analysis.thread()
    }
}
