use serde::Serialize;
use ts_rs::TS;

/// Why a request was not answered.
#[derive(Clone, Debug, PartialEq, Serialize, TS, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub kind: FailureKind,
    /// The cause and the remedy, for the user.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    NoSession,
    /// A file could not be read or written.
    File,
    /// Saving would replace a file, which the user must agree to.
    NeedsConsent,
    /// What the user typed or chose cannot be done.
    Invalid,
    /// The model endpoint failed.
    Endpoint,
    /// An exported page does not hold the answer.
    NotIncluded,
    /// The operating system refused.
    System,
}

impl FailureKind {
    pub fn because(self, cause: impl ToString) -> Failure {
        Failure {
            kind: self,
            message: cause.to_string(),
        }
    }
}

impl Failure {
    pub fn no_session() -> Self {
        FailureKind::NoSession.because("No session is open. Open one first.")
    }

    pub fn file(cause: impl ToString) -> Self {
        FailureKind::File.because(cause)
    }

    pub fn invalid(cause: impl ToString) -> Self {
        FailureKind::Invalid.because(cause)
    }
}

impl From<ctxview_readers::Error> for Failure {
    fn from(error: ctxview_readers::Error) -> Self {
        Self::file(error)
    }
}
