mod arguments;
mod json;
mod tables;
mod without;

use ctxview_disk::user_folders::expand;
use ctxview_evict::{Fact, Run, Scorecard, Simulation, Simulator, StrategyName, WhatIf};
use ctxview_labs::read_text;
use ctxview_session::Session;

pub use self::arguments::Arguments;
use self::json::SimulationJson;
use crate::Failure;
use crate::output::Output;

struct Outcome<'a> {
    run: Run<'a>,
    simulator: &'a Simulator,
    simulation: Simulation,
    score: Scorecard,
    /// The score of keeping everything.
    everything: Scorecard,
    what_if: Option<WhatIf>,
}

pub fn run(session: &Session, arguments: &Arguments, output: &mut Output) -> Result<(), Failure> {
    let (thread, mut options) = (session.thread(), arguments.options());
    if let Some(path) = &arguments.rule {
        options.rule = read_text(&expand(path)).map_err(Failure::Input)?;
    }
    for name in &arguments.without {
        options
            .without
            .extend(without::blocks_named(session.analysis(), name)?);
    }
    let options = &options;
    let followed = arguments.follow.iter().filter_map(|fact| {
        if let Fact::Block(id) = fact {
            Some(id)
        } else {
            None
        }
    });
    if let Some(id) = options
        .pinned_blocks
        .iter()
        .chain(followed)
        .find(|id| id.index() >= thread.blocks().len())
    {
        return Err(Failure::Usage(format!(
            "{} has no block {id}. `ctxview show` lists the ids.",
            arguments.reference
        )));
    }
    let fact = arguments.follow.clone().map(|fact| fact.locate(thread));
    let run = Run {
        strategy: arguments.strategy.unwrap_or(StrategyName::Rule),
        budget: arguments.budget,
        options,
        fact: fact.as_ref(),
    };
    let simulator = &Simulator::new(session.analysis());
    let simulation = simulator.run(run);
    if let Some((fault, path)) = simulation.fault.as_ref().zip(arguments.rule.as_ref()) {
        let line = fault
            .line
            .map(|line| format!(", line {line}"))
            .unwrap_or_default();
        return Err(Failure::Input(format!(
            "{}{line}: {}.",
            path.display(),
            fault.message
        )));
    }
    let score = simulator.score(&simulation);
    let everything = simulator.score(&simulator.keeping_everything());
    let outcome = Outcome {
        what_if: WhatIf::of(simulator, run, &everything),
        everything,
        run,
        simulator,
        simulation,
        score,
    };
    if output.wants_json {
        return Ok(output.json(SimulationJson::of(outcome))?);
    }
    Ok(tables::print(session, &outcome, output)?)
}
