//! The disk as readers see it, and whether a file has changed.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ctxview_readers::decode::{decoded, without_byte_order_mark};
use ctxview_readers::{Entry, FileSystem, LogLocation, Metadata};

use crate::system::{Stamp, is_file, system};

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

pub fn has_skipped_name(path: &Path) -> bool {
    is_skipped(path.file_name().unwrap_or_default().as_ref())
}

/// Remembers the files that a reader follows, each as it was before it was read.
#[derive(Default)]
pub struct Disk {
    followed: Mutex<BTreeMap<PathBuf, Option<Stamp>>>,
}

impl Disk {
    pub fn log(self: &Arc<Self>, path: &Path) -> LogLocation {
        LogLocation {
            path: system().absolute(path),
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
        let file = is_file(path).then(|| system().open(path).ok())??;
        Some(file)
    }

    fn list(&self, folder: &Path) -> Vec<Entry> {
        let mut entries = system().entries(folder);
        entries.retain(|entry| !has_skipped_name(&entry.path));
        entries.sort();
        entries
    }

    fn metadata(&self, path: &Path) -> Metadata {
        system().metadata(path)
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
    text_of(system().open(path)?, most_bytes)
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
