//! One thread as the window holds it, and the small updates that keep it current.

use ctxview_core::account::accounts;
use ctxview_core::count::{Counts, count_block, guess_block};
use ctxview_core::limits::limits;
use ctxview_core::model::{BlockId, Problem, Step, Thread, Tokens};
use ctxview_core::model_table::ModelTable;
use serde::Serialize;
use ts_rs::TS;

use crate::{BlockView, CallView, TenantView};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SessionView {
    blocks: Vec<BlockView>,
    /// How many of them, from the first, still have the right words.
    worded_blocks: usize,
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
    fn after(list: &[T]) -> Self {
        Self {
            from: list.len(),
            items: Vec::new(),
        }
    }

    /// Puts `new` after the first `kept` of `list`, and returns the end that this changed.
    fn onto(list: &mut Vec<T>, kept: usize, new: impl Iterator<Item = T>) -> Self {
        let mut new = new.peekable();
        let mut from = kept;
        while new.next_if(|item| list.get(from) == Some(item)).is_some() {
            from += 1;
        }
        let items: Vec<T> = new.collect();
        list.truncate(from);
        list.extend_from_slice(&items);
        Self { from, items }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct SessionUpdate {
    pub title: Option<String>,
    pub tenants: Vec<TenantView>,
    /// A block's index is its id.
    pub blocks: Tail<BlockView>,
    /// The new counts of blocks before that tail.
    pub recounted: Vec<(BlockId, Tokens)>,
    pub calls: Tail<CallView>,
    /// The next call's new blocks. Their ids, for now, follow those of `blocks`.
    pub unsent: Vec<BlockView>,
    pub uncounted: usize,
    pub problems: Vec<Problem>,
    /// Null unless it is a lesson.
    pub steps: Option<Vec<Step>>,
}

impl SessionView {
    /// Invalidates the cached labels from this block on.
    pub fn keep_first(&mut self, unchanged_blocks: usize) {
        self.worded_blocks = self.worded_blocks.min(unchanged_blocks);
    }

    /// Takes the figures of `thread` and the words of `shown`, which is the same or its masked twin.
    /// Returns what someone who held the view as it was needs, but for the problems.
    /// `declared` is the window that the user set for this thread.
    pub fn catch_up(
        &mut self,
        thread: &Thread,
        shown: &Thread,
        counts: &Counts,
        table: &ModelTable,
        declared: Option<Tokens>,
    ) -> SessionUpdate {
        let (blocks, recounted) = self.catch_up_blocks(shown, |id| counts.get(thread, id));

        let accounts = accounts(thread, counts);
        let limits = limits(thread, &accounts, table, declared);
        let call_view = |index: usize| CallView {
            model: shown.calls()[index].model.clone(),
            ..CallView::of(thread, index, &accounts[index], limits[index])
        };
        let calls = Tail::onto(&mut self.calls, 0, (0..accounts.len()).map(call_view));

        self.uncounted = counts.waiting(thread);
        let count = match self.uncounted {
            0 => count_block,
            _ => guess_block,
        };
        let unsent = thread.unsent().iter().zip(shown.unsent());
        self.unsent = unsent
            .map(|(own, shown)| BlockView::of(shown, count(own, thread.latest_family())))
            .collect();
        SessionUpdate {
            blocks,
            recounted,
            calls,
            ..self.progress(shown, self.uncounted)
        }
    }

    fn catch_up_blocks(
        &mut self,
        shown: &Thread,
        count: impl Fn(BlockId) -> Tokens,
    ) -> (Tail<BlockView>, Vec<(BlockId, Tokens)>) {
        let kept = self.worded_blocks.min(shown.blocks().len());
        let mut recounted = Vec::new();
        for (id, view) in (0..).map(BlockId).zip(&mut self.blocks[..kept]) {
            if std::mem::replace(&mut view.tokens, count(id)) != view.tokens {
                recounted.push((id, view.tokens));
            }
        }
        let later = (kept..shown.blocks().len()).map(BlockId::at);
        let views = later.map(|id| BlockView::of(shown.block(id), count(id)));
        self.worded_blocks = shown.blocks().len();
        (Tail::onto(&mut self.blocks, kept, views), recounted)
    }

    /// An update that tells how far counting has come, and changes no figure.
    pub fn progress(&self, shown: &Thread, uncounted: usize) -> SessionUpdate {
        SessionUpdate {
            title: shown.title.clone(),
            tenants: TenantView::all(),
            blocks: Tail::after(&self.blocks),
            recounted: Vec::new(),
            calls: Tail::after(&self.calls),
            unsent: self.unsent.clone(),
            uncounted,
            problems: Vec::new(),
            steps: shown.lesson.as_ref().map(|lesson| lesson.steps.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ctxview_core::count::Family;
    use ctxview_core::model::{Block, Category, Role};
    use ctxview_core::sketch::Sketch;

    fn catch_up(view: &mut SessionView, thread: &Thread, counts: &Counts) -> SessionUpdate {
        view.catch_up(thread, thread, counts, &ModelTable::bundled(), None)
    }

    #[test]
    fn counting_sends_the_new_counts_and_not_the_blocks_again() {
        let mut thread = Thread::default();
        for text in [" extraordinary".repeat(10), " cat".repeat(10)] {
            thread.add_block(Block::new(Role::User, Category::User, text), Family::Gpt);
        }
        let counts = Counts::of(&thread);
        let (mut view, mut fresh) = <(SessionView, SessionView)>::default();
        catch_up(&mut view, &thread, &Counts::default());
        let update = catch_up(&mut view, &thread, &counts);

        assert_eq!((update.blocks.from, update.blocks.items.len()), (2, 0));
        assert_eq!(update.recounted, [(BlockId(0), Tokens(10))]);
        catch_up(&mut fresh, &thread, &counts);
        assert_eq!(view, fresh);
    }

    #[test]
    fn an_appended_call_sends_only_itself_and_its_blocks() {
        let before = Sketch::of("system:9 prompt:1 | call:2");
        let after = Sketch::of("system:9 prompt:1 | call:2 result:3 | reply:4");
        let mut view = SessionView::default();
        catch_up(&mut view, &before.thread, &before.counts());
        let update = catch_up(&mut view, &after.thread, &after.counts());

        assert_eq!((update.blocks.from, update.blocks.items.len()), (3, 2));
        assert_eq!((update.calls.from, update.calls.items.len()), (1, 1));
    }
}
