use ctxview_core::evict::{Item, Rates, Scorecard, Window};
use ctxview_core::model::{Category, Tokens};
use serde::Serialize;

use super::Outcome;

#[derive(Serialize)]
pub struct SimulationJson {
    strategy: &'static str,
    budget: Tokens,
    unlogged_tokens: Tokens,
    calls: Vec<CallJson>,
    digests: Vec<DigestJson>,
    misses: Vec<MissJson>,
    scorecard: Scorecard,
    rates: Rates,
    fact: Option<FateJson>,
}

#[derive(Serialize)]
pub struct CallJson {
    call: usize,
    tokens: Tokens,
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
    pub fn of(call: usize, replayed: bool, window: &Window) -> Self {
        let block = |(item, tokens)| BlockJson {
            id: id_of(item),
            category: window.block_of(item).category,
            tokens,
            tool_call_id: window.block_of(item).tool_call_id.clone(),
            placeholder: matches!(item, Item::Placeholder(_)),
        };
        Self {
            call,
            tokens: window.tokens(),
            fits: window.fits(),
            replayed,
            blocks: window.items().map(block).collect(),
        }
    }
}

impl SimulationJson {
    pub fn of(outcome: Outcome, calls: Vec<CallJson>) -> Self {
        let Outcome {
            run,
            simulator,
            simulation,
            score,
            rates,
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
            message: fate.sentence,
        });
        Self {
            strategy: run.strategy.key(),
            budget: run.budget,
            unlogged_tokens: simulator.unlogged(),
            calls,
            digests: digests.collect(),
            misses: misses.collect(),
            scorecard: score,
            rates,
            fact,
        }
    }
}
