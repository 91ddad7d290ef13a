//! One thread as the app holds it, and the small updates that keep it current.

use ctxview_core::Analysis;
use ctxview_core::account::Account;
use ctxview_core::count::{count_block, guess_block};
use ctxview_core::mask::MaskedText;
use ctxview_core::model::{BlockId, Call, Problem, Tokens};
use serde::Serialize;
use ts_rs::TS;

use crate::{BlockView, CallView, TenantView};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SessionView {
    blocks: Vec<BlockView>,
    /// How many blocks, from the first, still have current labels and texts.
    current_blocks: usize,
    calls: Vec<CallView>,
    /// What the first calls were made from. Comparing that is far quicker than making them again.
    sources: Vec<(Call, Account)>,
    unsent: Vec<BlockView>,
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
    pub title: Option<MaskedText>,
    pub is_sub_agent: bool,
    pub prompt_title: &'static str,
    pub tenants: Vec<TenantView>,
    /// A block's index is its id.
    pub blocks: Tail<BlockView>,
    /// The new counts of blocks before that tail.
    pub recounted: Vec<(BlockId, Tokens)>,
    pub calls: Tail<CallView>,
    /// The next call's new blocks. Their ids, for now, follow those of `blocks`.
    pub unsent: Vec<BlockView>,
    /// The first block, stored or unsent, whose text may have changed since the last update.
    pub texts_from: usize,
    pub uncounted: usize,
    /// Whether our counts of this session are exact, and so go without ≈.
    pub exact: bool,
    pub problems: Vec<ProblemView>,
}

/// Something in a log that could not be read.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ProblemView {
    pub line: Option<u32>,
    pub message: MaskedText,
}

impl SessionView {
    /// Invalidates the cached labels and texts from this block on.
    pub fn keep_first(&mut self, unchanged_blocks: usize) {
        self.current_blocks = self.current_blocks.min(unchanged_blocks);
        // The mask may have changed, and with it the models' names.
        if unchanged_blocks == 0 {
            self.sources.clear();
        }
    }

    /// Returns what someone who holds the view's last state needs to reach this one.
    pub fn catch_up(&mut self, analysis: &Analysis, problems: &[Problem]) -> SessionUpdate {
        let thread = analysis.thread();
        let texts_from = self.current_blocks.min(thread.blocks().len());
        let (blocks, recounted) = self.catch_up_blocks(analysis);
        let calls = self.catch_up_calls(analysis);

        let count = match analysis.counts().waiting(thread) {
            0 => count_block,
            _ => guess_block,
        };
        let unsent = (thread.blocks().len()..)
            .map(BlockId::at)
            .zip(thread.unsent());
        self.unsent = unsent
            .map(|(id, block)| {
                BlockView::sized(analysis, id, block, count(block, thread.latest_family()))
            })
            .collect();
        SessionUpdate {
            blocks,
            recounted,
            calls,
            texts_from,
            ..self.progress(analysis, problems)
        }
    }

    fn catch_up_calls(&mut self, analysis: &Analysis) -> Tail<CallView> {
        let (thread, accounts) = (analysis.thread(), analysis.accounts());
        let is_current = |index: &usize| {
            let ((call, account), view) = (&self.sources[*index], &self.calls[*index]);
            (call, account) == (&thread.calls()[*index], &accounts[*index])
                && view.limit == analysis.limits()[*index]
                && view.changes == thread.sequences().changes()[*index]
        };
        let known = self.sources.len().min(accounts.len());
        let kept = (0..known).take_while(is_current).count();
        self.sources.truncate(kept);
        // Counting will change every account, and a captured request's form is too large to copy.
        let is_counted = analysis.counts().waiting(thread) == 0;
        let rest = thread.calls().iter().zip(accounts).skip(kept);
        let rest = rest.take_while(|(call, _)| is_counted && call.form.is_none());
        self.sources
            .extend(rest.map(|(call, account)| (call.clone(), account.clone())));
        let views = (kept..accounts.len()).map(|index| CallView::of(analysis, index));
        Tail::onto(&mut self.calls, kept, views)
    }

