//! Tells when files may have changed.

use std::path::{Path, PathBuf};
use std::time::Duration;

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, sleep_until, timeout_at};

pub struct Watch {
    _watcher: Option<RecommendedWatcher>,
    /// Also keeps the channel open when there is no watcher.
    sender: UnboundedSender<notify::Result<Event>>,
    events: UnboundedReceiver<notify::Result<Event>>,
    pace: Duration,
    polling: Duration,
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
    fn start(
        paths: &[(PathBuf, RecursiveMode)],
        pace: Duration,
        [rarely, often]: [Duration; 2],
    ) -> Self {
        let (sender, events) = unbounded_channel();
        // By default our own reads would fire events.
        let config = Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        let mut watcher = RecommendedWatcher::new(sender.clone(), config).ok();
        let is_unwatched = |(path, mode): &&(PathBuf, RecursiveMode)| {
            watcher
                .as_mut()
                .is_none_or(|watcher| watcher.watch(path, *mode).is_err())
        };
        let unwatched = paths.iter().filter(is_unwatched).count();
        Self {
            _watcher: watcher,
            sender,
            events,
            pace,
            polling: if unwatched == 0 { rarely } else { often },
            last_report: Instant::now() - pace,
            last_poll: Instant::now(),
        }
    }

    /// Waits for changes and returns their paths, or None when anything may have changed.
    ///
    /// The first change is reported at once and later ones at a steady pace. A debouncer would stay
    /// silent for as long as an agent kept writing.
    pub async fn changed(&mut self) -> Option<Vec<PathBuf>> {
        sleep_until(self.last_report + self.pace).await;
        let first = timeout_at(self.last_poll + self.polling, self.events.recv())
            .await
            .ok()
            .flatten();
        self.last_report = Instant::now();
        let events: Vec<_> = first
            .into_iter()
            .chain(std::iter::from_fn(|| self.events.try_recv().ok()))
            .collect();
        self.repeat_new_folders(&events);
        let is_poll = events.is_empty() || self.last_poll.elapsed() >= self.polling;
        if is_poll
            || events
                .iter()
                .any(|event| event.as_ref().map_or(true, Event::need_rescan))
        {
            self.last_poll = Instant::now();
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
    fn repeat_new_folders(&self, events: &[notify::Result<Event>]) {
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
}
