//! The older storage, in which a session, each message and each part is a file of its own.

use std::path::{Path, PathBuf};

use ctxview_core::model::{Problem, Thread};
use serde_json::{Value, json};

use super::{common, session};
use crate::decode::side_file_lines;
use crate::json::Fields;
use crate::stored::export::Export;
use crate::{Reader, parse_record};

pub fn is_session_file(record: &Value) -> bool {
    common::is_session(record)
        && common::created(record).is_some()
        && record.text("version").is_some()
}

pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// An export, or a session file that is made into one from the folders beside it.
pub struct SessionFile {
    export: Export,
    /// The folder that holds `message` and `part`.
    storage: PathBuf,
    side_files: Vec<PathBuf>,
    problems: Vec<Problem>,
}

impl SessionFile {
    pub fn new(path: &Path) -> Self {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let mut above = path.ancestors().skip(2).take(2);
        let storage = above.find(|folder| folder.join("message").is_dir());
        Self {
            export: Export::new(super::outline, |record, line| {
                session::build(&record["info"], record.list("messages"), Some(line))
            }),
            storage: storage.unwrap_or(&path).to_owned(),
            side_files: Vec::new(),
            problems: Vec::new(),
        }
    }

    fn messages(&mut self, session: &str) -> Vec<Value> {
        let folder = self.storage.join("message").join(session);
        if !folder.is_dir() {
            self.report("its messages are in a `message` folder that is not here; run `opencode export` where the session was made".into());
        }
        let oldest_layout = self.storage.join("part").join(session);
        let part_folders = match oldest_layout.is_dir() {
            true => oldest_layout,
            false => self.storage.join("part"),
        };
        let mut messages = Vec::new();
        let mut newest = Vec::new();
        for (file, info) in self.records_in(&folder) {
            let part_folder = part_folders.join(plain_id(&info));
            let (part_files, parts): (Vec<_>, Vec<_>) =
                self.records_in(&part_folder).into_iter().unzip();
            newest = [vec![file, part_folder], part_files].concat();
            messages.push(json!({"info": info, "parts": parts}));
        }
        // Only the newest message is still being written.
        self.side_files.push(folder);
        self.side_files.extend(newest);
        messages
    }

    fn records_in(&mut self, folder: &Path) -> Vec<(PathBuf, Value)> {
        let mut files = entries(folder);
        files.retain(|file| {
            file.extension()
                .is_some_and(|extension| extension == "json")
        });
        let mut records = Vec::new();
        for file in files {
            let bytes: Vec<u8> = side_file_lines(&file).flatten().collect();
            match parse_record(&bytes) {
                Ok(record) => records.push((file, record)),
                Err(_) => self.report(format!("{} is damaged, and is left out", file.display())),
            }
        }
        records
    }

    fn report(&mut self, message: String) {
        self.problems.push(Problem {
            line: None,
            message,
        });
    }
}

/// An id as a folder's name. It cannot lead out of the storage.
fn plain_id(record: &Value) -> String {
    let id = record.text("id").unwrap_or("_");
    id.replace(
        |letter: char| !letter.is_ascii_alphanumeric() && letter != '-',
        "_",
    )
}

impl Reader for SessionFile {
    fn read(&mut self, mut record: Value, line: u32) -> Result<(), String> {
        if is_session_file(&record) {
            let messages = self.messages(&plain_id(&record));
            record = json!({"info": record, "messages": messages});
        }
        self.export.read(record, line)
    }

    fn problems(&self) -> Vec<Problem> {
        [self.problems.clone(), self.export.problems()].concat()
    }

    fn side_files(&self) -> Vec<PathBuf> {
        self.side_files.clone()
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        self.export.threads()
    }
}
