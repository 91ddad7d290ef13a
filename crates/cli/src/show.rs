use ctxview_core::text::total;
use ctxview_session::{Session, request};
use ctxview_views::BlockRow;
use serde_json::json;

use crate::output::{Output, signed_estimate};
use crate::{Failure, opening};

pub fn run(
    session: &mut Session,
    number: Option<usize>,
    whole_text: bool,
    output: &mut Output,
) -> Result<(), Failure> {
    let number = opening::call_number(session, number)?;
    let blocks = session.ask(request::BlockRows { call: number - 1 })?;
    if output.wants_json {
        let problems = opening::problems(session);
        return Ok(output.json(json!({"call": number, "blocks": blocks, "problems": problems}))?);
    }

    let call = session.ask(request::Call { call: number - 1 })?;
    let is_exact = session.analysis().is_exact();
    let row = |block: &BlockRow| row(block, is_exact);
    let (calls, tokens) = (
        session.thread().calls().len(),
        total(call.tokens, call.reported || is_exact),
    );
    output.line(&format!(
        "Call {number} of {calls}, prompt {}: {tokens} tokens\n",
        call.prompt
    ))?;
    if whole_text {
        for block in &blocks {
            output.line(&format!("── {}\n{}\n", row(block).join("  "), block.text))?;
        }
        return Ok(());
    }
    let beyond_blocks =
        |name: &str, tokens, note| vec![String::new(), String::new(), name.into(), tokens, note];
    let labels = call.counted - blocks.iter().map(|block| block.tokens).sum();
    let labels = beyond_blocks("role_labels", total(labels, is_exact).into(), String::new());
    let remainder = call.remainders.iter().map(|remainder| {
        let tokens = remainder.tokens.map_or_else(|| "?".into(), signed_estimate);
        let note = format!("{}: {}", remainder.name, remainder.note);
        beyond_blocks("remainder", tokens, note)
    });
    let rows = blocks.iter().map(row).chain([labels]).chain(remainder);
    Ok(output.table(&["Id", "Role", "Category", ">Tokens", "Block"], rows)?)
}

fn row(block: &BlockRow, is_exact: bool) -> Vec<String> {
    let note = if block.dropped {
        " (dropped by the provider)"
    } else {
        ""
    };
    vec![
        block.id.to_string(),
        format!("[{}]", block.role.key()),
        block.category.key().into(),
        total(block.tokens, is_exact).into(),
        format!("{}{note}", block.label.excerpt(70)),
    ]
}
