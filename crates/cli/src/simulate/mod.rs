mod json;
mod tables;

use ctxview_evict::{Fact, Run, Scorecard, Simulation, Simulator};

use self::json::SimulationJson;
use crate::arguments::Simulate;
use crate::output::Output;
use crate::{Failure, Opened};

struct Outcome<'a> {
    run: Run<'a>,
    simulator: &'a Simulator,
    simulation: Simulation,
    score: Scorecard,
}

pub fn run(opened: &Opened, arguments: &Simulate, output: &mut Output) -> Result<(), Failure> {
    let (thread, options) = (opened.analysis.thread(), &arguments.options());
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
    let simulator = &Simulator::new(&opened.analysis);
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
    Ok(tables::print(opened, &outcome, output)?)
}
