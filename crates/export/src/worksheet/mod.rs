//! A worksheet to print, and its answer key.

mod questions;

use ctxview_core::mask::MaskedText;
use ctxview_core::masked_format;

use self::questions::listed_calls;
use crate::input::{ExportInput, Question};
use crate::markup::escaped;

const STYLE: &str = include_str!("print.css");

pub fn sheet(input: &ExportInput) -> String {
    let item = |question: Question| {
        masked_format!(
            "<li>{}<div class=\"lines\"></div></li>\n",
            question.asks.map(escaped)
        )
    };
    let body = masked_format!(
        "<p class=\"name\">Name</p>\n<div class=\"tables\">{}{}</div>\n\
        <p>{}{}</p>\n<ol>{}</ol>",
        calls_table(input),
        account_table(input),
        match input.analysis.is_exact() {
            true => "The numbers are exact: the model’s tokenizer and chat template are public.",
            false => "Numbers with ≈ are estimates; the others are the provider’s.",
        },
        notes(input),
        MaskedText::join(questions::all(input).map(item), "")
    );
    document("Worksheet", input, body)
}

pub fn key(input: &ExportInput) -> String {
    let item = |Question { asks, answer }| {
        masked_format!(
            "<li>{}<p><strong>{}</strong></p></li>\n",
            asks.map(escaped),
            answer.map(escaped)
        )
    };
    let items = MaskedText::join(questions::all(input).map(item), "");
    document("Answer key", input, masked_format!("<ol>{}</ol>", items))
}

fn document(kind: &'static str, input: &ExportInput, body: MaskedText) -> String {
    let title = masked_format!("{}: {}", kind, input.title().map(escaped));
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{STYLE}</style>
<h1>{title}</h1>
{body}
</html>
"#
    )
}

fn calls_table(input: &ExportInput) -> MaskedText {
    let row = |call: usize| {
        let prompt = match input.analysis.thread().is_beside(call) {
            true => "beside the conversation".into(),
            false => masked_format!("for prompt {}", input.calls()[call].prompt),
        };
        masked_format!(
            "<tr><td>Call {}, {}<td>{}\n",
            call + 1,
            prompt,
            input.total(call)
        )
    };
    table("What each call sent".into(), listed_calls(input).map(row))
}

fn account_table(input: &ExportInput) -> MaskedText {
    let row = |name: &'static str, controller: &'static str, tokens: MaskedText| {
        masked_format!("<tr><td>{}<td>{}<td>{}\n", name, controller, tokens)
    };
    let rows = input
        .account_rows()
        .map(|it| row(it.name, it.controller, it.tokens));
    let total = row("Total", "", input.total(input.call));
    let heading = masked_format!("Call {} by category<th>Set by", input.call + 1);
    table(heading, rows.chain([total]))
}

fn table(heading: MaskedText, rows: impl Iterator<Item = MaskedText>) -> MaskedText {
    let rows = MaskedText::join(rows, "");
    masked_format!("<table><tr><th>{}<th>Tokens\n{}</table>", heading, rows)
}

/// Explains the rows that are no category.
fn notes(input: &ExportInput) -> MaskedText {
    let remainders = input.remainders().into_iter();
    MaskedText::join(
        remainders.map(|it| masked_format!(" {}: {}.", it.name, it.note)),
        "",
    )
}
