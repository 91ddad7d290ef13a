//! The threads under a set of folders.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use ctxview_core::model::Problem;
use ctxview_readers::framing::Record;
use ctxview_readers::{FORMATS, Format, Outline, Places, Skimmer};
use rayon::prelude::*;
use serde::Serialize;
use ts_rs::TS;
use walkdir::WalkDir;

use crate::follower::{Follower, Sink, Stamp};
use crate::{Error, ThreadRef};

/// Folders that are large and never hold sessions.
const SKIPPED_FOLDERS: [&str; 5] = [
    ".git",
    "node_modules",
    "__pycache__",
    ".venv",
    "tool-results",
];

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

/// The folders in which the harnesses keep their logs, as far as they exist.
pub fn usual_places() -> Vec<PathBuf> {
    let Some(home) = dirs::home_dir() else {
        return Vec::new();
    };
    let variable = |name: &str| {
        std::env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let places = Places {
        home: &home,
        variable: &variable,
    };
    let folders = FORMATS
        .iter()
        .flat_map(|format| (format.usual_places)(&places));
    folders.filter(|folder| folder.exists()).collect()
}

struct Skimming(Box<dyn Skimmer>);

impl Sink for Skimming {
    const LARGEST_SAMPLE: u64 = 8 << 20;

    fn start(format: &'static Format, path: &Path) -> Self {
        Self(format.skimmer(path))
    }

    fn take(&mut self, record: Result<Record, Problem>) {
        if let Ok(Record { line, bytes }) = record {
            self.0.skim(bytes, line);
        }
    }
}

struct KnownFile {
    follower: Follower<Skimming>,
    stamp: Option<Stamp>,
    error: Option<Error>,
}

impl KnownFile {
    fn refresh(&mut self, path: &Path) {
        let stamp = path.metadata().ok().map(|file| Stamp::of(&file));
        if std::mem::replace(&mut self.stamp, stamp) != stamp || stamp.is_none() {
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
        let mut found: Vec<_> = roots
            .iter()
            .flat_map(|root| candidates(root, &mut self.folder_problems))
            .collect();
        found.sort();
        self.files
            .retain(|path, _| found.binary_search(path).is_ok());
        self.refresh_files(found);
    }

    /// Looks again at some files or folders under the roots.
    pub fn rescan(&mut self, changed: &[PathBuf]) {
        self.files.retain(|path, _| {
            !changed.iter().any(|changed| path.starts_with(changed)) || path.exists()
        });
        let is_skipped = |path: &Path| {
            let mut below_roots = self
                .roots
                .iter()
                .filter_map(|root| path.strip_prefix(root).ok());
            below_roots.all(|below| {
                below
                    .iter()
                    .any(|name| SKIPPED_FOLDERS.iter().any(|skipped| name == *skipped))
            })
        };
        let wanted = changed.iter().filter(|path| {
            !is_skipped(path) && (path.is_dir() || self.roots.contains(path) || may_be_log(path))
        });
        let mut found: Vec<_> = wanted
            .flat_map(|path| candidates(path, &mut Vec::new()))
            .collect();
        found.sort();
        self.refresh_files(found);
    }

    /// `paths` are sorted.
    fn refresh_files(&mut self, paths: Vec<PathBuf>) {
        for path in &paths {
            let new = || KnownFile {
                follower: Follower::new(path),
                stamp: None,
                error: None,
            };
            self.files.entry(path.clone()).or_insert_with(new);
        }
        let wanted = self
            .files
            .par_iter_mut()
            .filter(|(path, _)| paths.binary_search(path).is_ok());
        wanted.for_each(|(path, file)| file.refresh(path));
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
                (None, Some((Skimming(skimmer), format))) => {
                    for outline in skimmer.outlines() {
                        listing.sessions.push(entry(path, file, format, &outline));
                        outlines.push(outline);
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
        // A workflow's journal lies among its sub-agents' logs.
        let is_journal = path.ends_with("journal.jsonl");
        let is_json_lines = path
            .extension()
            .is_some_and(|extension| extension == "jsonl");
        self.roots.iter().any(|root| root == path)
            || match error {
                Error::Empty(_) | Error::NotFound(_) => false,
                Error::UnknownFormat(_) | Error::Damaged { .. } => is_json_lines && !is_journal,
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

fn may_be_log(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    ["jsonl", "json", "ndjson", "log", "txt"]
        .iter()
        .any(|known| extension == *known)
}

fn candidates(root: &Path, problems: &mut Vec<FileProblem>) -> Vec<PathBuf> {
    let is_skipped = |entry: &walkdir::DirEntry| {
        entry.depth() > 0
            && SKIPPED_FOLDERS
                .iter()
                .any(|name| entry.file_name() == *name)
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(root)
        .into_iter()
        .filter_entry(|entry| !is_skipped(entry))
    {
        match entry {
            Ok(entry)
                if (entry.depth() == 0 || may_be_log(entry.path())) && entry.path().is_file() =>
            {
                files.push(entry.into_path())
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                problems.push(problem(&path, &Error::reading(&path, error.into())));
            }
        }
    }
    files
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
        format: format.name,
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

/// Where copies of a session share a key, the parent is the one whose path is nearest.
fn link_parents(sessions: &mut [SessionEntry], outlines: &[Outline]) {
    let mut by_key: HashMap<(&str, &str), Vec<usize>> = HashMap::new();
    let mut by_child: HashMap<(&str, &str), Vec<usize>> = HashMap::new();
    for (index, outline) in outlines.iter().enumerate() {
        let format = sessions[index].format;
        outline
            .key
            .iter()
            .for_each(|key| by_key.entry((format, key)).or_default().push(index));
        outline
            .child_keys
            .iter()
            .for_each(|key| by_child.entry((format, key)).or_default().push(index));
    }
    for (index, outline) in outlines.iter().enumerate() {
        let own = &sessions[index];
        let spawners = outline
            .key
            .as_deref()
            .and_then(|key| by_child.get(&(own.format, key)));
        let owners = outline
            .parent_key
            .as_deref()
            .and_then(|key| by_key.get(&(own.format, key)));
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
