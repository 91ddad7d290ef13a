//! Where logs are read from, and ctxview's own files are kept: this computer's disks or, in the web
//! page, what its user has chosen. Saving, watching and archives always use the disks.

mod native;

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use ctxview_readers::{Entry, LogLocation, Metadata};

pub use crate::database::{Snapshot, write_ahead_log};

static INSTALLED: OnceLock<&'static dyn System> = OnceLock::new();

pub trait OpenFile: Read + Seek {}

impl<T: Read + Seek> OpenFile for T {}

/// Each item is a file, or a path that could not be read.
pub type Walk<'a> = Box<dyn Iterator<Item = Result<PathBuf, (PathBuf, io::Error)>> + 'a>;

/// Enough of a file's metadata to tell that it has not changed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stamp {
    /// False for a folder, a pipe or a device.
    pub is_file: bool,
    pub length: u64,
    pub modified: Option<SystemTime>,
    /// Tells a file from another that was renamed over it, however alike their contents are.
    pub identity: Option<u64>,
}

impl Stamp {
    /// None for a file that is not there.
    pub fn at(path: &Path) -> Option<Self> {
        system().stamp(path).ok()
    }

    /// Whether this can be `earlier` with something added to its end.
    pub fn may_extend(self, earlier: Self) -> bool {
        self.identity == earlier.identity && self.length > earlier.length
    }
}

pub trait System: Sync {
    fn open(&self, path: &Path) -> io::Result<Box<dyn OpenFile>>;

    fn open_database(&self, log: &LogLocation) -> rusqlite::Result<Snapshot>;

    fn stamp(&self, path: &Path) -> io::Result<Stamp>;

    fn metadata(&self, path: &Path) -> Metadata;

    /// In any order.
    fn entries(&self, folder: &Path) -> Vec<Entry>;

    /// The files under `root`, or `root` itself. A folder below it that is not wanted is not entered.
    fn walk<'a>(&self, root: &'a Path, is_wanted: fn(&Path) -> bool) -> Walk<'a>;

    /// The same path, whatever the working folder.
    fn absolute(&self, path: &Path) -> PathBuf;

    /// Whether later changes to the file can be seen.
    fn can_follow(&self, path: &Path) -> bool;

    /// Whether other programs can read the own files, as other pages can in a browser. Each file is then
    /// sealed with its path, and one that quotes a session needs a path that only the session tells.
    fn shares_own_files(&self) -> bool {
        false
    }

    fn read_own(&self, path: &Path) -> io::Result<String>;

    /// Whole or not at all, and for the user's eyes alone.
    fn write_own(&self, path: &Path, text: &str) -> io::Result<()>;

    /// Keeps other running copies from the own files beside `path`, until the result is dropped.
    fn lock_own(&self, path: &Path) -> io::Result<Option<File>>;

    fn now(&self) -> SystemTime;
}

/// Takes the place of the disks, if it comes before any use of them.
pub fn install(system: &'static dyn System) {
    INSTALLED.get_or_init(|| system);
}

pub fn system() -> &'static dyn System {
    *INSTALLED.get_or_init(|| &native::Disks)
}

pub fn exists(path: &Path) -> bool {
    system().stamp(path).is_ok()
}

pub fn is_file(path: &Path) -> bool {
    system().stamp(path).is_ok_and(|it| it.is_file)
}

pub fn is_folder(path: &Path) -> bool {
    system().metadata(path).is_folder
}
