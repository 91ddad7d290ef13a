//! One file under a listed folder, skimmed for the outlines of its threads.

use std::path::Path;
use std::sync::Arc;

use ctxview_core::model::Problem;
use ctxview_readers::database::Database;
use ctxview_readers::framing::Record;
use ctxview_readers::{
    Error, Format, Formats, LogLocation, Outline, Sink, Skimmer, database_format, database_outlines,
};

use crate::discovery::may_be_log;
use crate::files::Disk;
use crate::follower::Follower;
use crate::system::Stamp;

pub struct Skimming {
    pub format: &'static Format,
    /// None for a database, whose outlines are read at once.
    skimmer: Option<Box<dyn Skimmer>>,
    of_database: Vec<Outline>,
}

impl Sink for Skimming {
    fn start(format: &'static Format, log: &LogLocation) -> Self {
        // A listing follows no side files: one log can have thousands.
        let log = Arc::<Disk>::default().log(&log.path);
        Self {
            format,
            skimmer: Some(format.skimmer(&log)),
            of_database: Vec::new(),
        }
    }

    fn take(&mut self, record: Result<Record, Problem>) {
        if let (Some(skimmer), Ok(Record { line, bytes })) = (&mut self.skimmer, record) {
            skimmer.skim(bytes, line);
        }
    }

    fn of_database(formats: Formats, database: &Database, _: Option<&str>) -> Result<Self, Error> {
        Ok(Self {
            format: database_format(formats, database)?,
            skimmer: None,
            of_database: database_outlines(formats, database)?,
        })
    }
}

impl Skimming {
    pub fn outlines(&self) -> Vec<Outline> {
        match &self.skimmer {
            Some(skimmer) => skimmer.outlines(),
            None => self.of_database.clone(),
        }
    }
}

pub struct KnownFile {
    pub follower: Follower<Skimming>,
    pub stamp: Option<Stamp>,
    pub error: Option<Error>,
}

impl KnownFile {
    pub fn new(path: &Path) -> Self {
        Self {
            follower: Follower::new(path, None),
            stamp: None,
            error: None,
        }
    }

    /// A file that was no session is not looked at again until it changes.
    pub fn refresh(&mut self, path: &Path, is_root: bool) {
        let stamp = Stamp::at(path);
        let has_changed = std::mem::replace(&mut self.stamp, stamp) != stamp;
        let is_known = self.follower.sink().is_some();
        if is_known || (has_changed && (is_root || may_be_log(path))) {
            self.error = self.follower.poll().err();
        }
    }
}
