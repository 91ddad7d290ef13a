use crate::{Strategy, Window};

/// Pins the head and the current prompt, and drops what has lain idle longest.
/// A step is in use when it arrives, and whenever a tool call touches one of its files.
pub struct LeastRecentlyUsed;

impl Strategy for LeastRecentlyUsed {
    fn make_room(&self, window: &mut Window) {
        let needs = &window.setting.simulator.needs;
        let mut units = window.middle();
        units.sort_by_cached_key(|unit| needs.last_use(unit.place, window.call()));
        window.remove_until_it_fits(&units);
    }
}
