use std::cell::RefCell;

use ctxview_core::cost::Bill;
use ctxview_core::model::{CallKind, Problem, Tokens};
use ctxview_core::text::total;
use ctxview_disk::{TextCount, TextTokenizer};
use ctxview_session::{Session, request};
use ctxview_views::{CallView, Tenant};
use serde::{Serialize, Serializer};

use crate::output::{Output, signed_estimate};
use crate::{Failure, opening};

#[derive(Serialize)]
struct Report<'a> {
    format: &'a str,
    other_threads: Vec<String>,
    title: Option<String>,
    #[serde(serialize_with = "one_by_one")]
    calls: RefCell<&'a mut Session>,
    /// Only for a plain text: its size by each tokenizer.
    #[serde(skip_serializing_if = "Option::is_none")]
    text_counts: Option<Vec<TextCount>>,
    bill: Bill,
    problems: Vec<Problem>,
}

/// Thousands of calls, held as JSON all at once, would take a sixth of the program's memory.
fn one_by_one<S: Serializer>(session: &RefCell<&mut Session>, out: S) -> Result<S::Ok, S::Error> {
    let mut session = session.borrow_mut();
    out.collect_seq((0..).map_while(|call| session.ask(request::CallRow { call }).ok()))
}

pub fn run(session: &mut Session, output: &mut Output) -> Result<(), Failure> {
    let (format, title) = (session.log().format(), session.thread().title.clone());
    let text_counts = text_counts(session);
    if output.wants_json {
        return Ok(output.json(Report {
            format,
            other_threads: opening::other_threads(session),
            title,
            text_counts,
            bill: session.analysis().bill(),
            problems: opening::problems(session),
            calls: session.into(),
        })?);
    }

    output.title(session)?;
    if let Some(counts) = text_counts {
        let row = |it: &TextCount| {
            vec![
                it.tokenizer.name().into(),
                total(it.tokens, it.exact).into(),
            ]
        };
        output.table(&["Tokenizer", ">Tokens"], counts.iter().map(row))?;
        return Ok(output
            .line("\nClaude's tokenizer is not public, so ≈ marks a reconstruction's count.")?);
    }
    let Some(last) = session.thread().calls().len().checked_sub(1) else {
        return Ok(output.line(opening::NO_CALLS)?);
    };
    let last = session.ask(request::Call { call: last })?;
    let is_present = |tenant: &usize| {
        let mut accounts = session.analysis().accounts().iter();
        accounts.any(|it| Tenant::ALL[*tenant].tokens(&it.tally) > Tokens::ZERO)
    };
    let tenants: Vec<_> = (0..Tenant::ALL.len()).filter(is_present).collect();
    let heading = |tenant: &usize| format!(">{}", Tenant::ALL[*tenant].short_name);
    let tenant_headings: Vec<_> = tenants.iter().map(heading).collect();
    let mut headings = vec![">Call", ">Prompt", ">Tokens"];
    headings.extend(tenant_headings.iter().map(String::as_str));
    headings.extend([">Not in log", ">Difference", ""]);
    let is_exact = session.analysis().is_exact();
    let row = |(number, call): (usize, CallView)| {
        let call = &call;
        let tokens = total(call.tokens, call.reported || is_exact).into();
        let mut row = vec![number.to_string(), call.prompt.to_string(), tokens];
        row.extend(tenants.iter().map(|at| tenant_cell(call, *at, is_exact)));
        row.extend([true, false].map(|is_unlogged| remainder_cell(call, is_unlogged)));
        row.push(remark(call));
        row
    };
    let calls = (0..).map_while(|call| session.ask(request::Call { call }).ok());
    output.table(&headings, (1..).zip(calls).map(row))?;

    output.line(match is_exact {
        true => "\nThe figures are exact: the model's tokenizer and chat template are public.",
        false => "\nFigures with ≈ are our estimates; the others are the provider's.",
    })?;
    for remainder in &last.remainders {
        output.line(&format!("{}: {}.", remainder.name, remainder.note))?;
        if remainder.unlogged {
            let advice = session.log().how_to_see_the_rest();
            output.line(&format!("To see it next time: {advice}"))?;
            if let Some(command) = session.log().command_to_record() {
                output.line(&format!("  ctxview record -- {command}"))?;
            }
        }
    }
    if let Some(limit) = last.limit {
        let source = limit.source.key();
        output.line(&format!("Window: {} tokens, {source}.", limit.window))?;
    }
    output.line(&format!("Cost: {}.", session.analysis().bill().describe()))?;
    let calls = session.thread().calls();
    if calls.iter().all(|call| call.inherited) {
        output.line("A fork copied every one of these calls from another thread.")?;
    } else if calls.iter().any(|call| call.inherited) {
        let costs = session.analysis().costs().iter().zip(calls);
        let own = costs.filter(|(_, call)| !call.inherited);
        let bill = Bill::of(own.map(|(cost, _)| *cost));
        output.line(&format!(
            "Without the inherited calls: {}.",
            bill.describe()
        ))?;
    }
    Ok(())
}

/// None for a log.
fn text_counts(session: &Session) -> Option<Vec<TextCount>> {
    let block = session.thread().blocks().first();
    let text = &block.filter(|_| session.log().is_text())?.text;
    Some(TextTokenizer::ALL.map(|it| it.count(text)).into())
}

fn tenant_cell(call: &CallView, tenant: usize, is_exact: bool) -> String {
    match call.tenants[tenant] {
        Tokens::ZERO if call.incomplete.contains(&tenant) => "?".into(),
        tokens => total(tokens, is_exact).into(),
    }
}

fn remainder_cell(call: &CallView, is_unlogged: bool) -> String {
    let mut remainders = call.remainders.iter();
    match remainders.find(|it| it.unlogged == is_unlogged) {
        Some(remainder) => remainder.tokens.map_or("?".into(), signed_estimate),
        None if call.reported && !is_unlogged => signed_estimate(0),
        None => "-".into(),
    }
}

fn remark(call: &CallView) -> String {
    let event = match call.kind {
        CallKind::Compaction => Some("compaction request"),
        CallKind::Side => Some("side request"),
        CallKind::Main if call.compacted => Some("compacted"),
        CallKind::Main => call.rewound.then_some("rewound"),
    };
    let remarks = [event, call.inherited.then_some("inherited")];
    remarks.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
