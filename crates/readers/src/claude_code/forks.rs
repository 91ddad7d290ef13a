//! Tells which replies a fork copied from another session.
//!
//! Recent versions mark them. For the others, the only sign is an older neighbour with the same rows.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use memchr::memmem;
use serde_json::Value;

use crate::files::{LogLocation, has_extension};
use crate::json::{Fields, raw_strings};
use crate::parse_record;

pub struct Forks {
    log: LogLocation,
    /// The ids of the copied replies, looked up when the first row is read.
    copied: Option<HashSet<String>>,
}

impl Forks {
    pub fn new(log: &LogLocation) -> Self {
        Self {
            log: log.clone(),
            copied: None,
        }
    }

    pub fn is_inherited(&mut self, record: &Value) -> bool {
        let Some(uuid) = record.text("uuid") else {
            return false;
        };
        let copied = self.copied.get_or_insert_with(|| {
            let time = record.text("timestamp").and_then(|time| time.parse().ok());
            time.map(|time| copied_replies(&self.log, uuid, time))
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

/// The neighbours are not followed: they may be growing, and what was copied cannot change.
fn copied_replies(log: &LogLocation, first_uuid: &str, first_time: Timestamp) -> HashSet<String> {
    let files = &*log.files;
    // A clock that is a day out still passes: this only spares reading every old session.
    let was_written_since = |other: &PathBuf| {
        let modified = files.metadata(other).modified;
        modified.is_none_or(|modified| modified.as_second() + 86_400 >= first_time.as_second())
    };
    let finder = memmem::Finder::new(first_uuid);
    let relatives = files
        .paths_in(log.folder())
        .filter(|other| has_extension(other, &["jsonl"]) && *other != log.path)
        .filter(was_written_since)
        .filter(|other| started(log, other).is_some_and(|started| started <= first_time))
        .filter(|other| {
            files
                .peek_lines(other)
                .any(|line| finder.find(&line).is_some())
        });

    let mut own = None;
    let mut copied = HashSet::new();
    for other in relatives.filter_map(|other| Replies::read(log, &other)) {
        let Some(own) = own.get_or_insert_with(|| Replies::read(log, &log.path)) else {
            break;
        };
        // The same session under another name is a copy of the file, not a fork.
        if other.session != own.session && other.age(own) < own.age(&other) {
            copied.extend(other.replies.into_iter().map(|(id, _)| id));
        }
    }
    copied
}

struct Replies {
    session: Option<String>,
    started: Timestamp,
    /// The id and time of each reply that is not marked as a copy.
    replies: Vec<(String, String)>,
}

impl Replies {
    fn read(log: &LogLocation, path: &Path) -> Option<Self> {
        let mut found = Self {
            session: None,
            started: started(log, path)?,
            replies: Vec::new(),
        };
        for record in log
            .files
            .peek_lines(path)
            .filter_map(|line| parse_record(&line).ok())
            .filter(|record| !record.flag("isSidechain"))
        {
            found.session = record
                .text("sessionId")
                .map(str::to_owned)
                .or(found.session);
            if let Some(id) = record["message"].text("id").filter(|_| !is_marked(&record)) {
                found.replies.push((
                    id.to_owned(),
                    record.text("timestamp").unwrap_or_default().to_owned(),
                ));
            }
        }
        Some(found)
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

fn started(log: &LogLocation, path: &Path) -> Option<Timestamp> {
    log.files
        .peek_lines(path)
        .take(50)
        .find_map(|line| raw_strings(&line, r#""timestamp""#).next()?.parse().ok())
}
