use super::{Preset, Sizes, before_tail};
use crate::entry::Unit;
use crate::{Strategy, Window};
use ctxview_core::model::Tokens;

pub struct Codex {
    threshold: Tokens,
    prompts: Tokens,
    summary: Tokens,
}

impl Codex {
    pub fn new(sizes: Sizes) -> Self {
        Self {
            threshold: sizes.window.scaled(0.9),
            prompts: sizes.of(20_000),
            summary: sizes.of(20_000),
        }
    }
}

impl Strategy for Codex {
    fn fires(&self, window: &Window) -> bool {
        window.tokens() >= self.threshold
    }

    fn make_room(&self, window: &mut Window) {
        let history = window.units().into_iter().filter(|unit| !unit.is_opening);
        let (prompts, mut replaced): (Vec<_>, Vec<_>) = history.partition(Unit::is_prompt);
        replaced
            .extend(&prompts[..before_tail(prompts.iter().map(|unit| unit.tokens), self.prompts)]);
        window.summarise(&replaced, self.summary, 1);
    }
}

impl Preset for Codex {
    fn details(&self) -> String {
        format!(
            "From {}, a summary replaces every reply and result. The opening context stays, and so do the newest \
             prompts up to {}.",
            self.threshold, self.prompts
        )
    }

    fn source(&self) -> &'static str {
        "From Codex's source for local compaction, at commit 0100b10. The prompt that crosses the limit is dropped here, not cut."
    }
}
