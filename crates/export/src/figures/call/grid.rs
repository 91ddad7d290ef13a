//! Where each token lies on the slide: in columns of lines, with the same area for every token.

use std::ops::Range;

use crate::figures::slide::{LEFT, RIGHT};

pub const TOP: f64 = 218.0;
pub const HEIGHT: f64 = 720.0;
/// The room beside a column for its names.
pub const MARGIN: f64 = 390.0;
/// The band before a column that gives each line's colour and pattern.
pub const EDGE: f64 = 10.0;
/// The room before the band, for the marks of prompts.
const GUTTER: f64 = 20.0;

/// The area of a usual token, in squares of its line's height.
const TOKEN_SHAPE: f64 = 2.1;
const LINE_HEIGHTS: (f64, f64) = (3.0, 40.0);
const LOWEST_LINE_WITH_TEXT: f64 = 4.0;
/// Rounding errors below this share of a line start no further line.
const SLACK: f64 = 1e-9;

pub struct Grid {
    pub columns: usize,
    /// Of one column.
    pub lines: usize,
    pub width: f64,
    /// A whole number, so that neighbouring lines neither overlap nor leave a gap.
    pub line_height: f64,
    pitch: f64,
    tokens_per_line: f64,
}

/// The part of some tokens that lies on one line. Lines are numbered on through the columns.
#[derive(Clone, Copy)]
pub struct Cell {
    pub line: usize,
    /// From the line's start, in pixels.
    pub offset: f64,
    pub width: f64,
}

impl Grid {
    pub fn new(capacity: f64, columns: usize) -> Self {
        let pitch = ((RIGHT - LEFT + GUTTER) / columns as f64).floor();
        let width = pitch - GUTTER - EDGE - MARGIN;
        let fitting = (columns as f64 * width * HEIGHT / capacity / TOKEN_SHAPE).sqrt();
        let line_height = fitting.round().clamp(LINE_HEIGHTS.0, LINE_HEIGHTS.1);
        let lines = (HEIGHT / line_height) as usize;
        Self {
            columns,
            lines,
            width,
            line_height,
            pitch,
            tokens_per_line: capacity / (columns * lines) as f64,
        }
    }

    pub fn has_text(&self) -> bool {
        self.line_height >= LOWEST_LINE_WITH_TEXT
    }

    pub fn left(&self, column: usize) -> f64 {
        LEFT + EDGE + column as f64 * self.pitch
    }

    pub fn tokens_in(&self, column: usize) -> Range<f64> {
        let start = |column: usize| (column * self.lines) as f64 * self.tokens_per_line;
        start(column)..start(column + 1)
    }

    /// The top left corner of a line.
    pub fn corner(&self, line: usize) -> (f64, f64) {
        let y = TOP + (line % self.lines) as f64 * self.line_height;
        (self.left(line / self.lines), y)
    }

    pub fn area(&self, cell: Cell) -> [f64; 4] {
        let (left, y) = self.corner(cell.line);
        [left + cell.offset, y, cell.width, self.line_height]
    }

    pub fn cells(&self, tokens: &Range<f64>) -> impl Iterator<Item = Cell> + use<> {
        let last = (self.columns * self.lines) as f64;
        let [from, to] = [tokens.start, tokens.end].map(|it| (it / self.tokens_per_line).min(last));
        let lines = (from + SLACK) as usize..(to - SLACK).ceil() as usize;
        let width = self.width;
        let cell = move |line: usize| {
            let [start, end] = [from, to].map(|it| (it - line as f64).clamp(0.0, 1.0));
            Cell {
                line,
                offset: start * width,
                width: (end - start) * width,
            }
        };
        lines.map(cell).filter(|cell| cell.width > 0.0)
    }

    /// How far down a column the middle of these tokens is, as far as they are in it.
    pub fn middle(&self, column: usize, tokens: &Range<f64>) -> f64 {
        let start = self.tokens_in(column).start;
        let last = self.lines as f64 - 0.5;
        let line = |token: f64| ((token - start) / self.tokens_per_line).clamp(0.0, last);
        let middle = (line(tokens.start) + line(tokens.end)) / 2.0;
        (middle.floor() + 0.5) * self.line_height
    }

    /// An SVG path around these tokens.
    pub fn outline(&self, tokens: &Range<f64>) -> String {
        let cells: Vec<_> = self.cells(tokens).collect();
        let touch = |above: &Cell, below: &Cell| {
            !below.line.is_multiple_of(self.lines) && above.offset < below.width
        };
        let shapes = cells.chunk_by(touch).map(|cells| {
            let [start, top, width, line] = self.area(cells[0]);
            let [left, low, length, _] = self.area(cells[cells.len() - 1]);
            let (right, end) = (start + width, left + length);
            let (high, bottom) = (top + line, low + line);
            format!(
                "M{start:.1} {top}H{right:.1}V{low}H{end:.1}V{bottom}H{left:.1}V{high}H{start:.1}z"
            )
        });
        shapes.collect()
    }

    /// An SVG path around each column, down to the line that holds the token before `end`.
    pub fn frame(&self, end: f64) -> String {
        let cells: Vec<_> = self.cells(&(0.0..end)).collect();
        let frames = cells.chunks(self.lines).map(|cells| {
            let (left, top) = self.corner(cells[0].line);
            let (right, height) = (left + self.width, cells.len() as f64 * self.line_height);
            format!("M{} {top}H{right}v{height}H{}z", left - EDGE, left - EDGE)
        });
        frames.collect()
    }

    /// An SVG path across a column, between the tokens before `token` and those after it.
    pub fn boundary(&self, token: f64) -> String {
        let Some(last) = self.cells(&(0.0..token)).last() else {
            return String::new();
        };
        let [left, top, length, line] = self.area(last);
        let path = format!("M{} {}H{:.1}", left - EDGE, top + line, left + length);
        match length < self.width - 1.0 {
            true => format!("{path}V{top}H{}", left + self.width),
            false => path,
        }
    }
}
