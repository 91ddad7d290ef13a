//! The start screen's commands: lessons, folders and the session list.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use ctxview_disk::{
    Listing, Preference, Preferences, Settings, ThreadRef, WslSearch, model_table, share_of,
    usual_places,
};
use ctxview_lesson::bundled::{self, Course};
use serde::Serialize;
use tauri::async_runtime::{JoinHandle, spawn, spawn_blocking};
use tauri::ipc::Channel;
use tauri::{AppHandle, Manager, State};
use tauri_plugin_dialog::DialogExt;
use tokio::sync::watch;
use ts_rs::TS;

use crate::listing::keep_listing;
use crate::menu::MenuCommand;

#[derive(Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum HomeEvent {
    /// The folders and files that are listed have changed. Their listing follows.
    Places {
        places: Vec<String>,
    },
    Listing {
        listing: Listing,
        /// How many files are still to be read. A fuller listing follows.
        unread: usize,
    },
    /// Show this thread, or the session list if null.
    Show {
        reference: Option<String>,
    },
    Notice {
        message: String,
    },
    Dragging {
        over: bool,
    },
    Command {
        command: MenuCommand,
    },
    /// A key that was pressed in the notes window.
    Key {
        key: String,
    },
}

pub struct Home {
    /// What to open once the page has started.
    first_path: Mutex<Option<String>>,
    /// The remembered folders, and the files that were opened since the start.
    places: watch::Sender<Vec<PathBuf>>,
    listener: Mutex<Option<(Channel<HomeEvent>, JoinHandle<()>)>>,
}

impl Home {
    pub fn new(first_path: Option<String>) -> Self {
        let folders = Settings::load()
            .map(|settings| settings.folders)
            .unwrap_or_default();
        Self {
            first_path: Mutex::new(first_path),
            places: watch::Sender::new(folders),
            listener: Mutex::default(),
        }
    }

    pub fn tell(&self, event: HomeEvent) {
        if let Some((channel, _)) = &*locked(&self.listener) {
            // It fails only when the window has gone.
            let _ = channel.send(event);
        }
    }

    /// Shows a file, or watches a folder from now on.
    pub fn open(&self, path: &str) {
        if locked(&self.listener).is_none() {
            *locked(&self.first_path) = Some(path.to_owned());
            return;
        }
        let reference = ThreadRef::parse(path).absolute();
        if reference.path.is_dir() {
            self.remember(&reference.path.components().collect::<PathBuf>());
            return self.tell(HomeEvent::Show { reference: None });
        }
        if reference.path.is_file() {
            self.list(&reference.path);
        }
        self.tell(HomeEvent::Show {
            reference: Some(reference.to_string()),
        });
    }

    fn list(&self, place: &Path) {
        self.places
            .send_if_modified(|places| add_once(places, place));
    }

    fn remember(&self, folder: &Path) {
        self.list(folder);
        self.save(|settings| _ = add_once(&mut settings.folders, folder));
    }

    fn save(&self, edit: impl FnOnce(&mut Settings)) {
        if let Err(error) = Settings::change(edit) {
            self.tell(HomeEvent::Notice {
                message: error.to_string(),
            });
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn add_once(places: &mut Vec<PathBuf>, place: &Path) -> bool {
    let is_new = !places.iter().any(|known| known == place);
    places.extend(is_new.then(|| place.to_owned()));
    is_new
}

#[tauri::command]
pub fn start(app: AppHandle, home: State<Home>, events: Channel<HomeEvent>) -> Vec<Course> {
    let task = spawn(keep_listing(home.places.subscribe(), events.clone()));
    let earlier = locked(&home.listener).replace((events, task));
    earlier.iter().for_each(|(_, task)| task.abort());

    for error in Settings::load().err().into_iter().chain(model_table().1) {
        home.tell(HomeEvent::Notice {
            message: error.to_string(),
        });
    }
    let first_path = locked(&home.first_path).take();
    match first_path {
        Some(path) if share_of(path.as_ref()).is_some() => open_in_background(&app, path),
        path => path.iter().for_each(|path| home.open(path)),
    }
    bundled::courses()
}

#[tauri::command]
pub fn preferences() -> Preferences {
    Settings::load()
        .map(|settings| settings.preferences)
        .unwrap_or_default()
}

#[tauri::command]
pub fn prefer(home: State<Home>, preference: Preference) {
    home.save(|settings| settings.preferences.set(preference));
}

#[tauri::command]
pub fn choose(app: AppHandle, folder: bool) {
    let dialog = app.dialog().file();
    let open = move |path: Option<tauri_plugin_dialog::FilePath>| {
        path.iter()
            .for_each(|path| app.state::<Home>().open(&path.to_string()));
    };
    if folder {
        dialog
            .set_title("Watch a folder of sessions")
            .pick_folder(open);
    } else {
        dialog
            .set_title("Open a session or a lesson")
            .pick_file(open);
    }
}

/// Looks in the harnesses' usual places, which happens only when the user asks.
#[tauri::command]
pub fn find_sessions(app: AppHandle) {
    // WSL may be slow, so the window does not wait, and this system's own places come first.
    spawn_blocking(move || {
        let home = app.state::<Home>();
        let places = usual_places();
        places.iter().for_each(|place| home.remember(place));
        let wsl = WslSearch::run();
        wsl.places.iter().for_each(|place| home.remember(place));
        let none = "No agent keeps sessions in its usual place on this computer. Open the folder that holds yours.";
        let is_empty = places.is_empty() && wsl.places.is_empty();
        if let Some(message) = wsl.warning().or(is_empty.then(|| none.into())) {
            home.tell(HomeEvent::Notice { message });
        }
    });
}

/// Opens a path without holding up the window, as one in WSL or on a share may not answer.
pub fn open_in_background(app: &AppHandle, path: String) {
    let app = app.clone();
    spawn_blocking(move || app.state::<Home>().open(&path));
}

#[tauri::command]
pub fn forget(home: State<Home>, place: PathBuf) {
    home.places
        .send_modify(|places| places.retain(|known| *known != place));
    home.save(|settings| settings.folders.retain(|known| *known != place));
}
