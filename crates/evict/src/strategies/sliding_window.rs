use crate::{Strategy, Window};

/// Drops the oldest messages, instruction files among them.
pub struct SlidingWindow;

impl Strategy for SlidingWindow {
    fn make_room(&self, window: &mut Window) {
        window.remove_until_it_fits(&window.units());
    }
}
