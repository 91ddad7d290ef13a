//! The older storage, in which a session, each message and each part is a file of its own.

use std::path::{Path, PathBuf};

use ctxview_core::model::{Problem, Thread};
use serde_json::{Value, json};

use super::{common, session};
use crate::export::Export;
use crate::files::{LogLocation, has_extension};
use crate::json::Fields;
use crate::{Reader, parse_record};

pub fn is_session_file(record: &Value) -> bool {
    common::is_session(record)
        && common::created(record).is_some()
        && record.text("version").is_some()
}

/// An export, or a session file that is made into one from the folders beside it.
pub struct SessionFile {
    export: Export,
    /// The folder that holds `message` and `part`.
    storage: PathBuf,
    log: LogLocation,
    problems: Vec<Problem>,
}

impl SessionFile {
    pub fn new(log: &LogLocation) -> Self {
        let mut above = log.path.ancestors().skip(2).take(2);
        let storage = above.find(|folder| log.files.metadata(&folder.join("message")).is_folder);
        Self {
            export: Export::new(super::outline, |record, line| {
                session::build(&record["info"], record.list("messages"), Some(line))
            }),
            storage: storage.unwrap_or(&log.path).to_owned(),
            log: log.clone(),
            problems: Vec::new(),
        }
    }

    fn messages(&mut self, session: &str) -> Vec<Value> {
        let folder = self.storage.join("message").join(session);
        let files = self.log.files.clone();
        files.follow(&folder);
        // The whole storage belongs to the session, so that no save replaces a file in it.
        if let Some(root) = self.log.path.ancestors().find(|it| it.ends_with("storage")) {
            files.follow(root);
        }
        if !files.metadata(&folder).is_folder {
            self.report("its messages are in a `message` folder that is not here; run `opencode export` where the session was made".into());
        }
        let oldest_layout = self.storage.join("part").join(session);
        let part_folders = match files.metadata(&oldest_layout).is_folder {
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
        newest.iter().for_each(|path| files.follow(path));
        messages
    }

    fn records_in(&mut self, folder: &Path) -> Vec<(PathBuf, Value)> {
        let mut records = Vec::new();
        let files = self.log.files.paths_in(folder);
        for file in files.filter(|file| has_extension(file, &["json"])) {
            let bytes: Vec<u8> = self.log.files.peek_lines(&file).flatten().collect();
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

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        self.export.threads()
    }
}
