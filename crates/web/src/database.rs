//! Opens a database from its bytes, as SQLite can open no file in a browser.

use std::io::{self, Read};
use std::path::Path;

use ctxview_disk::system::{Snapshot, system, write_ahead_log};
use ctxview_readers::LogLocation;
use ctxview_readers::database::Database;
use rusqlite::{Connection, Error, Result, ffi};

use crate::write_ahead_log;

/// It is in memory twice for a moment, and WebAssembly has 4 GB.
const LARGEST_FILE: u64 = 1 << 30;
/// The header's two bytes that hold 2 in the mode with a write-ahead log, and 1 without.
const MODE: std::ops::Range<usize> = 18..20;

/// `knows_folder` tells whether a missing companion file is truly not there, or only was not chosen.
pub fn open(log: &LogLocation, knows_folder: bool) -> Result<Snapshot> {
    let companion = write_ahead_log(&log.path);
    log.files.follow(&companion);
    let mut image = read(&log.path)?;
    let mut caveat = None;
    if image.get(MODE.start) == Some(&2) {
        if system().stamp(&companion).is_ok() {
            write_ahead_log::apply(&read(&companion)?, &mut image);
        } else if !knows_folder {
            caveat = Some(format!(
                "This database may lack its newest rows, which would be in {}. Open the two files together, or drop their folder here.",
                companion.display()
            ));
        }
        // SQLite would look for the log, and find no rows.
        image
            .iter_mut()
            .take(MODE.end)
            .skip(MODE.start)
            .for_each(|byte| *byte = 1);
    }
    let mut connection = Connection::open_in_memory()?;
    connection.deserialize_read_exact("main", &image[..], image.len(), true)?;
    let database = Database::new(connection, log.clone())?;
    Ok(Snapshot::in_memory(database, caveat))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let length = system().stamp(path)?.length;
        if length > LARGEST_FILE {
            return Err(io::Error::other(
                "past 1 GB, only the desktop app reads one",
            ));
        }
        let mut bytes = Vec::with_capacity(length as usize);
        system().open(path)?.read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|error: io::Error| {
        Error::SqliteFailure(
            ffi::Error::new(ffi::SQLITE_CANTOPEN),
            Some(error.to_string()),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn notes(path: &Path, knows_folder: bool) -> (Vec<String>, bool) {
        let snapshot = open(&LogLocation::in_memory(path, []), knows_folder).unwrap();
        let rows = snapshot.database.rows("select text from note", []).unwrap();
        let texts = rows.iter().map(|row| row["text"].as_str().unwrap().into());
        (texts.collect(), snapshot.caveat.is_some())
    }

    fn writer(path: &Path) -> Connection {
        let writer = Connection::open(path).unwrap();
        let start = "pragma journal_mode = wal; pragma cache_size = 1; create table note (text);";
        writer.execute_batch(start).unwrap();
        writer
    }

    fn add(writer: &Connection, text: &str) {
        writer
            .execute("insert into note values (?1)", [text])
            .unwrap();
    }

    #[test]
    fn committed_rows_come_from_the_companion_and_no_others() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.db");
        let (writer, long) = (writer(&path), "x".repeat(100_000));
        add(&writer, &long);
        assert_eq!(notes(&path, false), (vec![long.clone()], false));

        // The log starts over, and its older frames stay behind the new ones.
        writer
            .execute_batch("pragma wal_checkpoint(restart)")
            .unwrap();
        add(&writer, "second");
        let both = (vec![long.clone(), "second".to_owned()], false);
        assert_eq!(notes(&path, false), both);

        writer.execute_batch("begin; delete from note").unwrap();
        add(&writer, &long.repeat(5));
        assert_eq!(notes(&path, false), both);
    }

    #[test]
    fn a_torn_or_damaged_commit_is_left_out() {
        let folder = tempfile::tempdir().unwrap();
        let [path, copy] = ["a.db", "b.db"].map(|name| folder.path().join(name));
        let writer = writer(&path);
        add(&writer, "first");
        add(&writer, "second");
        std::fs::copy(&path, &copy).unwrap();
        let whole = std::fs::read(write_ahead_log(&path)).unwrap();
        let mut damaged = whole.clone();
        *damaged.last_mut().unwrap() ^= 1;
        for log in [&whole[..whole.len() - 9], &damaged] {
            std::fs::write(write_ahead_log(&copy), log).unwrap();
            assert_eq!(notes(&copy, false).0, ["first"]);
        }
    }

    #[test]
    fn a_database_alone_has_a_caveat_unless_its_folder_shows_that_it_is_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.db");
        add(&writer(&path), "first");
        assert_eq!(notes(&path, false), (vec!["first".into()], true));
        assert_eq!(notes(&path, true), (vec!["first".into()], false));
    }
}
