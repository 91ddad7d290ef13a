//! The text in a call's areas. Each piece's is spread evenly over its lines.

use ctxview_core::Analysis;
use ctxview_core::mask::MaskedText;
use ctxview_views::texts;

use super::areas::is_dark;
use super::grid::Grid;
use super::pieces::{Kind, Piece};
use crate::figures::slide::{PAPER, PLAIN, Slide};

/// How far letters are narrowed or widened to fill their piece. Past that, a text is cut or ends early.
const STRETCH: (f64, f64) = (0.45, 1.35);
/// As shares of a line's height.
const LETTER_SIZE: f64 = 0.9;
const BASELINE: f64 = 0.8;

pub fn draw(slide: &mut Slide, grid: &Grid, piece: &Piece, analysis: &Analysis) {
    let text = match piece.kind {
        Kind::Block(id, _) => texts(analysis, &[id]).remove(0).map(on_one_line),
        Kind::RoleLabel(id) => MaskedText::from(analysis.thread().block(id).role.key()),
        Kind::Unlogged | Kind::Difference => return,
    };
    let mut style = PLAIN.sized(LETTER_SIZE * grid.line_height);
    if is_dark(piece.paint()) {
        style = style.coloured(PAPER);
    }
    let widths: Vec<_> = slide.widths(style, &text).collect();
    let room: f64 = grid.cells(&piece.tokens).map(|cell| cell.width).sum();
    let stretch = (room / widths.iter().sum::<f64>()).clamp(STRETCH.0, STRETCH.1);

    let mut letters = text
        .chars()
        .zip(widths.iter().map(|it| it * stretch))
        .peekable();
    let (mut end, mut left_over) = (0, 0.0);
    for cell in grid.cells(&piece.tokens) {
        let (start, mut filled) = (end, 0.0);
        left_over += cell.width;
        // A letter goes on the line that has room for its middle.
        while let Some((letter, width)) =
            letters.next_if(|(_, width)| filled + width / 2.0 < left_over)
        {
            end += letter.len_utf8();
            filled += width;
        }
        left_over -= filled;
        let [x, y, width, height] = grid.area(cell);
        let length = if letters.peek().is_some() {
            width
        } else {
            filled.min(width)
        };
        slide.stretched(
            (x, y + BASELINE * height),
            length,
            style,
            text.slice(start..end),
        );
    }
}

/// Each run of white space becomes a space or, if it ends a line, an arrow.
fn on_one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '\n' if !line.ends_with('↵') => line.push('↵'),
            _ if !letter.is_whitespace() && !letter.is_control() => line.push(letter),
            '\r' => {}
            _ if !line.ends_with([' ', '↵']) => line.push(' '),
            _ => {}
        }
    }
    line
}
