//! LangChain's `trim_messages`, which `examples/check_trim.rs` holds against LangChain's own answers.

use ctxview_core::model::Tokens;

use crate::entry::before_tail;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MessageKind {
    System,
    Human,
    /// The model's, or a tool's.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Message {
    pub kind: MessageKind,
    pub tokens: Tokens,
}

/// The indexes that LangChain's `trim_messages` keeps, with `strategy="last"` and `start_on="human"`.
///
/// With `include_system`, a system message in first place stays even if it is over the budget by itself.
pub fn trim_messages(messages: &[Message], budget: Tokens, include_system: bool) -> Vec<usize> {
    let system = messages
        .first()
        .filter(|first| include_system && first.kind == MessageKind::System);
    let pinned = usize::from(system.is_some());
    let room = budget - system.map_or(Tokens::ZERO, |system| system.tokens);
    let start = pinned
        + before_tail(
            messages[pinned..].iter().map(|message| message.tokens),
            room,
        );
    let suffix =
        (start..messages.len()).skip_while(|index| messages[*index].kind != MessageKind::Human);
    (0..pinned).chain(suffix).collect()
}
