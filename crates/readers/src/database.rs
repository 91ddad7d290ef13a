//! Queries an open SQLite database, and never its login data.

use ctxview_core::model::{Problem, Thread};
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Params};
use serde_json::{Map, Value};

use crate::files::LogLocation;
use crate::outline::Outline;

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
}

pub type ThreadReading = (Thread, Vec<Problem>);

/// One consistent snapshot. Drop it soon: a writer cannot checkpoint past it.
pub struct Database {
    connection: Connection,
    pub log: LogLocation,
}

impl Database {
    pub fn new(mut connection: Connection, log: LogLocation) -> Result<Self> {
        connection.authorizer(Some(|context: AuthContext| match context.action {
            AuthAction::Read { table_name, .. } if is_login_data(table_name) => Authorization::Deny,
            // A view in an untrusted file could run for ever.
            _ if context.accessor.is_some() => Authorization::Deny,
            _ => Authorization::Allow,
        }))?;
        // The first query of a transaction takes the snapshot.
        connection.execute_batch("begin")?;
        connection.query_row("select count(*) from sqlite_master", [], |_| Ok(()))?;
        Ok(Self { connection, log })
    }

    pub(crate) fn has_table(&self, name: &str) -> bool {
        let rows = self.rows(
            "select 1 from sqlite_master where type = 'table' and name = ?1",
            [name],
        );
        rows.is_ok_and(|rows| !rows.is_empty())
    }

    /// Each row as a JSON object by column name, so that `select *` copes with other versions' columns.
    pub fn rows(&self, query: &str, parameters: impl Params) -> Result<Vec<Value>> {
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

fn is_login_data(table: &str) -> bool {
    LOGIN_DATA
        .iter()
        .any(|word| table.to_ascii_lowercase().contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn login_data_and_views_cannot_be_read() {
        let connection = Connection::open_in_memory().unwrap();
        let tables = "create table note (text); create table credential (key);
            create view notes as select * from note;";
        connection.execute_batch(tables).unwrap();
        let database = Database::new(connection, LogLocation::default()).unwrap();
        let can_read = |table| database.rows(&format!("select * from {table}"), []).is_ok();
        assert_eq!(
            ["note", "credential", "notes"].map(can_read),
            [true, false, false]
        );
    }
}
