use ctxview_core::account::{Account, accounts};
use ctxview_core::limits::{Limit, limits};
use ctxview_core::model::{Call, CallKind, Category, Thread, Tokens};
use ctxview_core::view::{RemainderView, Tenant};
use ctxview_store::{Settings, model_table};
use serde_json::{Map, Value, json};

use crate::output::{Output, estimate, signed_estimate, total, warn};
use crate::{Failure, Opened};

pub fn run(opened: &Opened, output: &mut Output) -> Result<(), Failure> {
    let thread = opened.session.thread();
    let accounts = accounts(thread, &opened.counts);
    let (table, table_error) = model_table();
    let settings = Settings::load();
    table_error
        .iter()
        .chain(settings.as_ref().err())
        .for_each(|error| warn(&error.to_string()));
    let declared = settings
        .ok()
        .and_then(|settings| settings.window_of(opened.session.reference()));
    let limits = limits(thread, &accounts, &table, declared);
    let calls = || (1..).zip(thread.calls().iter().zip(&accounts));

    if output.wants_json {
        let calls = calls()
            .map(|(number, (call, account))| call_json(number, call, account, limits[number - 1]));
        return Ok(output.json(json!({
            "format": opened.session.format(),
            "title": thread.title,
            "calls": calls.collect::<Vec<_>>(),
            "problems": opened.problems,
        }))?);
    }

    let title = thread.title.as_deref().unwrap_or("Untitled");
    output.line(&format!("{title} ({})\n", opened.session.format()))?;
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
            total(account.tokens, call.reported_tokens.is_some()),
        ];
        row.extend(
            tenants
                .iter()
                .map(|tenant| estimate(tenant.tokens(&account.tally))),
        );
        row.push(
            call.reported_tokens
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

fn call_json(number: usize, call: &Call, account: &Account, limit: Option<Limit>) -> Value {
    let counts = Category::ALL.map(|category| (category.key(), account.tally.of(category)));
    let counts = counts
        .into_iter()
        .chain([("role_labels", account.tally.role_labels)]);
    let categories: Map<_, _> = counts
        .filter(|(_, tokens)| *tokens > Tokens::ZERO)
        .map(|(key, tokens)| (key.to_owned(), json!(tokens)))
        .collect();
    json!({
        "call": number,
        "prompt": call.prompt,
        "kind": call.kind,
        "model": call.model,
        "response_id": call.response_id,
        "inherited": call.inherited,
        "reported_tokens": call.reported_tokens,
        "tokens": account.tokens,
        "categories": categories,
        "remainder": account.remainder,
        "fidelity": call.fidelity,
        "missing": call.missing,
        "compacted": call.compaction.is_some(),
        "follows": call.follows.map(|index| index + 1),
        "limit": limit.map(|limit| json!({"window": limit.window, "source": limit.source, "reserve": limit.reserve})),
    })
}
