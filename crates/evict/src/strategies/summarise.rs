use crate::entry::total;
use crate::{Strategy, Window};
use ctxview_core::model::Tokens;

const LARGEST_USUAL_DIGEST: Tokens = Tokens(2000);

/// Pins the head and the current prompt, and replaces older turns by a digest.
pub struct Summarise {
    pub digest_tokens: Option<Tokens>,
}

impl Strategy for Summarise {
    fn make_room(&self, window: &mut Window) {
        let usual = window.budget().scaled(0.1).min(LARGEST_USUAL_DIGEST);
        let allowance = self.digest_tokens.unwrap_or(usual);
        let current = window.current_turn();
        let (steps, mut replaced): (Vec<_>, Vec<_>) = window
            .middle()
            .into_iter()
            .partition(|unit| unit.place.turn == current);

        let must_stay = window.tokens_without_digest() - total(&replaced) - total(&steps);
        let room = window.budget() - must_stay - allowance;
        let mut kept = total(&steps);
        // Leaving half of the room free spares a summary call on every further step.
        let target = if kept > room { room.scaled(0.5) } else { kept };
        for step in steps {
            if kept > target {
                kept -= step.tokens;
                replaced.push(step);
            }
        }
        window.summarise(&replaced, allowance, 1);
        if !window.fits() {
            window.summarise(&window.middle(), allowance, 1);
        }
    }
}
