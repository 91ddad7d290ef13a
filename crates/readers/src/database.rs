//! SQLite stores, opened read-only and safely beside a running writer.

use std::path::{Path, PathBuf};
use std::time::Duration;

use ctxview_core::model::{Problem, Thread};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, Params};
use serde_json::{Map, Value};
use tempfile::TempDir;

use crate::shares::share_of;
use crate::{FORMATS, Format, Outline};

pub use rusqlite::{Error, Result};

pub const MAGIC: &[u8] = b"SQLite format 3\0";

/// No query can read a table whose name holds one of these.
const LOGIN_DATA: [&str; 4] = ["credential", "account", "secret", "auth"];

/// How a format is read from a database. A database is read again whenever it changes.
pub struct Tables {
    pub(crate) recognises: fn(&Database) -> bool,
    /// Every thread, each with its id.
    pub(crate) outlines: fn(&Database) -> Result<Vec<Outline>>,
    /// One thread, if it is there, and the rows that could not be read.
    pub(crate) thread: fn(&Database, &str) -> Result<Option<ThreadReading>>,
    /// Other files that a thread is read from, given the database's path.
    pub(crate) side_files: fn(&Path) -> Vec<PathBuf>,
}

pub type ThreadReading = (Thread, Vec<Problem>);

/// One consistent snapshot. Drop it soon: a writer cannot checkpoint past it.
pub struct Database {
    connection: Connection,
    pub path: PathBuf,
    _copy: Option<TempDir>,
}

impl Database {
    pub fn open(path: &Path) -> Result<Self> {
        // On Windows this reveals the share behind a drive letter, and lifts the limit on length.
        let file = path.canonicalize().or_else(|_| std::path::absolute(path));
        let file = file.unwrap_or_else(|_| path.to_owned());
        let (connection, copy) = match share_of(&file) {
            Some(_) => connect_without_locks(&file)?,
            None => connect_locally(&file)?,
        };
        Ok(Self {
            connection,
            path: path.to_owned(),
            _copy: copy,
        })
    }

    /// The formats whose tables it has. An upgraded store can hold two layouts.
    fn formats(&self) -> impl Iterator<Item = (&'static Format, &'static Tables)> {
        let with_tables = FORMATS
            .iter()
            .filter_map(|format| Some((*format, format.tables.as_ref()?)));
        with_tables.filter(|(_, tables)| (tables.recognises)(self))
    }

    /// The format of the thread `id`, or else the newest layout's.
    pub fn format(&self, id: Option<&str>) -> Option<&'static Format> {
        let has_it = |(_, tables): &(_, &Tables)| {
            let outlines = (tables.outlines)(self).unwrap_or_default();
            outlines.iter().any(|outline| outline.id.as_deref() == id)
        };
        let own = self.formats().filter(|_| id.is_some()).find(has_it);
        own.or_else(|| self.formats().next())
            .map(|(format, _)| format)
    }

    /// The files whose change may change a thread.
    pub fn companions(&self) -> Vec<PathBuf> {
        let side_files = self
            .formats()
            .flat_map(|(_, tables)| (tables.side_files)(&self.path));
        side_files.chain([write_ahead_log(&self.path)]).collect()
    }

    pub fn outlines(&self) -> Result<Vec<Outline>> {
        let mut all: Vec<Outline> = Vec::new();
        for (format, tables) in self.formats() {
            let mut own = (tables.outlines)(self)?;
            own.retain(|outline| !all.iter().any(|known| known.id == outline.id));
            all.extend(own.into_iter().map(|outline| Outline {
                format: Some(format.name),
                ..outline
            }));
        }
        Ok(all)
    }

    pub fn thread(&self, id: &str) -> Result<Option<ThreadReading>> {
        let mut found = self.formats().map(|(_, tables)| (tables.thread)(self, id));
        found
            .find(|thread| !matches!(thread, Ok(None)))
            .unwrap_or(Ok(None))
    }

    pub(crate) fn has_table(&self, name: &str) -> bool {
        let rows = self.rows(
            "select 1 from sqlite_master where type = 'table' and name = ?1",
            [name],
        );
        rows.is_ok_and(|rows| !rows.is_empty())
    }

    /// Each row as a JSON object by column name, so that `select *` copes with other versions' columns.
    pub(crate) fn rows(&self, query: &str, parameters: impl Params) -> Result<Vec<Value>> {
        let mut statement = self.connection.prepare(query)?;
        let names: Vec<_> = statement.column_names().map(str::to_owned).collect();
        let rows = statement.query_map(parameters, |row| {
            let fields = names
                .iter()
                .enumerate()
                .map(|(index, name)| Ok((name.clone(), json_of(row.get_ref(index)?))));
            fields.collect::<Result<Map<_, _>>>().map(Value::Object)
        })?;
        rows.collect()
    }
}

