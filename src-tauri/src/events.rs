//! What the app tells the UI without being asked.

use std::sync::Mutex;

use ctxview_backend::{AppEvent, locked};
use tauri::ipc::Channel;
use tauri::{AppHandle, Manager};

/// Empty until the UI has started.
#[derive(Default)]
pub struct Listener(pub Mutex<Option<Channel<AppEvent>>>);

pub fn send(app: &AppHandle, event: AppEvent) {
    if let Some(channel) = &*locked(&app.state::<Listener>().0) {
        // Sending fails only when the UI has gone.
        let _ = channel.send(event);
    }
}
