use std::io;
use std::path::{Path, PathBuf};

use ctxview_core::model::Problem;
use ctxview_core::text::join_with_and;

use crate::format::Formats;

/// Why nothing could be read. Each message names the file, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "{0} does not exist. Check the path; `ctxview list` shows the sessions in the usual places."
    )]
    NotFound(PathBuf),
    #[error("{path} cannot be read ({source}). Check its permissions, or open a copy.")]
    Unreadable { path: PathBuf, source: io::Error },
    #[error(
        "{0} is a folder or a device, not a session file. Name a file; `ctxview list` shows those in a folder."
    )]
    NotAFile(PathBuf),
    #[error("{0} is empty. Open it again once the agent has written to it.")]
    Empty(PathBuf),
    #[error(
        "{path} is in no format that ctxview reads. It reads {known}. To count it as a plain text, open a copy named .txt."
    )]
    UnknownFormat { path: PathBuf, known: String },
    #[error("{0} holds binary data, and is no text. Save it as UTF-8, and open it again.")]
    NotText(PathBuf),
    #[error("{path} is {description}, which ctxview does not read. {remedy}.")]
    ForeignFormat {
        path: PathBuf,
        description: &'static str,
        remedy: &'static str,
    },
    #[error("{path}{line}: {message}.", line = at_line(.problem), message = .problem.message)]
    Damaged { path: PathBuf, problem: Problem },
    #[error("{path} has {limit}, which is past ctxview's limit. Open a part of it.")]
    TooLarge { path: PathBuf, limit: String },
    #[error(
        "{path} cannot be read as a database ({source}). If it is a copy, copy it again, with its -wal file."
    )]
    Database {
        path: PathBuf,
        source: rusqlite::Error,
    },
    /// The message names the file that is missing, and the remedy.
    #[error("{0}")]
    Incomplete(String),
    #[error("{path} has no thread `{id}`. `ctxview list` on its folder shows those that it has.")]
    NoSuchThread { path: PathBuf, id: String },
}

impl Error {
    pub fn unknown_format(path: &Path, formats: Formats) -> Self {
        let descriptions: Vec<_> = formats.iter().map(|format| format.description).collect();
        Self::UnknownFormat {
            path: path.to_owned(),
            known: join_with_and(&descriptions).into(),
        }
    }

    pub fn in_database(path: &Path) -> impl Fn(rusqlite::Error) -> Self {
        move |source| Self::Database {
            path: path.to_owned(),
            source,
        }
    }

    pub fn reading(path: &Path, source: io::Error) -> Self {
        match source.kind() {
            // Windows gives the second for a wildcard.
            io::ErrorKind::NotFound | io::ErrorKind::InvalidFilename => {
                Self::NotFound(path.to_owned())
            }
            io::ErrorKind::FileTooLarge => Self::TooLarge {
                path: path.to_owned(),
                limit: source.to_string(),
            },
            _ => Self::Unreadable {
                path: path.to_owned(),
                source,
            },
        }
    }
}

fn at_line(problem: &Problem) -> String {
    problem
        .line
        .map(|line| format!(", line {line}"))
        .unwrap_or_default()
}
