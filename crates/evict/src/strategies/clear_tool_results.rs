use crate::{Strategy, Window};

/// Turns all but the newest tool results into placeholders, and those too if it must.
pub struct ClearToolResults {
    pub keep: usize,
}

impl Strategy for ClearToolResults {
    fn make_room(&self, window: &mut Window) {
        let results = window.results();
        let (older, recent) = results.split_at(results.len().saturating_sub(self.keep));
        window.clear(older);
        for result in recent {
            if !window.fits() {
                window.clear(&[*result]);
            }
        }
    }
}
