use ctxview_core::account::{Account, accounts};
use ctxview_core::count::Counts;
use ctxview_core::limits::{Limit, limits};
use ctxview_core::model::{Thread, Tokens};
use ctxview_core::model_table::ModelTable;

use crate::Session;

/// A session that is counted whole, as exports and labs take it from either program.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub session: &'a Session,
    pub counts: &'a Counts,
    pub table: &'a ModelTable,
    /// The window that the user declared for it.
    pub window: Option<Tokens>,
}

impl<'a> Source<'a> {
    pub fn thread(&self) -> &'a Thread {
        self.session.thread()
    }

    pub fn accounts(&self) -> Vec<Account> {
        accounts(self.thread(), self.counts)
    }

    /// One for each call.
    pub fn limits(&self, accounts: &[Account]) -> Vec<Option<Limit>> {
        limits(self.thread(), accounts, self.table, self.window)
    }
}
