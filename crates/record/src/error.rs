use std::io;
use std::path::PathBuf;

/// Why the agent was not started.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "`{0}` was not found. Check that it runs without ctxview; a shell's alias cannot be recorded."
    )]
    NotFound(String),
    #[error("{0} is a file, but no program. Put what runs it before it, as in `python {0}`.")]
    NotAProgram(String),
    #[error("`{program}` cannot be started ({source}). Check that it runs without ctxview.")]
    CannotStart { program: String, source: io::Error },
    #[error("{0} exists, and a recording replaces nothing. Choose another name.")]
    Exists(PathBuf),
    #[error("{path} cannot be written ({source}). Name another file with -o.")]
    Unwritable { path: PathBuf, source: io::Error },
    #[error(
        "{place} cannot be read ({cause}), so the model's address is not known. Mend it, or name the address with --upstream."
    )]
    Settings { place: String, cause: String },
    #[error("the proxy cannot be set up ({0}). Check that the temporary folder can be written to.")]
    Setup(io::Error),
}

impl Error {
    /// The status that a shell gives for the same fault.
    pub fn status(&self) -> i32 {
        match self {
            Self::NotFound(_) => 127,
            Self::NotAProgram(_) | Self::CannotStart { .. } => 126,
            _ => 1,
        }
    }
}
