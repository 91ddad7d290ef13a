//! One call as the app's Whole picture: the window as a page of columns, on which area is tokens.

mod areas;
mod grid;
mod lettering;
mod margin;
mod pieces;
mod runs;

use ctxview_core::mask::{MaskedText, Privacy};
use ctxview_core::masked_format;
use ctxview_core::model::{Category, Tokens};
use ctxview_core::text::total;
use ctxview_views::palette::Paint;

use self::grid::{EDGE, Grid, TOP};
use self::margin::Label;
use self::pieces::{Kind, Piece, grid_of, pieces_of};
use super::slide::{ALERT, HUGE, INK, LEFT, LINE, PAPER, PLAIN, RIGHT, SMALL, Slide, Stroke};
use crate::input::ExportInput;

const TOTAL_Y: f64 = 165.0;
const LEGEND_Y: f64 = 974.0;
const RESERVE_COLOUR: &str = "#e7e7e2";

/// Whether the figure holds the blocks' text, and not only their names.
pub fn has_text(input: &ExportInput) -> bool {
    input.request.privacy != Privacy::Structure && grid_of(&input.analysis, input.call).has_text()
}

pub fn draw(slide: &mut Slide, input: &ExportInput) {
    let grid = grid_of(&input.analysis, input.call);
    let pieces = pieces_of(&input.analysis, input.call);
    let end = pieces.last().map_or(0.0, |piece| piece.tokens.end);
    let has_text = has_text(input);

    draw_headings(slide, input);
    let notes = draw_window(slide, &grid, end, input);
    areas::draw(slide, &grid, &pieces, has_text);
    for piece in pieces.iter().filter(|_| has_text) {
        lettering::draw(slide, &grid, piece, &input.analysis);
    }
    for column in 0..grid.columns {
        margin::draw(slide, &grid, column, &pieces, &notes, input);
    }
    if let Some(limit) = input.limit().filter(|limit| limit.over > Tokens::ZERO) {
        let path = grid.boundary(limit.window.0 as f64);
        slide.stroke("limit", &path, Stroke::solid(ALERT, 5.0));
    }
    if !input.is_text() {
        draw_marks(slide, &grid, &pieces, end);
        draw_legend(slide, &pieces);
    }
}

fn draw_headings(slide: &mut Slide, input: &ExportInput) {
    let corner = match input.is_text() {
        true => masked_format!(
            "Tokenizer: {}",
            input
                .analysis
                .thread()
                .latest_family()
                .calibration()
                .encoding
                .name()
        ),
        false => masked_format!("Call {} of {}", input.call + 1, input.calls().len()),
    };
    let mut footnote = vec![MaskedText::from("Area is tokens.")];
    footnote.extend((!input.analysis.is_exact()).then(|| "≈ marks an estimate.".into()));
    let remainders = input.remainders().into_iter();
    footnote.extend(remainders.map(|it| masked_format!("{}: {}.", it.name, it.note)));
    slide.headings(input.title(), corner, MaskedText::join(footnote, " "));

    let size = input.total(input.call);
    let unit = match input.limit() {
        Some(limit) => masked_format!("tokens of {} ({})", limit.window, limit.source.key()),
        None => "tokens".into(),
    };
    let after_size = LEFT + slide.width(HUGE, &size) + 16.0;
    slide.text((LEFT, TOTAL_Y), HUGE, size);
    slide.text((after_size, TOTAL_Y), PLAIN, unit);
    if input.call > 0 {
        let growth = input.account().growth;
        let size = |tokens| total(tokens, growth.reported || input.analysis.is_exact());
        let words = masked_format!(
            "{} new · {} sent again",
            size(growth.new),
            size(growth.sent_again)
        );
        slide.text((RIGHT, TOTAL_Y), PLAIN.right(), words);
    }
}

