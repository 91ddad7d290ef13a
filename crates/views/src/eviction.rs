//! The eviction view: one replay of the session, and the strategies' lanes at a budget.

use ctxview_core::Analysis;
use ctxview_core::mask::{Mask, MaskedText};
use ctxview_core::masked_format;
use ctxview_core::model::{BlockId, Call, Missing, Splice, Tokens};
use ctxview_evict::{
    Fact, Fate, Located, Miss, Options, RULE_FIELDS, Run, ScoreText, Scorecard, ScriptFault,
    Simulation, Simulator, StrategyInfo, StrategyName, WhatIf, cost_caption, score_notes,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Where the opening budget is tried, as shares of the way from the first call's size to the peak.
const OPENING_BUDGETS: [f64; 6] = [0.6, 0.7, 0.5, 0.8, 0.35, 0.9];
const BUDGETS_IN_A_SWEEP: u32 = 13;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct EvictionQuery {
    /// Null for the opening budget.
    pub budget: Option<Tokens>,
    pub strategies: Vec<StrategyName>,
    pub options: Options,
    pub fact: Option<Fact>,
}

/// What does not depend on the query.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct ReplayView {
    /// For each call, the changes to its branch with the harness's compactions undone.
    pub changes: Vec<Vec<Splice>>,
    /// For each call, its size with nothing evicted.
    pub needs: Vec<Tokens>,
    pub unlogged: Tokens,
    /// The instruction files are inside the unlogged part, so their eviction cannot be shown.
    pub hides_instructions: bool,
    pub smallest_budget: Tokens,
    pub largest_budget: Tokens,
    pub budget_step: Tokens,
    /// A budget at which the basic strategies differ on this session, if there is one.
    pub opening_budget: Tokens,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Lane {
    pub strategy: StrategyInfo,
    pub simulation: Simulation,
    pub misses: Vec<MissView>,
    pub score: ScoreView,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ScoreView {
    pub numbers: Scorecard,
    pub text: ScoreText,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct EvictionView {
    pub budget: Tokens,
    pub lanes: Vec<Lane>,
    /// Every strategy, shown or not.
    pub catalogue: Vec<StrategyInfo>,
    pub as_it_happened: ScoreView,
    pub keeping_everything: ScoreView,
    /// How to read the scores: in one line, and in full.
    pub cost_caption: MaskedText,
    pub score_notes: Vec<MaskedText>,
    /// The blocks that hold the followed fact, and what really became of it.
    pub fact_blocks: Vec<BlockId>,
    pub real_fate: Option<Fate>,
    pub real_misses: Vec<MissView>,
    /// For the first strategy, if the options leave something out.
    pub what_if: Option<WhatIf>,
    /// With one, the user's rule has no lane.
    pub rule_fault: Option<RuleFault>,
    /// The fields that a rule can read, each with its meaning.
    pub rule_fields: Vec<(&'static str, &'static str)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct RuleFault {
    /// From 1.
    pub line: Option<usize>,
    pub message: MaskedText,
}

impl RuleFault {
    pub fn of(fault: &ScriptFault, mask: &Mask) -> Self {
        Self {
            line: fault.line,
            message: mask.quote_or(fault.message.as_str(), || "The rule fails here".into()),
        }
    }
}

/// A recorded call needed something that the strategy had removed.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct MissView {
    /// An index.
    pub call: usize,
    /// The newest block that would have served.
    pub block: BlockId,
    /// The tool call, in that call's reply, that needs the block.
    pub needed_by: BlockId,
    pub sentence: MaskedText,
}

impl MissView {
    /// A miss's sentence names a file or a command.
    fn all(misses: &[Miss], mask: &Mask) -> Vec<Self> {
        let view = |miss: &Miss| Self {
            call: miss.call,
            block: miss.block,
            needed_by: miss.needed_by,
            sentence: mask.quote_or(miss.sentence.clone(), || {
                masked_format!("Call {} needs a block that is gone.", miss.call + 1)
            }),
        };
        misses.iter().map(view).collect()
    }
}

/// Misses and cost against budget, for every strategy.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Sweep {
    pub budgets: Vec<Tokens>,
    pub curves: Vec<Curve>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Curve {
    pub strategy: StrategyName,
    /// One for each budget.
    pub scores: Vec<Scorecard>,
}

/// Answers the eviction view's questions about one state of one thread.
pub struct EvictionRunner {
    pub simulator: Simulator,
    pub replay: ReplayView,
    everything: Simulation,
    /// The last fact that was looked for, as a phrase takes a while to find.
    fact: Option<Located>,
}

/// Whether a newer query has replaced this one.
pub type IsCancelled<'a> = &'a (dyn Fn() -> bool + Sync);

impl EvictionRunner {
    pub fn new(analysis: &Analysis) -> Self {
        let simulator = Simulator::new(analysis);
        let everything = simulator.keeping_everything();
        let replay = ReplayView::of(&simulator, &everything);
        Self {
            simulator,
            replay,
            everything,
            fact: None,
        }
    }

    /// The mask is given anew each time, so that changing it needs no new replay.
    pub fn view(
        &mut self,
        query: &EvictionQuery,
        mask: &Mask,
        is_cancelled: IsCancelled,
    ) -> Option<EvictionView> {
        let thread = self.simulator.analysis().thread();
        if self.fact.as_ref().map(|located| &located.fact) != query.fact.as_ref() {
            self.fact = query.fact.clone().map(|fact| fact.locate(thread));
        }
        let (options, fact) = (&query.options, self.fact.as_ref());
        let budget = query.budget.unwrap_or(self.replay.opening_budget);
        let needs = self.replay.needs.iter();
        let everything = Scorecard {
            calls_over_budget: needs.filter(|need| **need > budget).count(),
            ..self.simulator.score(&self.everything)
        };
        let with_text = |numbers: Scorecard| ScoreView {
            text: ScoreText::of(&numbers, &everything),
            numbers,
        };
        let lane = |&strategy: &StrategyName| {
            let mut run = run_of(strategy, budget, options);
            run.fact = fact;
            let simulation = self.simulator.run_and_watch(run, |_| !is_cancelled())?;
            Some(Lane {
                strategy: strategy.info(budget, options),
                score: with_text(self.simulator.score(&simulation)),
                misses: MissView::all(&simulation.misses, mask),
                simulation,
            })
        };
        let (lanes, real): (Option<Vec<_>>, _) = rayon::join(
            || query.strategies.par_iter().map(lane).collect::<Option<_>>(),
            || self.simulator.as_it_happened(budget, fact),
        );
        let real_score = self.simulator.real_score(&real);
        let mut lanes = lanes?;
        let fault = lanes.iter().find_map(|lane| lane.simulation.fault.as_ref());
        let rule_fault = fault.map(|fault| RuleFault::of(fault, mask));
        lanes.retain(|lane| lane.simulation.fault.is_none());
        let first = lanes
            .first()
            .map(|lane| run_of(lane.strategy.name, budget, options));
        Some(EvictionView {
            budget,
            lanes,
            what_if: first.and_then(|run| WhatIf::of(&self.simulator, run, &everything)),
            rule_fault,
            rule_fields: RULE_FIELDS.into(),
            catalogue: StrategyName::ALL
                .map(|strategy| strategy.info(budget, options))
                .into(),
            cost_caption: cost_caption(&real_score, &everything),
            score_notes: score_notes(&real_score, &everything, &self.simulator.tiers()),
            as_it_happened: with_text(real_score),
            keeping_everything: with_text(everything.clone()),
            fact_blocks: fact.map(|fact| fact.blocks.clone()).unwrap_or_default(),
            real_fate: real.fate,
            real_misses: MissView::all(&real.misses, mask),
        })
    }

    pub fn sweep(&self, options: &Options, is_cancelled: IsCancelled) -> Option<Sweep> {
        let budgets = self.replay.sweep_budgets();
        let curve = |strategy| {
            let score = |&budget: &Tokens| {
                let run = run_of(strategy, budget, options);
                let simulation = self.simulator.run_and_watch(run, |_| !is_cancelled())?;
                Some(
                    simulation
                        .fault
                        .is_none()
                        .then(|| self.simulator.score(&simulation)),
                )
            };
            let scores: Vec<_> = budgets.iter().map(score).collect::<Option<_>>()?;
            Some(Curve {
                strategy,
                scores: scores.into_iter().flatten().collect(),
            })
        };
        let own = (!options.rule.is_empty()).then_some(StrategyName::Rule);
        let strategies = StrategyName::ALL.into_par_iter().chain(own);
        let mut curves: Vec<_> = strategies.map(curve).collect::<Option<_>>()?;
        curves.retain(|curve| curve.scores.len() == budgets.len());
        Some(Sweep { budgets, curves })
    }
}

impl ReplayView {
    /// Evenly spread over the slider's range, on its steps.
    pub fn sweep_budgets(&self) -> Vec<Tokens> {
        let steps = (self.largest_budget - self.smallest_budget).0 / self.budget_step.0.max(1);
        let budget = |place| {
            let share = f64::from(place) / f64::from(BUDGETS_IN_A_SWEEP - 1);
            self.smallest_budget + self.budget_step * Tokens(steps).scaled(share).0 as usize
        };
        (0..BUDGETS_IN_A_SWEEP).map(budget).collect()
    }

    fn of(simulator: &Simulator, everything: &Simulation) -> Self {
        let thread = simulator.analysis().thread();
        let needs: Vec<_> = everything.calls.iter().map(|call| call.tokens).collect();
        let first = needs.first().copied().unwrap_or_default();
        let peak = needs.iter().copied().max().unwrap_or_default();
        // A session that was compacted often would need budgets that no model has.
        let largest_sent = thread
            .calls()
            .iter()
            .filter_map(|call| call.reported_tokens())
            .max();
        let top = largest_sent.map_or(peak, |largest| peak.min(largest.max(first) * 2));

        let step = 10u64.pow((top - first).0.max(1).ilog10().saturating_sub(2));
        let rounded = |tokens: Tokens| Tokens(tokens.0.div_ceil(step).max(1).saturating_mul(step));
        let real_peak = largest_sent
            .filter(|largest| *largest > first)
            .map_or(top, |largest| largest.min(top));
        let candidates = OPENING_BUDGETS.map(|share| first + (real_peak - first).scaled(share));
        let mut best = ((usize::MAX, 0), top);
        for budget in
            candidates.map(|budget| rounded(Tokens(budget.0 - budget.0 % (step * 10)).max(first)))
        {
            best = best.min((budget_penalty(simulator, budget), budget));
            if best.0 == (0, 0) {
                break;
            }
        }
        let hides = |call: &Call| call.missing.contains(&Missing::InstructionFiles);
        Self {
            changes: simulator.replayed().changes().to_vec(),
            needs,
            unlogged: simulator.unlogged(),
            hides_instructions: thread.calls().first().is_some_and(hides),
            smallest_budget: rounded(first - (top - first).scaled(0.1).min(first.scaled(0.5))),
            largest_budget: rounded(top + (top - first).scaled(0.1) + Tokens(step)),
            budget_step: Tokens(step),
            opening_budget: best.1,
        }
    }
}

/// A run that follows no fact.
fn run_of(strategy: StrategyName, budget: Tokens, options: &Options) -> Run<'_> {
    Run {
        strategy,
        budget,
        options,
        fact: None,
    }
}

/// Lower is better: first the basic strategies that act alike, then the calls that cannot fit.
fn budget_penalty(simulator: &Simulator, budget: Tokens) -> (usize, usize) {
    let options = &Options::default();
    let run = |strategy| simulator.run(run_of(strategy, budget, options)).calls;
    let runs: Vec<_> = StrategyName::BASIC.into_par_iter().map(run).collect();
    let alike = (0..runs.len()).filter(|index| runs[..*index].contains(&runs[*index]));
    (
        alike.count(),
        runs.iter().flatten().filter(|call| !call.fits).count(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use ctxview_core::mask::Privacy;
    use ctxview_core::sketch::Sketch;

    fn five_turns() -> Sketch {
        let turn = "prompt:20 | call:40 result:900 | reply:60 ";
        Sketch::of(&format!(
            "system:2000 rules:400 {} prompt:9 |",
            turn.repeat(5)
        ))
    }

    #[test]
    fn the_view_opens_at_a_budget_where_the_strategies_differ() {
        let sketch = five_turns();
        let EvictionRunner {
            simulator, replay, ..
        } = EvictionRunner::new(&sketch.analysis());
        assert_eq!(budget_penalty(&simulator, replay.opening_budget), (0, 0));
        assert!(replay.smallest_budget < replay.opening_budget);
        assert!(replay.largest_budget > *replay.needs.last().unwrap());
    }

    #[test]
    fn a_miss_names_its_file_only_as_far_as_the_mask_allows() {
        let notation =
            "prompt:5 | read:5=merger result:900 | reply:5 prompt:400 | edit:5=merger result:5 |";
        let mut runner = EvictionRunner::new(&Sketch::of(notation).analysis());
        let query = EvictionQuery {
            budget: Some(Tokens(1000)),
            strategies: vec![StrategyName::SlidingWindow],
            options: Options::default(),
            fact: None,
        };
        let sentence = |mask: Mask| {
            let view = runner.view(&query, &mask, &|| false).unwrap();
            view.lanes[0].misses[0].sentence.clone()
        };
        let masks = [
            Mask::default(),
            Mask::new(Privacy::Full, &["merger".into()]),
            Mask::new(Privacy::Structure, &[]),
        ];
        let expected = [
            "Call 3 edits merger, which it can no longer see.",
            "Call 3 edits [hidden], which it can no longer see.",
            "Call 3 needs a block that is gone.",
        ];
        assert_eq!(masks.map(sentence), expected);
    }

    #[test]
    fn a_sweep_agrees_with_the_view_and_both_can_be_cancelled() {
        let sketch = five_turns();
        let options = Options::default();
        let mut runner = EvictionRunner::new(&sketch.analysis());
        let sweep = runner.sweep(&options, &|| false).unwrap();
        assert_eq!(runner.sweep(&options, &|| true), None);

        let query = EvictionQuery {
            budget: Some(sweep.budgets[6]),
            strategies: StrategyName::ALL.into(),
            options,
            fact: None,
        };
        for (lane, curve) in runner
            .view(&query, &Mask::default(), &|| false)
            .unwrap()
            .lanes
            .iter()
            .zip(&sweep.curves)
        {
            assert_eq!(lane.score.numbers, curve.scores[6]);
        }
        assert_eq!(runner.view(&query, &Mask::default(), &|| true), None);
    }
}
