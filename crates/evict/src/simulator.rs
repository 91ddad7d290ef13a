use serde::{Serialize, Serializer};
use ts_rs::TS;

use super::digest::Lines;
use super::entry::{Entry, Item};
use super::fact::{Fate, Located};
use super::needs::{Miss, Needs};
use super::replay::Replay;
use super::window::Window;
use super::{Options, StrategyName};
use ctxview_core::account::accounts;
use ctxview_core::count::Counts;
use ctxview_core::model::{Block, BlockId, Sequences, Thread, Tokens};

/// The call at which a block's content goes. Calls are indexes, from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Removal {
    pub block: BlockId,
    pub call: usize,
    /// The size of what is sent in its place, from `call` until it `leaves` altogether.
    pub placeholder: Tokens,
    pub leaves: Option<usize>,
    /// The call at which a rewind made it the newest message again.
    pub back: Option<usize>,
}

/// Removals that differ only in their block. The window gets these, as they are much smaller.
#[derive(Serialize, TS)]
struct Batch {
    blocks: Vec<BlockId>,
    call: usize,
    placeholder: Tokens,
    leaves: Option<usize>,
    back: Option<usize>,
}

fn in_batches<S: Serializer>(removals: &[Removal], serializer: S) -> Result<S::Ok, S::Error> {
    let batches = removals
        .chunk_by(|a, b| {
            Removal {
                block: b.block,
                ..*a
            } == *b
        })
        .map(|alike| {
            let Removal {
                call,
                placeholder,
                leaves,
                back,
                ..
            } = alike[0];
            Batch {
                blocks: alike.iter().map(|removal| removal.block).collect(),
                call,
                placeholder,
                leaves,
                back,
            }
        });
    serializer.collect_seq(batches)
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Digest {
    pub call: usize,
    pub tokens: Tokens,
    /// How many extra calls write it, and how much each of them reads.
    pub calls: usize,
    pub read: Tokens,
    #[serde(skip)]
    pub block: Block,
    /// What it takes in beside the digest before it.
    #[serde(skip)]
    pub replaced: Vec<BlockId>,
    #[serde(skip)]
    pub limit: Tokens,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SimulatedCall {
    pub tokens: Tokens,
    /// False only when what the strategy must keep exceeds the budget.
    pub fits: bool,
    /// The tokens of this call's branch that have been removed or cleared.
    pub lost: Tokens,
    /// An index into the digests. It stands after the last block that has left.
    pub digest: Option<usize>,
    /// The prefix that the call before sent too.
    pub unchanged: Tokens,
}

/// Field names would be most of what the window parses at each move of the slider.
fn in_rows<S: Serializer>(calls: &[SimulatedCall], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(
        calls
            .iter()
            .map(|call| (call.tokens, call.fits, call.lost, call.digest)),
    )
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Simulation {
    #[serde(serialize_with = "in_rows")]
    #[ts(type = "[tokens: number, fits: boolean, lost: number, digest: number | null][]")]
    pub calls: Vec<SimulatedCall>,
    #[serde(serialize_with = "in_batches")]
    #[ts(as = "Vec<Batch>")]
    pub removals: Vec<Removal>,
    pub digests: Vec<Digest>,
    pub misses: Vec<Miss>,
    /// Of the fact that was followed, if one was.
    pub fate: Option<Fate>,
}

/// What to simulate.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub strategy: StrategyName,
    pub budget: Tokens,
    pub options: &'a Options,
    pub fact: Option<&'a Located>,
}

#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub thread: &'a Thread,
    pub simulator: &'a Simulator,
}

/// What every simulation of one state of one thread shares, however often the budget moves.
pub struct Simulator {
    replay: Replay,
    unlogged: Tokens,
    /// One for each block.
    pub(super) entries: Vec<Entry>,
    pub(super) lines: Lines,
    pub(super) needs: Needs,
}

impl Simulator {
    pub fn new(thread: &Thread, counts: &Counts) -> Self {
        let first_remainder = accounts(thread, counts)
            .first()
            .map_or(0, |first| first.remainder);
        let replay = Replay::of(thread);
        let entry = |(id, block)| {
            Entry::of(
                Item::Block(id),
                block,
                counts.get(thread, id),
                replay.place(id),
            )
        };
        Self {
            unlogged: Tokens(first_remainder.max(0).unsigned_abs()),
            entries: (0..).map(BlockId).zip(thread.blocks()).map(entry).collect(),
            lines: Lines::for_thread(thread),
            needs: Needs::of(thread, &replay),
            replay,
        }
    }

    /// Each call's branch with the harness's compactions and clearing undone.
    pub fn replayed(&self) -> &Sequences {
        &self.replay.sequences
    }

    /// What the log lacks: the first call's remainder, if positive.
    pub fn unlogged(&self) -> Tokens {
        self.unlogged
    }

    pub fn run(&self, thread: &Thread, run: Run) -> Simulation {
        self.run_and_watch(thread, run, |_| true)
            .unwrap_or_default()
    }

    /// Shows `watch` what each call would have sent. It cancels the run by returning false.
    pub fn run_and_watch(
        &self,
        thread: &Thread,
        run: Run,
        mut watch: impl FnMut(&Window) -> bool,
    ) -> Option<Simulation> {
        let mut window = Window::new(
            Setting {
                thread,
                simulator: self,
            },
            run.budget,
            run.options,
        );
        let strategy = run.strategy.start(run.budget, run.options);
        let (mut calls, mut misses, mut held) = (Vec::new(), Vec::new(), Vec::new());
        let mut digests_hold = Vec::new();
        for index in 0..thread.calls().len() {
            window.advance_to(index);
            if strategy.fires(&window) {
                strategy.make_room(&mut window);
            }
            watch(&window).then_some(())?;
            misses.extend(self.needs.misses(index, |id| window.holds(id)));
            if let Some(fact) = run.fact {
                digests_hold.extend(
                    window.digests[digests_hold.len()..]
                        .iter()
                        .map(|digest| fact.is_in(&digest.block)),
                );
                let is_in_digest = window.digest().is_some_and(|digest| digests_hold[digest]);
                held.push(is_in_digest || fact.blocks.iter().any(|id| window.holds(*id)));
            }
            calls.push(SimulatedCall {
                tokens: window.tokens(),
                fits: window.fits(),
                lost: window.lost(),
                digest: window.digest(),
                unchanged: if index > 0 {
                    window.unchanged_prefix()
                } else {
                    Tokens::ZERO
                },
            });
        }
        let fate = run.fact.map(|fact| fact.fate(&held, &window.removals));
        Some(Simulation {
            calls,
            removals: window.removals,
            digests: window.digests,
            misses,
            fate,
        })
    }
}
