//! The numbers as JSON and as CSV.

use ctxview_core::Analysis;
use ctxview_core::limits::LimitSource;
use ctxview_core::mask::MaskedText;
use ctxview_core::model::{CallKind, Category, Fidelity, Missing, Origin, Role, Tokens};
use ctxview_views::BlockView;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::input::ExportInput;
use crate::spreadsheet::{self, Cell};
use crate::{Error, ExportView};

const CALL_COLUMNS: &str = "call prompt kind model reported_tokens tokens remainder";
const BLOCK_COLUMNS: &str = "position role category origin label tokens";
const OUTCOME_COLUMNS: &str = "strategy budget peak sent misses summary_calls calls_over_budget \
    cached_share cost_without_cache cost_with_cache";
const BYTE_COLUMNS: &str = "category bytes estimated_tokens";
const ROLE_LABELS: &str = "role_labels";

/// A call as `ctxview report` gives it. Calls are numbered from 1.
#[derive(Serialize)]
pub struct CallRow {
    call: usize,
    prompt: u32,
    kind: CallKind,
    model: Option<MaskedText>,
    response_id: Option<MaskedText>,
    inherited: bool,
    reported_tokens: Option<Tokens>,
    tokens: Tokens,
    #[serde(serialize_with = "as_map")]
    categories: Vec<(&'static str, Tokens)>,
    remainder: i64,
    fidelity: Fidelity,
    missing: Vec<Missing>,
    compacted: bool,
    follows: Option<usize>,
    limit: Option<LimitRow>,
}

#[derive(Serialize)]
struct LimitRow {
    window: Tokens,
    source: LimitSource,
    reserve: Tokens,
}

#[derive(Serialize)]
struct BlockRow {
    position: usize,
    role: Role,
    category: Category,
    origin: Origin,
    label: MaskedText,
    tokens: Tokens,
}

fn as_map<S: Serializer>(entries: &[(&str, Tokens)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(entries.iter().copied())
}

impl CallRow {
    pub fn of(analysis: &Analysis, index: usize) -> Self {
        let call = &analysis.thread().calls()[index];
        let account = &analysis.accounts()[index];
        let categories = Category::ALL.map(|category| (category.key(), account.tally.of(category)));
        let categories = categories
            .into_iter()
            .chain([(ROLE_LABELS, account.tally.role_labels)]);
        Self {
            call: index + 1,
            prompt: call.prompt,
            kind: call.kind,
            model: analysis.shown().model(index),
            response_id: analysis.shown().response_id(index),
            inherited: call.inherited,
            reported_tokens: call.reported_tokens(),
            tokens: account.tokens,
            categories: categories
                .filter(|(_, tokens)| *tokens > Tokens::ZERO)
                .collect(),
            remainder: account.remainder,
            fidelity: call.fidelity,
            missing: call.missing.clone(),
            compacted: call.compaction.is_some(),
            follows: call.follows.map(|index| index + 1),
            limit: analysis.limits()[index].map(|limit| LimitRow {
                window: limit.window,
                source: limit.source,
                reserve: limit.reserve,
            }),
        }
    }
}

impl BlockRow {
    fn of((position, block): (usize, BlockView)) -> Self {
        Self {
            position,
            role: block.role,
            category: block.category,
            origin: block.origin,
            label: block.label,
            tokens: block.tokens,
        }
    }
}

struct Table {
    /// The field of the JSON document that holds the rows.
    name: &'static str,
    /// The fields that the CSV has.
    columns: Vec<&'static str>,
    rows: Vec<Value>,
}

impl Table {
    fn of(input: &ExportInput) -> Self {
        match input.request.view {
            ExportView::Timeline => {
                let rows =
                    (0..input.calls().len()).map(|index| CallRow::of(&input.analysis, index));
                let mut table = Self::new("calls", CALL_COLUMNS, rows);
                table.columns.extend(Category::ALL.map(Category::key));
                table.columns.push(ROLE_LABELS);
                table
            }
            ExportView::Call => Self::new(
                "blocks",
                BLOCK_COLUMNS,
                (1..).zip(input.blocks()).map(BlockRow::of),
            ),
            ExportView::Eviction => Self::new("strategies", OUTCOME_COLUMNS, input.outcomes()),
            ExportView::Bytes => {
                let rows = input.bytes.iter().flat_map(|view| &view.categories);
                Self::new("categories", BYTE_COLUMNS, rows)
            }
        }
    }

    fn new(
        name: &'static str,
        columns: &'static str,
        rows: impl IntoIterator<Item: Serialize>,
    ) -> Self {
        Self {
            name,
            columns: columns.split(' ').collect(),
            rows: rows.into_iter().map(|row| json!(row)).collect(),
        }
    }
}

pub(crate) fn json(input: &ExportInput) -> String {
    let table = Table::of(input);
    let mut document = json!({"schema": 1, "title": input.title()});
    if matches!(input.request.view, ExportView::Call | ExportView::Bytes) {
        document["call"] = json!(CallRow::of(&input.analysis, input.call));
    }
    document[table.name] = table.rows.into();
    format!("{document:#}\n")
}

pub(crate) fn csv(input: &ExportInput) -> Result<Vec<u8>, Error> {
    let Table { columns, rows, .. } = Table::of(input);
    let cell = |row: &Value, column: &str| match row.get(column).or(row["categories"].get(column)) {
        Some(Value::Number(number)) => Cell::Number(number.as_f64().unwrap_or_default()),
        Some(other) => Cell::Text(other.as_str().unwrap_or_default().into()),
        // A category that the call lacks.
        None => Cell::Number(0.0),
    };
    let headings = columns.iter().map(|column| Cell::Text((*column).into()));
    let cells = |row: Value| columns.iter().map(|column| cell(&row, column)).collect();
    let lines = [headings.collect()]
        .into_iter()
        .chain(rows.into_iter().map(cells));
    spreadsheet::csv(lines).map_err(Error::encoding)
}
