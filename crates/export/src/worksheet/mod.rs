//! A worksheet to print, and its answer key.

mod questions;

use ctxview_core::model::Tokens;
use ctxview_core::text::estimate;
use ctxview_views::RemainderView;

use self::questions::{Question, listed_calls};
use crate::Error;
use crate::markup::escaped;
use crate::matter::Matter;

const STYLE: &str = include_str!("print.css");

pub fn sheet(matter: &Matter) -> Result<String, Error> {
    let item = |question: &Question| {
        format!(
            "<li>{}<div class=\"lines\"></div></li>\n",
            escaped(&question.asks)
        )
    };
    let body = format!(
        "<p class=\"name\">Name</p>\n<div class=\"tables\">{}{}</div>\n<p>Figures with ≈ are estimates; the others are the provider’s.</p>\n<ol>{}</ol>",
        calls_table(matter),
        tenant_table(matter),
        questions::all(matter)?.iter().map(item).collect::<String>()
    );
    Ok(document("Worksheet", matter, &body))
}

pub fn key(matter: &Matter) -> Result<String, Error> {
    let item = |Question { asks, answer }: &Question| {
        format!(
            "<li>{}<p><strong>{}</strong></p></li>\n",
            escaped(asks),
            escaped(answer)
        )
    };
    let items: String = questions::all(matter)?.iter().map(item).collect();
    Ok(document("Answer key", matter, &format!("<ol>{items}</ol>")))
}

fn document(kind: &str, matter: &Matter, body: &str) -> String {
    let title = format!("{kind}: {}", escaped(matter.title()));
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

fn calls_table(matter: &Matter) -> String {
    let row = |call: usize| {
        let prompt = matter.shown().calls()[call].prompt;
        [
            format!("Call {}, for prompt {prompt}", call + 1),
            matter.total(call),
        ]
    };
    table("What each call sent", listed_calls(matter).map(row))
}

fn tenant_table(matter: &Matter) -> String {
    let (call, account) = matter.chosen();
    let tenants = matter
        .tenants()
        .into_iter()
        .map(|(tenant, tokens)| [tenant.name.into(), estimate(tokens)]);
    let remainder = RemainderView::of(call, account).map(|remainder| {
        let size = match remainder.tokens {
            Some(tokens @ ..0) => format!("≈−{}", Tokens(tokens.unsigned_abs())),
            Some(tokens) => estimate(Tokens(tokens.unsigned_abs())),
            None => "unknown".into(),
        };
        [remainder.name().into(), size]
    });
    let total = ["Total".into(), matter.total(matter.call)];
    table(
        &format!("Who is in call {}", matter.call + 1),
        tenants.chain(remainder).chain([total]),
    )
}

fn table(heading: &str, rows: impl Iterator<Item = [String; 2]>) -> String {
    let rows: String = rows
        .map(|[name, size]| format!("<tr><td>{name}<td>{size}\n"))
        .collect();
    format!("<table><tr><th>{heading}<th>Tokens\n{rows}</table>")
}
