//! Tables and JSON on standard output. Text from a log never reaches the terminal as control codes.

use std::io::{self, BufWriter, StdoutLock, Write};

use ctxview_core::model::Tokens;
use ctxview_session::Session;
use serde::Serialize;

use crate::table::Table;

const SCHEMA: u32 = 1;
const BUFFER_BYTES: usize = 64 * 1024;

pub struct Output {
    pub wants_json: bool,
    out: BufWriter<StdoutLock<'static>>,
}

impl Output {
    pub fn new(wants_json: bool) -> Self {
        Self {
            wants_json,
            out: BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock()),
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
        writeln!(self.out, "{}", inert(text.to_owned()))
    }

    pub fn title(&mut self, session: &Session) -> io::Result<()> {
        let title = session.thread().title.as_deref().unwrap_or("Untitled");
        self.line(&format!("{title} ({})\n", session.log().format()))
    }

    /// A heading that starts with `>` marks a column of numbers, which is set flush right.
    pub fn table(
        &mut self,
        headings: &[&str],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> io::Result<()> {
        let mut table = Table::new(headings);
        for row in rows {
            table.add_row(row.into_iter().map(inert).collect());
        }
        table.write(&mut self.out)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }
}

pub fn warn(message: &str) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "ctxview: {}", inert(message.to_owned()));
}

pub fn signed_estimate(tokens: i64) -> String {
    format!(
        "≈{}{}",
        if tokens < 0 { "-" } else { "" },
        Tokens(tokens.unsigned_abs())
    )
}

fn inert(text: String) -> String {
    let is_code = |c: char| c.is_control() && c != '\n' && c != '\t';
    if !text.contains(is_code) {
        return text;
    }
    text.replace("\r\n", "\n").replace(is_code, "\u{fffd}")
}
