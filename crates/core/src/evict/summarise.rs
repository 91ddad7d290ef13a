use super::digest::Notes;
use super::window::Unit;
use super::{Strategy, Window};
use crate::model::Tokens;

const LARGEST_USUAL_DIGEST: Tokens = Tokens(2000);

/// Pins the head and the current prompt, and replaces older turns by a digest.
pub struct Summarise {
    digest_tokens: Option<Tokens>,
    notes: Notes,
}

impl Summarise {
    pub fn new(digest_tokens: Option<Tokens>) -> Self {
        Self {
            digest_tokens,
            notes: Notes::default(),
        }
    }
}

impl Strategy for Summarise {
    fn make_room(&mut self, window: &mut Window) {
        let usual = window.budget().scaled(0.1).min(LARGEST_USUAL_DIGEST);
        let allowance = self.digest_tokens.unwrap_or(usual);
        let (mut replaced, steps) = window.finished_turns_and_current_steps();

        let must_stay = window.tokens_without_digest() - size(&replaced) - size(&steps);
        let room = window.budget() - must_stay - allowance;
        if size(&steps) > room {
            // Leaving half of the room free spares a summary call on every further step.
            let mut kept = size(&steps);
            for step in steps {
                if kept > room.scaled(0.5) {
                    kept -= step.tokens;
                    replaced.push(step);
                }
            }
        }

        let removed = window.remove(&replaced);
        let could_fit = window.tokens_without_digest() <= window.budget();
        if removed.is_empty() && !could_fit {
            return;
        }
        self.notes.take_from(window.thread(), &removed);
        let left = if could_fit {
            window.room_for_digest()
        } else {
            allowance
        };
        let limit = allowance.min(left).min(window.lost());
        window.set_digest(
            self.notes
                .write(window.thread(), window.digest_lines(), limit),
        );
    }
}

fn size(units: &[Unit]) -> Tokens {
    units.iter().map(|unit| unit.tokens).sum()
}
