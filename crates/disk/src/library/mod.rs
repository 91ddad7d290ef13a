//! The threads under a set of folders.

mod known_file;
mod listing;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use self::known_file::KnownFile;
pub use self::listing::{FileProblem, Listing, SessionEntry};
use self::listing::{entry, link_parents, problem};
use crate::ReadError;
use crate::discovery::{files_under, holds_no_log, is_named_like_a_log};
use crate::files::is_skipped;
use crate::system::{Stamp, exists};

/// The first batch of a scan, which fills a screen. Each later one is eight times the one before.
const FIRST_BATCH_BYTES: u64 = 4 << 20;
/// What opening a file costs, in bytes that could be read in that time.
const BYTES_PER_FILE: u64 = 64 << 10;

#[derive(Default)]
pub struct Library {
    roots: HashSet<PathBuf>,
    files: BTreeMap<PathBuf, KnownFile>,
    folder_problems: Vec<FileProblem>,
    /// What a scan has found and not yet read, the newest last.
    unread: Vec<(PathBuf, Option<Stamp>)>,
    batch_bytes: u64,
    own_threads: Option<ThreadPool>,
}

/// Runs parallel work on these threads, or else on the shared ones.
fn in_pool<T: Send>(threads: &Option<ThreadPool>, work: impl FnOnce() -> T + Send) -> T {
    match threads {
        Some(threads) => threads.install(work),
        None => work(),
    }
}

impl Library {
    /// For files whose reading may hang, which would stall the shared thread pool.
    pub fn with_own_threads() -> Self {
        Self {
            own_threads: ThreadPoolBuilder::new().build().ok(),
            ..Self::default()
        }
    }

    /// Lists these folders and files from now on. Files that are known already are not read again.
    pub fn scan(&mut self, roots: &[PathBuf]) {
        self.begin_scan(roots);
        self.batch_bytes = u64::MAX;
        self.scan_on();
    }

    /// Finds the files of a scan, and leaves the new ones for [`scan_on`](Self::scan_on) to read.
    pub fn begin_scan(&mut self, roots: &[PathBuf]) {
        self.roots = roots.iter().cloned().collect();
        self.folder_problems.clear();
        let mut found = HashSet::new();
        for file in roots.iter().flat_map(|root| files_under(root)) {
            match file {
                Ok(path) => _ = found.insert(path),
                Err((path, error)) => self.folder_problems.push(problem(&path, &error)),
            }
        }
        self.files.retain(|path, _| found.contains(path));
        let new = Vec::from_iter(found.extract_if(|path| !self.files.contains_key(path)));
        let stamped = new.into_par_iter().map(|path| {
            let stamp = Stamp::at(&path);
            (path, stamp)
        });
        self.unread = in_pool(&self.own_threads, || stamped.collect());
        self.unread
            .sort_by_key(|(_, stamp)| stamp.map(|stamp| stamp.modified));
        self.batch_bytes = FIRST_BATCH_BYTES;
        self.refresh_files(&found);
    }

    /// Reads a batch of the newest files that are left.
    pub fn scan_on(&mut self) {
        self.scan_bytes(self.batch_bytes);
        self.batch_bytes = self.batch_bytes.saturating_mul(8);
    }

    /// As [`scan_on`](Self::scan_on), with a batch of about this size.
    pub fn scan_bytes(&mut self, batch_bytes: u64) {
        let (mut batch, mut bytes) = (HashSet::new(), 0);
        while bytes < batch_bytes
            && let Some((path, stamp)) = self.unread.pop()
        {
            bytes += BYTES_PER_FILE + stamp.map_or(0, |stamp| stamp.length);
            batch.insert(path);
        }
        self.refresh_files(&batch);
    }

    /// How many files a scan has yet to read.
    pub fn unread(&self) -> usize {
        self.unread.len()
    }

