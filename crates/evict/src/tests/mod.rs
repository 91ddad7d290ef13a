mod outcomes;
mod presets;
mod properties;
mod strategies;

use super::*;
use ctxview_core::model::{BlockId, Category, Tokens};
use ctxview_core::sketch::Sketch;

fn run(
    sketch: &Sketch,
    strategy: StrategyName,
    options: &Options,
    budget: u64,
) -> (Simulation, Vec<Vec<Item>>) {
    let mut sent = Vec::new();
    let watch = |context: &Context| {
        sent.push(context.items().map(|(item, _)| item).collect());
        true
    };
    let run = Run {
        strategy,
        budget: Tokens(budget),
        options,
        fact: None,
    };
    let simulation = Simulator::new(&sketch.analysis()).run_and_watch(run, watch);
    (simulation.unwrap(), sent)
}

/// What the last call would send, in the notation of the sketch.
fn last_call(notation: &str, strategy: StrategyName, options: &Options, budget: u64) -> String {
    let sketch = Sketch::of(notation);
    let word = |item: &Item| match item {
        Item::Block(id) => sketch.write([*id]),
        Item::Placeholder(_) => "cleared".into(),
        Item::Digest(_) => "digest".into(),
    };
    run(&sketch, strategy, options, budget)
        .1
        .last()
        .unwrap()
        .iter()
        .map(word)
        .collect::<Vec<_>>()
        .join(" ")
}
