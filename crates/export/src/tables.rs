//! The figures as JSON and as CSV.

use ctxview_core::account::Account;
use ctxview_core::limits::Limit;
use ctxview_core::model::{Call, Category, Tokens};
use ctxview_views::BlockView;
use serde_json::{Map, Value, json};

use crate::matter::{Matter, Outcome};
use crate::spreadsheet::{self, Cell};
use crate::{Error, ExportView};

const CALL_COLUMNS: [&str; 7] = [
    "call",
    "prompt",
    "kind",
    "model",
    "reported_tokens",
    "tokens",
    "remainder",
];
const BLOCK_COLUMNS: [&str; 6] = ["position", "role", "category", "origin", "label", "tokens"];
const OUTCOME_COLUMNS: [&str; 10] = [
    "strategy",
    "budget",
    "peak",
    "sent",
    "misses",
    "summary_calls",
    "calls_over_budget",
    "cached_share",
    "cost_without_cache",
    "cost_with_cache",
];
const BYTE_COLUMNS: [&str; 3] = ["category", "bytes", "estimated_tokens"];

/// A call as `ctxview report` gives it.
pub fn call_json(number: usize, call: &Call, account: &Account, limit: Option<Limit>) -> Value {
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
        "reported_tokens": call.reported_tokens(),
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

/// The name of the view's list, and its items.
fn rows(matter: &Matter) -> (&'static str, Vec<Value>) {
    match matter.request.view {
        ExportView::Timeline => (
            "calls",
            (0..matter.accounts.len())
                .map(|index| call_row(matter, index))
                .collect(),
        ),
        ExportView::Call => (
            "blocks",
            (1..).zip(matter.blocks()).map(block_row).collect(),
        ),
        ExportView::Eviction => {
            let (budget, outcomes) = matter.eviction();
            (
                "strategies",
                outcomes
                    .iter()
                    .map(|outcome| outcome_row(outcome, budget))
                    .collect(),
            )
        }
        ExportView::Bytes => {
            let categories = matter.bytes().into_iter().flat_map(|view| view.categories);
            (
                "categories",
                categories.map(|category| json!(category)).collect(),
            )
        }
    }
}

fn call_row(matter: &Matter, index: usize) -> Value {
    call_json(
        index + 1,
        &matter.shown().calls()[index],
        &matter.accounts[index],
        matter.limits[index],
    )
}

fn block_row((position, block): (usize, BlockView)) -> Value {
    json!({
        "position": position,
        "role": block.role,
        "category": block.category,
        "origin": block.origin,
        "label": block.label,
        "tokens": block.tokens,
    })
}

fn outcome_row(outcome: &Outcome, budget: Tokens) -> Value {
    let mut row = json!(outcome.score);
    row["strategy"] = json!(outcome.key);
    row["budget"] = json!(budget);
    row["sizes"] = json!(outcome.sizes);
    row
}

pub(crate) fn json(matter: &Matter) -> String {
    let (name, rows) = rows(matter);
    let mut document = json!({"schema": 1, "title": matter.title()});
    if matches!(matter.request.view, ExportView::Call | ExportView::Bytes) {
        document["call"] = call_row(matter, matter.call);
    }
    document[name] = rows.into();
    format!("{document:#}\n")
}

pub(crate) fn csv(matter: &Matter) -> Result<Vec<u8>, Error> {
    let categories = Category::ALL.map(Category::key);
    let columns = match matter.request.view {
        ExportView::Timeline => [&CALL_COLUMNS[..], &categories, &["role_labels"]].concat(),
        ExportView::Call => BLOCK_COLUMNS.into(),
        ExportView::Eviction => OUTCOME_COLUMNS.into(),
        ExportView::Bytes => BYTE_COLUMNS.into(),
    };
    let cell = |row: &Value, column: &str| match row.get(column).or(row["categories"].get(column)) {
        Some(Value::Number(number)) => Cell::Number(number.as_f64().unwrap_or_default()),
        Some(other) => Cell::Text(other.as_str().unwrap_or_default().into()),
        // A category that the call lacks.
        None => Cell::Number(0.0),
    };
    let headings = columns
        .iter()
        .map(|column| Cell::Text((*column).into()))
        .collect();
    let rows = rows(matter).1.into_iter();
    let rows = rows.map(|row| columns.iter().map(|column| cell(&row, column)).collect());
    spreadsheet::csv([headings].into_iter().chain(rows)).map_err(Error::encoding)
}
