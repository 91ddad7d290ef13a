//! The answers about eviction, which share one replay of the thread.

use ctxview_core::mask::{MaskedText, Privacy};
use ctxview_core::model::Tokens;
use ctxview_evict::{Digest, Options, Run, StrategyName};
use ctxview_views::{EvictionLab, EvictionQuery, EvictionView, IsCancelled, ReplayView, Sweep};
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
        let lab = self
            .cache
            .eviction
            .get_or_insert_with(|| EvictionLab::new(&shown));
        let mut view = lab.view(query, is_cancelled)?;
        mask_misses(&mut view, shown.mask());
        Some(EvictionReply {
            revision,
            view,
            replay: (known != Some(revision)).then(|| lab.replay.clone()),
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

/// A miss's sentence names a file or a command.
fn mask_misses(view: &mut EvictionView, mask: &ctxview_core::mask::Mask) {
    let simulated = view
        .lanes
        .iter_mut()
        .flat_map(|lane| &mut lane.simulation.misses);
    for miss in simulated.chain(&mut view.real_misses) {
        match mask.privacy() {
            Privacy::Full => return,
            Privacy::Masked => miss.sentence = mask.text(&miss.sentence).into(),
            Privacy::Structure => {
                let call = miss.call + 1;
                miss.sentence = format!("Call {call} needs a block that is gone.").into();
            }
        }
    }
}
