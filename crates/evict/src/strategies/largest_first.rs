use std::cmp::Reverse;

use crate::{Strategy, Window};

/// Pins the head and the current prompt, and drops the largest of the rest.
pub struct LargestFirst;

impl Strategy for LargestFirst {
    fn make_room(&self, window: &mut Window) {
        let mut units = window.middle();
        units.sort_by_key(|unit| Reverse(unit.tokens));
        window.remove_until_it_fits(&units);
    }
}
