//! What every capture format hands to the engine.

use ctxview_core::model::{Block, Call, CallKind, Tokens};

/// One request with its reply, before it is known which thread it belongs to.
pub struct Exchange {
    pub call: Call,
    pub request: Vec<Block>,
    /// Empty where the capture does not hold it.
    pub reply: Vec<Block>,
    pub hints: Hints,
}

/// What a capture records about a request. Whatever it does not is worked out from the text.
#[derive(Default)]
pub struct Hints {
    pub kind: Option<CallKind>,
    /// Names the one conversation that it belongs to.
    pub thread: Option<String>,
    /// The `thread` of the conversation that started this one.
    pub parent: Option<String>,
    /// Names a conversation together with its sub-agents.
    pub session: Option<String>,
    pub window: Option<Tokens>,
}
