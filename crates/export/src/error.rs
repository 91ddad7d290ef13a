/// Why nothing was exported. Each message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The session has no calls yet. Try again once the model has replied.")]
    NoCalls,
    #[error("The session has no calls {first} to {last}. Give a range within 1 to {count}.")]
    NoSuchCalls {
        first: usize,
        last: usize,
        count: usize,
    },
    #[error("The session has no call {call}. Give one from 1 to {count}.")]
    NoSuchCall { call: usize, count: usize },
    #[error(
        "Step {step} shows call {call}, which is not in the lesson. Widen the range of calls, or remove the step."
    )]
    StepOutside { step: usize, call: u32 },
    #[error(transparent)]
    Store(#[from] ctxview_disk::Error),
    #[error("The file could not be made ({0}). Try another format.")]
    Encoding(String),
}

impl Error {
    pub(crate) fn encoding(cause: impl ToString) -> Self {
        Self::Encoding(cause.to_string())
    }
}
