//! Which files belong to a log although no reader opens them. They are neither listed nor replaced.

use std::path::{Path, PathBuf};

use crate::system::is_file;

const COMPANION_SUFFIXES: [&str; 3] = ["wal", "shm", "journal"];
/// How far below a log's own folder a harness puts files.
const DEEPEST: usize = 4;

/// Whether SQLite takes a file of this name, even a new one, for a part of a database beside it.
pub fn is_database_companion(path: &Path) -> bool {
    database_of(path).is_some()
}

/// The database that a file is such a part of.
pub fn database_of(path: &Path) -> Option<PathBuf> {
    let (database, suffix) = path.file_name()?.to_str()?.rsplit_once('-')?;
    let is_suffix = |known: &&str| known.eq_ignore_ascii_case(suffix);
    let database = path.with_file_name(database);
    (COMPANION_SUFFIXES.iter().any(is_suffix) && is_file(&database)).then_some(database)
}

/// The logs that a file belongs to, if they exist. Harnesses keep a session's large results and its
/// sub-agents in a folder with the log's name.
pub fn possible_logs(path: &Path) -> impl Iterator<Item = PathBuf> {
    let folders = path.ancestors().skip(1).take(DEEPEST);
    let named = folders.filter(|folder| folder.file_name().is_some());
    named.map(|folder| folder.with_added_extension("jsonl"))
}
