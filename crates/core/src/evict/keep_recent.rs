use super::{Strategy, Window};

/// Pins the head and the current prompt, and keeps the last few turns.
pub struct KeepRecent {
    pub turns: usize,
}

impl Strategy for KeepRecent {
    fn make_room(&mut self, window: &mut Window) {
        let (finished, steps) = window.finished_turns_and_current_steps();
        let turns: Vec<_> = finished.chunk_by(|a, b| a.turn == b.turn).collect();
        let (older, recent) = turns.split_at(turns.len().saturating_sub(self.turns));
        window.remove(&older.concat());

        // Where whole turns do not fit, the current turn's own tool steps go too.
        for units in recent.iter().copied().chain(steps.chunks(1)) {
            if window.fits() {
                break;
            }
            window.remove(units);
        }
    }
}
