use ctxview_core::model::Tokens;
use ctxview_core::text::estimate;
use ctxview_disk::Session;
use ctxview_views::{ByteCategory, ByteView};
use serde::Serialize;

use crate::Failure;
use crate::output::Output;

#[derive(Serialize)]
struct InspectionJson {
    call: usize,
    #[serde(flatten)]
    view: ByteView,
}

pub fn run(
    session: &Session,
    number: usize,
    expand: bool,
    output: &mut Output,
) -> Result<(), Failure> {
    let Some(view) = session.bytes(number - 1) else {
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
        figure(view.bytes),
        estimate(view.estimated_tokens),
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
        figure(category.bytes),
        estimate(category.estimated_tokens),
    ]];
    for message in category.messages.iter().filter(|_| expand) {
        let name = message.message.map_or_else(
            || "outside the messages".into(),
            |number| format!("message {number}"),
        );
        rows.push(vec![format!("  {name}"), figure(message.bytes)]);
        rows.extend(
            message
                .parts
                .iter()
                .map(|part| vec![format!("    part {}", part.part), figure(part.bytes)]),
        );
    }
    rows
}

/// Bytes are grouped in thousands as tokens are.
fn figure(bytes: u64) -> String {
    Tokens(bytes).to_string()
}
