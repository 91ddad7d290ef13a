use super::{Preset, Sizes, before_tail, unprotected};
use crate::entry::{Unit, total};
use crate::window::ToolResult;
use crate::{Strategy, Window};
use ctxview_core::model::Tokens;

const SHARE_KEPT: f64 = 0.3;
/// One writes the summary and one revises it.
const SUMMARY_CALLS: usize = 2;

pub struct Gemini {
    threshold: Tokens,
    protected: Tokens,
    least_masked: Tokens,
    summary: Tokens,
}

impl Gemini {
    pub fn new(sizes: Sizes) -> Self {
        Self {
            threshold: sizes.window.scaled(0.5),
            protected: sizes.of(50_000),
            least_masked: sizes.of(30_000),
            summary: sizes.of(20_000),
        }
    }

    fn maskable(&self, window: &Window) -> Vec<ToolResult> {
        let mut results = window.results();
        let newest = results.last().map(|result| result.place.unit);
        results.retain(|result| Some(result.place.unit) != newest);
        match unprotected(&results, self.protected) {
            (older, size) if size >= self.least_masked => older.to_vec(),
            _ => Vec::new(),
        }
    }
}

impl Strategy for Gemini {
    fn fires(&self, window: &Window) -> bool {
        window.tokens() >= self.threshold || !self.maskable(window).is_empty()
    }

    fn make_room(&self, window: &mut Window) {
        window.clear(&self.maskable(window));
        if window.tokens() < self.threshold {
            return;
        }
        let mut history = window.units();
        history.retain(|unit| !unit.is_opening);
        let earliest = before_tail(
            history.iter().map(|unit| unit.tokens),
            total(&history).scaled(SHARE_KEPT),
        );
        let next_prompt = history[earliest..]
            .iter()
            .position(Unit::is_prompt)
            .map(|offset| earliest + offset);
        let cut = next_prompt
            .or_else(|| history.iter().rposition(Unit::is_prompt))
            .unwrap_or(0);
        window.summarise(&history[..cut], self.summary, SUMMARY_CALLS);
    }
}

impl Preset for Gemini {
    fn details(&self) -> String {
        format!(
            "It masks the results before the newest {}, if that frees {}. From {}, a summary written in two calls replaces \
             all but at most the newest 30%. It cuts only at a prompt, so one long turn is never summarised.",
            self.protected, self.least_masked, self.threshold
        )
    }

    fn source(&self) -> &'static str {
        "From Gemini CLI's source of August 2026. A masked result keeps a preview there, and none here."
    }
}
