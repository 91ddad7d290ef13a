//! What a format's module provides. Nothing outside that module knows the format by name.

use std::path::{Path, PathBuf};

use ctxview_core::model::{Problem, Thread};
use serde_json::Value;

use crate::database::Tables;
use crate::files::{FileSystem, LogLocation};
use crate::outline::Outline;
use crate::record::parse_records;
use crate::shown_place::ShownPlace;

/// The formats to try, in order.
pub type Formats<'a> = &'a [&'static Format];

type MakeReader = fn(&LogLocation) -> Box<dyn Reader>;
type MakeSkimmer = fn(&LogLocation) -> Box<dyn Skimmer>;

const RECORD_THE_HARNESS: &str = "Start your agent in your project’s folder with this command:";

pub struct Format {
    /// The stable name in JSON output.
    pub name: &'static str,
    /// What a file of this format is, for messages.
    pub description: &'static str,
    /// What a student can do to see the parts that this format leaves out.
    pub how_to_see_the_rest: &'static str,
    /// The command that `ctxview record` is to run for that. The advice leads up to it.
    pub command_to_record: Option<&'static str>,
    /// Whether a record shows that its file is of this format.
    pub recognises: fn(&Value) -> bool,
    pub reader: MakeReader,
    /// For formats whose files are too large to read whole just to list them.
    pub skimmer: Option<MakeSkimmer>,
    /// For harnesses that keep a database. Their records are those of its export.
    pub tables: Option<Tables>,
    /// The folders in which the harness keeps its logs.
    pub usual_places: fn(&Places) -> Vec<PathBuf>,
    pub shown_places: &'static [ShownPlace],
    /// Whether a file or folder in those places is sure to hold no log, and so is never opened.
    pub skips: fn(&Path) -> bool,
    /// The other logs that may hold a log's parent or sub-agents. Listing every log would be slow.
    pub neighbours: fn(&LogLocation) -> Vec<PathBuf>,
}

impl Format {
    /// The optional fields, for `..Format::DEFAULTS`. A format that keeps the others reads nothing.
    pub const DEFAULTS: Self = Self {
        name: "",
        description: "",
        how_to_see_the_rest: RECORD_THE_HARNESS,
        command_to_record: None,
        recognises: |_| false,
        reader: |_| Box::new(Finished::default()),
        skimmer: None,
        tables: None,
        usual_places: |_| Vec::new(),
        shown_places: &[],
        skips: |_| false,
        neighbours: |_| Vec::new(),
    };

    /// For formats that a student's own program writes.
    pub(crate) const OF_OWN_PROGRAM: Self = Self {
        how_to_see_the_rest: "Start your program with this command, with its own name in place of “python agent.py”:",
        command_to_record: Some("python agent.py"),
        ..Self::DEFAULTS
    };

    pub fn skimmer(&self, log: &LogLocation) -> Box<dyn Skimmer> {
        match self.skimmer {
            Some(skimmer) => skimmer(log),
            None => Box::new(ReadingSkimmer {
                reader: Some((self.reader)(log)),
                outline: Outline::default(),
            }),
        }
    }
}

/// What discovery knows about the user's machine.
pub struct Places<'a> {
    /// The user's home folder or, on Windows, one of their WSL homes.
    pub home: &'a Path,
    /// Looks up an environment variable that holds a path.
    pub variable: &'a dyn Fn(&str) -> Option<PathBuf>,
    pub files: &'a (dyn FileSystem + 'static),
}

impl Places<'_> {
    /// Where programs keep their settings, on any of the three systems.
    pub(crate) fn settings_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.system_folders("XDG_CONFIG_HOME", ".config")
    }

    pub(crate) fn data_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.system_folders("XDG_DATA_HOME", ".local/share")
    }

    fn system_folders(&self, variable: &str, on_linux: &str) -> std::vec::IntoIter<PathBuf> {
        let in_home = [on_linux, "Library/Application Support", "AppData/Roaming"];
        let mut folders = Vec::from(in_home.map(|folder| self.home.join(folder)));
        folders.extend([variable, "APPDATA"].into_iter().filter_map(self.variable));
        folders.into_iter()
    }
}

/// Builds threads from a file's records, one record at a time.
///
/// The threads depend on the records alone, never on how they were batched. So following a file as
/// it grows gives the same session as reading it whole.
pub trait Reader: Send {
    /// An error costs this record only, and is shown to the user with the line's number.
    fn read(&mut self, record: Value, line: u32) -> Result<(), String>;

    /// For a reader that can parse a record faster than into a `Value`. Invalid JSON changes nothing.
    fn read_json(&mut self, json: &str, line: u32) -> serde_json::Result<Result<(), String>> {
        Ok(self.read(serde_json::from_str(json)?, line))
    }

    /// Called when the records at hand are used up, to work out what is not yet sent.
    fn pause(&mut self) {}

    /// Whether more records would only add to the threads. If not, a change reloads the log.
    fn can_read_on(&self) -> bool {
        true
    }

    /// What is wrong with the records so far taken together, which later ones may yet put right.
    fn problems(&self) -> Vec<Problem> {
        Vec::new()
    }

    /// The main thread first, without an id.
    fn threads(&self) -> Vec<(Option<&str>, &Thread)>;
}

/// Lists a file's threads without building them.
pub trait Skimmer: Send {
    fn skim(&mut self, record: &[u8], line: u32);
    fn outlines(&self) -> Vec<Outline>;
}

/// Threads that were read whole, by id.
#[derive(Default)]
pub(crate) struct Finished(pub Vec<(Option<String>, Thread)>);

impl Reader for Finished {
    fn read(&mut self, _: Value, _: u32) -> Result<(), String> {
        Err("nothing can be added to a thread that was read whole".into())
    }

    fn can_read_on(&self) -> bool {
        false
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        let threads = self.0.iter();
        threads
            .map(|(id, thread)| (id.as_deref(), thread))
            .collect()
    }
}

/// Lists a file of one thread by reading it until the thread has a title.
struct ReadingSkimmer {
    reader: Option<Box<dyn Reader>>,
    outline: Outline,
}

impl Skimmer for ReadingSkimmer {
    fn skim(&mut self, record: &[u8], line: u32) {
        let Some(reader) = &mut self.reader else {
            return;
        };
        for record in parse_records(record) {
            // A file with problems is still listed: opening it reports them.
            let _ = reader.read(record, line);
        }
        if let Some((_, thread)) = reader.threads().first() {
            self.outline.title = thread.title.clone();
            self.outline.project = thread.project.clone();
        }
        if self.outline.title.is_some() {
            self.reader = None;
        }
    }

    fn outlines(&self) -> Vec<Outline> {
        vec![self.outline.clone()]
    }
}
