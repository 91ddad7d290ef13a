//! The accounts of one of a lesson's sessions.

use ctxview_core::Analysis;
use std::cell::{OnceCell, RefCell};

use crate::{EvictionLab, EvictionQuery, Lane};
use ctxview_core::account::{Account, accounts};
use ctxview_core::count::Counts;
use ctxview_core::limits::{Limit, limits};
use ctxview_core::model::{BlockId, Step, Thread, Tokens};
use ctxview_core::model_table::ModelTable;
use ctxview_evict::{Fact, Options, StrategyName};

pub struct Books<'a> {
    /// What steps and figures call the session.
    pub key: &'a str,
    pub thread: &'a Thread,
    pub counts: Counts,
    pub analysis: Analysis,
    pub accounts: Vec<Account>,
    pub limits: Vec<Option<Limit>>,
    table: &'a ModelTable,
    /// Most lessons simulate nothing.
    lab: OnceCell<RefCell<EvictionLab>>,
}

impl<'a> Books<'a> {
    pub fn of(key: &'a str, thread: &'a Thread, table: &'a ModelTable) -> Self {
        let counts = Counts::of(thread);
        let accounts = accounts(thread, &counts);
        Self {
            analysis: Analysis::of(thread, &table.clone().into()),
            key,
            thread,
            limits: limits(thread, &accounts, table, None),
            counts,
            accounts,
            table,
            lab: OnceCell::new(),
        }
    }

    pub fn block_named(&self, name: &str) -> Option<BlockId> {
        let names = &self.thread.lesson.as_ref()?.block_names;
        names.iter().position(|it| it == name).map(BlockId::at)
    }

    pub fn size(&self, id: BlockId) -> Tokens {
        self.counts.get(self.thread, id)
    }

    pub fn is_reported(&self, index: usize) -> bool {
        self.thread.calls()[index].reported_tokens().is_some()
    }

    /// For each call, whether it carries the block.
    pub fn presence(&self, id: BlockId) -> impl Iterator<Item = bool> {
        let changes = self.thread.sequences().changes().iter();
        changes.scan(Vec::new(), move |sequence, changes| {
            changes.iter().for_each(|splice| splice.apply(sequence));
            Some(sequence.contains(&id))
        })
    }

    /// Whether a call carries the block or has it in its reply.
    pub fn uses(&self, id: BlockId) -> bool {
        let mut calls = self.thread.calls().iter();
        self.presence(id).any(|is_carried| is_carried) || calls.any(|it| it.reply.contains(&id))
    }

    /// The strategy's lane, as the eviction view shows it at this step.
    pub fn lane(&self, strategy: StrategyName, step: &Step) -> Option<Lane> {
        let query = EvictionQuery {
            budget: step.budget,
            strategies: vec![strategy],
            options: Options::default(),
            fact: step.find.first().cloned().map(Fact::Phrase),
        };
        let new_lab = || EvictionLab::new(self.thread, &self.counts, self.table).into();
        let mut lab = self.lab.get_or_init(new_lab).borrow_mut();
        let mut view = lab.view(self.thread, &self.counts, &query, &|| false)?;
        view.lanes.pop()
    }
}
