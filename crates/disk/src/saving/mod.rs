//! Writes the user's files, and never over their inputs or their other work.

mod existing;
mod paths;
pub mod slides;

use std::path::{Path, PathBuf};

use ctxview_session::Log;

use self::existing::Existing;
use self::paths::resolved;
pub use self::paths::{file_name_for, suggest};
use crate::side_files::is_database_companion;
use crate::writing::{Access, write_atomically};

/// What the new file is made from.
#[derive(Default)]
pub struct Inputs {
    files: Vec<PathBuf>,
    /// Folders whose files are read, or belong to a log.
    folders: Vec<PathBuf>,
    /// The lesson that is being edited, which may be saved in its place.
    edited: Option<PathBuf>,
    /// Whether the new file lacks words or calls of that lesson.
    loses_content: bool,
}

/// How much may be replaced. An earlier export always may, and an input never.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Replacing {
    Exports,
    /// Also files that are not ctxview's, as is usual for a file that a command line names.
    OtherFiles,
    /// Also lessons, hand-ins and policies, once the user has agreed.
    Work,
}

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("{path} is {what}, which ctxview never replaces. Choose another name.")]
    Protected { path: PathBuf, what: &'static str },
    #[error("{0} is a folder. Add a name for the file.")]
    Folder(PathBuf),
    #[error("{0} is a file, and the pictures need a folder. Choose another name.")]
    NotFolder(PathBuf),
    /// The caller adds how to agree.
    #[error("{path} is {what}.")]
    NeedsConsent { path: PathBuf, what: &'static str },
    #[error(transparent)]
    Disk(#[from] crate::Error),
}

impl Inputs {
    pub fn of_session(session: &Log) -> Self {
        let (folders, files) = session.files().into_iter().partition(|it| it.is_dir());
        Self {
            files,
            folders,
            ..Self::default()
        }
    }

    pub fn of_edited(session: &Log, loses_content: bool) -> Self {
        let is_lesson_file = session.is_live() && session.thread().lesson.is_some();
        Self {
            edited: is_lesson_file.then(|| session.key().path),
            loses_content,
            ..Self::of_session(session)
        }
    }

    pub fn of_folder(folder: &Path) -> Self {
        Self {
            folders: vec![folder.to_owned()],
            ..Self::default()
        }
    }
}

/// `target` is where `path` leads.
fn refuse_folder(path: &Path, target: &Path) -> Result<(), SaveError> {
    if target.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(SaveError::Folder(path.to_owned()));
    }
    Ok(())
}

pub fn save(
    path: &Path,
    bytes: &[u8],
    inputs: &Inputs,
    replacing: Replacing,
) -> Result<(), SaveError> {
    let target = resolved(path);
    refuse_folder(path, &target)?;
    let is_target = |other: &PathBuf| same_file::is_same_file(other, &target).unwrap_or(false);
    // Comparing would open a pipe, and wait for a writer.
    let is_special = target.metadata().is_ok_and(|found| !found.is_file());
    let is_edited = !is_special && inputs.edited.iter().any(is_target);
    if is_edited && inputs.loses_content && replacing < Replacing::Work {
        let what =
            "the lesson that you are editing, and what you hide or cut would be gone for good";
        return Err(SaveError::NeedsConsent {
            path: path.to_owned(),
            what,
        });
    }
    if !is_special && !is_edited {
        let path = path.to_owned();
        let existing = Existing::at(&target, bytes);
        let is_read = inputs.files.iter().any(is_target)
            || (existing != Existing::Replaceable
                && inputs
                    .folders
                    .iter()
                    .any(|it| target.starts_with(resolved(it))));
        let (what, needed) = match existing {
            _ if is_database_companion(&target) => ("a part of a database", None),
            Existing::Log(what) => (what, None),
            _ if is_read => ("one of the files that this is made from", None),
            Existing::Work(what) => (what, Some(Replacing::Work)),
            Existing::Other => (
                "a file that ctxview did not export",
                Some(Replacing::OtherFiles),
            ),
            Existing::Replaceable | Existing::FrozenCopy => ("", Some(Replacing::Exports)),
        };
        match needed {
            None => return Err(SaveError::Protected { path, what }),
            Some(needed) if needed > replacing => {
                return Err(SaveError::NeedsConsent { path, what });
            }
            Some(_) => {}
        }
    }
    Ok(write_atomically(&target, bytes, Access::Usual)?)
}
