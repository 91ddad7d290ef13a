use ctxview_core::model::BlockId;
use ctxview_core::text::{estimate, excerpt, total};
use ctxview_session::Session;
use ctxview_views::{BlockView, RemainderView};
use serde_json::json;

use crate::output::{Output, signed_estimate};
use crate::{Failure, opening};

pub fn run(
    session: &Session,
    number: Option<usize>,
    whole_text: bool,
    output: &mut Output,
) -> Result<(), Failure> {
    let (analysis, problems) = (session.analysis(), opening::problems(session));
    let thread = session.thread();
    let (calls, number) = (thread.calls().len(), opening::call_number(session, number)?);
    let sequence = thread.sequences().at(number - 1);

    if output.wants_json {
        let block_json = |id: &BlockId| {
            let block = thread.block(*id);
            json!({
                "id": id.to_string(),
                "role": block.role,
                "category": block.category,
                "name": block.name,
                "tokens": analysis.tokens(*id),
                "tool_call_id": block.tool_call_id,
                "text": block.text,
                "origin": block.origin,
                "evidence": block.evidence,
                "line": block.line,
            })
        };
        let blocks: Vec<_> = sequence.iter().map(block_json).collect();
        return Ok(output.json(json!({"call": number, "blocks": blocks, "problems": problems}))?);
    }

    let (call, account) = (
        &thread.calls()[number - 1],
        &analysis.accounts()[number - 1],
    );
    let tokens = total(account.tokens, call.reported_tokens().is_some());
    output.line(&format!(
        "Call {number} of {calls}, prompt {}: {tokens} tokens\n",
        call.prompt
    ))?;
    let row = |id: &BlockId| {
        let view = BlockView::of(analysis, *id);
        let role = format!("[{}]", view.role.key());
        vec![
            id.to_string(),
            role,
            view.category.key().into(),
            estimate(view.tokens).into(),
            excerpt(&view.label, 70),
        ]
    };
    if whole_text {
        for id in &sequence {
            output.line(&format!(
                "── {}\n{}\n",
                row(id).join("  "),
                thread.block(*id).text
            ))?;
        }
        return Ok(());
    }
    let beyond_blocks =
        |name: &str, tokens, note| vec![String::new(), String::new(), name.into(), tokens, note];
    let labels = beyond_blocks(
        "role_labels",
        estimate(account.tally.role_labels).into(),
        String::new(),
    );
    let remainder = RemainderView::of(call, account).map(|remainder| {
        let tokens = remainder.tokens.map_or_else(|| "?".into(), signed_estimate);
        beyond_blocks(
            "remainder",
            tokens,
            format!("{}: {}", remainder.name(), remainder.note),
        )
    });
    let rows = sequence.iter().map(row).chain([labels]).chain(remainder);
    Ok(output.table(&["Id", "Role", "Category", ">Tokens", "Block"], rows)?)
}
