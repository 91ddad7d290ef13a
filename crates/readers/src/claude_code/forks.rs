//! Tells which replies a fork copied from another session.
//!
//! Recent versions mark them. For the others, the only sign is an older neighbour with the same rows.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use memchr::memmem;
use serde_json::Value;

use crate::decode::side_file_lines as lines;
use crate::json::{Fields, raw_strings};
use crate::parse_record;

pub struct Forks {
    path: PathBuf,
    /// The ids of the copied replies, looked up when the first row is read.
    copied: Option<HashSet<String>>,
}

impl Forks {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            copied: None,
        }
    }

    pub fn is_inherited(&mut self, record: &Value) -> bool {
        let Some(uuid) = record.text("uuid") else {
            return false;
        };
        let copied = self.copied.get_or_insert_with(|| {
            let time = record.text("timestamp").and_then(|time| time.parse().ok());
            time.map(|time| copied_replies(&self.path, uuid, time))
                .unwrap_or_default()
        });
        is_marked(record)
            || record["message"]
                .text("id")
                .is_some_and(|id| copied.contains(id))
    }
}

fn is_marked(record: &Value) -> bool {
    let made_in = record
        .text("requestSessionId")
        .or(record["forkedFrom"].text("sessionId"));
    made_in.is_some_and(|session| Some(session) != record.text("sessionId"))
}

fn copied_replies(path: &Path, first_uuid: &str, first_time: Timestamp) -> HashSet<String> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let neighbours = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| {
            let modified = entry
                .metadata()
                .and_then(|file| file.modified())
                .ok()
                .and_then(|time| Timestamp::try_from(time).ok());
            // A clock that is a day out still passes: this only spares reading every old session.
            let was_written_since = modified
                .is_none_or(|modified| modified.as_second() + 86_400 >= first_time.as_second());
            entry
                .path()
                .extension()
                .is_some_and(|extension| extension == "jsonl")
                && Some(&*entry.file_name()) != path.file_name()
                && was_written_since
        });
    let finder = memmem::Finder::new(first_uuid);
    let relatives = neighbours.map(|entry| entry.path()).filter(|other| {
        started(other).is_some_and(|started| started <= first_time)
            && lines(other).any(|line| finder.find(&line).is_some())
    });

    let mut own = None;
    let mut copied = HashSet::new();
    for other in relatives.filter_map(|other| Log::read(&other)) {
        let Some(own) = own.get_or_insert_with(|| Log::read(path)) else {
            break;
        };
        // The same session under another name is a copy of the file, not a fork.
        if other.session != own.session && other.age(own) < own.age(&other) {
            copied.extend(other.replies.into_iter().map(|(id, _)| id));
        }
    }
    copied
}

struct Log {
    session: Option<String>,
    started: Timestamp,
    /// The id and time of each reply that is not marked as a copy.
    replies: Vec<(String, String)>,
}

impl Log {
    fn read(path: &Path) -> Option<Self> {
        let mut log = Self {
            session: None,
            started: started(path)?,
            replies: Vec::new(),
        };
        for record in lines(path)
            .filter_map(|line| parse_record(&line).ok())
            .filter(|record| !record.flag("isSidechain"))
        {
            log.session = record.text("sessionId").map(str::to_owned).or(log.session);
            if let Some(id) = record["message"].text("id").filter(|_| !is_marked(&record)) {
                log.replies.push((
                    id.to_owned(),
                    record.text("timestamp").unwrap_or_default().to_owned(),
                ));
            }
        }
        Some(log)
    }

    /// The lower one is the original: the file that began first, or else the one that went on first.
    fn age(&self, other: &Self) -> (Timestamp, Option<&str>, Option<&str>) {
        let shared: HashSet<_> = other.replies.iter().map(|(id, _)| id).collect();
        let first_own = self.replies.iter().find(|(id, _)| !shared.contains(id));
        (
            self.started,
            first_own.map(|(_, time)| time.as_str()),
            self.session.as_deref(),
        )
    }
}

fn started(path: &Path) -> Option<Timestamp> {
    lines(path)
        .take(50)
        .find_map(|line| raw_strings(&line, r#""timestamp""#).next()?.parse().ok())
}
