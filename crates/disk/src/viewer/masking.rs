//! What stands between a thread's words and the window.

use ctxview_core::Analysis;
use ctxview_core::mask::{Mask, Privacy, Twin};
use ctxview_views::EvictionView;

use crate::{Error, Session};

#[derive(Default)]
pub struct Masking {
    /// What the user asked for.
    pub privacy: Privacy,
    pub mask: Mask,
    /// Why the session's phrases are not known. No words are shown then.
    pub error: Option<String>,
    /// Empty unless masking is on.
    twin: Twin,
}

impl Masking {
    pub fn new(privacy: Privacy, session: &Session) -> Self {
        // On the user's own screen, their phrases show too.
        if privacy == Privacy::Full {
            return Self::default();
        }
        let (mask, error) = match session.mask(privacy) {
            Ok(mask) => (mask, None),
            Err(error) => {
                let mask = Mask::new(Privacy::Structure, &[]);
                let message = mask.text(&error.to_string()).into_owned();
                (mask, Some(message))
            }
        };
        Self {
            privacy,
            twin: Twin::of(session.thread(), &mask),
            mask,
            error,
        }
    }

    pub fn is_on(&self) -> bool {
        self.privacy != Privacy::Full
    }

    /// To be called whenever the thread has changed. Returns how many blocks are still shown as they were,
    /// which is none if the new ones gave away another private value.
    pub fn catch_up(&mut self, session: &Session, mut unchanged_blocks: usize) -> usize {
        if self.mask.privacy() == Privacy::Masked {
            let mask = self.mask.knowing(session.learning().catch_up(session));
            if mask != self.mask {
                unchanged_blocks = 0;
            }
            self.mask = mask;
        }
        if self.is_on() {
            self.twin.keep_first(unchanged_blocks);
            self.twin.update(session.thread(), &self.mask);
        }
        unchanged_blocks
    }

    pub fn apply_to(&self, analysis: &Analysis) -> Analysis {
        if self.is_on() {
            analysis.with_twin(&self.twin)
        } else {
            analysis.clone()
        }
    }

    /// Another session has phrases and secrets of its own, so both masks apply.
    pub fn twin_of_other(&self, other: &Session) -> Result<Twin, Error> {
        let twin = Twin::of(other.thread(), &other.mask(self.mask.privacy())?);
        Ok(Twin::of(twin.thread(), &self.mask))
    }

    /// A message about a file, which may name its path or quote it.
    pub fn mask_error(&self, message: &str) -> String {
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
