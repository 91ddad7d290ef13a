//! The start screen: the places that are listed, and opening a path.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ctxview_backend::{AppEvent, locked, opening};
use ctxview_disk::watching::{ListingUpdate, keep_listing};
use ctxview_disk::{WslSearch, share_of, usual_places};
use ctxview_lesson::bundled::Course;
use tauri::async_runtime::{JoinHandle, spawn, spawn_blocking};
use tauri::ipc::Channel;
use tauri::{AppHandle, Manager, State};

use crate::events::Listener;
use crate::places;
use crate::program::program;

pub struct Home {
    /// What to open once the UI has started.
    first_path: Mutex<Option<String>>,
    listing: Mutex<Option<JoinHandle<()>>>,
}

impl Home {
    pub fn new(first_path: Option<String>) -> Self {
        Self {
            first_path: Mutex::new(first_path),
            listing: Mutex::default(),
        }
    }
}

#[tauri::command]
pub fn start(app: AppHandle, home: State<Home>, events: Channel<AppEvent>) -> Vec<Course> {
    *locked(&app.state::<Listener>().0) = Some(events.clone());
    let send = move |update| _ = events.send(event_of(update));
    let listing = spawn(keep_listing(places::of(&app).subscribe(), send));
    if let Some(earlier) = locked(&home.listing).replace(listing) {
        earlier.abort();
    }

    let first_path = locked(&home.first_path).take();
    match first_path {
        Some(path) if share_of(path.as_ref()).is_some() => open_in_background(&app, path),
        Some(path) => open(&app, &path),
        None => {}
    }
    opening::start(&*program(&app))
}

fn event_of(update: ListingUpdate) -> AppEvent {
    match update {
        ListingUpdate::Places(roots) => AppEvent::places(&roots),
        ListingUpdate::Listing { listing, unread } => AppEvent::Listing { listing, unread },
    }
}

/// Shows a file, or watches a folder from now on.
pub fn open(app: &AppHandle, path: &str) {
    if locked(&app.state::<Listener>().0).is_none() {
        *locked(&app.state::<Home>().first_path) = Some(path.to_owned());
        return;
    }
    opening::open(&*program(app), path);
}

/// Opens a path without holding up the app, as one in WSL or on a share may not answer.
pub fn open_in_background(app: &AppHandle, path: String) {
    let app = app.clone();
    spawn_blocking(move || open(&app, &path));
}

/// Looks in the harnesses' usual places, which happens only when the user asks.
pub fn find_sessions(app: &AppHandle) {
    let program = program(app);
    // WSL may be slow, so this system's own places come first.
    let places = usual_places();
    places.iter().for_each(|place| program.list(place, true));
    let wsl = WslSearch::run();
    wsl.places
        .iter()
        .for_each(|place| program.list(place, true));
    if let Some(warning) = wsl.warning() {
        program.notify(warning);
    } else if places.is_empty() && wsl.places.is_empty() {
        let none = "No agent keeps sessions in its usual place on this computer. Open the folder that holds yours.";
        program.notify(none);
    }
}

pub fn forget(app: &AppHandle, place: &Path) {
    let remove = |places: &mut Vec<PathBuf>| places.retain(|known| known != place);
    places::of(app).send_modify(remove);
    program(app).change_settings(|settings| remove(&mut settings.folders));
}
