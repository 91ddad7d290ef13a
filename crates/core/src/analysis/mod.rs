//! A thread with all that is worked out from it.

mod cache_misses;
mod costs;
mod simulated;

use std::sync::{Arc, OnceLock};

pub use self::cache_misses::{CacheMiss, PrefixChange};
use crate::account::{Account, accounts};
use crate::cost::{Bill, Cost, Rates};
use crate::count::{Counts, Tokenizer, harmony};
use crate::limits::{Limit, limits};
use crate::mask::{Mask, MaskedCopy, MaskedText, MaskedThread};
use crate::model::{BlockId, Call, Family, Fidelity, Problem, Thread, Tokens, Usage};
use crate::model_table::ModelTable;
use crate::presence::Presence;
use crate::{remainder, text};

/// One state of a thread, side calls included. A clone is cheap, and shares what was worked out.
#[derive(Clone)]
pub struct Analysis {
    thread: Thread,
    counts: Arc<Counts>,
    models: Arc<ModelTable>,
    declared_window: Option<Tokens>,
    derived: Arc<Derived>,
    mask: Mask,
    shown: Thread,
    sub_agents: Arc<[(String, Analysis)]>,
}

/// Each part is worked out when it is first needed.
#[derive(Default)]
struct Derived {
    accounts: OnceLock<Vec<Account>>,
    cache_misses: OnceLock<Vec<Option<CacheMiss>>>,
    costs: OnceLock<Vec<Option<Cost>>>,
    is_exact: OnceLock<bool>,
    limits: OnceLock<Vec<Option<Limit>>>,
    presence: OnceLock<Presence>,
    rates: OnceLock<Vec<Option<Rates>>>,
    usages: OnceLock<Vec<Option<Usage>>>,
}

impl Analysis {
    /// Counts the whole thread. Nothing is masked.
    pub fn of(thread: &Thread, models: &Arc<ModelTable>) -> Self {
        Self::with_counts(thread, &Arc::new(Counts::of(thread)), models, None)
    }

    /// Blocks that `counts` lacks are estimated from their length.
    pub fn with_counts(
        thread: &Thread,
        counts: &Arc<Counts>,
        models: &Arc<ModelTable>,
        declared_window: Option<Tokens>,
    ) -> Self {
        Self {
            thread: thread.clone(),
            counts: counts.clone(),
            models: models.clone(),
            declared_window,
            derived: Arc::default(),
            mask: Mask::default(),
            shown: thread.clone(),
            sub_agents: Arc::default(),
        }
    }

    /// Each sub-agent comes with the reference that opens it.
    pub fn with_sub_agents(&self, sub_agents: Vec<(String, Self)>) -> Self {
        Self {
            sub_agents: sub_agents.into(),
            ..self.clone()
        }
    }

    /// Each sub-agent's reference and analysis, masked like this one.
    pub fn sub_agents(&self) -> impl Iterator<Item = (&str, Self)> {
        let all = self.sub_agents.iter();
        all.map(|(reference, agent)| (reference.as_str(), agent.masked(&self.mask)))
    }

    /// For numbers alone, which saves masking them.
    pub fn unmasked_sub_agents(&self) -> impl Iterator<Item = &Self> {
        self.sub_agents.iter().map(|(_, agent)| agent)
    }

    /// The same numbers, with the words that `mask` leaves.
    pub fn masked(&self, mask: &Mask) -> Self {
        if *mask == self.mask {
            return self.clone();
        }
        if mask.hides_nothing() {
            return Self {
                mask: mask.clone(),
                shown: self.thread.clone(),
                ..self.clone()
            };
        }
        self.with_masked_copy(&MaskedCopy::of(&self.thread, mask))
    }

    /// Like [`masked`](Self::masked), for a masked copy of this thread that the caller keeps current.
    pub fn with_masked_copy(&self, copy: &MaskedCopy) -> Self {
        Self {
            mask: copy.mask().clone(),
            shown: copy.thread().clone(),
            ..self.clone()
        }
    }

