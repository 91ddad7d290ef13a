//! One file under a listed folder, skimmed for the outlines of its threads.

use std::path::{Path, PathBuf};

use ctxview_core::model::Problem;
use ctxview_readers::database::{self, Database};
use ctxview_readers::framing::Record;
use ctxview_readers::{Format, Outline, Skimmer};

use crate::Error;
use crate::discovery::may_be_log;
use crate::follower::{Follower, Sink};
use crate::stamp::Stamp;

pub enum Skimming {
    Records(Box<dyn Skimmer>),
    Database(Vec<Outline>),
}

impl Sink for Skimming {
    fn start(format: &'static Format, path: &Path) -> Self {
        Self::Records(format.skimmer(path))
    }

    fn take(&mut self, record: Result<Record, Problem>) {
        if let (Self::Records(skimmer), Ok(Record { line, bytes })) = (self, record) {
            skimmer.skim(bytes, line);
        }
    }

    fn pause(&mut self) -> Vec<PathBuf> {
        Vec::new()
    }

    fn from_database(database: &Database, _: Option<&str>) -> database::Result<Self> {
        database.outlines().map(Self::Database)
    }
}

impl Skimming {
    pub fn outlines(&self) -> Vec<Outline> {
        match self {
            Self::Records(skimmer) => skimmer.outlines(),
            Self::Database(outlines) => outlines.clone(),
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
