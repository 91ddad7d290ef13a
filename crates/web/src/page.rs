//! What the web page holds: a session for each of its windows, and the list of sessions.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ctxview_backend::{AppEvent, Job, Program, opening};
use ctxview_core::mask::Privacy;
use ctxview_disk::{Library, Listing, ReadError, parse_ref};
use ctxview_session::{Failure, Session};
use serde::Serialize;

use crate::host;

/// About a tenth of a second of listing. No request is answered meanwhile.
const LISTING_BYTES: u64 = 8 << 20;

thread_local! {
    static SESSIONS: RefCell<HashMap<u32, Session>> = RefCell::default();
    static LISTED: RefCell<Listed> = RefCell::default();
}

#[derive(Default)]
struct Listed {
    places: Vec<PathBuf>,
    library: Library,
    is_stale: bool,
    sent: Option<(Listing, usize)>,
}

/// The page, as one of its windows sees it.
pub struct Page {
    slot: u32,
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every answer has a form in JSON")
}

impl Page {
    pub fn of(slot: u32) -> Self {
        Self { slot }
    }

    /// Does some work on the session, and sends the window whatever that changed.
    pub fn work<T>(&self, job: impl FnOnce(Option<&mut Session>) -> T) -> T {
        SESSIONS.with_borrow_mut(|sessions| {
            let outcome = job(sessions.get_mut(&self.slot));
            if let Some(update) = sessions.get_mut(&self.slot).and_then(Session::take_update) {
                host::send_update(self.slot, &to_json(&update));
            }
            outcome
        })
    }

    pub fn open(&self, reference: &str, privacy: Privacy) -> Result<(), Failure> {
        self.close();
        let mut session = opening::session(&parse_ref(reference)).map_err(|error| match error {
            ReadError::NotFound(path) => Failure::file(format!(
                "{} is not open in this page. Choose it or its folder again on the start screen. Your work on it is kept.",
                path.display()
            )),
            other => other.into(),
        })?;
        session.set_privacy(privacy);
        // The first update waits for one batch of counting, which spares it a correction of every call.
        session.count_some();
        SESSIONS.with_borrow_mut(|sessions| sessions.insert(self.slot, session));
        self.work(|_| Ok(()))
    }

    pub fn close(&self) {
        SESSIONS.with_borrow_mut(|sessions| sessions.remove(&self.slot));
    }

    pub fn change_places(&self, change: impl FnOnce(&mut Vec<PathBuf>)) {
        LISTED.with_borrow_mut(|listed| {
            change(&mut listed.places);
            (listed.is_stale, listed.sent) = (true, None);
            self.send(AppEvent::places(&listed.places));
        });
    }

    pub fn add_places(&self, added: impl IntoIterator<Item = impl AsRef<Path>>) {
        self.change_places(|places| {
            places.extend(added.into_iter().map(|it| it.as_ref().to_owned()));
            places.sort();
            places.dedup();
        });
    }

    /// Lists a batch of files, and tells whether more are left.
    pub fn list_some(&self, have_files_changed: bool) -> bool {
        LISTED.with_borrow_mut(|listed| {
            let is_stale = std::mem::take(&mut listed.is_stale) || have_files_changed;
            if is_stale {
                listed.library.begin_scan(&listed.places);
            } else if listed.library.unread() == 0 {
                return false;
            }
            listed.library.scan_bytes(LISTING_BYTES);
            let (listing, unread) = (listed.library.listing(), listed.library.unread());
            let report = Some((listing.clone(), unread));
            if std::mem::replace(&mut listed.sent, report) != listed.sent {
                self.send(AppEvent::Listing { listing, unread });
            }
            unread > 0
        })
    }
}

impl Program for Page {
    fn run(&self, job: Job) {
        self.work(|session| job(session, None));
    }

    fn send(&self, event: AppEvent) {
        host::send_event(&to_json(&event));
    }

    fn list(&self, place: &Path, _: bool) {
        self.add_places([place]);
    }
}
