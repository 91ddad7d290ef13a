//! How readers reach the files beside a log, whether those are on a disk or in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::decode::{LARGEST_FILE, LONGEST_LINE, decoded, without_byte_order_mark};

/// The most logs that are taken from one folder.
const MOST_LOGS: usize = 2000;

pub trait FileSystem: Send + Sync {
    /// None unless the path leads to a plain file that can be read.
    fn open(&self, path: &Path) -> Option<Box<dyn Read + '_>>;

    /// A folder's entries, sorted by name.
    fn list(&self, folder: &Path) -> Vec<Entry>;

    /// All false where nothing is at the path.
    fn metadata(&self, path: &Path) -> Metadata;

    /// Notes that the threads depend on a file or folder, so that a change to it reloads the log.
    fn follow(&self, _path: &Path) {}
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub path: PathBuf,
    /// False for a link to a folder, so that a walk cannot loop.
    pub is_folder: bool,
}

#[derive(Default)]
pub struct Metadata {
    pub is_file: bool,
    pub is_folder: bool,
    /// For a link, the other fields describe its target.
    pub is_link: bool,
    pub modified: Option<jiff::Timestamp>,
}

impl dyn FileSystem {
    /// Follows a file and returns its [`peek_lines`](Self::peek_lines).
    pub(crate) fn lines(&self, path: &Path) -> impl Iterator<Item = Vec<u8>> + use<'_> {
        self.follow(path);
        self.peek_lines(path)
    }

    /// A file's decoded lines, up to the first that is past a limit or cannot be read.
    pub(crate) fn peek_lines(&self, path: &Path) -> impl Iterator<Item = Vec<u8>> + use<'_> {
        let content = self.open(path).and_then(|file| decoded(file).ok());
        let mut content = content.map(|content| content.take(LARGEST_FILE));
        std::iter::from_fn(move || {
            let mut line = Vec::new();
            let mut limited = content.as_mut()?.take(LONGEST_LINE + 1);
            let length = limited.read_until(b'\n', &mut line).ok()?;
            let is_line = (1..=LONGEST_LINE).contains(&(length as u64));
            is_line.then(|| without_byte_order_mark(&line).to_vec())
        })
        .fuse()
    }

    pub(crate) fn paths_in(&self, folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
        self.list(folder).into_iter().map(|entry| entry.path)
    }

    /// The files up to `depth` levels below a folder. Its own files are at level 1.
    pub(crate) fn files_under(&self, folder: &Path, depth: usize) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for entry in self.list(folder) {
            if !entry.is_folder {
                files.push(entry.path);
            } else if depth > 1 {
                files.extend(self.files_under(&entry.path, depth - 1));
            }
        }
        files
    }

    /// The [`files_under`](Self::files_under) a folder that are named like logs.
    pub(crate) fn logs_under(&self, folder: &Path, depth: usize) -> Vec<PathBuf> {
        let is_log = |file: &PathBuf| {
            has_extension(file, &["jsonl", "json", "zst", "gz"]) && self.metadata(file).is_file
        };
        let files = self.files_under(folder, depth).into_iter();
        files.filter(is_log).take(MOST_LOGS).collect()
    }
}

pub(crate) fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    let own = file.extension().unwrap_or_default();
    extensions.iter().any(|extension| own == *extension)
}

/// Where a log is, and the way to its side files.
#[derive(Clone)]
pub struct LogLocation {
    /// Absolute, since some formats are filed under folders of known names.
    pub path: PathBuf,
    pub files: Arc<dyn FileSystem>,
}

impl LogLocation {
    pub fn in_memory(
        path: impl Into<PathBuf>,
        side_files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>,
    ) -> Self {
        Self {
            path: path.into(),
            files: Arc::new(BTreeMap::from_iter(side_files)),
        }
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

impl Default for LogLocation {
    fn default() -> Self {
        Self::in_memory("", [])
    }
}

/// Files in memory. A folder exists if a file is under it.
impl FileSystem for BTreeMap<PathBuf, Vec<u8>> {
    fn open(&self, path: &Path) -> Option<Box<dyn Read + '_>> {
        Some(Box::new(self.get(path)?.as_slice()))
    }

    fn list(&self, folder: &Path) -> Vec<Entry> {
        let paths = self.range(folder.to_owned()..).map(|(path, _)| path);
        let below = paths.map_while(|path| path.strip_prefix(folder).ok());
        let entries = below.filter_map(|below| {
            let mut names = below.iter();
            Some(Entry {
                path: folder.join(names.next()?),
                is_folder: names.next().is_some(),
            })
        });
        BTreeSet::from_iter(entries).into_iter().collect()
    }

    fn metadata(&self, path: &Path) -> Metadata {
        let next = self.range(path.to_owned()..).next();
        Metadata {
            is_file: self.contains_key(path),
            is_folder: next.is_some_and(|(next, _)| next != path && next.starts_with(path)),
            ..Metadata::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_in_memory_form_folders() {
        let paths = ["/a/1.json", "/a/b/2.json", "/a/b/3.txt", "/ab/4.json"];
        let files = LogLocation::in_memory("", paths.map(|path| (path.into(), Vec::new()))).files;
        let logs = |depth| files.logs_under(Path::new("/a"), depth);
        assert_eq!(logs(1), [Path::new(paths[0])]);
        assert_eq!(logs(2), [Path::new(paths[0]), Path::new(paths[1])]);
        let is_folder = |path| files.metadata(Path::new(path)).is_folder;
        assert!(is_folder("/a/b") && !is_folder("/a/1.json") && !is_folder("/a/a"));
    }

    #[test]
    fn a_side_file_ends_before_a_line_that_is_too_long() {
        let mut bytes = vec![0; LONGEST_LINE as usize + 100];
        bytes[..6].copy_from_slice(b"first\n");
        let files = LogLocation::in_memory("", [("side".into(), bytes)]).files;
        assert_eq!(Vec::from_iter(files.lines(Path::new("side"))), [b"first\n"]);
    }
}
