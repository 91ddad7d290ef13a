//! What masking has learned from a session, kept so that no text is read twice.

use std::collections::HashMap;
use std::sync::Arc;

use ctxview_core::mask::{Learned, Mask, Privacy};

use crate::stamp::Stamp;
use crate::{Error, Session, family, phrases, user_folders};

#[derive(Default)]
pub(crate) struct Learning {
    learned: Arc<Learned>,
    /// How many of the open thread's blocks were read.
    read_blocks: usize,
    /// The state in which each parent's or sub-agent's file was read, by ref.
    relatives: HashMap<String, Option<Stamp>>,
}

impl Learning {
    /// Invalidates what was read from this block on. What it taught stays hidden.
    pub fn keep_first(&mut self, unchanged_blocks: usize) {
        self.read_blocks = self.read_blocks.min(unchanged_blocks);
    }

    /// Reads what is new in the open thread.
    pub fn catch_up(&mut self, session: &Session) -> Arc<Learned> {
        Arc::make_mut(&mut self.learned).read_thread(session.thread(), self.read_blocks);
        self.read_blocks = session.thread().blocks().len();
        self.learned.clone()
    }

    /// A sub-agent may report in plain words a secret that it alone saw beside its name.
    fn read_relatives(&mut self, session: &Session) {
        for reference in family::relatives_of(session) {
            let stamp = Stamp::at(&reference.path);
            if self.relatives.insert(reference.to_string(), stamp) != Some(stamp)
                && let Ok(thread) = session.copy_of(&reference)
            {
                Arc::make_mut(&mut self.learned).read_thread(&thread, 0);
            }
        }
    }

    /// The user's account, which a listing spells outside any path. A lesson is somebody else's.
    fn read_account(&mut self, session: &Session) {
        let home = user_folders::home().filter(|_| session.thread().lesson.is_none());
        let home = home.map(|home| home.display().to_string());
        let paths = home.iter().chain(&session.thread().project);
        Arc::make_mut(&mut self.learned).read(paths.map(|path| path.as_str().into()));
    }
}

impl Session {
    /// Hides the session's phrases, and whatever else `privacy` asks for.
    pub fn mask(&self, privacy: Privacy) -> Result<Mask, Error> {
        let mask = Mask::new(privacy, &phrases::of(self)?);
        let mut learning = self.learning();
        learning.read_account(self);
        // At the other levels a block's text is shown whole or not at all.
        if privacy == Privacy::Masked {
            learning.read_relatives(self);
            learning.catch_up(self);
        }
        Ok(mask.knowing(learning.learned.clone()))
    }
}
