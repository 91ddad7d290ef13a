//! Opens logs, and gives their sessions what they need from the disk.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use ctxview_core::model::Problem;
use ctxview_lesson::{FORMATS, bundled};
use ctxview_readers::{Error, Format, LogLocation, Reading};
use ctxview_session::{Change, Failure, Host, Input, ListedThread, Log, ThreadRef};

use crate::discovery::neighbours;
use crate::follower::Follower;
use crate::library::Library;
use crate::line_index::LineIndex;
use crate::reference::{absolute, parse_ref};
use crate::system::{Stamp, system};
use crate::{phrases, session_keys, user_folders};

pub fn open_log(reference: &ThreadRef) -> Result<Log, Error> {
    let ThreadRef { path, id } = reference;
    if let Some(text) = path.to_str().and_then(bundled::find) {
        let location = LogLocation::in_memory(path, []);
        let reading = Reading::of_bytes(&FORMATS, &location, text.as_bytes())?;
        return Log::new(reference, reading, &Computer);
    }
    let mut file = FollowedFile {
        path: path.clone(),
        follower: Follower::new(path, id.clone()),
        lines: LineIndex::default(),
    };
    file.poll()?;
    Log::new(reference, file, &Computer)
}

struct FollowedFile {
    path: PathBuf,
    follower: Follower<Reading>,
    lines: LineIndex,
}

impl Input for FollowedFile {
    fn reading(&self) -> &Reading {
        self.follower.sink().expect("opening polls the file once")
    }

    fn poll(&mut self) -> Result<Change<Reading>, Error> {
        let change = self.follower.poll()?;
        if let Change::Restarted(_) = change {
            self.lines = LineIndex::default();
        }
        // A database's newest thread stays the one on screen when a newer one starts.
        if self.follower.id.is_none() {
            let first = self.reading().threads().first().and_then(|(id, _)| *id);
            self.follower.id = first.map(str::to_owned);
        }
        Ok(change)
    }

    fn files(&self) -> Vec<PathBuf> {
        [self.follower.side_files(), vec![self.path.clone()]].concat()
    }

    fn unfinished_line(&self) -> Option<Problem> {
        self.follower.unfinished_line()
    }

    fn caveat(&self) -> Option<String> {
        self.follower.caveat()
    }

    fn is_copy(&self) -> bool {
        !system().can_follow(&self.path)
    }

    fn shrink(&mut self) {
        if let Some(reading) = self.follower.sink_mut() {
            reading.shrink();
        }
    }

    fn line_count(&mut self) -> Option<u32> {
        let length = self.follower.plain_length()?;
        self.lines.grow(&self.path, length).ok()
    }

    fn line(&self, number: u32) -> Option<Vec<u8>> {
        self.lines.read(&self.path, number).ok()
    }
}

pub(crate) struct Computer;

impl Host for Computer {
    fn parse_ref(&self, text: &str) -> ThreadRef {
        parse_ref(text)
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        absolute(path)
    }

    fn open(&self, reference: &ThreadRef) -> Result<Log, Error> {
        open_log(reference)
    }

    fn threads_beside(&self, path: &Path, format: &Format) -> Vec<ListedThread> {
        let mut library = Library::default();
        library.scan(&neighbours(path, format));
        let mut entries = library.listing().sessions;
        entries.sort_by_key(|entry| entry.updated);
        let listed = entries.iter().map(|entry| ListedThread {
            reference: parse_ref(&entry.reference),
            parent: entry.parent.as_deref().map(parse_ref),
        });
        listed.collect()
    }

    fn version(&self, path: &Path) -> Option<u64> {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        Some(hasher.hash_one(Stamp::at(path)?))
    }

    fn draft_key(&self, log: &Log) -> String {
        session_keys::draft_key(log)
    }

    fn phrases(&self, log: &Log) -> Result<Vec<String>, Failure> {
        Ok(phrases::of(log)?)
    }

    fn home(&self) -> Option<PathBuf> {
        user_folders::home()
    }
}
