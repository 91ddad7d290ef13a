use super::{Preset, Sizes, before_tail};
use crate::entry::total;
use crate::{Strategy, Window};
use ctxview_core::model::Tokens;

/// The first three messages are a prompt, a reply and its result.
const FIRST_UNITS_KEPT: usize = 2;
/// About 200 characters.
const SMALLEST_CLEARED: Tokens = Tokens(50);
const LARGE_WINDOW: Tokens = Tokens(512_000);

pub struct Hermes {
    threshold: Tokens,
    tail: Tokens,
    smallest_summary: Tokens,
    largest_summary: Tokens,
}

impl Hermes {
    pub fn new(sizes: Sizes) -> Self {
        let threshold = sizes.window.scaled(if sizes.window < LARGE_WINDOW {
            0.75
        } else {
            0.5
        });
        Self {
            threshold,
            tail: threshold.scaled(0.2),
            smallest_summary: sizes.of(2_000),
            largest_summary: sizes.window.scaled(0.05).min(Tokens(10_000)),
        }
    }
}

impl Strategy for Hermes {
    fn fires(&self, window: &Window) -> bool {
        window.tokens() >= self.threshold
    }

    fn make_room(&self, window: &mut Window) {
        let history = |window: &Window| {
            window
                .units()
                .into_iter()
                .filter(|unit| !unit.is_opening)
                .collect::<Vec<_>>()
        };
        let units = history(window);
        let cut = before_tail(units.iter().map(|unit| unit.tokens), self.tail);
        let mut results = window.results();
        let is_old = |unit: u32| {
            units
                .get(cut)
                .is_none_or(|first_kept| unit < first_kept.place.unit)
        };
        results.retain(|result| result.tokens > SMALLEST_CLEARED && is_old(result.place.unit));
        window.clear(&results);

        let middle = &history(window)[FIRST_UNITS_KEPT.min(cut)..cut];
        let target = total(middle)
            .scaled(0.2)
            .max(self.smallest_summary)
            .min(self.largest_summary);
        window.summarise(middle, target, 1);
    }
}

impl Preset for Hermes {
    fn details(&self) -> String {
        format!(
            "From {}, it clears old results, keeps the first three messages and the newest {}, and replaces the rest by \
             a summary of at most {}.",
            self.threshold, self.tail, self.largest_summary
        )
    }

    fn source(&self) -> &'static str {
        "From Hermes Agent's source at commit 0000416. Later releases are reported to keep a shorter tail."
    }
}
