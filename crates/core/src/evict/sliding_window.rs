use super::{Strategy, Window};

/// Drops the oldest messages, instruction files among them.
pub struct SlidingWindow;

impl Strategy for SlidingWindow {
    fn make_room(&mut self, window: &mut Window) {
        for unit in window.removable() {
            if window.fits() {
                break;
            }
            window.remove(&[unit]);
        }
    }
}
