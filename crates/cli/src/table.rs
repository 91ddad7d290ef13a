//! Lines cells up in columns.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

const COLUMN_GAP: usize = 2;

/// The cells are kept in one string, as a long session has a hundred thousand of them.
#[derive(Default)]
pub struct Table {
    columns: Vec<Column>,
    text: String,
    cells: Vec<Cell>,
    /// How many cells each line has.
    lines: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Column {
    width: usize,
    is_flush_right: bool,
}

struct Cell {
    bytes: usize,
    width: usize,
}

impl Column {
    fn under(heading: &str) -> Self {
        Self {
            width: 1,
            is_flush_right: heading.starts_with('>'),
        }
    }
}

impl Table {
    pub fn new(headings: &[&str]) -> Self {
        let mut table = Self {
            columns: headings.iter().copied().map(Column::under).collect(),
            ..Self::default()
        };
        table.add_line(headings.iter().map(|it| it.trim_start_matches('>')));
        table
    }

    /// A row takes as many lines as its tallest cell.
    pub fn add_row(&mut self, row: Vec<String>) {
        if !row.iter().any(|cell| cell.contains('\n')) {
            return self.add_line(row.iter().map(String::as_str));
        }
        let mut cells: Vec<_> = row.iter().map(|cell| cell.split('\n').peekable()).collect();
        while cells.iter_mut().any(|cell| cell.peek().is_some()) {
            self.add_line(cells.iter_mut().map(|cell| cell.next().unwrap_or_default()));
        }
    }

    fn add_line<'a>(&mut self, line: impl ExactSizeIterator<Item = &'a str>) {
        if self.columns.len() < line.len() {
            self.columns.resize(line.len(), Column::under(""));
        }
        self.lines.push(line.len());
        for (text, column) in line.zip(&mut self.columns) {
            let (bytes, width) = (text.len(), text.width());
            column.width = column.width.max(width);
            self.text.push_str(text);
            self.cells.push(Cell { bytes, width });
        }
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let widest = self.columns.iter().map(|column| column.width).max();
        let spaces = " ".repeat(widest.unwrap_or(0) + COLUMN_GAP);
        let (mut cells, mut rest) = (self.cells.iter(), self.text.as_str());
        let mut line = String::new();
        for &length in &self.lines {
            line.clear();
            for (column, cell) in self.columns[..length].iter().zip(&mut cells) {
                let text;
                (text, rest) = rest.split_at(cell.bytes);
                let spare = column.width - cell.width;
                let before = if column.is_flush_right { spare } else { 0 };
                line.extend([
                    &spaces[..before],
                    text,
                    &spaces[..spare - before + COLUMN_GAP],
                ]);
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
