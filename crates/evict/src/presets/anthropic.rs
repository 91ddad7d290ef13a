use super::{Preset, Sizes};
use crate::{Strategy, Window};
use ctxview_core::model::Tokens;

pub struct ContextEditing {
    trigger: Tokens,
    keep: usize,
}

impl ContextEditing {
    pub fn new(sizes: Sizes, keep: usize) -> Self {
        Self {
            trigger: sizes.of(100_000),
            keep,
        }
    }
}

impl Strategy for ContextEditing {
    /// The client sends the whole history each time, so that is what the trigger measures.
    fn fires(&self, window: &Window) -> bool {
        window.tokens() + window.lost() > self.trigger
    }

    fn make_room(&self, window: &mut Window) {
        let results = window.results();
        window.clear(&results[..results.len().saturating_sub(self.keep)]);
    }
}

impl Preset for ContextEditing {
    fn details(&self) -> String {
        format!(
            "Once the history is above {}, all but the newest {} results become placeholders.",
            self.trigger, self.keep
        )
    }

    fn source(&self) -> &'static str {
        "From Anthropic's documentation of clear_tool_uses_20250919, with its defaults. What the trigger measures is our reading."
    }
}
