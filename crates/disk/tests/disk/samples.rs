//! A small sample of every form that a reader knows.

use std::path::{Path, PathBuf};

use ctxview_disk::{Library, open_log, parse_ref};
use ctxview_session::{Log, ThreadRef};
use tempfile::TempDir;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

pub struct Sample {
    /// It starts with the name of its format.
    pub name: String,
    pub text: String,
}

impl Sample {
    pub fn at(path: &Path) -> Self {
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        Self {
            name,
            text: std::fs::read_to_string(path).unwrap(),
        }
    }

    pub fn all() -> Vec<Self> {
        let files = std::fs::read_dir(format!("{ROOT}/tests/fixtures/samples")).unwrap();
        let mut paths: Vec<_> = files
            .map(|file| file.unwrap().path())
            .filter(|path| path.is_file())
            .collect();
        paths.sort();
        paths.iter().map(|path| Self::at(path)).collect()
    }

    pub fn format(&self) -> &str {
        self.name.split('.').next().unwrap()
    }

    /// The statements that make a database, one on each line.
    pub fn is_sql(&self) -> bool {
        self.name.ends_with(".sql")
    }

    pub fn is_lines(&self) -> bool {
        self.name.ends_with(".jsonl")
    }

    pub fn store(&self) -> Store {
        let store = Store::empty();
        if self.is_sql() {
            store.writer().execute_batch(&self.text).unwrap();
        } else {
            store.write(&self.text);
        }
        store
    }
}

/// One file in a folder of its own, under a name that says nothing about its format.
pub struct Store {
    folder: TempDir,
    pub path: PathBuf,
}

impl Store {
    pub fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self {
            path: folder.path().join("homework"),
            folder,
        }
    }

    pub fn write(&self, bytes: impl AsRef<[u8]>) {
        std::fs::write(&self.path, bytes).unwrap();
    }

    pub fn writer(&self) -> rusqlite::Connection {
        let writer = rusqlite::Connection::open(&self.path).unwrap();
        writer.pragma_update(None, "journal_mode", "wal").unwrap();
        writer.pragma_update(None, "synchronous", "off").unwrap();
        writer
    }

    /// Every thread that listing the folder finds, in the order of their refs.
    pub fn refs(&self) -> Vec<ThreadRef> {
        let mut library = Library::default();
        library.scan(&[self.folder.path().to_owned()]);
        let mut refs: Vec<_> = library
            .listing()
            .sessions
            .into_iter()
            .map(|session| session.reference)
            .collect();
        refs.sort();
        refs.iter().map(|reference| parse_ref(reference)).collect()
    }

    pub fn sessions(&self) -> Vec<Log> {
        self.refs()
            .into_iter()
            .map(|reference| open_log(&reference).unwrap())
            .collect()
    }
}
