use ctxview_core::model::Tokens;
use ctxview_core::text::estimate;
use ctxview_session::{Session, request};
use ctxview_views::{ByteCategory, ByteView};
use serde::Serialize;

use crate::output::Output;
use crate::{Failure, opening};

#[derive(Serialize)]
struct InspectionJson {
    call: usize,
    #[serde(flatten)]
    view: ByteView,
}

pub fn run(
    session: &mut Session,
    call: Option<usize>,
    expand: bool,
    output: &mut Output,
) -> Result<(), Failure> {
    let number = opening::call_number(session, call)?;
    let Some(view) = session.ask(request::Bytes { call: number - 1 })? else {
        return Ok(());
    };
    if output.wants_json {
        return Ok(output.json(InspectionJson { call: number, view })?);
    }
    let source = if view.captured { "captured" } else { "rebuilt" };
    output.line(&format!(
        "Call {number}, as the {source} request in canonical JSON\n"
    ))?;
    let rows = view
        .categories
        .iter()
        .flat_map(|category| rows_of(category, expand));
    let total = vec![
        "Total".into(),
        grouped(view.bytes),
        estimate(view.estimated_tokens).into(),
    ];
    output.table(&["Form", ">Bytes", ">Bytes ÷ 4"], rows.chain([total]))?;
    output.line("\nNot observed:")?;
    Ok(view
        .unobserved
        .iter()
        .try_for_each(|line| output.line(&format!("- {line}")))?)
}

fn rows_of(category: &ByteCategory, expand: bool) -> Vec<Vec<String>> {
    let mut rows = vec![vec![
        category.name.into(),
        grouped(category.bytes),
        estimate(category.estimated_tokens).into(),
    ]];
    for message in category.messages.iter().filter(|_| expand) {
        let name = message.message.map_or_else(
            || "outside the messages".into(),
            |number| format!("message {number}"),
        );
        rows.push(vec![format!("  {name}"), grouped(message.bytes)]);
        rows.extend(
            message
                .parts
                .iter()
                .map(|part| vec![format!("    part {}", part.part), grouped(part.bytes)]),
        );
    }
    rows
}

/// Bytes are grouped in thousands as tokens are.
fn grouped(bytes: u64) -> String {
    Tokens(bytes).to_string()
}
