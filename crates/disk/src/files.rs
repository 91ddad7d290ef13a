//! The disk as readers see it, and whether a file has changed.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use ctxview_readers::decode::{decoded, without_byte_order_mark};
use ctxview_readers::{Entry, FileSystem, LogLocation, Metadata};

/// Folders that are large and never hold sessions.
const SKIPPED_FOLDERS: [&str; 6] = [
    ".git",
    "node_modules",
    "__pycache__",
    ".venv",
    "tool-results",
    "tool-output",
];

/// The files in which harnesses keep their logins. They are never opened.
const LOGIN_FILES: [&str; 5] = [
    "auth.json",
    ".credentials.json",
    "oauth_creds.json",
    "google_accounts.json",
    ".env",
];

/// Whether a harness keeps a login in this file. Copilot's has too common a name for the list.
pub fn holds_login(path: &Path) -> bool {
    let mut names = LOGIN_FILES.iter().chain(&[".copilot/config.json"]);
    names.any(|name| path.ends_with(name))
}

/// Whether a path below a listed folder is left alone.
pub fn is_skipped(below_root: &Path) -> bool {
    below_root.iter().any(|name| {
        SKIPPED_FOLDERS
            .iter()
            .chain(&LOGIN_FILES)
            .any(|skipped| name == *skipped)
    })
}

/// Remembers the files that a reader follows, each as it was before it was read.
#[derive(Default)]
pub struct Disk {
    followed: Mutex<BTreeMap<PathBuf, Option<Stamp>>>,
}

impl Disk {
    pub fn log(self: &Arc<Self>, path: &Path) -> LogLocation {
        LogLocation {
            path: std::path::absolute(path).unwrap_or_else(|_| path.to_owned()),
            files: self.clone(),
        }
    }

    pub fn followed(&self) -> Vec<PathBuf> {
        self.stamps().keys().cloned().collect()
    }

    pub fn has_followed_file_changed(&self) -> bool {
        let stamps = self.stamps();
        stamps.iter().any(|(path, stamp)| Stamp::at(path) != *stamp)
    }

    fn stamps(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Option<Stamp>>> {
        self.followed.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl FileSystem for Disk {
    fn open(&self, path: &Path) -> Option<Box<dyn Read + '_>> {
        // Opening a pipe would wait for a writer.
        let file = path.is_file().then(|| File::open(path).ok())??;
        Some(Box::new(file))
    }

    fn list(&self, folder: &Path) -> Vec<Entry> {
        let found = folder.read_dir().into_iter().flatten().flatten();
        let mut entries: Vec<_> = found
            .filter(|entry| !is_skipped(entry.file_name().as_ref()))
            .map(|entry| Entry {
                path: entry.path(),
                is_folder: entry.file_type().is_ok_and(|kind| kind.is_dir()),
            })
            .collect();
        entries.sort();
        entries
    }

    fn metadata(&self, path: &Path) -> Metadata {
        let target = path.metadata().ok();
        Metadata {
            is_file: target.as_ref().is_some_and(|found| found.is_file()),
            is_folder: target.as_ref().is_some_and(|found| found.is_dir()),
            is_link: path.is_symlink(),
            modified: target.and_then(|found| found.modified().ok()?.try_into().ok()),
        }
    }

    fn follow(&self, path: &Path) {
        let mut stamps = self.stamps();
        stamps
            .entry(path.to_owned())
            .or_insert_with(|| Stamp::at(path));
    }
}

/// The start of a file as text, whatever its encoding.
pub fn start_of(path: &Path, most_bytes: u64) -> io::Result<String> {
    text_of(File::open(path)?, most_bytes)
}

/// As [`start_of`], for a file that is open or in memory.
pub fn text_of(file: impl Read, most_bytes: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    let mut content = decoded(file)?.take(most_bytes);
    content.read_to_end(&mut bytes)?;
    bytes.drain(..bytes.len() - without_byte_order_mark(&bytes).len());
    Ok(String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into()))
}

/// Enough of a file's metadata to tell that it has not changed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stamp {
    pub length: u64,
    pub modified: Option<SystemTime>,
    /// Tells a file from another that was renamed over it, however alike their contents are.
    identity: Option<u64>,
}

impl Stamp {
    /// None for a file that is not there.
    pub fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|file| Self::of(path, &file))
    }

    /// Whether this can be `earlier` with something added to its end.
    pub fn may_extend(self, earlier: Self) -> bool {
        self.identity == earlier.identity && self.length > earlier.length
    }

    pub fn of(path: &Path, file: &fs::Metadata) -> Self {
        Self {
            length: file.len(),
            modified: file.modified().ok(),
            identity: identity(path, file),
        }
    }
}

#[cfg(unix)]
fn identity(_: &Path, file: &fs::Metadata) -> Option<u64> {
    Some(std::os::unix::fs::MetadataExt::ino(file))
}

/// The time of creation would not do: Windows hands it on to a file that takes over a name.
#[cfg(windows)]
fn identity(path: &Path, _: &fs::Metadata) -> Option<u64> {
    use std::os::windows::fs::OpenOptionsExt;

    let file = File::options().access_mode(0).open(path).ok()?;
    Some(winapi_util::file::information(&file).ok()?.file_index())
}
