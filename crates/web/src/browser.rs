//! The files that the user has chosen, in place of the disks. A path starts with the chosen name.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use ctxview_disk::system::{OpenFile, Snapshot, Stamp, System, Walk};
use ctxview_readers::{Entry, LogLocation, Metadata};

use crate::{database, host, own_files};

pub struct Browser;

/// The worker knows a path by its names with `/` between them.
fn key(path: &Path) -> String {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            std::path::Component::CurDir => {}
            std::path::Component::ParentDir => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain.to_string_lossy().into()
}

fn time_of(milliseconds: f64) -> SystemTime {
    UNIX_EPOCH + Duration::from_millis(milliseconds as u64)
}

impl System for Browser {
    fn open(&self, path: &Path) -> io::Result<Box<dyn OpenFile>> {
        Ok(Box::new(ChosenFile {
            key: key(path),
            length: self.stamp(path)?.length,
            offset: 0,
        }))
    }

    fn open_database(&self, log: &LogLocation) -> rusqlite::Result<Snapshot> {
        let folder = key(log.path.parent().unwrap_or(&log.path));
        database::open(log, !folder.is_empty())
    }

    fn stamp(&self, path: &Path) -> io::Result<Stamp> {
        let key = key(path);
        let (is_file, length, modified) = match host::stamp_of(&key).as_deref() {
            Some(&[length, modified]) => (true, length as u64, Some(time_of(modified))),
            _ if host::is_folder(&key) => (false, 0, None),
            _ => return Err(ErrorKind::NotFound.into()),
        };
        Ok(Stamp {
            is_file,
            length,
            modified,
            identity: None,
        })
    }

    fn metadata(&self, path: &Path) -> Metadata {
        let stamp = self.stamp(path).ok();
        Metadata {
            is_file: stamp.is_some_and(|it| it.is_file),
            is_folder: stamp.is_some_and(|it| !it.is_file),
            is_link: false,
            modified: stamp.and_then(|it| it.modified?.try_into().ok()),
        }
    }

    fn entries(&self, folder: &Path) -> Vec<Entry> {
        let names = host::names_in(&key(folder)).unwrap_or_default();
        let entry = |name: &String| {
            let path = folder.join(name);
            let is_folder = host::is_folder(&key(&path));
            Entry { path, is_folder }
        };
        names.iter().map(entry).collect()
    }

    fn walk<'a>(&self, root: &'a Path, is_wanted: fn(&Path) -> bool) -> Walk<'a> {
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        match self.stamp(root) {
            Ok(stamp) if stamp.is_file => files.push(Ok(root.to_owned())),
            Ok(_) => folders.push(root.to_owned()),
            Err(error) => files.push(Err((root.to_owned(), error))),
        }
        while let Some(folder) = folders.pop() {
            let entries = self.entries(&folder).into_iter();
            for entry in entries.filter(|entry| is_wanted(&entry.path)) {
                match entry.is_folder {
                    true => folders.push(entry.path),
                    false => files.push(Ok(entry.path)),
                }
            }
        }
        Box::new(files.into_iter())
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        key(path).into()
    }

    fn can_follow(&self, path: &Path) -> bool {
        host::can_follow(&key(path))
    }

    fn shares_own_files(&self) -> bool {
        true
    }

    fn read_own(&self, path: &Path) -> io::Result<String> {
        own_files::read(&key(path))
    }

    fn write_own(&self, path: &Path, text: &str) -> io::Result<()> {
        own_files::write(&key(path), text);
        Ok(())
    }

    /// The worker runs each request inside one transaction of the browser's storage.
    fn lock_own(&self, _: &Path) -> io::Result<Option<File>> {
        Ok(None)
    }

    fn now(&self) -> SystemTime {
        time_of(host::now())
    }
}

struct ChosenFile {
    key: String,
    length: u64,
    offset: u64,
}

impl Read for ChosenFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let changed = || match host::can_follow(&self.key) {
            true => io::Error::new(ErrorKind::WouldBlock, "it is being written, so try again"),
            false => io::Error::other("it has changed since you chose it, so choose it again"),
        };
        let read = host::read_into(&self.key, self.offset as f64, buffer).ok_or_else(changed)?;
        self.offset += u64::from(read);
        Ok(read as usize)
    }
}

impl Seek for ChosenFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(step) => self.length.checked_add_signed(step),
            SeekFrom::Current(step) => self.offset.checked_add_signed(step),
        };
        self.offset = offset.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}
