//! Tables and JSON on standard output. Text from a log never reaches the terminal as control codes.

use std::io::{self, BufWriter, StdoutLock, Write};

use comfy_table::{CellAlignment, Table, presets};
use ctxview_core::model::Tokens;
use serde::Serialize;

const SCHEMA: u32 = 1;

pub struct Output {
    pub wants_json: bool,
    out: BufWriter<StdoutLock<'static>>,
}

impl Output {
    pub fn new(wants_json: bool) -> Self {
        Self {
            wants_json,
            out: BufWriter::new(io::stdout().lock()),
        }
    }

    pub fn json(&mut self, body: impl Serialize) -> io::Result<()> {
        #[derive(Serialize)]
        struct Versioned<T> {
            schema: u32,
            #[serde(flatten)]
            body: T,
        }
        serde_json::to_writer(
            &mut self.out,
            &Versioned {
                schema: SCHEMA,
                body,
            },
        )?;
        writeln!(self.out)
    }

    pub fn line(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.out, "{}", inert(text))
    }

    /// A heading that starts with `>` marks a column of numbers, which is set flush right.
    pub fn table(
        &mut self,
        headings: &[&str],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> io::Result<()> {
        let mut table = Table::new();
        table.load_style(presets::NOTHING).set_header(
            headings
                .iter()
                .map(|heading| heading.trim_start_matches('>')),
        );
        for row in rows {
            table.add_row(row.iter().map(|cell| inert(cell)));
        }
        for (column, heading) in table.column_iter_mut().zip(headings) {
            column.set_padding((0, 2));
            if heading.starts_with('>') {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        writeln!(self.out, "{}", table.trim_fmt())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }
}

pub fn warn(message: &str) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "ctxview: {}", inert(message));
}

pub fn signed_estimate(tokens: i64) -> String {
    format!(
        "≈{}{}",
        if tokens < 0 { "-" } else { "" },
        Tokens(tokens.unsigned_abs())
    )
}

fn inert(text: &str) -> String {
    let is_code = |c: char| c.is_control() && c != '\n' && c != '\t';
    text.replace("\r\n", "\n").replace(is_code, "\u{fffd}")
}
