//! Tells which replies a fork copied from another session.
//!
//! Recent versions mark them. For the others, the only sign is an older neighbour with the same rows.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use memchr::memmem;

use super::record::Record;
use crate::files::{LogLocation, has_extension};
use crate::json::{Fields, raw_strings};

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

    pub fn is_inherited(&mut self, record: &Record) -> bool {
        let Some(uuid) = record.uuid.get() else {
            return false;
        };
        let copied = self.copied.get_or_insert_with(|| {
            let time = record.timestamp.get().and_then(|time| time.parse().ok());
            time.map(|time| copied_replies(&self.log, uuid, time))
                .unwrap_or_default()
        });
        is_marked(record) || reply_id(record).is_some_and(|id| copied.contains(id))
    }
}

/// A fork keeps the uuids too, which serve for a reply without an id.
fn reply_id<'a>(record: &'a Record) -> Option<&'a str> {
    let id = record.message_id().or(record.uuid.get());
    id.filter(|_| record.kind.get() == Some("assistant"))
}

fn is_marked(record: &Record) -> bool {
    let made_in = record.request_session_id.get();
    let made_in = made_in.or(record.forked_from.text("sessionId"));
    made_in.is_some_and(|session| Some(session) != record.session_id.get())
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
        for line in log.files.peek_lines(path) {
            Record::peek(&line, |record| found.add(record));
        }
        Some(found)
    }

    fn add(&mut self, record: &Record) {
        if record.is_sidechain == true {
            return;
        }
        self.session = record.session_id.owned().or(self.session.take());
        if let Some(id) = reply_id(record).filter(|_| !is_marked(record)) {
            let time = record.timestamp.owned().unwrap_or_default();
            self.replies.push((id.to_owned(), time));
        }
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
