use std::io;
use std::path::{Path, PathBuf};

pub use ctxview_readers::Error as ReadError;
use ctxview_session::Failure;

/// Each message names the file, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{path} is not valid ({cause}). Mend it, or delete it to start afresh.")]
    BadSettings { path: PathBuf, cause: String },
    #[error(
        "{path} cannot be written ({source}). Check its folder's permissions and the free space."
    )]
    Unwritable { path: PathBuf, source: io::Error },
    #[error(
        "A session can have {most} masked phrases of up to {longest} characters each. Remove some, or mask a shorter part."
    )]
    TooManyPhrases { most: usize, longest: usize },
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::TooManyPhrases { .. } => Self::invalid(error),
            _ => Self::file(error),
        }
    }
}

impl Error {
    pub(crate) fn writing(path: &Path, source: io::Error) -> Self {
        Self::Unwritable {
            path: path.to_owned(),
            source,
        }
    }

    pub(crate) fn reading(path: &Path, source: io::Error) -> Self {
        ReadError::reading(path, source).into()
    }
}
