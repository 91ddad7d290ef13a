//! What stands between a thread's words and the window.

use ctxview_core::mask::{Mask, Privacy, Twin};
use ctxview_core::model::Thread;
use ctxview_core::view::EvictionView;

use crate::accounts::account_names;

pub struct Veil {
    pub mask: Mask,
    /// Empty unless the veil is down.
    twin: Twin,
}

impl Veil {
    pub fn new(privacy: Privacy, thread: &Thread) -> Self {
        Self {
            mask: Mask::new(privacy, &account_names(thread)),
            twin: Twin::default(),
        }
    }

    pub fn is_down(&self) -> bool {
        self.mask.privacy() != Privacy::Full
    }

    /// To be called whenever the thread has changed.
    pub fn cover(&mut self, thread: &Thread, unchanged_blocks: usize) {
        if self.is_down() {
            self.twin.keep_first(unchanged_blocks);
            self.twin.update(thread, &self.mask);
        }
    }

    pub fn shown<'a>(&'a self, thread: &'a Thread) -> &'a Thread {
        if self.is_down() {
            self.twin.thread()
        } else {
            thread
        }
    }

    /// A masked copy of some other thread, or None if it may be shown as it is.
    pub fn twin_of(&self, thread: &Thread) -> Option<Thread> {
        self.is_down().then(|| {
            let mut twin = Twin::default();
            twin.update(thread, &self.mask);
            twin.thread().clone()
        })
    }

    /// A message about a file, which may name its path or quote it.
    pub fn complaint(&self, message: &str) -> String {
        match self.mask.privacy() {
            Privacy::Structure => {
                "Something could not be read. Reveal the text to see what.".into()
            }
            _ => self.mask.text(message).into(),
        }
    }

    /// A miss's sentence names a file or a command.
    pub fn retell_misses(&self, view: &mut EvictionView) {
        let simulated = view
            .lanes
            .iter_mut()
            .flat_map(|lane| &mut lane.simulation.misses);
        for miss in simulated.chain(&mut view.real_misses) {
            match self.mask.privacy() {
                Privacy::Full => return,
                Privacy::Masked => miss.sentence = self.mask.text(&miss.sentence).into(),
                Privacy::Structure => {
                    let call = miss.call + 1;
                    miss.sentence = format!("Call {call} needs a block that is gone.").into();
                }
            }
        }
    }
}
