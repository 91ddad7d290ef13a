//! The coloured areas of a call, in a number of boxes that does not grow with the call.

use std::ops::Range;

use ctxview_core::model::Category;
use ctxview_views::palette::Paint;

use super::grid::{Cell, EDGE, Grid};
use super::pieces::Piece;
use crate::figures::slide::Slide;

/// On a line with more boxes, each paint gets one box of their whole width.
const MOST_BOXES_IN_A_LINE: usize = 8;
/// How much of its colour a piece has under text, and without any.
const STRENGTH_UNDER_TEXT: f64 = 0.48;
const STRENGTH: f64 = 0.8;
/// Kinds that share a hue differ in strength, and by the pattern at the column's edge.
const TEXTURED_SHARE: f64 = 0.55;

/// A line's paints from left to right, with their widths.
type Line = Vec<(Paint, f64)>;

/// The paints that keep their whole colour, so that text on them is white.
pub fn is_dark(paint: Paint) -> bool {
    [Paint::ROLE_LABELS, Paint::of(Category::User)].contains(&paint)
}

pub fn draw(slide: &mut Slide, grid: &Grid, pieces: &[Piece], has_text: bool) {
    let mut lines = lines_of(grid, pieces);
    // Text stays where its piece is, so the colours under it must too.
    for line in lines.iter_mut().filter(|_| !has_text) {
        gather(line);
    }
    for paint in Paint::all() {
        let (mut boxes, mut edges) = (Vec::new(), Vec::new());
        for (line, parts) in lines.iter().enumerate() {
            let mut offset = 0.0;
            for &(own, width) in parts {
                if own == paint {
                    add_box(
                        &mut boxes,
                        grid.area(Cell {
                            line,
                            offset,
                            width,
                        }),
                    );
                }
                offset += width;
            }
            if widest(parts) == Some(paint) {
                add_box(&mut edges, edge_of(grid, line));
            }
        }
        match [Paint::REMAINDER, Paint::DIFFERENCE].contains(&paint) || is_dark(paint) {
            true => slide.painted_boxes(paint.key, &boxes, paint),
            false => slide.tinted_boxes(paint.key, &boxes, paint.colour, strength(paint, has_text)),
        }
        slide.painted_boxes("edge", &edges, paint);
    }
}

/// Room that holds no token, in one colour.
pub fn draw_room(
    slide: &mut Slide,
    grid: &Grid,
    name: &'static str,
    tokens: &Range<f64>,
    colour: &'static str,
) {
    let (mut boxes, mut edges) = (Vec::new(), Vec::new());
    for cell in grid.cells(tokens) {
        add_box(&mut boxes, grid.area(cell));
        if cell.offset == 0.0 {
            add_box(&mut edges, edge_of(grid, cell.line));
        }
    }
    slide.tinted_boxes(name, &boxes, colour, 1.0);
    slide.tinted_boxes("edge", &edges, colour, 1.0);
}

fn strength(paint: Paint, has_text: bool) -> f64 {
    let strength = if has_text {
        STRENGTH_UNDER_TEXT
    } else {
        STRENGTH
    };
    strength * paint.texture.map_or(1.0, |_| TEXTURED_SHARE)
}

fn edge_of(grid: &Grid, line: usize) -> [f64; 4] {
    let (left, y) = grid.corner(line);
    [left - EDGE, y, EDGE, grid.line_height]
}

fn widest(line: &Line) -> Option<Paint> {
    let widest = line.iter().max_by(|one, other| one.1.total_cmp(&other.1));
    widest.map(|(paint, _)| *paint)
}

fn lines_of(grid: &Grid, pieces: &[Piece]) -> Vec<Line> {
    let mut lines = vec![Line::new(); grid.columns * grid.lines];
    for piece in pieces {
        for cell in grid.cells(&piece.tokens) {
            let line = &mut lines[cell.line];
            match line.last_mut() {
                Some((paint, width)) if *paint == piece.paint() => *width += cell.width,
                _ => line.push((piece.paint(), cell.width)),
            }
        }
    }
    lines
}

fn gather(line: &mut Line) {
    if line.len() <= MOST_BOXES_IN_A_LINE {
        return;
    }
    for (paint, width) in std::mem::take(line) {
        match line.iter_mut().find(|(other, _)| *other == paint) {
            Some((_, sum)) => *sum += width,
            None => line.push((paint, width)),
        }
    }
}

/// A box that continues the last one downwards makes that one higher.
fn add_box(boxes: &mut Vec<[f64; 4]>, area: [f64; 4]) {
    let is_near = |one: f64, other: f64| (one - other).abs() < 0.001;
    let [x, y, width, height] = area;
    match boxes.last_mut() {
        Some([left, top, across, down])
            if is_near(*left, x) && is_near(*across, width) && *top + *down == y =>
        {
            *down += height;
        }
        _ => boxes.push(area),
    }
}
