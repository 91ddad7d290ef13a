use crate::{Strategy, Window};

/// Pins the head and the current prompt, and keeps the last few turns.
pub struct KeepRecent {
    pub turns: usize,
}

impl Strategy for KeepRecent {
    fn make_room(&self, window: &mut Window) {
        let current = window.current_turn();
        let (steps, finished): (Vec<_>, Vec<_>) = window
            .middle()
            .into_iter()
            .partition(|unit| unit.place.turn == current);
        let turns: Vec<_> = finished
            .chunk_by(|a, b| a.place.turn == b.place.turn)
            .collect();
        let (older, recent) = turns.split_at(turns.len().saturating_sub(self.turns));
        window.remove(&older.concat());
        for turn in recent {
            if !window.fits() {
                window.remove(turn);
            }
        }
        // Where whole turns do not fit, the current turn's own tool steps go too.
        window.remove_until_it_fits(&steps);
    }
}
