//! The wait for the session of a live demonstration.

use std::path::Path;
use std::sync::Mutex;

use ctxview_backend::{AppEvent, locked};
use ctxview_disk::share_of;
use ctxview_disk::user_folders::{expand, recordings};
use ctxview_disk::watching::NextSession;
use ctxview_session::Failure;
use tauri::async_runtime::{JoinHandle, spawn};
use tauri::{AppHandle, Manager};

use crate::{events, places};

#[derive(Default)]
pub struct Waiting(Mutex<Option<JoinHandle<()>>>);

/// Ends any earlier wait. It returns once a session that starts from now on would be seen.
pub fn wait_in(app: &AppHandle, folder: Option<&Path>) -> Result<(), Failure> {
    let mut task = locked(&app.state::<Waiting>().inner().0);
    task.take().inspect(JoinHandle::abort);
    let Some(folder) = folder else {
        return Ok(());
    };
    let folder = std::path::absolute(expand(folder)).map_err(Failure::file)?;
    if !folder.is_dir() {
        return Err(Failure::file(
            "There is no such folder. Make it, or choose another.",
        ));
    }
    // A share that does not answer must not hold up the demonstration.
    let mut places = places::of(app).borrow().clone();
    places.push(recordings());
    places.retain(|place| share_of(place).is_none());
    let (next, app) = (NextSession::after_now(&folder, &places), app.clone());
    *task = Some(spawn(async move {
        let reference = next.wait().await;
        events::send(&app, AppEvent::SessionBegan { reference });
    }));
    Ok(())
}
