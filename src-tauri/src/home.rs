//! The start screen: the places that are listed, and opening a path.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ctxview_disk::{
    ListingUpdate, Settings, WslSearch, absolute_ref, is_text, keep_listing, model_table,
    parse_ref, share_of, talks, usual_places,
};
use ctxview_lesson::bundled::{self, Course};
use tauri::async_runtime::{JoinHandle, spawn, spawn_blocking};
use tauri::ipc::Channel;
use tauri::{AppHandle, Manager, State};
use tokio::sync::watch;

use crate::events::{self, AppEvent, Listener};
use crate::locked;

pub struct Home {
    /// What to open once the UI has started.
    first_path: Mutex<Option<String>>,
    /// The remembered folders, and the files that were opened since the start.
    places: watch::Sender<Vec<PathBuf>>,
    listing: Mutex<Option<JoinHandle<()>>>,
}

impl Home {
    pub fn places(&self) -> Vec<PathBuf> {
        self.places.borrow().clone()
    }

    pub fn new(first_path: Option<String>) -> Self {
        Self {
            first_path: Mutex::new(first_path),
            places: watch::Sender::new(Settings::load().unwrap_or_default().folders),
            listing: Mutex::default(),
        }
    }
}

#[tauri::command]
pub fn start(app: AppHandle, home: State<Home>, events: Channel<AppEvent>) -> Vec<Course> {
    *locked(&app.state::<Listener>().0) = Some(events.clone());
    let send = move |update| _ = events.send(event_of(update));
    let listing = spawn(keep_listing(home.places.subscribe(), send));
    if let Some(earlier) = locked(&home.listing).replace(listing) {
        earlier.abort();
    }

    for error in Settings::load().err().into_iter().chain(model_table().1) {
        events::notify(&app, error);
    }
    let first_path = locked(&home.first_path).take();
    match first_path {
        Some(path) if share_of(path.as_ref()).is_some() => open_in_background(&app, path),
        Some(path) => open(&app, &path),
        None => {}
    }
    bundled::courses()
}

fn event_of(update: ListingUpdate) -> AppEvent {
    match update {
        ListingUpdate::Places(roots) => {
            let places = roots.iter().map(|it| it.display().to_string()).collect();
            AppEvent::Places { places }
        }
        ListingUpdate::Listing { listing, unread } => AppEvent::Listing { listing, unread },
    }
}

/// Shows a file, or watches a folder from now on.
pub fn open(app: &AppHandle, path: &str) {
    if locked(&app.state::<Listener>().0).is_none() {
        *locked(&app.state::<Home>().first_path) = Some(path.to_owned());
        return;
    }
    let reference = absolute_ref(&parse_ref(path));
    if reference.path.is_dir() {
        remember(app, &reference.path.components().collect::<PathBuf>());
        return events::send(app, AppEvent::Show { reference: None });
    }
    if talks::is_talk(&reference.path) {
        let path = reference.path.display().to_string();
        return match talks::open(&reference.path) {
            Ok(talk) => events::send(app, AppEvent::Talk { talk, path }),
            Err(message) => events::notify(app, message),
        };
    }
    if reference.path.is_file() && !is_text(&reference.path) {
        list(app, &reference.path);
    }
    let reference = Some(reference.to_string());
    events::send(app, AppEvent::Show { reference });
}

/// Opens a path without holding up the app, as one in WSL or on a share may not answer.
pub fn open_in_background(app: &AppHandle, path: String) {
    let app = app.clone();
    spawn_blocking(move || open(&app, &path));
}

/// Looks in the harnesses' usual places, which happens only when the user asks.
pub fn find_sessions(app: &AppHandle) {
    // WSL may be slow, so this system's own places come first.
    let places = usual_places();
    places.iter().for_each(|place| remember(app, place));
    let wsl = WslSearch::run();
    wsl.places.iter().for_each(|place| remember(app, place));
    if let Some(warning) = wsl.warning() {
        events::notify(app, warning);
    } else if places.is_empty() && wsl.places.is_empty() {
        let none = "No agent keeps sessions in its usual place on this computer. Open the folder that holds yours.";
        events::notify(app, none);
    }
}

pub fn forget(app: &AppHandle, place: &Path) {
    let remove = |places: &mut Vec<PathBuf>| places.retain(|known| known != place);
    app.state::<Home>().places.send_modify(remove);
    change_settings(app, |settings| remove(&mut settings.folders));
}

/// A failure becomes a notice, as the change holds until the app is closed all the same.
pub fn change_settings(app: &AppHandle, edit: impl FnOnce(&mut Settings)) {
    if let Err(error) = Settings::change(edit) {
        events::notify(app, error);
    }
}

pub fn list(app: &AppHandle, place: &Path) {
    let home = app.state::<Home>();
    home.places.send_if_modified(|all| add_once(all, place));
}

fn remember(app: &AppHandle, folder: &Path) {
    list(app, folder);
    change_settings(app, |settings| _ = add_once(&mut settings.folders, folder));
}

fn add_once(places: &mut Vec<PathBuf>, place: &Path) -> bool {
    let is_new = !places.iter().any(|known| known == place);
    places.extend(is_new.then(|| place.to_owned()));
    is_new
}
