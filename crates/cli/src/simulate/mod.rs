mod arguments;
mod json;
mod tables;

use ctxview_evict::{Fact, Run, Scorecard, Simulation, Simulator};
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
}

pub fn run(session: &Session, arguments: &Arguments, output: &mut Output) -> Result<(), Failure> {
    let (thread, options) = (session.thread(), &arguments.options());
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
        strategy: arguments.strategy,
        budget: arguments.budget,
        options,
        fact: fact.as_ref(),
    };
    let simulator = &Simulator::new(session.analysis());
    let simulation = simulator.run(run);
    let score = simulator.score(&simulation);
    let outcome = Outcome {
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
