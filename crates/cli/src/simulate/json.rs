use ctxview_core::cost::Rates;
use ctxview_core::model::{Category, Tokens};
use ctxview_evict::{Context, Item, Run, Scorecard, Simulator, WhatIf};
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::Outcome;

#[derive(Serialize)]
pub struct SimulationJson<'a> {
    strategy: &'static str,
    budget: Tokens,
    unlogged_tokens: Tokens,
    calls: Calls<'a>,
    digests: Vec<DigestJson>,
    misses: Vec<MissJson>,
    scorecard: Scorecard,
    rates: Rates,
    fact: Option<FateJson>,
    what_if: Option<WhatIf>,
}

/// Every call lists all of its blocks, which is too much to hold. So the run is repeated while it is printed.
struct Calls<'a> {
    simulator: &'a Simulator,
    run: Run<'a>,
}

impl Serialize for Calls<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut calls = serializer.serialize_seq(None)?;
        let thread = self.simulator.analysis().thread();
        let (mut index, mut outcome) = (0, Ok(()));
        self.simulator.run_and_watch(self.run, |context| {
            let call = CallJson::of(index + 1, !thread.is_beside(index), context);
            (index, outcome) = (index + 1, calls.serialize_element(&call));
            outcome.is_ok()
        });
        outcome.and_then(|()| calls.end())
    }
}

#[derive(Serialize)]
struct CallJson {
    call: usize,
    tokens: Tokens,
    difference: Tokens,
    fits: bool,
    replayed: bool,
    blocks: Vec<BlockJson>,
}

#[derive(Serialize)]
struct BlockJson {
    id: String,
    category: Category,
    tokens: Tokens,
    tool_call_id: Option<String>,
    placeholder: bool,
}

#[derive(Serialize)]
struct DigestJson {
    id: String,
    call: usize,
    text: String,
}

#[derive(Serialize)]
struct MissJson {
    call: usize,
    block: String,
    needed_by: String,
    message: String,
}

#[derive(Serialize)]
struct FateJson {
    goes_at: Option<usize>,
    message: String,
}

fn id_of(item: Item) -> String {
    match item {
        Item::Block(id) => id.to_string(),
        Item::Placeholder(id) => format!("{id}-cleared"),
        Item::Digest(index) => format!("d{}", index + 1),
    }
}

impl CallJson {
    fn of(call: usize, replayed: bool, context: &Context) -> Self {
        let block = |(item, tokens)| BlockJson {
            id: id_of(item),
            category: context.block_of(item).category,
            tokens,
            tool_call_id: context.block_of(item).tool_call_id.clone(),
            placeholder: matches!(item, Item::Placeholder(_)),
        };
        Self {
            call,
            tokens: context.tokens(),
            difference: context.difference(),
            fits: context.fits(),
            replayed,
            blocks: context.items().map(block).collect(),
        }
    }
}

impl<'a> SimulationJson<'a> {
    pub fn of(outcome: Outcome<'a>) -> Self {
        let Outcome {
            run,
            simulator,
            simulation,
            score,
            what_if,
            ..
        } = outcome;
        let digests = simulation
            .digests
            .iter()
            .enumerate()
            .map(|(index, digest)| DigestJson {
                id: id_of(Item::Digest(index)),
                call: digest.call + 1,
                text: digest.block.text.to_string(),
            });
        let misses = simulation.misses.iter().map(|miss| MissJson {
            call: miss.call + 1,
            block: miss.block.to_string(),
            needed_by: miss.needed_by.to_string(),
            message: miss.sentence.to_string(),
        });
        let fact = simulation.fate.map(|fate| FateJson {
            goes_at: fate.goes_at.map(|call| call + 1),
            message: fate.sentence.into(),
        });
        Self {
            strategy: run.strategy.key(),
            budget: run.budget,
            unlogged_tokens: simulator.unlogged(),
            calls: Calls { simulator, run },
            digests: digests.collect(),
            misses: misses.collect(),
            scorecard: score,
            rates: simulator.tiers().at(Tokens::ZERO),
            fact,
            what_if,
        }
    }
}
