//! The answers about eviction, which share one replay of the thread.

use ctxview_core::mask::MaskedText;
use ctxview_core::model::Tokens;
use ctxview_evict::{Digest, Options, Run, StrategyName};
use ctxview_views::{EvictionQuery, EvictionRunner, EvictionView, IsCancelled, ReplayView, Sweep};
use serde::Serialize;
use ts_rs::TS;

use super::Session;

#[derive(Clone, Debug, Serialize, TS)]
pub struct EvictionReply {
    pub revision: u32,
    /// Null if the asker has this revision's already.
    pub replay: Option<ReplayView>,
    pub view: EvictionView,
}

impl Session {
    pub(crate) fn simulate(
        &mut self,
        query: &EvictionQuery,
        known: Option<u32>,
        is_cancelled: IsCancelled,
    ) -> Option<EvictionReply> {
        let (shown, revision) = (self.shown(), self.sent.current_revision());
        let runner = self
            .cache
            .eviction
            .get_or_insert_with(|| EvictionRunner::new(&shown));
        let view = runner.view(query, shown.mask(), is_cancelled)?;
        Some(EvictionReply {
            revision,
            view,
            replay: (known != Some(revision)).then(|| runner.replay.clone()),
        })
    }

    pub(crate) fn sweep(&self, options: &Options, is_cancelled: IsCancelled) -> Option<Sweep> {
        self.cache.eviction.as_ref()?.sweep(options, is_cancelled)
    }

    /// The unmasked digests of one run, if the session has not changed since the last simulation.
    pub fn digests(
        &self,
        strategy: StrategyName,
        budget: Tokens,
        options: &Options,
    ) -> Option<Vec<Digest>> {
        let run = Run {
            strategy,
            budget,
            options,
            fact: None,
        };
        Some(self.cache.eviction.as_ref()?.simulator.run(run).digests)
    }

    pub(crate) fn digest_text(
        &self,
        strategy: StrategyName,
        budget: Tokens,
        options: &Options,
        digest: usize,
    ) -> Option<MaskedText> {
        let digests = self.digests(strategy, budget, options)?;
        let text = digests.get(digest)?.block.text.clone();
        Some(self.masking.mask.quote(text))
    }
}
