//! Waits for the next session that starts in a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use tokio::task::block_in_place;

use super::Watch;
use crate::library::{Library, SessionEntry};

pub struct NextSession {
    folder: PathBuf,
    roots: Vec<PathBuf>,
    watch: Watch,
    library: Library,
    /// The refs that were there at the start.
    earlier: HashSet<String>,
}

impl NextSession {
    /// Its log may lie in `folder`, or in one of the `places` if the agent works in `folder`.
    pub fn after_now(folder: &Path, places: &[PathBuf]) -> Self {
        let roots = [&[folder.to_owned()], places].concat();
        let (watch, mut library) = (Watch::folders(&roots), Library::default());
        library.scan(&roots);
        Self {
            folder: folder.to_owned(),
            earlier: library
                .listing()
                .sessions
                .into_iter()
                .map(|it| it.reference)
                .collect(),
            roots,
            watch,
            library,
        }
    }

    /// Gives its ref.
    pub async fn wait(mut self) -> String {
        loop {
            match self.watch.changed().await {
                Some(paths) => block_in_place(|| self.library.rescan(&paths)),
                None => block_in_place(|| self.library.scan(&self.roots)),
            }
            let mut oldest_first = self.library.listing().sessions.into_iter().rev();
            if let Some(entry) = oldest_first.find(|entry| self.is_awaited(entry)) {
                return entry.reference;
            }
        }
    }

    fn is_awaited(&self, entry: &SessionEntry) -> bool {
        let is_inside = |path: &String| Path::new(path).starts_with(&self.folder);
        let is_new = !entry.is_sub_agent && !self.earlier.contains(&entry.reference);
        is_new && (is_inside(&entry.reference) || is_inside(&entry.project))
    }
}
