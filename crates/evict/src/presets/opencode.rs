use super::{Preset, Sizes, history_before_tail, unprotected};
use crate::window::ToolResult;
use crate::{Strategy, Window};
use ctxview_core::model::Tokens;

const TURNS_SPARED: u32 = 2;

pub struct OpenCode {
    usable: Tokens,
    tail: Tokens,
    protected: Tokens,
    least_pruned: Tokens,
    summary: Tokens,
}

impl OpenCode {
    pub fn new(sizes: Sizes) -> Self {
        let usable = sizes.window - sizes.of(20_000);
        Self {
            usable,
            tail: usable.scaled(0.25).clamp(sizes.of(2_000), sizes.of(15_000)),
            protected: sizes.of(40_000),
            least_pruned: sizes.of(20_000),
            summary: sizes.of(20_000),
        }
    }

    /// Pruning happens after a turn, so the turn that has just begun is spared beside the two before it.
    fn prunable(&self, window: &Window) -> Vec<ToolResult> {
        let mut results = window.results();
        results.retain(|result| result.place.turn + TURNS_SPARED < window.current_turn());
        match unprotected(&results, self.protected) {
            (older, size) if size > self.least_pruned => older.to_vec(),
            _ => Vec::new(),
        }
    }
}

impl Strategy for OpenCode {
    fn fires(&self, window: &Window) -> bool {
        window.tokens() >= self.usable || !self.prunable(window).is_empty()
    }

    fn make_room(&self, window: &mut Window) {
        window.clear(&self.prunable(window));
        if window.tokens() >= self.usable {
            window.summarise(
                &history_before_tail(&window.units(), self.tail),
                self.summary,
                1,
            );
        }
    }
}

impl Preset for OpenCode {
    fn details(&self) -> String {
        format!(
            "After each turn it clears the results before the last {TURNS_SPARED} turns and a further {}, if that frees \
             more than {}. From {}, a summary replaces all but the newest {}.",
            self.protected, self.least_pruned, self.usable, self.tail
        )
    }

    fn source(&self) -> &'static str {
        "From OpenCode's source at commits 0002b1f and 08406c7. The tail is second-hand, and newer versions prune only when asked."
    }
}
