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
        <p>Numbers with ≈ are estimates; the others are the provider’s.</p>\n<ol>{}</ol>",
        calls_table(input),
        account_table(input),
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
        let name = masked_format!(
            "Call {}, for prompt {}",
            call + 1,
            input.calls()[call].prompt
        );
        [name, input.total(call)]
    };
    table("What each call sent".into(), listed_calls(input).map(row))
}

fn account_table(input: &ExportInput) -> MaskedText {
    let rows = input
        .account_rows()
        .map(|row| [row.name.into(), row.tokens]);
    let total = ["Total".into(), input.total(input.call)];
    table(
        masked_format!("Call {} by category", input.call + 1),
        rows.chain([total]),
    )
}

fn table(heading: MaskedText, rows: impl Iterator<Item = [MaskedText; 2]>) -> MaskedText {
    let rows = rows.map(|[name, size]| masked_format!("<tr><td>{}<td>{}\n", name, size));
    let rows = MaskedText::join(rows, "");
    masked_format!("<table><tr><th>{}<th>Tokens\n{}</table>", heading, rows)
}
