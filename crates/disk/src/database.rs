//! Opens SQLite databases read-only, and safely beside a running writer.

use std::path::{Path, PathBuf};
use std::time::Duration;

use ctxview_readers::LogLocation;
use ctxview_readers::database::Database;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, Error, OpenFlags, Result};
use tempfile::TempDir;

use crate::shares::share_of;

pub struct Snapshot {
    pub database: Database,
    /// Why it may lack rows, and the remedy.
    pub caveat: Option<String>,
    /// The folder of a copy, which is deleted after the database has been closed.
    _copy: Option<TempDir>,
}

impl Snapshot {
    pub fn in_memory(database: Database, caveat: Option<String>) -> Self {
        Self {
            database,
            caveat,
            _copy: None,
        }
    }

    pub(crate) fn open(log: &LogLocation) -> Result<Self> {
        // Following comes first, so that no write falls between the stamp and the snapshot.
        log.files.follow(&write_ahead_log(&log.path));
        // On Windows this reveals the share behind a drive letter, and lifts the limit on length.
        let file = log.path.canonicalize().unwrap_or_else(|_| log.path.clone());
        match share_of(&file) {
            Some(_) => connect_without_locks(&file, log),
            None => connect_locally(&file, log),
        }
    }
}

fn connect_locally(file: &Path, log: &LogLocation) -> Result<Snapshot> {
    let has_wal = write_ahead_log(file).exists();
    // Nobody has it open, and a plain open would leave side files behind.
    if uses_write_ahead_log(file) && !has_wal {
        return connect_without_locks(file, log);
    }
    match connect(&uri(file), log, None) {
        // Reading the log takes an index beside it, which a read-only folder cannot be given.
        Err(_) if has_wal => connect_without_locks(file, log),
        in_place => in_place,
    }
}

/// WSL's shares have no locks, and no share can map the index of a write-ahead log together with a
/// writer on the other machine. A read that a write tears is repeated, since the file has changed.
fn connect_without_locks(file: &Path, log: &LogLocation) -> Result<Snapshot> {
    if !write_ahead_log(file).exists() {
        return connect(&format!("{}?immutable=1", uri(file)), log, None);
    }
    let copy = copy_with_log(file).map_err(|error| {
        let code = rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_CANTOPEN);
        Error::SqliteFailure(code, Some(error.to_string()))
    })?;
    connect(&uri(&copy.path().join(COPY)), log, Some(copy))
}

fn connect(uri: &str, log: &LogLocation, copy: Option<TempDir>) -> Result<Snapshot> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let connection = Connection::open_with_flags(uri, flags)?;
    connection.busy_timeout(Duration::from_secs(2))?;
    Ok(Snapshot {
        database: Database::new(connection, log.clone())?,
        caveat: None,
        _copy: copy,
    })
}

/// SQLite decodes the path after it has looked for a host and a query. With every separator
/// escaped, it finds neither, and gives the system the path exactly as it was spelt.
fn uri(path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes();
    format!("file:{}", percent_encode(bytes, NON_ALPHANUMERIC))
}

pub fn write_ahead_log(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

/// Byte 18 of the header is 2 in that mode.
fn uses_write_ahead_log(path: &Path) -> bool {
    let mut header = [0; 19];
    let read = std::fs::File::open(path)
        .and_then(|mut file| std::io::Read::read_exact(&mut file, &mut header));
    read.is_ok() && header[18] == 2
}

const COPY: &str = "copy.db";

fn copy_with_log(path: &Path) -> std::io::Result<TempDir> {
    let folder = tempfile::tempdir()?;
    let copy = folder.path().join(COPY);
    std::fs::copy(path, &copy)?;
    std::fs::copy(write_ahead_log(path), write_ahead_log(&copy))?;
    Ok(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn database_in(folder: &Path) -> (PathBuf, Connection) {
        let path = folder.join(if cfg!(windows) {
            "ä #1%20.db"
        } else {
            "ä #1%20?.db"
        });
        let writer = Connection::open(&path).unwrap();
        writer.pragma_update(None, "journal_mode", "wal").unwrap();
        writer
            .execute_batch("create table note (text); insert into note values ('first');")
            .unwrap();
        (path, writer)
    }

    fn open(path: &Path) -> Snapshot {
        Snapshot::open(&LogLocation::in_memory(path, [])).unwrap()
    }

    fn notes(snapshot: &Snapshot) -> usize {
        let rows = snapshot.database.rows("select * from note", []);
        rows.unwrap().len()
    }

    #[test]
    fn a_running_writers_rows_are_seen_and_it_is_not_held_up() {
        let folder = tempfile::tempdir().unwrap();
        let (path, writer) = database_in(folder.path());
        let snapshot = open(&path);
        writer
            .execute_batch("insert into note values ('second')")
            .unwrap();
        assert_eq!((notes(&snapshot), notes(&open(&path))), (1, 2));
    }

    #[test]
    fn a_uri_holds_any_windows_path_unchanged_and_no_host_or_query() {
        for path in [
            r"C:\logs\a #1%20.db",
            r"\\?\C:\logs\a.db",
            r"\\?\UNC\files\class\a.db",
            r"\\wsl$\Ubuntu\a.db",
            r"\\wsl.localhost\Ubuntu\a.db",
            "//files/class/a.db",
        ] {
            let uri = uri(Path::new(path));
            let escaped = uri.strip_prefix("file:").unwrap();
            assert!(!escaped.contains(['/', '?', '#']), "{uri}");
            let decoded = percent_encoding::percent_decode_str(escaped);
            assert_eq!(decoded.decode_utf8_lossy(), path);
        }
    }

    #[test]
    fn a_database_on_a_share_is_read_whole_although_no_lock_can_be_had() {
        for mode in ["wal", "delete"] {
            let folder = tempfile::tempdir().unwrap();
            let (path, writer) = database_in(folder.path());
            writer.pragma_update(None, "journal_mode", mode).unwrap();
            let hold_lock = "pragma locking_mode = exclusive; insert into note values ('second')";
            writer.execute_batch(hold_lock).unwrap();
            let files = || std::fs::read_dir(folder.path()).unwrap().count();
            let files_before = files();

            let snapshot = connect_without_locks(&path, &LogLocation::default()).unwrap();
            assert_eq!((notes(&snapshot), files()), (2, files_before), "{mode}");
        }
    }

    #[test]
    fn a_closed_database_is_left_as_it_was() {
        let folder = tempfile::tempdir().unwrap();
        let (path, _) = database_in(folder.path());
        let database = open(&path).database;
        assert!(database.rows("insert into note values ('no')", []).is_err());
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
