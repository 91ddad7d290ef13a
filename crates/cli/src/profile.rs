//! `ctxview profile`: where a session's tokens and money went.

use ctxview_core::Analysis;
use ctxview_core::mask::MaskedText;
use ctxview_core::model::Problem;
use ctxview_core::text::count;
use ctxview_session::{Session, request};
use ctxview_views::{
    AgentSummary, Agents, BillView, BilledCall, GroupRow, Grouped, Grouping, Profile,
    ProfileReport, SubAgent, Totals,
};
use serde::Serialize;

use crate::output::Output;
use crate::{Failure, opening};

/// Of each table. The JSON has the rest.
const MOST_ROWS: usize = 10;

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    profile: ProfileReport,
    agents: Vec<AgentJson<'a>>,
    agents_left_out: usize,
    with_agents: Option<&'a Totals>,
    problems: Vec<Problem>,
}

#[derive(Serialize)]
struct AgentJson<'a> {
    #[serde(rename = "ref")]
    reference: &'a str,
    title: Option<&'a MaskedText>,
    totals: &'a Totals,
}

pub fn run(session: &mut Session, output: &mut Output) -> Result<(), Failure> {
    let agents = session.ask(request::Agents {})?;
    let agents = agents.filter(|it| it.is_parent_open);
    let analysis = session.analysis();
    if output.wants_json {
        let children = agents.iter().flat_map(|it| &it.children);
        return Ok(output.json(Json {
            profile: ProfileReport::of(analysis, None),
            agents: children.map(AgentJson::of).collect(),
            agents_left_out: agents.as_ref().map_or(0, |it| it.left_out),
            with_agents: agents.as_ref().map(|it| &it.together),
            problems: opening::problems(session),
        })?);
    }

    output.title(session)?;
    let Some(profile) = Profile::of(analysis, None) else {
        return Ok(output.line(opening::NO_CALLS)?);
    };
    let agents = agents.filter(|it| !it.children.is_empty());
    let headlines = profile
        .headlines
        .iter()
        .chain(agents.as_ref().map(|it| &it.headline));
    for headline in headlines {
        output.line(&format!("{:>14} {}", &*headline.figure, headline.caption))?;
    }
    let Totals {
        peak, peak_call, ..
    } = profile.totals;
    let peak = profile.totals.size(peak);
    output.line(&format!(
        "{:>14} tokens in the largest, call {peak_call}",
        &*peak
    ))?;
    profile
        .notes
        .iter()
        .try_for_each(|note| output.line(note))?;
    for by in Grouping::ALL {
        print_groups(analysis, by, output)?;
    }
    print_bill(&profile.bill, output)?;
    agents
        .iter()
        .try_for_each(|agents| print_agents(agents, output))
}

impl<'a> AgentJson<'a> {
    fn of(child: &'a SubAgent) -> Self {
        Self {
            reference: &child.reference.0,
            title: child.agent.title.as_ref(),
            totals: &child.agent.totals,
        }
    }
}

fn print_groups(analysis: &Analysis, by: Grouping, output: &mut Output) -> Result<(), Failure> {
    let calls = 0..analysis.thread().calls().len();
    let most = if by == Grouping::Kind {
        usize::MAX
    } else {
        MOST_ROWS
    };
    let grouped = Grouped::within(analysis, by, calls, most);
    if grouped.rows.iter().all(|row| row.blocks.is_empty()) {
        return Ok(());
    }
    output.line(&format!("\nWhat was sent most, by {}", by.noun()))?;
    let cells = |row: &GroupRow| {
        vec![
            row.sent_text(analysis).into(),
            row.share_of(grouped.sent).into(),
            row.tokens
                .map(|it| analysis.size(it).into())
                .unwrap_or_default(),
            row.calls.to_string(),
            row.name.excerpt(70).into(),
            row.remark.clone().unwrap_or_default().into(),
        ]
    };
    let headings = [">Sent in all", ">Share", ">Tokens", ">In calls", "Name", ""];
    output.table(&headings, grouped.rows.iter().map(cells))?;
    let unlogged = grouped.unlogged_note.filter(|_| by == Grouping::Kind);
    for note in grouped.facts.into_iter().chain(unlogged) {
        output.line(&note)?;
    }
    Ok(())
}

fn print_bill(bill: &BillView, output: &mut Output) -> Result<(), Failure> {
    let text = |text: &Option<MaskedText>| String::from(text.clone().unwrap_or_default());
    if !bill.charges.is_empty() {
        output.line("\nThe bill, at list prices")?;
        let rows = bill.charges.iter();
        let cells = rows.map(|it| vec![text(&it.cost), it.tokens.to_string(), it.words.into()]);
        output.table(&[">Cost", ">Tokens", ""], cells)?;
    }
    if bill.explained.is_empty() {
        return Ok(());
    }
    output.line("\nThe dearest calls, and the cache misses")?;
    let listed = bill.explained.iter().enumerate();
    let listed = listed.filter(|(rank, call)| *rank < MOST_ROWS || call.miss.is_some());
    let cells = |(_, call): (usize, &BilledCall)| {
        let miss = call.miss.as_ref();
        let change = miss.and_then(|miss| miss.change.as_ref());
        let place = change.map(|it| format!("; it differs from {} on", it.label.excerpt(40)));
        vec![
            (call.call + 1).to_string(),
            text(&call.cost),
            text(&miss.map(|miss| miss.tokens.clone())),
            text(&miss.and_then(|miss| miss.extra_cost.clone())),
            format!("{}{}", call.why, place.unwrap_or_default()),
        ]
    };
    output.table(
        &[">Call", ">Cost", ">Missed", ">Extra", "Why"],
        listed.map(cells),
    )?;
    Ok(bill
        .miss_summary
        .iter()
        .try_for_each(|line| output.line(&format!("{line}.")))?)
}

fn print_agents(agents: &Agents, output: &mut Output) -> Result<(), Failure> {
    output.line("\nSub-agents")?;
    let cells = |agent: &AgentSummary, name: &str| {
        vec![
            agent.calls.to_string(),
            agent.sent.to_string(),
            agent.cost.clone().unwrap_or_default().into(),
            agent.share.clone().unwrap_or_default().into(),
            name.to_owned(),
        ]
    };
    let children = agents
        .children
        .iter()
        .map(|it| cells(&it.agent, &it.reference.0));
    let rows = [cells(&agents.parent, "This thread")]
        .into_iter()
        .chain(children);
    output.table(&[">Calls", ">Sent", ">Cost", ">Share", "Ref"], rows)?;
    if agents.left_out > 0 {
        output.line(&format!(
            "Left out: {}.",
            count(agents.left_out, "sub-agent")
        ))?;
    }
    Ok(())
}
