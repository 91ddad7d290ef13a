use super::{Censor, Mask};
use crate::model::Thread;

/// A masked copy of a thread, with the same block ids, calls and sequences. It is for words only:
/// every count comes from the original.
#[derive(Debug, Default)]
pub struct Twin {
    thread: Thread,
    censor: Censor,
    /// How many of its blocks, from the first, still mirror the original's.
    current_blocks: usize,
}

impl Twin {
    pub fn of(thread: &Thread, mask: &Mask) -> Self {
        let mut twin = Self::default();
        twin.update(thread, mask);
        twin
    }

    /// Catches up with `thread`. Only new blocks are masked, unless the mask has changed.
    pub fn update(&mut self, thread: &Thread, mask: &Mask) {
        if self.censor.mask != *mask {
            self.censor = Censor::new(mask.clone());
            self.current_blocks = 0;
        }
        self.keep_first(thread.blocks().len());
        self.thread
            .mirror(thread, self.current_blocks, &mut self.censor);
        self.current_blocks = thread.blocks().len();
    }

    /// Has the next update mask all later blocks afresh, when a file was read again and differs from there.
    pub fn keep_first(&mut self, unchanged_blocks: usize) {
        self.current_blocks = self.current_blocks.min(unchanged_blocks);
    }

    pub fn mask(&self) -> &Mask {
        &self.censor.mask
    }

    pub fn thread(&self) -> &Thread {
        &self.thread
    }
}
