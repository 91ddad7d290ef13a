//! What changes when some blocks are left out of every call.

use ctxview_core::masked_format;
use ctxview_core::model::Tokens;
use ctxview_core::text::MaskedText;
use serde::Serialize;
use ts_rs::TS;

use crate::{Options, Run, ScoreText, Scorecard, Simulator};

/// One strategy's run with everything, and without the part.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct WhatIf {
    pub with: Side,
    pub without: Side,
    /// A name, and its value in words with and without.
    pub rows: Vec<(&'static str, MaskedText, MaskedText)>,
    pub note: &'static str,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Side {
    pub sent: Tokens,
    pub cost: Option<f64>,
    pub misses: usize,
    /// The first call that is over the budget before anything is evicted, from 1.
    pub first_overflow: Option<usize>,
}

impl WhatIf {
    /// None if the run leaves nothing out. `everything` is the score of keeping everything.
    pub fn of(simulator: &Simulator, run: Run, everything: &Scorecard) -> Option<Self> {
        run.options.without.first()?;
        let whole = &Options {
            without: Vec::new(),
            ..run.options.clone()
        };
        let [(with, before), (without, after)] = [whole, run.options].map(|options| {
            let score = simulator.score(&simulator.run(Run {
                options,
                fact: None,
                ..run
            }));
            let needs = simulator.evicting_nothing(options).calls;
            let side = Side {
                sent: score.sent,
                cost: score.cost_with_cache,
                misses: score.misses,
                first_overflow: needs
                    .iter()
                    .position(|it| it.tokens > run.budget)
                    .map(|at| at + 1),
            };
            (side, ScoreText::of(&score, everything))
        });
        let overflow = |side: &Side| {
            side.first_overflow
                .map_or("none".into(), |call| masked_format!("call {}", call))
        };
        let misses = |side: &Side| masked_format!("{}", side.misses);
        Some(Self {
            rows: vec![
                ("Sent in all", before.sent, after.sent),
                ("Cost", before.cost_with_cache, after.cost_with_cache),
                ("First overflow", overflow(&with), overflow(&without)),
                ("Misses", misses(&with), misses(&without)),
            ],
            note: "This is a replay of the same actions. Without that part, the model might have acted differently.",
            with,
            without,
        })
    }
}
