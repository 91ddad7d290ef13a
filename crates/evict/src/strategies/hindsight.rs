use std::cmp::Reverse;

use crate::{Strategy, Window};

/// Pins the head and the current prompt, and drops what is needed furthest in the future.
/// A baseline and not an optimum: Belady's proof takes all blocks to be of one size.
pub struct Hindsight;

impl Strategy for Hindsight {
    fn make_room(&self, window: &mut Window) {
        let needs = &window.setting.simulator.needs;
        let mut units = window.middle();
        units.sort_by_cached_key(|unit| {
            Reverse(
                needs
                    .next_need(unit.place, window.call())
                    .unwrap_or(usize::MAX),
            )
        });
        window.remove_until_it_fits(&units);
    }
}
