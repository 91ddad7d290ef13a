//! Keeps a listing up to date. Each network share or WSL distribution is listed by a task of its
//! own, so one that hangs holds up neither the others nor a change of places.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Notify, watch};
use tokio::task::block_in_place;
use tokio::time::{Instant, sleep_until};

use super::Watch;
use crate::library::{FileProblem, Library, Listing};
use crate::shares::share_of;

/// How long a share may stay silent before the listing says so.
const SHARE_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Debug, PartialEq)]
pub enum ListingUpdate {
    /// The places have changed. Their listing follows.
    Places(Vec<PathBuf>),
    /// While files are `unread`, a fuller listing follows.
    Listing { listing: Listing, unread: usize },
}

/// A listing, and how many files are still to be read.
type Report = (Listing, usize);

/// The places on one share, or all the local ones.
struct Group {
    roots: watch::Sender<Vec<PathBuf>>,
    report: watch::Receiver<Option<Report>>,
    started: Instant,
}

/// The side of a [`Group`] that reads the disk.
struct Worker {
    roots: watch::Receiver<Vec<PathBuf>>,
    report: watch::Sender<Option<Report>>,
    reported: Arc<Notify>,
}

/// Sends the places, and a listing after each batch of files and each change, while `places` is open.
pub async fn keep_listing(places: watch::Receiver<Vec<PathBuf>>, send: impl FnMut(ListingUpdate)) {
    let start = |worker: Worker| drop(tokio::spawn(worker.run()));
    merge_groups(places, send, start, SHARE_TIMEOUT).await;
}

async fn merge_groups(
    mut places: watch::Receiver<Vec<PathBuf>>,
    mut send: impl FnMut(ListingUpdate),
    mut start: impl FnMut(Worker),
    timeout: Duration,
) {
    let reported = Arc::new(Notify::new());
    let mut groups: BTreeMap<Option<String>, Group> = BTreeMap::new();
    loop {
        let roots = places.borrow_and_update().clone();
        let wanted = by_share(&roots);
        send(ListingUpdate::Places(roots));
        groups.retain(|share, _| wanted.contains_key(share));
        for (share, roots) in wanted {
            match groups.get(&share) {
                Some(group) => _ = group.roots.send_replace(roots),
                None => _ = groups.insert(share, Group::start(roots, &reported, &mut start)),
            }
        }
        let mut overdue = Some(Instant::now() + timeout);
        loop {
            tokio::select! {
                biased;
                open = places.changed() => match open {
                    Ok(()) => break,
                    Err(_) => return,
                },
                () = reported.notified() => {}
                () = sleep_until(overdue.unwrap_or_else(Instant::now)), if overdue.is_some() => {
                    overdue = None;
                }
            }
            let (listing, unread) = merged(&groups, timeout);
            send(ListingUpdate::Listing { listing, unread });
        }
    }
}

/// The local group is there even without places, so that a listing always follows.
fn by_share(roots: &[PathBuf]) -> BTreeMap<Option<String>, Vec<PathBuf>> {
    let mut groups = BTreeMap::from([(None, Vec::new())]);
    for root in roots {
        groups.entry(share_of(root)).or_default().push(root.clone());
    }
    groups
}

fn merged(groups: &BTreeMap<Option<String>, Group>, timeout: Duration) -> Report {
    let (mut all, mut all_unread) = Report::default();
    for (share, group) in groups {
        match (&*group.report.borrow(), share) {
            (Some((listing, unread)), _) => {
                all.sessions.extend_from_slice(&listing.sessions);
                all.problems.extend_from_slice(&listing.problems);
                all_unread += unread;
            }
            (None, Some(share)) if group.started.elapsed() >= timeout => {
                all.problems.push(FileProblem {
                    path: share.clone(),
                    message: format!("{share} does not answer. Its sessions appear once it does."),
                });
            }
            (None, _) => all_unread += group.roots.borrow().len(),
        }
    }
    all.sort();
    (all, all_unread)
}

impl Group {
    fn start(roots: Vec<PathBuf>, reported: &Arc<Notify>, start: impl FnOnce(Worker)) -> Self {
        let (roots, report) = (watch::channel(roots), watch::channel(None));
        start(Worker {
            roots: roots.1,
            report: report.0,
            reported: reported.clone(),
        });
        Self {
            roots: roots.0,
            report: report.1,
            started: Instant::now(),
        }
    }
}

impl Worker {
    /// Ends when its group is dropped.
    async fn run(self) {
        let mut changes = self.roots.clone();
        let is_on_share = changes.borrow().iter().any(|root| share_of(root).is_some());
        let mut library = match is_on_share {
            true => Library::with_own_threads(),
            false => Library::default(),
        };
        loop {
            let roots = changes.borrow_and_update().clone();
            tokio::select! {
                biased;
                open = changes.changed() => if open.is_err() { return },
                () = self.follow(&mut library, &roots) => {}
            }
        }
    }

    /// Reports after each batch of files and each change, if the listing differs from the last.
    async fn follow(&self, library: &mut Library, roots: &[PathBuf]) {
        let mut watch = block_in_place(|| Watch::folders(roots));
        let mut is_first = true;
        block_in_place(|| library.begin_scan(roots));
        loop {
            block_in_place(|| {
                library.scan_on();
                let report = Some((library.listing(), library.unread()));
                if std::mem::take(&mut is_first) || *self.report.borrow() != report {
                    self.report.send_replace(report);
                    self.reported.notify_one();
                }
            });
            if library.unread() > 0 {
                tokio::task::yield_now().await;
                continue;
            }
            match watch.changed().await {
                Some(paths) => block_in_place(|| library.rescan(&paths)),
                None => block_in_place(|| library.begin_scan(roots)),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

    use super::*;

    /// Waits for a finished listing with this many sessions and problems.
    async fn listing_with(
        updates: &mut UnboundedReceiver<ListingUpdate>,
        counts: (usize, usize),
    ) -> Listing {
        loop {
            let update = tokio::time::timeout(Duration::from_secs(20), updates.recv()).await;
            if let ListingUpdate::Listing { listing, unread: 0 } = update.unwrap().unwrap()
                && (listing.sessions.len(), listing.problems.len()) == counts
            {
                return listing;
            }
        }
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn a_share_that_hangs_is_reported_and_holds_up_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let log = r#"{"type": "user_msg", "content": "Hello"}"#.to_owned() + "\n";
        std::fs::write(folder.path().join("a.jsonl"), &log).unwrap();
        let local = folder.path().to_owned();
        let (places, listed) = watch::channel(vec![r"\\wsl$\Stuck\home".into(), local.clone()]);
        let (sender, mut updates) = unbounded_channel();
        let send = move |update| sender.send(update).unwrap();
        let start_if_local = |worker: Worker| {
            if share_of(&worker.roots.borrow()[0]).is_none() {
                tokio::spawn(worker.run());
            }
        };
        let timeout = Duration::from_millis(100);
        tokio::spawn(merge_groups(listed, send, start_if_local, timeout));

        let listing = listing_with(&mut updates, (1, 1)).await;
        assert_eq!(listing.problems[0].path, r"\\wsl$\stuck");
        std::fs::write(local.join("b.jsonl"), &log).unwrap();
        listing_with(&mut updates, (2, 1)).await;
        places.send_replace(vec![local]);
        listing_with(&mut updates, (2, 0)).await;
        places.send_replace(Vec::new());
        listing_with(&mut updates, (0, 0)).await;
    }
}
