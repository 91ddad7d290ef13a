use std::io;

use ctxview_core::evict::{Scorecard, Simulation};
use ctxview_core::model::{Missing, Tokens};
use ctxview_core::text::excerpt;
use ctxview_core::view::BlockView;

use super::Outcome;
use crate::Opened;
use crate::output::{Output, estimate};

pub fn print(opened: &Opened, outcome: &Outcome, output: &mut Output) -> io::Result<()> {
    let (thread, counts) = (opened.session.thread(), &opened.counts);
    let Outcome {
        run,
        simulator,
        simulation,
        score,
        rates,
    } = outcome;
    let info = run.strategy.info(run.budget, run.options);
    output.line(&format!(
        "{} ({}), with a budget of {} tokens",
        info.title, info.rule, run.budget
    ))?;
    info.details
        .as_deref()
        .into_iter()
        .chain(info.source)
        .chain([""])
        .try_for_each(|line| output.line(line))?;

    let real = simulator.as_it_happened(thread, counts, run.budget, None);
    let rows = simulation.calls.iter().enumerate().map(|(index, call)| {
        if thread.is_beside(index) {
            let note = "a request beside the conversation, not replayed";
            return [&(index + 1).to_string(), "", "", "", "", note]
                .map(str::to_owned)
                .into();
        }
        vec![
            (index + 1).to_string(),
            estimate(real.calls[index].tokens),
            estimate(call.tokens),
            if call.fits { "yes" } else { "NO" }.into(),
            estimate(call.lost),
            what_goes(opened, simulation, index),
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

    output.line("")?;
    let rows = [
        (
            "As it happened",
            &Scorecard::of(&real, thread, counts, *rates),
        ),
        (info.title, score),
    ]
    .map(score_row);
    output.table(
        &[
            "",
            ">Peak",
            ">Sent in all",
            ">Misses",
            ">Summary calls",
            ">Cached",
            ">Cost",
            ">With caching",
        ],
        rows,
    )?;

    let losses: Vec<_> = score
        .lost
        .iter()
        .map(|loss| format!("{} {}", loss.category.key(), estimate(loss.tokens)))
        .collect();
    let hides_instructions = thread
        .calls()
        .first()
        .is_some_and(|call| call.missing.contains(&Missing::InstructionFiles));
    let notes = [
 (score.sent == Tokens::ZERO).then(|| "This log holds none of the text of these requests, so there is nothing to evict.".into()),
        (!losses.is_empty()).then(|| format!("Lost: {}.", losses.join(", "))),
        simulation.fate.as_ref().map(|fate| fate.sentence.clone()),
        (score.calls_over_budget > 0).then(|| "NO: what this rule keeps is larger than the budget.".into()),
        rates.nominal.then(|| "No price is known for this model, so costs are at a nominal $3 for a million tokens.".into()),
        hides_instructions.then(|| {
            let unlogged = estimate(simulator.unlogged());
            format!("The instruction files are among {unlogged} tokens that this log lacks, so their eviction cannot be shown.")
        }),
    ];
    let misses = simulation
        .misses
        .iter()
        .map(|miss| format!("Miss: {}", miss.sentence));
    [String::new()]
        .into_iter()
        .chain(misses)
        .chain(notes.into_iter().flatten())
        .try_for_each(|line| output.line(&line))
}

fn score_row((title, score): (&str, &Scorecard)) -> Vec<String> {
    vec![
        title.into(),
        estimate(score.peak),
        estimate(score.sent),
        score.misses.to_string(),
        score.summary_calls.to_string(),
        format!("{:.0}%", (100.0 * score.cached_share).floor()),
        format!("≈${:.3}", score.cost_without_cache),
        format!("≈${:.3}", score.cost_with_cache),
    ]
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
        excerpt(label.trim_matches(['“', '”']), 40),
        digest.unwrap_or_default()
    )
}
