//! The eviction task: a student's rule against the sliding window.

use ctxview_core::Analysis;
use ctxview_core::mask::Mask;
use ctxview_core::model::Tokens;
use ctxview_evict::{Options, RULE_FIELDS, Run, Simulator, StrategyName};
use ctxview_views::{EvictionRunner, RuleFault};
use serde::Serialize;
use ts_rs::TS;

/// The sliding window's run on one session, for rules to be held against.
pub struct Contest<'a> {
    simulator: &'a Simulator,
    budget: Tokens,
    sliding: RuleScore,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
pub struct RuleScore {
    pub misses: usize,
    /// As a share of the sliding window's.
    pub cost: f64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RuleOutcome {
    pub budget: Tokens,
    pub sliding_misses: usize,
    /// Null if the rule fails.
    pub score: Option<RuleScore>,
    pub fault: Option<RuleFault>,
    /// Fewer misses than the sliding window or, where that has none, none at a lower cost.
    pub wins: bool,
}

impl<'a> Contest<'a> {
    pub fn new(simulator: &'a Simulator, budget: Tokens) -> Self {
        let mut contest = Self {
            simulator,
            budget,
            sliding: RuleScore::default(),
        };
        let sliding = contest.score(StrategyName::SlidingWindow, &Options::default());
        contest.sliding = sliding.unwrap_or_default();
        contest
    }

    /// With the cost in dollars.
    fn score(&self, strategy: StrategyName, options: &Options) -> Result<RuleScore, RuleFault> {
        let simulation = self.simulator.run(Run {
            strategy,
            budget: self.budget,
            options,
            fact: None,
        });
        if let Some(fault) = &simulation.fault {
            return Err(RuleFault::of(fault, &Mask::default()));
        }
        let card = self.simulator.score(&simulation);
        Ok(RuleScore {
            misses: card.misses,
            cost: card.cost_with_cache.unwrap_or_default(),
        })
    }

    pub fn run(&self, rule: &str) -> RuleOutcome {
        let options = Options {
            rule: rule.to_owned(),
            ..Options::default()
        };
        let own = self
            .score(StrategyName::Rule, &options)
            .map(|score| RuleScore {
                cost: score.cost / self.sliding.cost.max(f64::MIN_POSITIVE),
                ..score
            });
        let wins = |own: &RuleScore| match self.sliding.misses {
            0 => own.misses == 0 && own.cost < 1.0,
            misses => own.misses < misses,
        };
        RuleOutcome {
            budget: self.budget,
            sliding_misses: self.sliding.misses,
            wins: own.as_ref().is_ok_and(wins),
            score: own.as_ref().ok().copied(),
            fault: own.err(),
        }
    }
}

/// What a student sees while they write a rule.
#[derive(Debug, Serialize, TS)]
pub struct TriedRule {
    pub outcome: RuleOutcome,
    /// The fields that a rule can read, each with its meaning.
    pub fields: Vec<(&'static str, &'static str)>,
}

impl TriedRule {
    /// Without a budget, it is the one that the eviction view opens with.
    pub fn on(analysis: &Analysis, rule: &str, budget: Option<Tokens>) -> Self {
        let runner = EvictionRunner::new(analysis);
        let budget = budget.unwrap_or(runner.replay.opening_budget);
        Self {
            outcome: Contest::new(&runner.simulator, budget).run(rule),
            fields: RULE_FIELDS.into(),
        }
    }
}
