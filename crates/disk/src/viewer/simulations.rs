//! The viewer's answers about eviction.

use ctxview_evict::{CompactionView, Digest, Options, Run};
use ctxview_views::{EvictionLab, EvictionQuery, EvictionView, IsCancelled, ReplayView, Sweep};
use serde::Serialize;
use ts_rs::TS;

use super::Viewer;

#[derive(Clone, Debug, Serialize, TS)]
pub struct EvictionReply {
    pub revision: u32,
    /// Null if the asker has this revision's already.
    pub replay: Option<ReplayView>,
    pub view: EvictionView,
}

impl Viewer {
    /// `known` is the revision whose replay the asker has. None if it was cancelled.
    pub fn simulate(
        &mut self,
        query: &EvictionQuery,
        known: Option<u32>,
        is_cancelled: IsCancelled,
    ) -> Option<EvictionReply> {
        let analysis = self.analysis().clone();
        let lab = self.lab.get_or_insert_with(|| EvictionLab::new(&analysis));
        // Unsent news will be the next revision.
        let revision = self.revision + u32::from(self.has_news || self.has_progress);
        let mut view = lab.view(query, is_cancelled)?;
        self.masking.retell_misses(&mut view);
        Some(EvictionReply {
            revision,
            view,
            replay: (known != Some(revision)).then(|| lab.replay.clone()),
        })
    }

    /// None if it was cancelled, or if the session has changed since the last simulation.
    pub fn sweep(&self, options: &Options, is_cancelled: IsCancelled) -> Option<Sweep> {
        self.lab.as_ref()?.sweep(options, is_cancelled)
    }

    /// The digests of one run, if the session has not changed since the last simulation.
    pub fn digests(&self, run: Run) -> Option<Vec<Digest>> {
        Some(self.lab.as_ref()?.simulator.run(run).digests)
    }

    /// The text of a digest of the last simulation, which is too large to send with each one.
    pub fn digest_text(&self, run: Run, digest: usize) -> Option<String> {
        Some(
            self.masking
                .mask
                .prose(&self.digests(run)?.get(digest)?.block.text)
                .into(),
        )
    }

    pub fn compaction(&self, call: usize) -> Option<CompactionView> {
        CompactionView::of(self.analysis(), call)
    }
}
