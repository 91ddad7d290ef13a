//! One call: the gauge, the sequence and the tenant table.

use ctxview_core::model::{Category, Role, Tokens};
use ctxview_core::text::{estimate, share};
use ctxview_views::CallBar;
use ctxview_views::{BlockView, RemainderView};

use super::paint::{self, HATCH, INK, PAPER};
use super::slide::{BOLD, BOTTOM, HUGE, LEFT, PLAIN, RIGHT, SMALL, Slide, Type};
use crate::matter::Matter;

const TOP: f64 = 375.0;
const PITCH: f64 = 47.0;
const MOST_ROWS: usize = ((BOTTOM - TOP) / PITCH) as usize + 1;
const HEAD_ROWS: usize = 5;
const SEQUENCE_END: f64 = 1080.0;
const TABLE_START: f64 = 1170.0;

struct Row {
    /// Where a message starts.
    role: Option<Role>,
    /// None for a fold.
    category: Option<Category>,
    label: String,
    tokens: Tokens,
    blocks: usize,
}

pub fn draw(matter: &Matter) -> Slide {
    let (call, account) = matter.chosen();
    let corner = format!("Call {} of {}", matter.call + 1, matter.accounts.len());
    let footnote = match RemainderView::of(call, account) {
        Some(remainder) => format!(
            "≈ marks an estimate. {}: {}.",
            remainder.name(),
            remainder.note
        ),
        None => "≈ marks an estimate.".into(),
    };
    let mut slide = Slide::new(matter.title(), &corner, &footnote);
    draw_gauge(&mut slide, matter);
    for (row, place) in folded(rows(&matter.blocks())).iter().zip(0..) {
        draw_row(&mut slide, row, TOP + PITCH * f64::from(place));
    }
    draw_tenants(&mut slide, matter);
    slide
}

fn draw_gauge(slide: &mut Slide, matter: &Matter) {
    let runs =
        CallBar::of(matter.session.analysis(), matter.call).map_or(Vec::new(), |bar| bar.runs);
    let length: Tokens = runs.iter().map(|run| run.tokens).sum();
    let limit = matter.limits[matter.call];
    slide.text(
        (LEFT, 195.0),
        HUGE,
        &format!("{} tokens", matter.total(matter.call)),
    );
    if let Some(limit) = limit {
        let words = format!(
            "{} of a window of {}, {}",
            share(matter.chosen().1.tokens, limit.window),
            limit.window,
            limit.source.key()
        );
        slide.text((RIGHT, 195.0), PLAIN.right(), &words);
    }
    let scale = limit.map_or(length, |limit| limit.window.max(length));
    let parts = runs
        .iter()
        .map(|run| (run.category.map_or(HATCH, paint::of), run.tokens.0));
    slide.strip([LEFT, 222.0, RIGHT - LEFT, 72.0], scale.0, parts);
}

/// The tool definitions share one row.
fn rows(blocks: &[BlockView]) -> Vec<Row> {
    let are_tools =
        |a: &BlockView, b: &BlockView| [a.category, b.category] == [Category::ToolDefinitions; 2];
    let mut role = None;
    let row = |run: &[BlockView]| {
        let first = &run[0];
        let is_new_message = role.replace(first.role) != Some(first.role) || first.opens_message;
        Row {
            role: is_new_message.then_some(first.role),
            category: Some(first.category),
            label: match run.len() {
                1 => first.label.to_string(),
                tools => format!("{tools} tool definitions"),
            },
            tokens: run.iter().map(|block| block.tokens).sum(),
            blocks: run.len(),
        }
    };
    blocks.chunk_by(are_tools).map(row).collect()
}

/// The head and the newest rows stay.
fn folded(mut rows: Vec<Row>) -> Vec<Row> {
    if rows.len() > MOST_ROWS {
        let middle = HEAD_ROWS..HEAD_ROWS + rows.len() - MOST_ROWS + 1;
        let hidden: Vec<_> = rows.drain(middle).collect();
        let blocks = hidden.iter().map(|row| row.blocks).sum();
        if let Some(next) = rows.get_mut(HEAD_ROWS) {
            next.role = next.role.or(hidden.iter().rev().find_map(|row| row.role));
        }
        let fold = Row {
            role: None,
            category: None,
            label: format!("… {} more blocks", Tokens(blocks as u64)),
            tokens: hidden.iter().map(|row| row.tokens).sum(),
            blocks,
        };
        rows.insert(HEAD_ROWS, fold);
    }
    rows
}

fn draw_row(slide: &mut Slide, row: &Row, y: f64) {
    if let Some(role) = row.role {
        slide.fill([LEFT, y - 30.0, 180.0, 39.0], INK);
        let style = Type {
            size: 28.0,
            colour: PAPER,
            ..BOLD
        };
        slide.text(
            (LEFT + 90.0, y - 1.0),
            style.centred(),
            &format!("[{}]", role.key()),
        );
    }
    if let Some(category) = row.category {
        slide.swatch((LEFT + 198.0, y), paint::of(category));
    }
    let start = LEFT + 246.0;
    slide.clipped((start, y), SEQUENCE_END - start - 130.0, PLAIN, &row.label);
    slide.text((SEQUENCE_END, y), PLAIN.right(), &estimate(row.tokens));
}

fn draw_tenants(slide: &mut Slide, matter: &Matter) {
    let (call, account) = matter.chosen();
    let whole = account.tokens.max(account.tally.sum());
    let tenants = matter.tenants().into_iter();
    let mut lines: Vec<_> = tenants
        .map(|(tenant, tokens)| {
            (
                paint::of_tenant(&tenant),
                tenant.name,
                estimate(tokens),
                share(tokens, whole),
            )
        })
        .collect();
    if let Some(remainder) = RemainderView::of(call, account) {
        let size = |tokens: i64| Tokens(tokens.unsigned_abs());
        let (figure, part) = match remainder.tokens {
            None => ("unknown".into(), String::new()),
            Some(tokens @ ..0) => (format!("≈−{}", size(tokens)), String::new()),
            Some(tokens) => (estimate(size(tokens)), share(size(tokens), whole)),
        };
        lines.push((HATCH, remainder.name(), figure, part));
    }
    slide.text((TABLE_START, TOP), BOLD, "Who is in the window");
    for ((paint, name, figure, part), place) in lines.iter().zip(1..) {
        let y = TOP + PITCH * f64::from(place);
        slide.rule(TABLE_START, RIGHT, y - 35.0);
        slide.swatch((TABLE_START, y), paint);
        slide.text((TABLE_START + 48.0, y), PLAIN, name);
        slide.text((RIGHT - 130.0, y), PLAIN.right(), figure);
        slide.text((RIGHT, y), SMALL.right(), part);
    }
}
