use std::io;

use ctxview_core::model::{Missing, Thread, Tokens};
use ctxview_core::text::{estimate, excerpt, total};
use ctxview_evict::{ScoreText, Scorecard, Simulation, score_notes};
use ctxview_session::Session;

use super::Outcome;
use crate::output::Output;

const CALL_HEADINGS: [&str; 6] = [
    ">Call",
    ">As it happened",
    ">Simulated",
    "Fits",
    ">Lost so far",
    "What goes",
];
const SCORE_HEADINGS: [&str; 8] = [
    "",
    ">Peak",
    ">Sent in all",
    ">Misses",
    ">Summary calls",
    ">Cached",
    ">Cost, no cache",
    ">Cost with cache",
];

pub fn print(session: &Session, outcome: &Outcome, output: &mut Output) -> io::Result<()> {
    let thread = session.thread();
    let Outcome {
        run,
        simulator,
        simulation,
        score,
        everything,
        what_if,
    } = outcome;
    let info = run.strategy.info(run.budget, run.options);
    output.line(&format!(
        "{}, with a budget of {} tokens. {}",
        info.title, run.budget, info.rule
    ))?;
    for line in info.details.as_deref().into_iter().chain(info.source) {
        output.line(line)?;
    }

    output.line("")?;
    let real = simulator.as_it_happened(run.budget, None);
    let rows = (0..simulation.calls.len()).map(|index| call_row(session, &real, simulation, index));
    output.table(&CALL_HEADINGS, rows)?;

    output.line("")?;
    let real_score = simulator.real_score(&real);
    let scores = [
        ("As it happened", &real_score),
        ("Keep everything", everything),
        (info.title, score),
    ];
    let rows = scores.map(|(title, score)| score_row(title, score, everything));
    output.table(&SCORE_HEADINGS, rows)?;
    if let Some(what_if) = what_if {
        output.line("")?;
        let rows = what_if.rows.iter();
        let cells = rows.map(|(name, with, without)| {
            vec![name.to_string(), with.to_string(), without.to_string()]
        });
        output.table(&["", ">With it", ">Without it"], cells)?;
        output.line(what_if.note)?;
    }

    output.line("")?;
    for note in score_notes(&real_score, everything, &simulator.tiers()) {
        output.line(&note)?;
    }
    for miss in &simulation.misses {
        output.line(&format!("Miss: {}", miss.sentence))?;
    }
    notes(thread, outcome)
        .iter()
        .try_for_each(|note| output.line(note))
}

fn call_row(
    session: &Session,
    real: &Simulation,
    simulation: &Simulation,
    index: usize,
) -> Vec<String> {
    let (number, call) = ((index + 1).to_string(), &simulation.calls[index]);
    let is_reported = session.thread().calls()[index].reported_tokens().is_some();
    let is_exact = is_reported || session.analysis().is_exact();
    let sent = String::from(total(real.calls[index].tokens, is_exact));
    if session.thread().is_beside(index) {
        let note = "a request beside the conversation, not replayed";
        return [&number, &sent, "", "", "", note].map(str::to_owned).into();
    }
    vec![
        number,
        sent,
        estimate(call.tokens).into(),
        if call.fits { "yes" } else { "NO" }.into(),
        estimate(call.lost).into(),
        what_goes(session, simulation, index),
    ]
}

fn notes(thread: &Thread, outcome: &Outcome) -> Vec<String> {
    let score = &outcome.score;
    let mut notes = Vec::new();
    if score.sent == Tokens::ZERO {
        let note =
            "This log holds none of the text of these requests, so there is nothing to evict.";
        notes.push(note.into());
    }
    if !score.lost.is_empty() {
        let losses = score.lost.iter();
        let losses =
            losses.map(|loss| format!("{} {}", loss.category.key(), estimate(loss.tokens)));
        notes.push(format!("Lost: {}.", losses.collect::<Vec<_>>().join(", ")));
    }
    notes.extend(
        outcome
            .simulation
            .fate
            .iter()
            .map(|fate| fate.sentence.to_string()),
    );
    if score.calls_over_budget > 0 {
        notes.push("NO: what this rule keeps is larger than the budget.".into());
    }
    let first = thread.calls().first();
    if first.is_some_and(|call| call.missing.contains(&Missing::InstructionFiles)) {
        notes.push(format!(
            "The instruction files are among {} tokens that this log lacks, so their eviction cannot be shown.",
            estimate(outcome.simulator.unlogged())
        ));
    }
    notes
}

fn score_row(title: &str, score: &Scorecard, everything: &Scorecard) -> Vec<String> {
    let text = ScoreText::of(score, everything);
    vec![
        title.into(),
        text.peak.into(),
        text.sent.into(),
        score.misses.to_string(),
        text.summary_calls.into(),
        text.cached_share.into(),
        text.cost_without_cache.into(),
        text.cost_with_cache.into(),
    ]
}

fn what_goes(session: &Session, simulation: &Simulation, call: usize) -> String {
    let start = simulation
        .removals
        .partition_point(|removal| removal.call < call);
    let end = simulation
        .removals
        .partition_point(|removal| removal.call <= call);
    let Some(first) = simulation.removals[start..end].first() else {
        return String::new();
    };
    let label = ctxview_views::label(session.analysis(), first.block);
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
