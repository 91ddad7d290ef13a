//! The profile in the JSON that the command line promises. Calls are numbered from 1.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use ctxview_core::cost::CostSource;
use ctxview_core::mask::MaskedText;
use ctxview_core::model::{CacheMissCause, Category, Tokens};
use ctxview_core::{Analysis, CacheMiss, masked_format};
use serde::Serialize;

use super::{CallRange, GroupRow, Grouped, Grouping, RowKind, Totals};
use crate::CallRow;

const MOST_BLOCKS: usize = 100;

#[derive(Serialize)]
pub struct ProfileReport {
    totals: Totals,
    calls: Vec<CallCost>,
    by_file: Vec<Row>,
    by_block: Vec<Row>,
    by_tool: Vec<Row>,
    by_server: Vec<Row>,
    by_category: Vec<Row>,
    by_prompt: Vec<Row>,
    /// For the first four groupings: the rows that bring each up to the total.
    rest: BTreeMap<&'static str, Vec<Row>>,
}

#[derive(Serialize)]
struct CallCost {
    call: usize,
    cost: Option<f64>,
    cost_source: Option<CostSource>,
    cache_miss: Option<MissRow>,
}

#[derive(Serialize)]
struct MissRow {
    tokens: Tokens,
    cause: CacheMissCause,
    recorded: bool,
    extra_cost: Option<f64>,
    /// In seconds.
    pause: Option<u32>,
    /// The first block of the call before that this call does not send in its place.
    changed_block: Option<MaskedText>,
}

#[derive(Serialize)]
struct Row {
    name: MaskedText,
    kind: RowKind,
    tokens: Option<Tokens>,
    calls: usize,
    sent: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<MaskedText>,
    #[serde(skip_serializing_if = "Option::is_none")]
    prompt: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    uses: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    read_again: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    never_called: Option<bool>,
}

impl ProfileReport {
    pub fn of(analysis: &Analysis, range: Option<CallRange>) -> Self {
        let calls = CallRange::indexes(range, analysis);
        let mut rest = BTreeMap::new();
        let mut groups = |key, by| {
            let rows = Row::all(analysis, by, &calls).into_iter();
            let (groups, others) = rows.partition(|row| row.kind == RowKind::Group);
            rest.insert(key, others);
            groups
        };
        let sorted = |by| {
            let mut rows = Row::all(analysis, by, &calls);
            rows.sort_by_key(|row| Reverse(row.sent));
            rows
        };
        Self {
            totals: Totals::of(analysis, calls.clone()),
            calls: calls
                .clone()
                .map(|index| CallCost::of(analysis, index))
                .collect(),
            by_file: groups("by_file", Grouping::File),
            by_block: groups("by_block", Grouping::Block),
            by_tool: groups("by_tool", Grouping::Tool),
            by_server: groups("by_server", Grouping::Server),
            by_category: sorted(Grouping::Kind),
            by_prompt: sorted(Grouping::Prompt),
            rest,
        }
    }
}

impl CallCost {
    fn of(analysis: &Analysis, index: usize) -> Self {
        let cost = analysis.costs()[index];
        let row = |miss: CacheMiss| MissRow {
            tokens: miss.tokens,
            cause: miss.cause,
            recorded: miss.is_recorded,
            extra_cost: miss.extra_cost,
            pause: miss.pause,
            changed_block: miss.change.map(|change| masked_format!("{}", change.old)),
        };
        Self {
            call: index + 1,
            cost: cost.map(|cost| cost.dollars),
            cost_source: cost.map(|cost| cost.source),
            cache_miss: analysis.cache_misses()[index].map(row),
        }
    }
}

impl Row {
    fn all(analysis: &Analysis, by: Grouping, calls: &Range<usize>) -> Vec<Self> {
        let most = match by {
            Grouping::Block => MOST_BLOCKS,
            _ => usize::MAX,
        };
        let rows = Grouped::within(analysis, by, calls.clone(), most).rows;
        rows.into_iter().map(|row| Self::of(row, by)).collect()
    }

    fn of(row: GroupRow, by: Grouping) -> Self {
        let is_group_by = |any: &[Grouping]| row.kind == RowKind::Group && any.contains(&by);
        let key = match row.kind {
            RowKind::RoleLabels => Some(CallRow::ROLE_LABELS),
            RowKind::Unlogged => Some("unlogged"),
            RowKind::CountingDifference => Some("counting_difference"),
            _ => row.category.map(Category::key),
        };
        Self {
            kind: row.kind,
            tokens: row.tokens,
            calls: row.calls,
            sent: row.sent,
            id: is_group_by(&[Grouping::Block]).then(|| masked_format!("{}", row.blocks[0])),
            prompt: row.prompt,
            uses: row.uses,
            read_again: is_group_by(&[Grouping::File]).then_some(row.read_again.len()),
            never_called: is_group_by(&[Grouping::Tool, Grouping::Server])
                .then_some(row.never_called),
            name: key
                .filter(|_| by == Grouping::Kind)
                .map_or(row.name, Into::into),
        }
    }
}
