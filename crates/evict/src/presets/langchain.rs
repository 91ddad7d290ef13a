use super::{Preset, before_tail};
use crate::entry::{Unit, total};
use crate::{Strategy, Window};
use ctxview_core::model::{Role, Tokens};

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

pub struct Trim;

impl Strategy for Trim {
    /// It trims on every call, so a history that has lost its prompt goes on losing its steps.
    fn fires(&self, window: &Window) -> bool {
        !window.fits() || window.lost() > Tokens::ZERO
    }

    fn make_room(&self, window: &mut Window) {
        let units = window.units();
        let fixed = Message {
            kind: MessageKind::System,
            tokens: window.tokens() - total(&units),
        };
        let message = |unit: &Unit| Message {
            kind: if unit.role == Role::User {
                MessageKind::Human
            } else {
                MessageKind::Other
            },
            tokens: unit.tokens,
        };
        let messages: Vec<_> = [fixed]
            .into_iter()
            .chain(units.iter().map(message))
            .collect();
        let kept = trim_messages(&messages, window.budget(), true).len() - 1;
        window.remove(&units[..units.len() - kept]);
        // Pins, and a role label that moved, can leave it over the budget yet.
        window.remove_until_it_fits(&window.units());
    }
}

impl Preset for Trim {
    fn details(&self) -> String {
        "On every call it keeps the system prompt and the longest suffix that fits and starts with a human message.".into()
    }

    fn source(&self) -> &'static str {
        "After trim_messages in langchain-core 1.9.6, and checked against it. Unlike it, this never drops the newest message."
    }
}