/// Draws the empty page, and gives the labels of what lies beyond the call's `end`.
fn draw_window(slide: &mut Slide, grid: &Grid, end: f64, input: &ExportInput) -> Vec<Label> {
    let window = input.limit().map_or(0.0, |limit| limit.window.0 as f64);
    for column in 0..grid.columns {
        let (left, start) = (grid.left(column) - EDGE, grid.tokens_in(column).start);
        if start >= window.max(end) {
            break;
        }
        let ruler = masked_format!(
            "{}{}",
            if column == 0 { "token " } else { "" },
            Tokens(start.round() as u64)
        );
        slide.text((left, TOP - 9.0), SMALL.sized(24.0), ruler);
    }

    let mut notes = Vec::new();
    if !input.is_text() {
        notes.push(Label::new(
            end..end,
            "Sent up to here",
            input.total(input.call),
        ));
    }
    let Some(limit) = input.limit() else {
        return notes;
    };
    let size = |tokens| {
        total(
            tokens,
            input.is_reported(input.call) || input.analysis.is_exact(),
        )
    };
    let reserve = end.max(window - limit.reserve.0 as f64)..window;
    if end < reserve.start {
        notes.push(Label::new(end..reserve.start, "Free", size(limit.free)));
    }
    areas::draw_room(slide, grid, "reserve", &reserve, RESERVE_COLOUR);
    if !reserve.is_empty() {
        notes.push(Label::new(
            reserve,
            "For the reply",
            total(limit.reserve, true),
        ));
    }
    if limit.over > Tokens::ZERO {
        notes.push(Label::new(
            window..window,
            "Window ends",
            masked_format!("{} over", size(limit.over)),
        ));
    }
    slide.stroke("window", &grid.frame(window), Stroke::solid(LINE, 2.0));
    notes
}

/// A wedge at each prompt, an outline around what is new, and a dashed line where what is sent ends.
fn draw_marks(slide: &mut Slide, grid: &Grid, pieces: &[Piece], end: f64) {
    let prompts = pieces.iter().filter(|piece| piece.is_typed);
    let starts = prompts.filter_map(|piece| grid.cells(&piece.tokens).next());
    let mut lines: Vec<_> = starts.map(|cell| cell.line).collect();
    lines.dedup();
    for (left, top) in lines.into_iter().map(|line| grid.corner(line)) {
        let tip = (left - EDGE - 2.0, top + grid.line_height / 2.0);
        slide.wedge(tip, Paint::of(Category::User).colour);
    }

    let runs = pieces.chunk_by(|one, next| one.is_new == next.is_new);
    let outline =
        |run: &[Piece]| grid.outline(&(run[0].tokens.start..run[run.len() - 1].tokens.end));
    let new: String = runs.filter(|run| run[0].is_new).map(outline).collect();
    slide.stroke("new", &new, Stroke::solid(INK, 2.5));
    let frontier = grid.boundary(end);
    slide.stroke("halo", &frontier, Stroke::solid(PAPER, 4.0));
    slide.stroke("frontier", &frontier, Stroke::dashed(INK, 4.0));
}

/// Names each paint on the page, in at most two lines.
fn draw_legend(slide: &mut Slide, pieces: &[Piece]) {
    let mut entries = Vec::new();
    for piece in pieces {
        let name = match piece.kind {
            Kind::RoleLabel(_) => "role label",
            Kind::Block(_, category) => category.noun(),
            Kind::Unlogged => "not in this log",
            Kind::Difference => "difference",
        };
        if !entries.iter().any(|(_, known)| *known == name) {
            entries.push((piece.paint(), name));
        }
    }
    let style = PLAIN.sized(24.0);
    let (mut x, mut y) = (LEFT, LEGEND_Y);
    for (paint, name) in entries {
        let width = 30.0 + slide.width(style, name);
        if x + width > RIGHT {
            (x, y) = (LEFT, y + 33.0);
        }
        slide.strip([x, y - 20.0, 24.0, 24.0], 1, [(paint, 1)]);
        slide.text((x + 30.0, y), style, name);
        x += width + 22.0;
    }
}
