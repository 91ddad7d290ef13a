//! SQLite stores, opened read-only and safely beside a running writer.

use std::path::{Path, PathBuf};
use std::time::Duration;

use ctxview_core::model::{Problem, Thread};
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, Params};
use serde_json::{Map, Value};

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
    _copy: Option<tempfile::TempDir>,
}

impl Database {
    pub fn open(path: &Path) -> Result<Self> {
        let has_log = write_ahead_log(path).exists();
        let in_place = match uses_write_ahead_log(path) && !has_log {
            // Nobody has it open, and a plain open would leave side files behind.
            true => connect(&format!("{}?immutable=1", uri(path))),
            false => connect(&uri(path)),
        };
        let (connection, copy) = match in_place {
            Ok(connection) => (connection, None),
            // Reading the log takes an index beside it, which a read-only folder cannot be given.
            Err(error) => {
                let copy = has_log
                    .then(|| copy_with_log(path).ok())
                    .flatten()
                    .ok_or(error)?;
                (connect(&uri(&copy.path().join(COPY)))?, Some(copy))
            }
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

fn uri(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let path = path
        .to_string_lossy()
        .replace('%', "%25")
        .replace('?', "%3f")
        .replace('#', "%23");
    format!(
        "file:{}",
        if cfg!(windows) {
            format!("///{}", path.replace('\\', "/"))
        } else {
            format!("//{path}")
        }
    )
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

fn copy_with_log(path: &Path) -> std::io::Result<tempfile::TempDir> {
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
        let path = folder.join("a #1?.db");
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
