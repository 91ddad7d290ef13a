//! The threads under a set of folders.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use ctxview_core::model::Problem;
use ctxview_readers::database::{self, Database};
use ctxview_readers::framing::Record;
use ctxview_readers::{Format, Outline, Skimmer};
use rayon::prelude::*;
use serde::Serialize;
use ts_rs::TS;

use crate::discovery::{files_under, is_named_like_a_log, is_skipped, may_be_log};
use crate::follower::{Follower, Sink};
use crate::stamp::Stamp;
use crate::{Error, ThreadRef};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct SessionEntry {
    #[serde(rename = "ref")]
    pub reference: String,
    pub format: &'static str,
    pub title: String,
    /// The ref of the thread that spawned a sub-agent.
    pub parent: Option<String>,
    /// The folder that the agent worked in, or else the file's own.
    pub project: String,
    /// In seconds since 1970.
    pub updated: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct FileProblem {
    pub path: String,
    pub message: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Listing {
    /// Newest first.
    pub sessions: Vec<SessionEntry>,
    pub problems: Vec<FileProblem>,
}

enum Skimming {
    Records(Box<dyn Skimmer>),
    Database(Vec<Outline>),
}

impl Sink for Skimming {
    const LARGEST_SAMPLE: u64 = 64 << 20;

    fn start(format: &'static Format, path: &Path) -> Self {
        Self::Records(format.skimmer(path))
    }

    fn take(&mut self, record: Result<Record, Problem>) {
        if let (Self::Records(skimmer), Ok(Record { line, bytes })) = (self, record) {
            skimmer.skim(bytes, line);
        }
    }

    fn pause(&mut self) -> Vec<PathBuf> {
        Vec::new()
    }

    fn from_database(database: &Database, _: Option<&str>) -> database::Result<Self> {
        database.outlines().map(Self::Database)
    }
}

impl Skimming {
    fn outlines(&self) -> Vec<Outline> {
        match self {
            Self::Records(skimmer) => skimmer.outlines(),
            Self::Database(outlines) => outlines.clone(),
        }
    }
}

struct KnownFile {
    follower: Follower<Skimming>,
    stamp: Option<Stamp>,
    error: Option<Error>,
}

impl KnownFile {
    /// A file that was no session is not looked at again until it changes.
    fn refresh(&mut self, path: &Path, is_root: bool) {
        let stamp = Stamp::at(path);
        let has_changed = std::mem::replace(&mut self.stamp, stamp) != stamp;
        let is_known = self.follower.sink().is_some();
        if is_known || (has_changed && (is_root || may_be_log(path))) {
            self.error = self.follower.poll().err();
        }
    }
}

#[derive(Default)]
pub struct Library {
    roots: Vec<PathBuf>,
    files: BTreeMap<PathBuf, KnownFile>,
    folder_problems: Vec<FileProblem>,
}

impl Library {
    /// Lists these folders and files from now on. Files that are known already are not read again.
    pub fn scan(&mut self, roots: &[PathBuf]) {
        self.roots = roots.to_vec();
        self.folder_problems.clear();
        let mut found = BTreeSet::new();
        for file in roots.iter().flat_map(|root| files_under(root)) {
            match file {
                Ok(path) => _ = found.insert(path),
                Err((path, error)) => self.folder_problems.push(problem(&path, &error)),
            }
        }
        self.files.retain(|path, _| found.contains(path));
        self.refresh_files(&found);
    }

    /// Looks again at some files or folders under the roots.
    pub fn rescan(&mut self, changed: &[PathBuf]) {
        let is_affected = |path: &Path| changed.iter().any(|changed| path.starts_with(changed));
        self.files
            .retain(|path, _| !is_affected(path) || path.exists());
        let is_listed = |path: &&PathBuf| {
            self.roots.iter().any(|root| {
                path.strip_prefix(root)
                    .is_ok_and(|below| !is_skipped(below))
            })
        };
        let mut found: BTreeSet<_> = changed
            .iter()
            .filter(is_listed)
            .flat_map(|path| files_under(path))
            .flatten()
            .collect();
        // A database changes through its write-ahead log.
        let accompanied = self
            .files
            .iter()
            .filter(|(_, file)| file.follower.companions().any(is_affected));
        found.extend(accompanied.map(|(path, _)| path.clone()));
        self.refresh_files(&found);
    }

    fn refresh_files(&mut self, paths: &BTreeSet<PathBuf>) {
        for path in paths {
            let new = || KnownFile {
                follower: Follower::new(path, None),
                stamp: None,
                error: None,
            };
            self.files.entry(path.clone()).or_insert_with(new);
        }
        let wanted = self
            .files
            .par_iter_mut()
            .filter(|(path, _)| paths.contains(*path));
        wanted.for_each(|(path, file)| file.refresh(path, self.roots.contains(path)));
    }

    /// Whether a newer or handier form of the same log lies beside it: `a.jsonl` for `a.json` or `a.jsonl.zst`.
    fn has_twin(&self, path: &Path) -> bool {
        let twin = match path.extension().and_then(|extension| extension.to_str()) {
            Some("zst" | "gz") => path.with_extension(""),
            Some("json") => path.with_extension("jsonl"),
            _ => return false,
        };
        let key_of = |path: &Path| {
            self.files
                .get(path)?
                .follower
                .sink()?
                .0
                .outlines()
                .into_iter()
                .next()?
                .key
        };
        key_of(&twin).is_some_and(|key| Some(key) == key_of(path))
    }

    pub fn listing(&self) -> Listing {
        let mut listing = Listing {
            sessions: Vec::new(),
            problems: self.folder_problems.clone(),
        };
        let mut outlines = Vec::new();
        for (path, file) in &self.files {
            match (&file.error, file.follower.sink()) {
                (Some(error), _) if self.is_worth_reporting(path, error) => {
                    listing.problems.push(problem(path, error))
                }
                (None, Some((skimmer, format))) if !self.has_twin(path) => {
                    for outline in skimmer.outlines() {
                        listing.sessions.push(entry(path, file, format, &outline));
                        outlines.push((format.name, outline));
                    }
                }
                _ => {}
            }
        }
        link_parents(&mut listing.sessions, &outlines);
        listing
            .sessions
            .sort_by_key(|session| std::cmp::Reverse(session.updated));
        listing
    }

    /// A folder is full of files that never were sessions, and a new log is empty at first.
    fn is_worth_reporting(&self, path: &Path, error: &Error) -> bool {
        self.roots.iter().any(|root| root == path)
            || match error {
                Error::Empty(_) | Error::NotFound(_) => false,
                Error::UnknownFormat(_) | Error::Damaged { .. } => is_named_like_a_log(path),
                _ => true,
            }
    }
}

fn problem(path: &Path, error: &Error) -> FileProblem {
    FileProblem {
        path: path.display().to_string(),
        message: error.to_string(),
    }
}

fn entry(path: &Path, file: &KnownFile, format: &Format, outline: &Outline) -> SessionEntry {
    let modified = file
        .stamp
        .and_then(|stamp| stamp.modified?.duration_since(UNIX_EPOCH).ok());
    let folder = || path.parent().unwrap_or(path).display().to_string();
    SessionEntry {
        reference: ThreadRef {
            path: path.to_owned(),
            id: outline.id.clone(),
        }
        .to_string(),
        format: outline.format.unwrap_or(format.name),
        title: outline
            .title
            .clone()
            .unwrap_or_else(|| path.file_name().unwrap_or_default().display().to_string()),
        parent: None,
        project: outline.project.clone().unwrap_or_else(folder),
        updated: outline
            .updated
            .or(modified.map(|since| since.as_secs() as i64))
            .unwrap_or(0),
    }
}

/// Each outline comes with its file's format.
/// Where copies of a session share a key, the parent is the one whose path is nearest.
fn link_parents(sessions: &mut [SessionEntry], outlines: &[(&str, Outline)]) {
    let mut by_key: HashMap<(&str, &str), Vec<usize>> = HashMap::new();
    let mut by_child: HashMap<(&str, &str), Vec<usize>> = HashMap::new();
    for (index, &(format, ref outline)) in outlines.iter().enumerate() {
        outline
            .key
            .iter()
            .for_each(|key| by_key.entry((format, key)).or_default().push(index));
        outline
            .child_keys
            .iter()
            .for_each(|key| by_child.entry((format, key)).or_default().push(index));
    }
    for (index, &(format, ref outline)) in outlines.iter().enumerate() {
        let own = &sessions[index];
        let spawners = outline
            .key
            .as_deref()
            .and_then(|key| by_child.get(&(format, key)));
        let owners = outline
            .parent_key
            .as_deref()
            .and_then(|key| by_key.get(&(format, key)));
        let shared_path = |other: &&str| {
            other
                .bytes()
                .zip(own.reference.bytes())
                .take_while(|(a, b)| a == b)
                .count()
        };
        let others = spawners
            .or(owners)
            .into_iter()
            .flatten()
            .filter(|other| **other != index);
        let parent = others
            .map(|other| sessions[*other].reference.as_str())
            .max_by_key(shared_path);
        sessions[index].parent = parent.map(str::to_owned);
    }
}
