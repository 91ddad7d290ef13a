//! Which files belong to a log although no reader opens them. They are neither listed nor replaced.

use std::path::{Path, PathBuf};

const COMPANION_SUFFIXES: [&str; 3] = ["wal", "shm", "journal"];
/// How far below a log's own folder a harness puts files.
const DEEPEST: usize = 4;

/// Whether SQLite takes a file of this name, even a new one, for a part of a database beside it.
pub fn is_database_companion(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.rsplit_once('-').is_some_and(|(database, suffix)| {
        let is_suffix = |known: &&str| known.eq_ignore_ascii_case(suffix);
        COMPANION_SUFFIXES.iter().any(is_suffix) && path.with_file_name(database).is_file()
    })
}

/// The logs that a file belongs to, if they exist. Harnesses keep a session's large results and its
/// sub-agents in a folder with the log's name.
pub fn possible_logs(path: &Path) -> impl Iterator<Item = PathBuf> {
    let folders = path.ancestors().skip(1).take(DEEPEST);
    let named = folders.filter(|folder| folder.file_name().is_some());
    named.map(|folder| folder.with_added_extension("jsonl"))
}
