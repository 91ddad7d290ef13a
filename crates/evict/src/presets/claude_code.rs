use super::{Preset, Sizes};
use crate::entry::Unit;
use crate::{Strategy, Window};
use ctxview_core::model::{Category, Tokens};

const RESULTS_KEPT: usize = 5;

pub struct ClaudeCode {
    threshold: Tokens,
    largest_skill: Tokens,
    all_skills: Tokens,
    summary: Tokens,
}

impl ClaudeCode {
    pub fn new(sizes: Sizes) -> Self {
        Self {
            threshold: sizes.window - sizes.of(33_000),
            largest_skill: sizes.of(5_000),
            all_skills: sizes.of(25_000),
            summary: sizes.of(20_000),
        }
    }
}

impl Strategy for ClaudeCode {
    fn fires(&self, window: &Window) -> bool {
        window.tokens() > self.threshold
    }

    fn make_room(&self, window: &mut Window) {
        let results = window.results();
        window.clear(&results[..results.len().saturating_sub(RESULTS_KEPT)]);
        if !self.fires(window) {
            return;
        }
        let mut room = self.all_skills;
        let mut is_loaded_again = |unit: &Unit| {
            let is_skill =
                unit.category == Category::Skills && unit.tokens <= room.min(self.largest_skill);
            room -= unit.tokens * usize::from(is_skill && !unit.is_opening);
            is_skill || unit.is_opening
        };
        let replaced: Vec<_> = window
            .units()
            .into_iter()
            .rev()
            .filter(|unit| !is_loaded_again(unit))
            .collect();
        window.summarise(&replaced, self.summary, 1);
    }
}

impl Preset for ClaudeCode {
    fn details(&self) -> String {
        format!(
            "Above {}, it clears all but the newest {RESULTS_KEPT} results. If that is not enough, a summary replaces \
             the conversation. What was loaded at the start stays, and so do skills of up to {} each and {} in all.",
            self.threshold, self.largest_skill, self.all_skills
        )
    }

    fn source(&self) -> &'static str {
        "Approximate: Claude Code is closed. From its documentation of August 2026 and from reports."
    }
}
