/// Why nothing was exported. Each message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The session has no calls yet. Try again once the model has replied.")]
    NoCalls,
    #[error("The session has no call {call}. Give one from 1 to {count}.")]
    NoSuchCall { call: usize, count: usize },
    #[error(transparent)]
    Session(#[from] ctxview_session::Failure),
    #[error("The file could not be made ({0}). Try another format.")]
    Encoding(String),
}

impl Error {
    pub(crate) fn encoding(cause: impl ToString) -> Self {
        Self::Encoding(cause.to_string())
    }
}
