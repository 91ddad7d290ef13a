use serde::Serialize;
use ts_rs::TS;

use super::digest::Lines;
use super::replay::Replay;
use super::window::{Setting, Window};
use super::{Options, StrategyName};
use crate::account::accounts;
use crate::count::Counts;
use crate::model::{Block, BlockId, Sequences, Thread, Tokens};

/// The call at which a block goes. Calls are indexes, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Removal {
    pub block: BlockId,
    pub call: usize,
    /// The call at which a rewind made it the newest message again.
    pub back: Option<usize>,
}

/// Each digest stands for one extra call to the model.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Digest {
    pub call: usize,
    pub tokens: Tokens,
    #[serde(skip)]
    pub block: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct SimulatedCall {
    pub tokens: Tokens,
    /// False only when what the strategy must keep exceeds the budget.
    pub fits: bool,
    /// The tokens of this call's branch that have been removed.
    pub lost: Tokens,
    /// An index into the digests. It stands after the last removed block.
    pub digest: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Simulation {
    pub calls: Vec<SimulatedCall>,
    pub removals: Vec<Removal>,
    pub digests: Vec<Digest>,
}

/// Simulates one state of one thread, as often as the budget moves.
pub struct Simulator {
    replay: Replay,
    lines: Lines,
    unlogged: Tokens,
}

impl Simulator {
    pub fn new(thread: &Thread, counts: &Counts) -> Self {
        let first_remainder = accounts(thread, counts)
            .first()
            .map_or(0, |first| first.remainder);
        Self {
            replay: Replay::of(thread),
            lines: Lines::for_thread(thread),
            unlogged: Tokens(first_remainder.max(0).unsigned_abs()),
        }
    }

    /// Each call's branch with the harness's compactions undone.
    pub fn replayed(&self) -> &Sequences {
        &self.replay.sequences
    }

    /// What the log lacks: the first call's remainder, if positive.
    pub fn unlogged(&self) -> Tokens {
        self.unlogged
    }

    pub fn run(
        &self,
        thread: &Thread,
        counts: &Counts,
        name: StrategyName,
        options: Options,
        budget: Tokens,
    ) -> Simulation {
        self.run_and_watch(thread, counts, (name, options), budget, |_| {})
    }

    /// Like [`run`](Self::run), and shows `watch` what each call would have sent.
    pub fn run_and_watch(
        &self,
        thread: &Thread,
        counts: &Counts,
        (name, options): (StrategyName, Options),
        budget: Tokens,
        mut watch: impl FnMut(&Window),
    ) -> Simulation {
        let setting = Setting {
            thread,
            counts,
            replay: &self.replay,
            lines: &self.lines,
            unlogged: self.unlogged,
        };
        let mut window = Window::new(setting, budget);
        let mut strategy = name.start(options);
        let mut calls = Vec::with_capacity(thread.calls().len());
        for index in 0..thread.calls().len() {
            window.advance_to(index);
            if !window.fits() {
                strategy.make_room(&mut window);
            }
            watch(&window);
            calls.push(SimulatedCall {
                tokens: window.tokens(),
                fits: window.fits(),
                lost: window.lost(),
                digest: window.digest(),
            });
        }
        Simulation {
            calls,
            removals: window.removals,
            digests: window.digests,
        }
    }
}
