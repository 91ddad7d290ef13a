//! The numbers as JSON and as CSV.

use ctxview_core::mask::MaskedText;
use ctxview_core::model::{Category, Origin, Role, Tokens};
use ctxview_views::{BlockView, CallRow, ProfileReport};
use serde::Serialize;
use serde_json::{Value, json};

use crate::input::ExportInput;
use crate::spreadsheet::{self, Cell};
use crate::{Error, ExportView};

const CALL_COLUMNS: &str = "call prompt kind model reported_tokens tokens remainder";
/// They follow the categories, whose places scripts may rely on.
const USAGE_COLUMNS: &str = "cache_read cache_write output time cost cost_source";
const BLOCK_COLUMNS: &str = "position role category origin label tokens";
const OUTCOME_COLUMNS: &str = "strategy budget peak sent misses summary_calls calls_over_budget \
    cached_share cost_without_cache cost_with_cache cost_source calls_without_cost";
const GROUP_COLUMNS: &str = "name kind tokens calls sent uses";
const BYTE_COLUMNS: &str = "category bytes estimated_tokens";

#[derive(Serialize)]
struct BlockRow {
    position: usize,
    role: Role,
    category: Category,
    origin: Origin,
    label: MaskedText,
    tokens: Tokens,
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
                table.columns.push(CallRow::ROLE_LABELS);
                table.columns.extend(USAGE_COLUMNS.split(' '));
                table
            }
            ExportView::Call => Self::new(
                "blocks",
                BLOCK_COLUMNS,
                (1..).zip(input.blocks()).map(BlockRow::of),
            ),
            ExportView::Profile => Self::new("rows", GROUP_COLUMNS, input.grouped(usize::MAX).rows),
            ExportView::Eviction => Self::new("strategies", OUTCOME_COLUMNS, input.outcomes().0),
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
    let mut document = json!({"schema": 1, "title": input.title()});
    if input.request.view == ExportView::Profile {
        let profile = json!(ProfileReport::of(&input.analysis, input.request.range));
        for (field, value) in profile.as_object().into_iter().flatten() {
            document[field] = value.clone();
        }
        return format!("{document:#}\n");
    }
    let table = Table::of(input);
    if matches!(input.request.view, ExportView::Call | ExportView::Bytes) {
        document["call"] = json!(CallRow::of(&input.analysis, input.call));
    }
    document[table.name] = table.rows.into();
    format!("{document:#}\n")
}

/// What is not known is an empty cell.
fn cell(input: &ExportInput, row: &Value, column: &str) -> Cell {
    let mut places = [row, &row["categories"], &row["usage"]].into_iter();
    match places.find_map(|place| place.get(column)) {
        Some(Value::Number(number)) => Cell::Number(number.as_f64().unwrap_or_default()),
        Some(other) => Cell::Text(other.as_str().unwrap_or_default().into()),
        // A call's row leaves out the categories of which the log has nothing.
        None if may_lack(input, row, column) => Cell::Text(String::new()),
        None => Cell::Number(0.0),
    }
}

/// Whether the row's call may have held the column's category without the log showing it.
fn may_lack(input: &ExportInput, row: &Value, column: &str) -> bool {
    let call = row["call"]
        .as_u64()
        .map(|number| &input.calls()[number as usize - 1]);
    let category = Category::ALL.into_iter().find(|it| it.key() == column);
    call.zip(category)
        .is_some_and(|(call, category)| call.may_lack(category))
}

pub(crate) fn csv(input: &ExportInput) -> Result<Vec<u8>, Error> {
    let Table { columns, rows, .. } = Table::of(input);
    let headings = columns.iter().map(|column| Cell::Text((*column).into()));
    let cells = |row: Value| {
        columns
            .iter()
            .map(|column| cell(input, &row, column))
            .collect()
    };
    let lines = [headings.collect()]
        .into_iter()
        .chain(rows.into_iter().map(cells));
    spreadsheet::csv(lines).map_err(Error::encoding)
}
