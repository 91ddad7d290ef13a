//! Many formats, one model. A reader knows one format and yields threads; nothing after it knows
//! the format. Adding a harness takes one module and one line in [`FORMATS`].

mod align;
mod capture;
mod claude_code;
mod codex;
mod copilot;
pub mod database;
pub mod decode;
pub mod framing;
mod gemini;
mod har;
mod hermes;
mod json;
pub mod lesson;
mod opencode;
mod opencode2;
mod outline;
mod paths;
mod pi;
mod project_context;
mod raw_bodies;
mod record;
pub mod shares;
mod stored;
mod wire;
mod workshop;

use std::path::{Path, PathBuf};

use ctxview_core::model::{Problem, Thread};
use serde_json::Value;

pub use outline::{Outline, Skimmer};
pub use record::{parse_record, parse_record_without};
pub use wire::form::form_of;

/// In the order in which they are tried.
pub static FORMATS: &[&Format] = &[
    &lesson::FORMAT,
    &claude_code::FORMAT,
    &pi::FORMAT,
    &hermes::FORMAT,
    &opencode2::FORMAT,
    &opencode::FORMAT,
    &codex::FORMAT,
    &gemini::FORMAT,
    &copilot::FORMAT,
    &project_context::FORMAT,
    &har::FORMAT,
    &raw_bodies::FORMAT,
    &capture::FORMAT,
    &workshop::FORMAT,
];

type MakeSkimmer = fn(&Path) -> Box<dyn Skimmer>;

pub struct Format {
    /// The stable name in JSON output.
    pub name: &'static str,
    /// What a file of this format is, for messages.
    pub description: &'static str,
    recognises: fn(&Value) -> bool,
    /// The path is for formats that look into neighbouring files.
    reader: fn(&Path) -> Box<dyn Reader>,
    /// For formats whose files are too large to read whole just to list them.
    skimmer: Option<MakeSkimmer>,
    /// For harnesses that keep a database. Their records are those of its export.
    tables: Option<database::Tables>,
    /// The folders in which the harness keeps its logs.
    pub usual_places: fn(&Places) -> Vec<PathBuf>,
}

impl Format {
    pub fn reader(&self, path: &Path) -> Box<dyn Reader> {
        (self.reader)(path)
    }

    pub fn skimmer(&self, path: &Path) -> Box<dyn Skimmer> {
        match self.skimmer {
            Some(skimmer) => skimmer(path),
            None => Box::new(outline::ReadingSkimmer::new(self.reader(path))),
        }
    }
}

/// What discovery knows about the user's machine.
pub struct Places<'a> {
    /// The user's home folder or, on Windows, one of their WSL homes.
    pub home: &'a Path,
    /// Looks up an environment variable that holds a path.
    pub variable: &'a dyn Fn(&str) -> Option<PathBuf>,
}

/// Builds threads from a file's records, one record at a time.
///
/// The threads depend on the records alone, never on how they were batched. So following a file as
/// it grows gives the same session as reading it whole.
pub trait Reader: Send {
    /// An error costs this record only, and is shown to the user with the line's number.
    fn read(&mut self, record: Value, line: u32) -> Result<(), String>;

    /// Fields of a record that it never looks at, so that they need not be parsed.
    fn unused_fields(&self) -> &'static [&'static str] {
        &[]
    }

    /// Called when the records at hand are used up, to work out what is not yet sent.
    fn pause(&mut self) {}

    /// What is wrong with the records so far taken together, which later ones may yet put right.
    fn problems(&self) -> Vec<Problem> {
        Vec::new()
    }

    /// Other files that it has read from. When one changes, the log is read again.
    fn side_files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The main thread first, without an id.
    fn threads(&self) -> Vec<(Option<&str>, &Thread)>;
}
