//! Tells when files may have changed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, sleep_until, timeout_at};

pub struct Watch {
    watcher: Option<RecommendedWatcher>,
    paths: Vec<(PathBuf, RecursiveMode)>,
    /// The indexes of the paths that have no watch, such as a folder that was deleted.
    unwatched: Vec<usize>,
    /// Also keeps the channel open when there is no watcher.
    sender: UnboundedSender<notify::Result<Event>>,
    events: UnboundedReceiver<notify::Result<Event>>,
    /// The least time between two reports.
    pace: Duration,
    /// The time between polls: while all paths are watched, and while one is not.
    polling: [Duration; 2],
    last_report: Instant,
    last_poll: Instant,
}

fn through_folder(file: &Path) -> (PathBuf, RecursiveMode) {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    (
        file.parent().unwrap_or(&file).to_owned(),
        RecursiveMode::NonRecursive,
    )
}

impl Watch {
    /// Watches files through their folders, so that they are seen again after being replaced.
    pub fn files(paths: &[PathBuf]) -> Self {
        let folders: Vec<_> = paths.iter().map(|path| through_folder(path)).collect();
        let polling = [Duration::from_secs(1), Duration::from_millis(100)];
        Self::start(&folders, Duration::from_millis(30), polling)
    }

    /// Watches folders with all that is below them. A place may be a single file too, such as a database.
    pub fn folders(places: &[PathBuf]) -> Self {
        let watched = |place: &PathBuf| match place.is_file() {
            true => through_folder(place),
            false => (place.clone(), RecursiveMode::Recursive),
        };
        let mut folders: Vec<_> = places.iter().map(watched).collect();
        // Watching a folder again replaces its watch, so the wider watches come last.
        folders.sort_by_key(|(_, mode)| *mode == RecursiveMode::Recursive);
        let polling = [Duration::from_secs(30), Duration::from_secs(2)];
        Self::start(&folders, Duration::from_millis(200), polling)
    }

    /// Polls rarely beside a watcher, for file systems that send no events, and often without one.
    fn start(paths: &[(PathBuf, RecursiveMode)], pace: Duration, polling: [Duration; 2]) -> Self {
        let (sender, events) = unbounded_channel();
        // By default our own reads would fire events.
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        let mut watch = Self {
            watcher: RecommendedWatcher::new(sender.clone(), config).ok(),
            paths: paths.to_vec(),
            unwatched: (0..paths.len()).collect(),
            sender,
            events,
            pace,
            polling,
            last_report: Instant::now() - pace,
            last_poll: Instant::now(),
        };
        watch.retry_unwatched();
        watch
    }

    fn retry_unwatched(&mut self) {
        if let Some(watcher) = &mut self.watcher {
            self.unwatched.retain(|index| {
                let (path, mode) = &self.paths[*index];
                watcher.watch(path, *mode).is_err()
            });
        }
    }

    /// A watch ends with its folder, and does not pass to a new one of the same name.
    fn note_lost_watches(&mut self, events: &[notify::Result<Event>]) -> bool {
        let removals = events.iter().flatten().filter(|event| {
            matches!(
                event.kind,
                EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
            )
        });
        let removed: HashSet<_> = removals.flat_map(|event| &event.paths).collect();
        let is_lost = |index: &usize| {
            removed.contains(&self.paths[*index].0) && !self.unwatched.contains(index)
        };
        let lost: Vec<_> = (0..self.paths.len()).filter(is_lost).collect();
        self.unwatched.extend(&lost);
        !lost.is_empty()
    }

    /// Waits for changes and returns their paths, or None when anything may have changed.
    ///
    /// The first change is reported at once and later ones at a steady pace. A debouncer would stay
    /// silent for as long as an agent kept writing.
    pub async fn changed(&mut self) -> Option<Vec<PathBuf>> {
        sleep_until(self.last_report + self.pace).await;
        let polling = self.polling[usize::from(!self.unwatched.is_empty())];
        let first = timeout_at(self.last_poll + polling, self.events.recv())
            .await
            .ok()
            .flatten();
        self.last_report = Instant::now();
        let events: Vec<_> = first
            .into_iter()
            .chain(std::iter::from_fn(|| self.events.try_recv().ok()))
            .collect();
        self.report_new_folders_again(&events);
        let is_poll = events.is_empty() || self.last_poll.elapsed() >= polling;
        if self.note_lost_watches(&events)
            || is_poll
            || events
                .iter()
                .any(|event| event.as_ref().map_or(true, Event::need_rescan))
        {
            self.last_poll = Instant::now();
            self.retry_unwatched();
            return None;
        }
        let mut paths: Vec<_> = events
            .into_iter()
            .flatten()
            .flat_map(|event| event.paths)
            .collect();
        paths.sort();
        paths.dedup();
        Some(paths)
    }

    /// A new folder is announced before it is watched, and a file made in between sends no event.
    fn report_new_folders_again(&self, events: &[notify::Result<Event>]) {
        let created = events.iter().flatten().filter(|event| {
            matches!(
                event.kind,
                EventKind::Create(_) | EventKind::Modify(ModifyKind::Name(_))
            )
        });
        for folder in created
            .flat_map(|event| &event.paths)
            .filter(|path| path.is_dir())
        {
            let again = Event::new(EventKind::Any).add_path(folder.clone());
            self.sender.send(Ok(again)).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_folder_is_reported_again_once_it_is_watched() {
        let root = tempfile::tempdir().unwrap();
        let root_path = root.path().canonicalize().unwrap();
        let folder = root_path.join("pond");
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_time()
            .build()
            .unwrap();
        runtime.block_on(async {
            let mut watch = Watch::folders(&[root_path]);
            std::fs::create_dir(&folder).unwrap();
            for _ in 0..2 {
                assert_eq!(watch.changed().await, Some(vec![folder.clone()]));
            }
        });
    }

    /// On Windows the watch's own handle may keep the name taken.
    #[cfg(unix)]
    #[tokio::test]
    async fn a_folder_that_is_deleted_and_made_again_is_watched_again() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().canonicalize().unwrap().join("pond");
        std::fs::create_dir(&folder).unwrap();
        let mut watch = Watch::folders(std::slice::from_ref(&folder));
        std::fs::remove_dir(&folder).unwrap();
        while watch.changed().await.is_some() {}
        std::fs::create_dir(&folder).unwrap();
        while watch.changed().await.is_some() {}

        let file = folder.join("frog.jsonl");
        std::fs::write(&file, "{}").unwrap();
        assert!(watch.changed().await.unwrap().contains(&file));
    }
}