    /// Looks again at some files or folders under the roots.
    pub fn rescan(&mut self, changed: &[PathBuf]) {
        let changed: HashSet<_> = changed.iter().map(PathBuf::as_path).collect();
        let is_affected = |path: &Path| path.ancestors().any(|above| changed.contains(above));
        self.files
            .retain(|path, _| !is_affected(path) || exists(path));
        let is_listed = |path: &&&Path| {
            let roots = path.ancestors().filter(|above| self.roots.contains(*above));
            let mut below_roots = path.ancestors().take_while(|it| !self.roots.contains(*it));
            let mut below = roots.flat_map(|root| path.strip_prefix(root));
            below.any(|below| !is_skipped(below)) && !below_roots.any(holds_no_log)
        };
        let mut found: HashSet<_> = changed
            .iter()
            .filter(is_listed)
            .flat_map(|path| files_under(path))
            .flatten()
            .collect();
        // A database changes through its write-ahead log.
        let accompanied = self
            .files
            .iter()
            .filter(|(_, file)| file.follower.side_files().iter().any(|it| is_affected(it)));
        found.extend(accompanied.map(|(path, _)| path.clone()));
        self.refresh_files(&found);
    }

    fn refresh_files(&mut self, paths: &HashSet<PathBuf>) {
        for path in paths {
            let new = || KnownFile::new(path);
            self.files.entry(path.clone()).or_insert_with(new);
        }
        let wanted = self
            .files
            .par_iter_mut()
            .filter(|(path, _)| paths.contains(*path));
        let refresh =
            || wanted.for_each(|(path, file)| file.refresh(path, self.roots.contains(path)));
        in_pool(&self.own_threads, refresh);
    }

    /// Whether a newer or handier form of the same log lies beside it: `a.jsonl` for `a.json` or `a.jsonl.zst`.
    fn has_better_copy(&self, path: &Path) -> bool {
        let copy = match path.extension().and_then(|extension| extension.to_str()) {
            Some("zst" | "gz") => path.with_extension(""),
            Some("json") => path.with_extension("jsonl"),
            _ => return false,
        };
        let key_of = |path: &Path| {
            self.files
                .get(path)?
                .follower
                .sink()?
                .outlines()
                .into_iter()
                .next()?
                .key
        };
        key_of(&copy).is_some_and(|key| Some(key) == key_of(path))
    }

    pub fn listing(&self) -> Listing {
        let mut listing = Listing {
            sessions: Vec::new(),
            problems: self.folder_problems.clone(),
        };
        let mut outlines = Vec::new();
        let mut foreign: BTreeMap<&str, (FileProblem, usize)> = BTreeMap::new();
        for (path, file) in &self.files {
            match (&file.error, file.follower.sink()) {
                // Another program's folder can hold thousands of its files.
                (Some(error @ ReadError::ForeignFormat { description, .. }), _) => {
                    foreign
                        .entry(description)
                        .and_modify(|(_, others)| *others += 1)
                        .or_insert_with(|| (problem(path, error), 0));
                }
                (Some(error), _) if self.is_worth_reporting(path, error) => {
                    listing.problems.push(problem(path, error))
                }
                (None, Some(skimmer)) if !self.has_better_copy(path) => {
                    let caveat = file.follower.caveat().map(ReadError::Incomplete);
                    listing.problems.extend(caveat.map(|it| problem(path, &it)));
                    let format = skimmer.format;
                    for outline in skimmer.outlines() {
                        listing
                            .sessions
                            .push(entry(path, file.stamp, format, &outline));
                        outlines.push((format.name, outline));
                    }
                }
                _ => {}
            }
        }
        for (mut first, others) in foreign.into_values() {
            if others > 0 {
                first.message += &format!(" The same holds for {others} more of the files.");
            }
            listing.problems.push(first);
        }
        link_parents(&mut listing.sessions, &outlines);
        listing.sort();
        listing
    }

    /// A folder is full of files that never were sessions, and a new log is empty at first.
    fn is_worth_reporting(&self, path: &Path, error: &ReadError) -> bool {
        self.roots.contains(path)
            || match error {
                ReadError::Empty(_) | ReadError::NotFound(_) => false,
                ReadError::UnknownFormat { .. } | ReadError::Damaged { .. } => {
                    is_named_like_a_log(path)
                }
                _ => true,
            }
    }
}
