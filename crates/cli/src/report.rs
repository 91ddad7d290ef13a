use ctxview_core::account::Account;
use ctxview_core::model::{Call, CallKind, Problem, Thread, Tokens};
use ctxview_core::text::{estimate, total};
use ctxview_export::tables::CallRow;
use ctxview_session::Session;
use ctxview_views::{RemainderView, Tenant};
use serde::{Serialize, Serializer};

use crate::output::{Output, signed_estimate};
use crate::{Failure, opening};

#[derive(Serialize)]
struct Report<'a, Calls: Iterator<Item = CallRow> + Clone> {
    format: &'a str,
    title: Option<&'a str>,
    #[serde(serialize_with = "one_by_one")]
    calls: Calls,
    problems: &'a [Problem],
}

/// Thousands of calls, held as JSON all at once, would take a sixth of the program's memory.
fn one_by_one<S: Serializer>(
    calls: &(impl Iterator<Item = CallRow> + Clone),
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_seq(calls.clone())
}

pub fn run(session: &Session, output: &mut Output) -> Result<(), Failure> {
    let thread = session.thread();
    let accounts = session.analysis().accounts();
    let limits = session.analysis().limits();
    let calls = || (1..).zip(thread.calls().iter().zip(accounts));

    if output.wants_json {
        let calls = (0..accounts.len()).map(|index| CallRow::of(session.analysis(), index));
        return Ok(output.json(Report {
            format: session.log().format(),
            title: thread.title.as_deref(),
            calls,
            problems: &opening::problems(session),
        })?);
    }

    let title = thread.title.as_deref().unwrap_or("Untitled");
    output.line(&format!("{title} ({})\n", session.log().format()))?;
    let Some((last_call, last)) = thread.calls().last().zip(accounts.last()) else {
        return Ok(
            output.line("No calls yet: the log holds no reply that the model was counted for.")?
        );
    };
    let present = |tenant: &&Tenant| {
        accounts
            .iter()
            .any(|account| tenant.tokens(&account.tally) > Tokens::ZERO)
    };
    let tenants: Vec<_> = Tenant::ALL.iter().filter(present).collect();
    let tenant_headings: Vec<_> = tenants
        .iter()
        .map(|tenant| format!(">{}", tenant.short_name))
        .collect();
    let headings = [">Call", ">Prompt", ">Tokens"]
        .into_iter()
        .chain(tenant_headings.iter().map(String::as_str));
    let row = |(number, (call, account)): (usize, (&Call, &Account))| {
        let mut row = vec![
            number.to_string(),
            call.prompt.to_string(),
            total(account.tokens, call.reported_tokens().is_some()).into(),
        ];
        row.extend(
            tenants
                .iter()
                .map(|tenant| estimate(tenant.tokens(&account.tally)).into()),
        );
        row.push(
            call.reported_tokens()
                .map_or_else(|| "-".into(), |_| signed_estimate(account.remainder)),
        );
        row.push(remark(thread, number - 1).into());
        row
    };
    output.table(
        &headings.chain([">Remainder", ""]).collect::<Vec<_>>(),
        calls().map(row),
    )?;

    output.line("\nFigures with ≈ are our estimates; the others are the provider's.")?;
    if let Some(remainder) = RemainderView::of(last_call, last) {
        output.line(&format!("{}: {}.", remainder.name(), remainder.note))?;
    }
    if let Some(Some(limit)) = limits.last() {
        output.line(&format!(
            "Window: {} tokens, {}.",
            limit.window,
            limit.source.key()
        ))?;
    }
    Ok(())
}

fn remark(thread: &Thread, index: usize) -> &'static str {
    let call = &thread.calls()[index];
    if call.kind == CallKind::Compaction {
        "compaction request"
    } else if call.kind == CallKind::Side {
        "side request"
    } else if call.inherited {
        "inherited"
    } else if call.compaction.is_some() {
        "compacted"
    } else if thread.is_rewound(index) {
        "rewound"
    } else {
        ""
    }
}
