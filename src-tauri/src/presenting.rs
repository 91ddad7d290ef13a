//! Presenter mode's part in the shell: the full screen, and the relay to the notes window.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use tauri::ipc::Channel;
use tauri::{AppHandle, Manager, State, WebviewUrl, WebviewWindow, WebviewWindowBuilder};
use ts_rs::TS;

use crate::home::{Home, HomeEvent};

pub const NOTES_WINDOW: &str = "notes";

/// Made by the main window from what it shows, and so masked like it.
#[derive(Clone, Default, Serialize, Deserialize, TS)]
pub struct SpeakerNotes {
    pub title: String,
    pub place: String,
    pub caption: String,
    pub notes: String,
    pub next: String,
    pub blank: bool,
}

#[derive(Default)]
pub struct Presenting {
    on: AtomicBool,
    relay: Mutex<(SpeakerNotes, Option<Channel<SpeakerNotes>>)>,
}

impl Presenting {
    pub fn is_on(&self) -> bool {
        self.on.load(Ordering::Relaxed)
    }

    fn relay(&self, change: impl FnOnce(&mut SpeakerNotes, &mut Option<Channel<SpeakerNotes>>)) {
        let (notes, listener) = &mut *self.relay.lock().unwrap_or_else(PoisonError::into_inner);
        change(notes, listener);
        if let Some(listener) = listener {
            // It fails only when the notes window has gone.
            let _ = listener.send(notes.clone());
        }
    }
}

#[tauri::command]
pub fn present(
    window: WebviewWindow,
    presenting: State<Presenting>,
    on: bool,
) -> Result<(), String> {
    presenting.on.store(on, Ordering::Relaxed);
    let menu = if on {
        window.hide_menu()
    } else {
        window.show_menu()
    };
    menu.and_then(|()| window.set_fullscreen(on))
        .map_err(|error| error.to_string())
}

/// It is async because Windows deadlocks on a window that is made in a blocking command.
#[tauri::command]
pub async fn toggle_notes(app: AppHandle) -> Result<(), String> {
    let outcome = match app.get_webview_window(NOTES_WINDOW) {
        Some(window) => window.close(),
        None => WebviewWindowBuilder::new(
            &app,
            NOTES_WINDOW,
            WebviewUrl::App("index.html#notes".into()),
        )
        .title("ctxview: speaker notes")
        .inner_size(640.0, 480.0)
        .browser_accelerator_keys(false)
        .build()
        .map(drop),
    };
    outcome.map_err(|error| error.to_string())
}

#[tauri::command]
pub fn publish_notes(presenting: State<Presenting>, notes: SpeakerNotes) {
    presenting.relay(|latest, _| *latest = notes);
}

#[tauri::command]
pub fn follow_notes(presenting: State<Presenting>, notes: Channel<SpeakerNotes>) {
    presenting.relay(|_, listener| *listener = Some(notes));
}

/// A clicker sends its keys to whichever window has the focus.
#[tauri::command]
pub fn forward_key(home: State<Home>, key: String) {
    home.tell(HomeEvent::Key { key });
}
