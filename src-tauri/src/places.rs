//! The remembered folders, and the files that were opened since the start.

use std::path::{Path, PathBuf};

use ctxview_disk::Settings;
use tauri::{AppHandle, Manager};
use tokio::sync::watch;

pub struct Places(watch::Sender<Vec<PathBuf>>);

impl Places {
    pub fn remembered() -> Self {
        let folders = Settings::load().unwrap_or_default().folders;
        Self(watch::Sender::new(folders))
    }
}

pub fn of(app: &AppHandle) -> &watch::Sender<Vec<PathBuf>> {
    &app.state::<Places>().inner().0
}

pub fn list(app: &AppHandle, place: &Path) {
    of(app).send_if_modified(|all| add_once(all, place));
}

pub fn add_once(places: &mut Vec<PathBuf>, place: &Path) -> bool {
    let is_new = !places.iter().any(|known| known == place);
    places.extend(is_new.then(|| place.to_owned()));
    is_new
}
