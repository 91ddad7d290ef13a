use super::{Preset, Sizes, before_tail};
use crate::{Strategy, Window};
use ctxview_core::model::{Category, Tokens};

pub struct Pi {
    threshold: Tokens,
    tail: Tokens,
    summary: Tokens,
}

impl Pi {
    pub fn new(sizes: Sizes) -> Self {
        Self {
            threshold: sizes.window - sizes.of(16_384),
            tail: sizes.of(20_000),
            summary: sizes.of(13_107),
        }
    }
}

impl Strategy for Pi {
    fn fires(&self, window: &Window) -> bool {
        window.tokens() > self.threshold
    }

    fn make_room(&self, window: &mut Window) {
        let mut history = window.units();
        history.retain(|unit| !unit.is_opening);
        let mut cut = before_tail(history.iter().map(|unit| unit.tokens), self.tail);
        // The message that crosses the limit stays, unless the limit falls among its tool results.
        let crossing = cut.checked_sub(1).map(|at| history[at].category);
        cut -= usize::from(crossing == Some(Category::User));
        // A turn that the cut splits gets a summary of its own.
        let splits_turn = history.get(cut).is_some_and(|unit| !unit.is_prompt());
        let has_whole_turns = cut > 0
            && history
                .get(cut)
                .is_some_and(|unit| unit.place.turn != history[0].place.turn);
        window.summarise(
            &history[..cut],
            self.summary,
            1 + usize::from(splits_turn && has_whole_turns),
        );
    }
}

impl Preset for Pi {
    fn details(&self) -> String {
        format!(
            "Above {}, a summary of at most {} replaces all but about the newest {}.",
            self.threshold, self.summary, self.tail
        )
    }

    fn source(&self) -> &'static str {
        "From pi's source of March 2026 and its later documentation. pi measures by characters, and we by tokens."
    }
}
