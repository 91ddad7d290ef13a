//! Runs a strategy over a thread's calls.

use std::sync::OnceLock;

use ctxview_core::Analysis;
use ctxview_core::cost::Tiers;
use ctxview_core::model::{Sequences, Tokens};

use crate::catalogue::StrategyName;
use crate::context::{Context, Options};
use crate::digest::Lines;
use crate::fact::{Located, Tracker};
use crate::misses::Needs;
use crate::recorded::recorded;
use crate::replay::Replay;
use crate::score::{Scorecard, Scorer};
use crate::simulation::{SimulatedCall, Simulation};

/// What to simulate.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub strategy: StrategyName,
    pub budget: Tokens,
    pub options: &'a Options,
    pub fact: Option<&'a Located>,
}

/// What every simulation of one analysis shares, however often the budget moves.
pub struct Simulator {
    analysis: Analysis,
    replay: Replay,
    lines: Lines,
    needs: Needs,
    /// Prices take a while to load, and only scores need them.
    scorer: OnceLock<Scorer>,
    recorded: OnceLock<Simulation>,
}

impl Simulator {
    pub fn new(analysis: &Analysis) -> Self {
        let thread = analysis.thread();
        let replay = Replay::of(analysis);
        Self {
            analysis: analysis.clone(),
            lines: Lines::for_thread(thread),
            needs: Needs::of(thread, analysis.presence(), &replay),
            scorer: OnceLock::new(),
            recorded: OnceLock::new(),
            replay,
        }
    }

    pub fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    /// Each call's branch with the harness's compactions and clearing undone.
    pub fn replayed(&self) -> &Sequences {
        &self.replay.sequences
    }

    /// What the log lacks: the first call's remainder, if positive.
    pub fn unlogged(&self) -> Tokens {
        self.replay.unlogged
    }

    /// The rates of the last call that has a price.
    pub fn tiers(&self) -> Tiers {
        self.scorer().last_tiers()
    }

    /// The estimates for a strategy's run.
    pub fn score(&self, simulation: &Simulation) -> Scorecard {
        self.scorer().simulated(simulation, &self.analysis)
    }

    /// What the log records. `real` comes from [`as_it_happened`](Self::as_it_happened).
    pub fn real_score(&self, real: &Simulation) -> Scorecard {
        self.scorer().recorded(real, &self.analysis)
    }

    fn scorer(&self) -> &Scorer {
        self.scorer.get_or_init(|| Scorer::new(&self.analysis))
    }

    /// The run that evicts nothing, and leaves nothing out.
    pub fn keeping_everything(&self) -> Simulation {
        self.evicting_nothing(&Options::default())
    }

    pub(crate) fn evicting_nothing(&self, options: &Options) -> Simulation {
        self.run(Run {
            strategy: StrategyName::SlidingWindow,
            budget: Tokens(u64::MAX),
            options,
            fact: None,
        })
    }

    pub fn run(&self, run: Run) -> Simulation {
        self.run_and_watch(run, |_| true).unwrap_or_default()
    }

    /// Shows `watch` what each call would have sent. `watch` cancels the run by returning false.
    pub fn run_and_watch(
        &self,
        run: Run,
        mut watch: impl FnMut(&Context) -> bool,
    ) -> Option<Simulation> {
        let thread = self.analysis.thread();
        let mut context = Context::new(thread, &self.replay, &self.lines, run.budget, run.options);
        let make_room = run.strategy.start(run.budget, run.options, &self.needs);
        let mut tracker = run.fact.map(Tracker::new);
        let (mut calls, mut misses) = (Vec::new(), Vec::new());
        for index in 0..thread.calls().len() {
            context.advance_to(index);
            make_room(&mut context);
            if context.fault.is_some() {
                break;
            }
            if !watch(&context) {
                return None;
            }
            misses.extend(self.needs.misses(index, |id| context.holds(id)));
            if let Some(tracker) = &mut tracker {
                let digest = context.digest().map(|at| &context.digests[at]);
                tracker.add_call(|id| context.holds(id), digest);
            }
            calls.push(SimulatedCall {
                tokens: context.tokens(),
                fits: context.fits(),
                lost: context.lost(),
                digest: context.digest(),
                unchanged: context.unchanged_prefix(),
            });
        }
        Some(Simulation {
            calls,
            misses,
            fate: tracker.map(|tracker| tracker.fate(&context.removals)),
            removals: context.removals,
            digests: context.digests,
            fault: context.fault,
        })
    }

    /// The recorded calls in the form of a simulation, with the provider's totals.
    /// The misses are repeated reads of what the harness had dropped.
    pub fn as_it_happened(&self, budget: Tokens, fact: Option<&Located>) -> Simulation {
        let work_out = || recorded(&self.analysis, self.needs.real_misses());
        let mut simulation = self.recorded.get_or_init(work_out).clone();
        for call in &mut simulation.calls {
            call.fits = call.tokens <= budget;
        }
        simulation.fate = fact.map(|fact| fact.real_fate(&self.analysis, &simulation.removals));
        simulation
    }
}