fn json_of(value: ValueRef) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => String::from_utf8_lossy(bytes).into(),
    }
}

fn connect_locally(file: &Path) -> Result<(Connection, Option<TempDir>)> {
    let has_log = write_ahead_log(file).exists();
    // Nobody has it open, and a plain open would leave side files behind.
    if uses_write_ahead_log(file) && !has_log {
        return connect_without_locks(file);
    }
    match connect(&uri(file)) {
        // Reading the log takes an index beside it, which a read-only folder cannot be given.
        Err(_) if has_log => connect_without_locks(file),
        in_place => Ok((in_place?, None)),
    }
}

/// WSL's shares have no locks, and no share can map the index of a write-ahead log together with a
/// writer on the other machine. A read that a write tears is repeated, since the file has changed.
fn connect_without_locks(file: &Path) -> Result<(Connection, Option<TempDir>)> {
    if !write_ahead_log(file).exists() {
        return Ok((connect(&format!("{}?immutable=1", uri(file)))?, None));
    }
    let copy = copy_with_log(file).map_err(|error| {
        let code = rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_CANTOPEN);
        Error::SqliteFailure(code, Some(error.to_string()))
    })?;
    Ok((connect(&uri(&copy.path().join(COPY)))?, Some(copy)))
}

fn connect(uri: &str) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let mut connection = Connection::open_with_flags(uri, flags)?;
    connection.busy_timeout(Duration::from_secs(2))?;
    connection.authorizer(Some(|context: AuthContext| match context.action {
        AuthAction::Read { table_name, .. } if is_login_data(table_name) => Authorization::Deny,
        // A view in an untrusted file could run for ever.
        _ if context.accessor.is_some() => Authorization::Deny,
        _ => Authorization::Allow,
    }))?;
    connection.execute_batch("begin")?;
    connection.query_row("select count(*) from sqlite_master", [], |_| Ok(()))?;
    Ok(connection)
}

fn is_login_data(table: &str) -> bool {
    LOGIN_DATA
        .iter()
        .any(|word| table.to_ascii_lowercase().contains(word))
}

/// SQLite decodes the path after it has looked for a host and a query. With every separator
/// escaped, it finds neither, and gives the system the path exactly as it was spelt.
fn uri(path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes();
    format!("file:{}", percent_encode(bytes, NON_ALPHANUMERIC))
}

fn write_ahead_log(path: &Path) -> PathBuf {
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

    fn store(folder: &Path) -> (PathBuf, Connection) {
        let path = folder.join(if cfg!(windows) {
            "ä #1%20.db"
        } else {
            "ä #1%20?.db"
        });
        let writer = Connection::open(&path).unwrap();
        let tables = "create table note (text); create table credential (key); create view keys as select * from credential;";
        writer.pragma_update(None, "journal_mode", "wal").unwrap();
        writer
            .execute_batch(&format!("{tables} insert into note values ('first');"))
            .unwrap();
        (path, writer)
    }

    #[test]
    fn a_running_writers_rows_are_seen_and_it_is_not_held_up() {
        let folder = tempfile::tempdir().unwrap();
        let (path, writer) = store(folder.path());
        let snapshot = Database::open(&path).unwrap();
        writer
            .execute_batch("insert into note values ('second')")
            .unwrap();
        assert_eq!(snapshot.rows("select * from note", []).unwrap().len(), 1);
        assert_eq!(
            Database::open(&path)
                .unwrap()
                .rows("select * from note", [])
                .unwrap()
                .len(),
            2
        );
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
    fn a_store_on_a_share_is_read_whole_although_no_lock_can_be_had() {
        for mode in ["wal", "delete"] {
            let folder = tempfile::tempdir().unwrap();
            let (path, writer) = store(folder.path());
            writer.pragma_update(None, "journal_mode", mode).unwrap();
            let hold_lock = "pragma locking_mode = exclusive; insert into note values ('second')";
            writer.execute_batch(hold_lock).unwrap();
            let files = || std::fs::read_dir(folder.path()).unwrap().count();
            let files_before = files();

            let (reader, _copy) = connect_without_locks(&path).unwrap();
            let count = reader.query_row("select count(*) from note", [], |row| row.get(0));
            assert_eq!((count, files()), (Ok(2), files_before), "{mode}");
        }
    }

    #[test]
    fn login_data_cannot_be_read_and_a_closed_store_is_left_as_it_was() {
        let folder = tempfile::tempdir().unwrap();
        let (path, _) = store(folder.path());
        let database = Database::open(&path).unwrap();
        assert!(database.rows("select * from credential", []).is_err());
        assert!(database.rows("select * from keys", []).is_err());
        assert!(database.rows("insert into note values ('no')", []).is_err());
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
