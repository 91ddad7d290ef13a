//! One thread as the window holds it, and the small updates that keep it current.

use serde::Serialize;
use ts_rs::TS;

use super::{BlockView, CallView, TenantView};
use crate::account::accounts;
use crate::count::{Counts, count_block, guess_block};
use crate::limits::limits;
use crate::model::{BlockId, Problem, Step, Thread, Tokens};
use crate::model_table::ModelTable;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SessionView {
    blocks: Vec<BlockView>,
    calls: Vec<CallView>,
    unsent: Vec<BlockView>,
    /// How many blocks still show a rough figure.
    uncounted: usize,
}

/// A list's changed end: keep the first `from` items and add `items`.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Tail<T> {
    pub from: usize,
    pub items: Vec<T>,
}

impl<T: Clone + PartialEq> Tail<T> {
    fn between(old: &[T], new: &[T]) -> Self {
        let from = old
            .iter()
            .zip(new)
            .take_while(|(old, new)| old == new)
            .count();
        Self {
            from,
            items: new[from..].to_vec(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct SessionUpdate {
    pub title: Option<String>,
    pub tenants: Vec<TenantView>,
    /// A block's index is its id.
    pub blocks: Tail<BlockView>,
    pub calls: Tail<CallView>,
    /// The next call's new blocks. Their ids, for now, follow those of `blocks`.
    pub unsent: Vec<BlockView>,
    pub uncounted: usize,
    pub problems: Vec<Problem>,
    /// Null unless it is a lesson.
    pub steps: Option<Vec<Step>>,
}

impl SessionView {
    /// `declared` is the window that the user set for this thread.
    pub fn of(
        thread: &Thread,
        counts: &Counts,
        table: &ModelTable,
        declared: Option<Tokens>,
    ) -> Self {
        let accounts = accounts(thread, counts);
        let limits = limits(thread, &accounts, table, declared);

        let block_view =
            |(index, block)| BlockView::of(block, counts.get(thread, BlockId::at(index)));
        let call_view = |index| CallView::of(thread, index, &accounts[index], limits[index]);
        let uncounted = counts.waiting(thread);
        let count = if uncounted > 0 {
            guess_block
        } else {
            count_block
        };
        let unsent_view = |block| BlockView::of(block, count(block, thread.latest_family()));
        Self {
            blocks: thread.blocks().iter().enumerate().map(block_view).collect(),
            calls: (0..accounts.len()).map(call_view).collect(),
            unsent: thread.unsent().iter().map(unsent_view).collect(),
            uncounted,
        }
    }

    /// The same figures with the words of `shown`, which is the thread or its masked twin.
    pub fn worded_by(mut self, shown: &Thread) -> Self {
        let views = self.blocks.iter_mut().chain(&mut self.unsent);
        for (view, block) in views.zip(shown.blocks().iter().chain(shown.unsent())) {
            *view = BlockView::of(block, view.tokens);
        }
        for (view, call) in self.calls.iter_mut().zip(shown.calls()) {
            view.model.clone_from(&call.model);
        }
        self
    }

    /// What someone who holds `earlier` needs in order to hold this view.
    pub fn update_from(
        &self,
        earlier: &Self,
        thread: &Thread,
        problems: Vec<Problem>,
    ) -> SessionUpdate {
        SessionUpdate {
            title: thread.title.clone(),
            tenants: TenantView::all(),
            blocks: Tail::between(&earlier.blocks, &self.blocks),
            calls: Tail::between(&earlier.calls, &self.calls),
            unsent: self.unsent.clone(),
            uncounted: self.uncounted,
            problems,
            steps: thread.lesson.as_ref().map(|lesson| lesson.steps.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sketch::Sketch;

    #[test]
    fn an_appended_call_sends_only_itself_and_its_blocks() {
        let view = |sketch: &Sketch| {
            SessionView::of(
                &sketch.thread,
                &sketch.counts(),
                &ModelTable::bundled(),
                None,
            )
        };
        let before = Sketch::of("system:9 prompt:1 | call:2");
        let after = Sketch::of("system:9 prompt:1 | call:2 result:3 | reply:4");
        let update = view(&after).update_from(&view(&before), &after.thread, Vec::new());

        assert_eq!((update.blocks.from, update.blocks.items.len()), (3, 2));
        assert_eq!((update.calls.from, update.calls.items.len()), (1, 1));
    }
}
