//! Columns whose heading is a sensitive name, in CSV files and in the tables that databases print.

use std::ops::Range;

use super::assigned::Assigned;
use super::names::Meaning;
use super::value::{Syntax, Value};
use crate::mask::span::Span;

const SEPARATORS: [char; 4] = ['|', '\t', ';', ','];
const LONGEST_HEADINGS: usize = 400;

struct Table<'a> {
    separator: char,
    columns: Vec<(&'a str, Option<Meaning>)>,
}

pub fn find(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut table: Option<Table> = None;
    let mut start = 0;
    for line in text.split('\n') {
        let is_rule =
            !line.is_empty() && !line.contains(char::is_alphabetic) && line.contains("--");
        let row = table
            .as_ref()
            .map(|table| (table, cells(line, table.separator)));
        match row.filter(|(table, cells)| table.fits(cells.len())) {
            _ if is_rule => {}
            Some((table, cells)) => {
                for (cell, (name, meaning)) in cells.into_iter().zip(&table.columns) {
                    let value = Value::exactly(text, start + cell.start..start + cell.end);
                    let syntax = Syntax::Literal;
                    let assigned = meaning.map(|meaning| Assigned {
                        name,
                        meaning,
                        syntax,
                        value,
                    });
                    spans.extend(assigned.and_then(|it| it.private_part()));
                }
            }
            None => table = Table::headed_by(line),
        }
        start += line.len() + 1;
    }
    spans
}

impl<'a> Table<'a> {
    /// Where spaces separate the cells, the last one may have spaces of its own.
    fn fits(&self, cells: usize) -> bool {
        cells == self.columns.len() || (self.separator == ' ' && cells > self.columns.len())
    }

    fn headed_by(line: &'a str) -> Option<Self> {
        let is_of_heading = |c: char| c.is_alphanumeric() || " \t\r,;|\"_-→%/".contains(c);
        if line.len() > LONGEST_HEADINGS || !line.chars().all(is_of_heading) {
            return None;
        }
        // Programs such as `ps` have headings in capitals, with spaces between them.
        let is_padded = line.contains("  ") && !line.contains(char::is_lowercase);
        let separator = SEPARATORS
            .into_iter()
            .find(|it| without_number(line).contains(*it))
            .or(is_padded.then_some(' '))?;
        // Prose and lists in code have a space after the comma, or end with one.
        let is_list = line.contains(", ") || line.trim_end().ends_with([',', ';']);
        let headings: Vec<_> = cells(line, separator)
            .into_iter()
            .map(|cell| &line[cell])
            .collect();
        let is_label = |heading: &&str| heading.split(' ').count() <= 4;
        if is_list
            || headings.iter().filter(|it| !it.is_empty()).count() < 2
            || !headings.iter().all(is_label)
        {
            return None;
        }
        let columns: Vec<_> = headings
            .into_iter()
            .map(|heading| (heading, Meaning::of(heading)))
            .collect();
        let is_sensitive = columns.iter().any(|(_, meaning)| meaning.is_some());
        is_sensitive.then_some(Self { separator, columns })
    }
}

/// A line without the number that a tool put before it.
fn without_number(line: &str) -> &str {
    let after_digits = line
        .trim_start()
        .trim_start_matches(|c: char| c.is_ascii_digit());
    let is_padded = line.starts_with(' ');
    let rest = after_digits.strip_prefix('→');
    rest.or(after_digits.strip_prefix('\t').filter(|_| is_padded))
        .unwrap_or(line)
}

/// The places of a line's cells, without their padding and quotes.
fn cells(line: &str, separator: char) -> Vec<Range<usize>> {
    let mut start = line.len() - without_number(line).len();
    let mut is_quoted = false;
    let splits = |c: char| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    };
    let padding = [' ', '"', '\r', '`'];
    let place = |cell: &str| {
        let first = start + cell.len() - cell.trim_start_matches(padding).len();
        start += cell.len() + 1;
        first..first + cell.trim_matches(padding).len()
    };
    let cells = without_number(line).split(splits).map(place);
    cells
        .filter(|cell| separator != ' ' || !cell.is_empty())
        .collect()
}