    fn catch_up_blocks(
        &mut self,
        analysis: &Analysis,
    ) -> (Tail<BlockView>, Vec<(BlockId, Tokens)>) {
        let stored = analysis.thread().blocks().len();
        let kept = self.current_blocks.min(stored);
        let mut recounted = Vec::new();
        for (id, view) in (0..).map(BlockId).zip(&mut self.blocks[..kept]) {
            if std::mem::replace(&mut view.tokens, analysis.tokens(id)) != view.tokens {
                recounted.push((id, view.tokens));
            }
        }
        let views = (kept..stored).map(|index| BlockView::of(analysis, BlockId::at(index)));
        self.current_blocks = stored;
        (Tail::onto(&mut self.blocks, kept, views), recounted)
    }

    /// An update that tells how far counting has come, and changes no number.
    pub fn progress(&self, analysis: &Analysis, problems: &[Problem]) -> SessionUpdate {
        let (thread, mask) = (analysis.thread(), analysis.mask());
        // A problem may quote the record that caused it.
        let problem = |Problem { line, message }: &Problem| ProblemView {
            line: *line,
            message: mask.quote_or(message.as_str(), || {
                "this part of the log could not be read".into()
            }),
        };
        SessionUpdate {
            title: analysis.shown().title(),
            is_sub_agent: thread.is_sub_agent,
            prompt_title: thread.prompt_title(),
            tenants: TenantView::all(),
            blocks: Tail::after(&self.blocks),
            recounted: Vec::new(),
            calls: Tail::after(&self.calls),
            unsent: self.unsent.clone(),
            texts_from: self.blocks.len() + self.unsent.len(),
            uncounted: analysis.counts().waiting(thread),
            exact: analysis.is_exact(),
            problems: problems.iter().map(problem).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ctxview_core::model::{Block, Category, Family, Role, Thread};
    use ctxview_core::model_table::ModelTable;
    use ctxview_core::sketch::Sketch;

    #[test]
    fn counting_sends_the_new_counts_and_not_the_blocks_again() {
        let mut thread = Thread::default();
        for text in [" extraordinary".repeat(10), " cat".repeat(10)] {
            thread.add_block(Block::new(Role::User, Category::User, text), Family::Gpt);
        }
        let models = ModelTable::bundled().into();
        let counted = Analysis::of(&thread, &models);
        let (mut view, mut fresh) = <(SessionView, SessionView)>::default();
        view.catch_up(
            &Analysis::with_counts(&thread, &Default::default(), &models, None),
            &[],
        );
        let update = view.catch_up(&counted, &[]);

        assert_eq!((update.blocks.from, update.blocks.items.len()), (2, 0));
        assert_eq!(update.recounted, [(BlockId(0), Tokens(10))]);
        fresh.catch_up(&counted, &[]);
        assert_eq!(view, fresh);
    }

    #[test]
    fn a_revised_call_is_sent_again() {
        let mut sketch = Sketch::of("prompt:1 | reply:2 prompt:3 | reply:4 prompt:5 |");
        let mut view = SessionView::default();
        view.catch_up(&sketch.analysis(), &[]);
        sketch.thread.call_mut(1).inherited = true;
        let calls = view.catch_up(&sketch.analysis(), &[]).calls;
        assert_eq!((calls.from, calls.items[0].inherited), (1, true));
    }

    #[test]
    fn an_appended_call_sends_only_itself_and_its_blocks() {
        let before = Sketch::of("system:9 prompt:1 | call:2");
        let after = Sketch::of("system:9 prompt:1 | call:2 result:3 | reply:4");
        let mut view = SessionView::default();
        view.catch_up(&before.analysis(), &[]);
        let update = view.catch_up(&after.analysis(), &[]);

        assert_eq!((update.blocks.from, update.blocks.items.len()), (3, 2));
        assert_eq!((update.calls.from, update.calls.items.len()), (1, 1));
    }
}
