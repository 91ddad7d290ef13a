use ctxview_core::account::accounts;
use ctxview_core::evict::{Item, Simulation, Simulator, Window};
use ctxview_core::model::{Category, Missing, Tokens};
use ctxview_core::text::excerpt;
use ctxview_core::view::BlockView;
use serde::Serialize;

use crate::arguments::Simulate;
use crate::output::{Output, estimate, total};
use crate::{Failure, Opened};

#[derive(Serialize)]
struct SimulationJson {
    strategy: &'static str,
    budget: Tokens,
    unlogged_tokens: Tokens,
    calls: Vec<CallJson>,
    digests: Vec<DigestJson>,
}

#[derive(Serialize)]
struct CallJson {
    call: usize,
    tokens: Tokens,
    fits: bool,
    blocks: Vec<BlockJson>,
}

#[derive(Serialize)]
struct BlockJson {
    id: String,
    category: Category,
    tokens: Tokens,
    tool_call_id: Option<String>,
}

#[derive(Serialize)]
struct DigestJson {
    id: String,
    call: usize,
    text: String,
}

pub fn run(opened: &Opened, arguments: &Simulate, output: &mut Output) -> Result<(), Failure> {
    let (thread, counts) = (opened.session.thread(), &opened.counts);
    let simulator = Simulator::new(thread, counts);
    let mut calls = Vec::new();
    let keep_call = |window: &Window| {
        calls.extend(
            output
                .wants_json
                .then(|| call_json(calls.len() + 1, window)),
        )
    };
    let strategy = (arguments.strategy, arguments.options());
    let simulation = simulator.run_and_watch(thread, counts, strategy, arguments.budget, keep_call);

    if output.wants_json {
        let digests = simulation
            .digests
            .iter()
            .enumerate()
            .map(|(index, digest)| DigestJson {
                id: id_of(Item::Digest(index)),
                call: digest.call + 1,
                text: digest.block.text.to_string(),
            });
        return Ok(output.json(SimulationJson {
            strategy: arguments.strategy.key(),
            budget: arguments.budget,
            unlogged_tokens: simulator.unlogged(),
            calls,
            digests: digests.collect(),
        })?);
    }

    let (title, rule) = (arguments.strategy.title(), arguments.strategy.rule());
    output.line(&format!(
        "{title} ({rule}), with a budget of {} tokens\n",
        arguments.budget
    ))?;
    let real = accounts(thread, counts);
    let rows = simulation.calls.iter().enumerate().map(|(index, call)| {
        vec![
            (index + 1).to_string(),
            total(
                real[index].tokens,
                thread.calls()[index].reported_tokens.is_some(),
            ),
            estimate(call.tokens),
            if call.fits { "yes" } else { "NO" }.into(),
            estimate(call.lost),
            what_goes(opened, &simulation, index),
        ]
    });
    output.table(
        &[
            ">Call",
            ">As it happened",
            ">Simulated",
            "Fits",
            ">Lost so far",
            "What goes",
        ],
        rows,
    )?;
    if simulation.calls.iter().any(|call| !call.fits) {
        output.line("\nNO: what this strategy must keep is larger than the budget.")?;
    }
    if thread
        .calls()
        .first()
        .is_some_and(|call| call.missing.contains(&Missing::InstructionFiles))
    {
        let unlogged = estimate(simulator.unlogged());
        output.line(&format!("\nThe instruction files are among {unlogged} tokens that this log lacks, so their eviction cannot be shown."))?;
    }
    Ok(())
}

fn id_of(item: Item) -> String {
    match item {
        Item::Block(id) => id.to_string(),
        Item::Digest(index) => format!("d{}", index + 1),
    }
}

fn call_json(call: usize, window: &Window) -> CallJson {
    let block_json = |item: &Item| BlockJson {
        id: id_of(*item),
        category: window.block_of(*item).category,
        tokens: window.tokens_of(*item),
        tool_call_id: window.block_of(*item).tool_call_id.clone(),
    };
    CallJson {
        call,
        tokens: window.tokens(),
        fits: window.fits(),
        blocks: window.items().iter().map(block_json).collect(),
    }
}

fn what_goes(opened: &Opened, simulation: &Simulation, call: usize) -> String {
    let start = simulation
        .removals
        .partition_point(|removal| removal.call < call);
    let end = simulation
        .removals
        .partition_point(|removal| removal.call <= call);
    let Some(first) = simulation.removals[start..end].first() else {
        return String::new();
    };
    let label = BlockView::of(opened.session.thread().block(first.block), Tokens::ZERO).label;
    let more = if end - start > 1 {
        format!(" and {} more", end - start - 1)
    } else {
        String::new()
    };
    let digest = simulation.calls[call]
        .digest
        .map(|index| &simulation.digests[index])
        .filter(|digest| digest.call == call);
    let digest = digest.map(|digest| format!(", for a digest of {}", estimate(digest.tokens)));
    format!(
        "{}{more}{}",
        excerpt(&label, 40),
        digest.unwrap_or_default()
    )
}
