//! Where session files may be. What a file is, its content decides.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ctxview_readers::{FORMATS, Format, Places, database, decode, framing, refusal_of_text};

use crate::files::{Disk, has_skipped_name, start_of};
use crate::side_files::is_database_companion;
use crate::system::system;
use crate::{ReadError, user_folders};

/// Files that lie among the logs and are none. They are not reported.
const BOOKKEEPING_FILES: [&str; 3] = ["journal.jsonl", "history.jsonl", "session_index.jsonl"];

/// The folders in which the harnesses keep their logs, as far as they exist. For those inside WSL,
/// see [`WslSearch`](crate::WslSearch).
pub fn usual_places() -> Vec<PathBuf> {
    user_folders::home()
        .map(|home| places_in(&home, &user_folders::from_variable))
        .unwrap_or_default()
}

pub fn places_in(home: &Path, variable: &dyn Fn(&str) -> Option<PathBuf>) -> Vec<PathBuf> {
    let places = Places {
        home,
        variable,
        files: &Disk::default(),
    };
    let folders = FORMATS
        .iter()
        .flat_map(|format| (format.usual_places)(&places));
    // Joining the parts again turns a reader's `/` into this system's separator.
    let existing: BTreeSet<PathBuf> = folders
        .map(|folder| folder.components().collect::<PathBuf>())
        .filter(|folder| folder.exists())
        .collect();
    existing.into_iter().collect()
}

/// The logs in which the parent and the sub-agents of the log at `path` may be, itself included.
pub fn neighbours(path: &Path, format: &Format) -> Vec<PathBuf> {
    let log = Arc::<Disk>::default().log(path);
    [(format.neighbours)(&log), vec![log.path]].concat()
}

/// Whether a format knows this file or folder in its usual place to be something else.
pub fn holds_no_log(path: &Path) -> bool {
    FORMATS.iter().any(|format| (format.skips)(path))
}

/// The files under `root`, or `root` itself.
pub fn files_under(root: &Path) -> impl Iterator<Item = Result<PathBuf, (PathBuf, ReadError)>> {
    let is_wanted = |path: &Path| !has_skipped_name(path) && !holds_no_log(path);
    let explain = |(path, error): (PathBuf, _)| (path.clone(), ReadError::reading(&path, error));
    let found = system().walk(root, is_wanted);
    found.map(move |file| file.map_err(explain))
}

/// Whether a file starts as JSON, a database or a compressed file does. A log's first line may be torn.
pub fn may_be_log(path: &Path) -> bool {
    if refusal_of_text(path, b"").is_some() {
        return true;
    }
    // Closing such a file would drop the locks that this process holds on it.
    if is_database_companion(path) || is_text(path) {
        return false;
    }
    let mut start = Vec::new();
    if system()
        .open(path)
        .and_then(|file| file.take(256).read_to_end(&mut start))
        .is_err()
    {
        return is_named_like_a_log(path);
    }
    let text = decode::without_byte_order_mark(&start).trim_ascii_start();
    let is_binary_log = decode::is_encoded(&start) || start.starts_with(database::MAGIC);
    matches!(text.first(), Some(b'{' | b'[')) || is_binary_log || is_named_like_a_log(path)
}

/// The kinds of text that a file's extension can name.
pub enum TextName {
    Markdown,
    Plain,
}

impl TextName {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "md" | "markdown" | "mdc" | "mdx" => Some(Self::Markdown),
            "txt" | "text" => Some(Self::Plain),
            _ => None,
        }
    }
}

/// Whether a file is named like a text, and does not start as a log that was given such a name does.
pub fn is_text(path: &Path) -> bool {
    let is_json = |start: String| framing::starts_like_json(start.as_bytes());
    TextName::of(path).is_some() && !start_of(path, 256).is_ok_and(is_json)
}

pub fn is_named_like_a_log(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension == "jsonl")
        && !BOOKKEEPING_FILES.iter().any(|name| path.ends_with(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_spelt_with_this_systems_separator_alone() {
        let home = tempfile::tempdir().unwrap();
        let mut expected = home.path().to_owned();
        expected.extend(["data", "opencode", "storage", "session"]);
        std::fs::create_dir_all(&expected).unwrap();
        let variable = |name: &str| (name == "XDG_DATA_HOME").then(|| home.path().join("data//"));
        let places = places_in(home.path(), &variable);
        let spellings: Vec<_> = places.iter().map(|place| place.as_os_str()).collect();
        assert_eq!(spellings, [expected.as_os_str()]);
    }
}