    /// The source of every number, match and comparison. None of its words may be handed out.
    pub fn thread(&self) -> &Thread {
        &self.thread
    }

    /// The source of every word: the thread itself, or its masked copy with the same ids and calls.
    pub fn shown(&self) -> MaskedThread<'_> {
        MaskedThread(&self.shown)
    }

    pub fn mask(&self) -> &Mask {
        &self.mask
    }

    pub fn counts(&self) -> &Counts {
        &self.counts
    }

    /// The size of one block.
    pub fn tokens(&self, id: BlockId) -> Tokens {
        self.counts.get(&self.thread, id)
    }

    /// Whether our counts are the model's own, and not estimates.
    pub fn is_exact(&self) -> bool {
        let is_exact_text = |call: &Call| {
            let tokenizer = Family::of(call.model.as_deref()).calibration().tokenizer;
            call.fidelity == Fidelity::Text && tokenizer == Tokenizer::Own
        };
        let work_out = || {
            let is_text = matches!(self.thread.calls(), [call] if is_exact_text(call));
            self.counts.waiting(&self.thread) == 0 && (is_text || harmony::is_exact(&self.thread))
        };
        *self.derived.is_exact.get_or_init(work_out)
    }

    /// One of our counts of this thread, with ≈ unless they are exact.
    pub fn size(&self, tokens: Tokens) -> MaskedText {
        text::total(tokens, self.is_exact())
    }

    pub fn models(&self) -> &Arc<ModelTable> {
        &self.models
    }

    /// The window that the user declared for this thread.
    pub fn declared_window(&self) -> Option<Tokens> {
        self.declared_window
    }

    /// One for each call.
    pub fn accounts(&self) -> &[Account] {
        let work_out = || accounts(&self.thread, &self.counts);
        self.derived.accounts.get_or_init(work_out)
    }

    /// One for each call.
    pub fn limits(&self) -> &[Option<Limit>] {
        let window = self.declared_window;
        let work_out = || limits(&self.thread, self.accounts(), &self.models, window);
        self.derived.limits.get_or_init(work_out)
    }

    /// The totals that disagree with what the log holds. None is named until all is counted.
    pub fn problems(&self) -> Vec<Problem> {
        if self.counts.waiting(&self.thread) > 0 {
            return Vec::new();
        }
        remainder::problems(&self.thread, self.accounts().iter().map(|it| it.remainder))
    }

    /// Whether this is a lesson whose usage our model of a cache works out.
    pub fn simulates_usage(&self) -> bool {
        let lesson = self.thread.lesson.as_ref();
        lesson.is_some_and(|lesson| lesson.simulates_usage)
    }

    /// One for each call: as it is recorded, or as a lesson simulates it.
    pub fn usages(&self) -> &[Option<Usage>] {
        let usage = |(index, call): (usize, &Call)| match self.simulates_usage() {
            true => Some(simulated::simulated_usage(self, index)),
            false => call.usage,
        };
        let work_out = || self.thread.calls().iter().enumerate().map(usage).collect();
        self.derived.usages.get_or_init(work_out)
    }

    /// One for each call. None where its model has no price.
    pub fn rates(&self) -> &[Option<Rates>] {
        self.derived.rates.get_or_init(|| costs::rates(self))
    }

    /// One for each call. None where the cost is not known.
    pub fn costs(&self) -> &[Option<Cost>] {
        self.derived.costs.get_or_init(|| costs::costs(self))
    }

    /// One for each call.
    pub fn cache_misses(&self) -> &[Option<CacheMiss>] {
        let work_out = || cache_misses::cache_misses(self);
        self.derived.cache_misses.get_or_init(work_out)
    }

    /// The cost of all calls, inherited ones too, without the sub-agents'.
    pub fn bill(&self) -> Bill {
        Bill::of(self.costs().iter().copied())
    }

    pub fn presence(&self) -> &Presence {
        let work_out = || Presence::of(&self.thread);
        self.derived.presence.get_or_init(work_out)
    }
}
