//! This computer's disks and clock.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ctxview_readers::{Entry, LogLocation, Metadata};
use walkdir::WalkDir;

use super::{OpenFile, Snapshot, Stamp, System, Walk};
use crate::writing::{Access, replace};

pub struct Disks;

impl System for Disks {
    fn open(&self, path: &Path) -> io::Result<Box<dyn OpenFile>> {
        Ok(Box::new(File::open(path)?))
    }

    fn open_database(&self, log: &LogLocation) -> rusqlite::Result<Snapshot> {
        Snapshot::open(log)
    }

    fn stamp(&self, path: &Path) -> io::Result<Stamp> {
        let found = path.metadata()?;
        Ok(Stamp {
            is_file: found.is_file(),
            length: found.len(),
            modified: found.modified().ok(),
            identity: identity(path, &found),
        })
    }

    fn metadata(&self, path: &Path) -> Metadata {
        let target = path.metadata().ok();
        Metadata {
            is_file: target.as_ref().is_some_and(|found| found.is_file()),
            is_folder: target.as_ref().is_some_and(|found| found.is_dir()),
            is_link: path.is_symlink(),
            modified: target.and_then(|found| found.modified().ok()?.try_into().ok()),
        }
    }

    fn entries(&self, folder: &Path) -> Vec<Entry> {
        let found = folder.read_dir().into_iter().flatten().flatten();
        let entries = found.map(|entry| Entry {
            path: entry.path(),
            is_folder: entry.file_type().is_ok_and(|kind| kind.is_dir()),
        });
        entries.collect()
    }

    /// Links to folders are not followed, so they cannot loop.
    fn walk<'a>(&self, root: &'a Path, is_wanted: fn(&Path) -> bool) -> Walk<'a> {
        let entries = WalkDir::new(root)
            .into_iter()
            .filter_entry(move |entry| entry.depth() == 0 || is_wanted(entry.path()));
        Box::new(entries.filter_map(move |entry| match entry {
            Ok(entry) => {
                let is_file = entry.file_type().is_file() || entry.path().is_file();
                is_file.then(|| Ok(entry.into_path()))
            }
            Err(error) => Some(Err((error.path().unwrap_or(root).to_owned(), error.into()))),
        }))
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
    }

    fn can_follow(&self, _: &Path) -> bool {
        true
    }

    fn read_own(&self, path: &Path) -> io::Result<String> {
        fs::read_to_string(path)
    }

    fn write_own(&self, path: &Path, text: &str) -> io::Result<()> {
        replace(path, text.as_bytes(), Access::OwnerOnly)
    }

    fn lock_own(&self, path: &Path) -> io::Result<Option<File>> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let file = File::create(path.with_file_name(".lock"))?;
        file.lock()?;
        Ok(Some(file))
    }

    fn now(&self) -> SystemTime {
        SystemTime::now()
    }
}

#[cfg(unix)]
fn identity(_: &Path, file: &fs::Metadata) -> Option<u64> {
    Some(std::os::unix::fs::MetadataExt::ino(file))
}

/// The time of creation would not do: Windows hands it on to a file that takes over a name.
#[cfg(windows)]
fn identity(path: &Path, _: &fs::Metadata) -> Option<u64> {
    use std::os::windows::fs::OpenOptionsExt;

    let file = File::options().access_mode(0).open(path).ok()?;
    Some(winapi_util::file::information(&file).ok()?.file_index())
}

#[cfg(not(any(unix, windows)))]
fn identity(_: &Path, _: &fs::Metadata) -> Option<u64> {
    None
}
