//! Writing the user's files: whole or not at all, and never over a log.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Session, ThreadRef};

/// Where a file is offered to be saved.
pub fn usual_folder() -> PathBuf {
    let documents = crate::user_folders::documents().filter(|folder| folder.is_dir());
    documents
        .or_else(crate::user_folders::home)
        .unwrap_or_default()
}

/// Replaces any file at `path` but a log.
pub fn save(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if is_log(path) {
        return Err(Error::WouldReplaceLog(path.to_owned()));
    }
    write_atomically(path, bytes)
}

fn is_log(path: &Path) -> bool {
    let reference = ThreadRef {
        path: path.to_owned(),
        id: None,
    };
    match Session::open(reference) {
        Ok(session) => session.thread().lesson.is_none(),
        Err(error) => matches!(
            error,
            Error::Damaged { .. } | Error::Database { .. } | Error::TooLarge { .. }
        ),
    }
}

pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    replace(path, bytes).map_err(|source| Error::Unwritable {
        path: path.to_owned(),
        source,
    })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A device, such as /dev/stdout, must be written to and not replaced.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return std::fs::write(path, bytes);
    }
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    // Made like any new file, so that it gets the user's usual permissions.
    let mut file =
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_file_is_replaced_but_a_log() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/table.csv");
        save(&path, b"a,b").unwrap();
        let log = "{\"type\": \"user_msg\", \"content\": \"Hello\", \"ts\": 1.5}\n";
        save(&path, log.as_bytes()).unwrap();

        assert!(matches!(save(&path, b"c"), Err(Error::WouldReplaceLog(_))));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), log);
        assert_eq!(folder.path().join("new").read_dir().unwrap().count(), 1);
    }
}
