use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::PathBuf;

use ctxview_core::model_table::ModelTable;
use ctxview_disk::{ReadError, open_log};
use ctxview_session::{Log, Session, ThreadRef};
use serde_json::json;
use tempfile::TempDir;

/// A log in a temporary folder.
pub struct LogFile {
    pub path: PathBuf,
    _folder: TempDir,
}

impl LogFile {
    pub fn with(bytes: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log.jsonl");
        fs::write(&path, bytes).unwrap();
        Self {
            path,
            _folder: folder,
        }
    }

    pub fn open(&self) -> Result<Log, ReadError> {
        open_log(&ThreadRef::of(&self.path))
    }

    pub fn append(&self, bytes: impl AsRef<[u8]>) {
        let mut file = OpenOptions::new().append(true).open(&self.path).unwrap();
        file.write_all(bytes.as_ref()).unwrap();
    }

    pub fn overwrite(&self, text: &str) {
        fs::write(&self.path, text).unwrap();
    }

    /// Renames another file over it, with the same time of modification, as a sync tool may.
    pub fn replace(&self, text: &str) {
        let other = self.path.with_extension("new");
        let mut file = fs::File::create(&other).unwrap();
        file.write_all(text.as_bytes()).unwrap();
        file.set_modified(self.path.metadata().unwrap().modified().unwrap())
            .unwrap();
        fs::rename(other, &self.path).unwrap();
    }
}

pub fn session_of(log: Log) -> Session {
    Session::new(log, ModelTable::bundled().into(), None)
}

/// A workshop log of prompts and replies in turn.
pub fn dialogue(messages: &[&str]) -> String {
    let kinds = ["user_msg", "assistant_msg"].into_iter().cycle();
    let line = |(kind, content)| format!("{}\n", json!({"type": kind, "content": content}));
    kinds.zip(messages).map(line).collect()
}

/// A dialogue whose first reply is far from both ends of the file.
pub fn padded_dialogue(first_reply: &str) -> String {
    let padding = "word ".repeat(400);
    dialogue(&[&padding, first_reply, &padding, "Last"])
}

pub fn texts(session: &Log) -> Vec<&str> {
    session
        .thread()
        .blocks()
        .iter()
        .map(|block| &*block.text)
        .collect()
}
