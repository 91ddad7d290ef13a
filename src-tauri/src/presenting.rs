//! Presenter mode's part in the shell: the full screen, and the relay to the speaker notes.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use ctxview_backend::locked;
use ctxview_core::mask::Privacy;
use ctxview_lesson::ViewState;
use serde::{Deserialize, Serialize};
use tauri::ipc::Channel;
use tauri::{AppHandle, Manager, WebviewUrl, WebviewWindowBuilder};
use ts_rs::TS;

/// Tauri's labels of the app's two windows.
pub const MAIN: &str = "main";
pub const NOTES: &str = "notes";

/// Made by the UI from what it shows, and so masked like it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct SpeakerNotes {
    pub title: String,
    pub place: String,
    pub caption: String,
    pub notes: String,
    pub next: String,
    pub blank: bool,
    /// Where in a talk this is. Empty without one.
    pub place_in_talk: String,
    /// When presenting began, in milliseconds since 1970.
    pub began: Option<f64>,
    pub next_picture: Option<Preview>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Preview {
    pub reference: String,
    pub privacy: Privacy,
    /// For a lesson: the step, from 1, and whether any question of it comes first.
    pub step: usize,
    pub is_question: bool,
    /// For a session: what will be on screen.
    pub state: Option<ViewState>,
}

#[derive(Default)]
pub struct Presenting {
    is_on: AtomicBool,
    relay: Mutex<Relay>,
}

#[derive(Default)]
struct Relay {
    latest: SpeakerNotes,
    listener: Option<Channel<SpeakerNotes>>,
}

pub fn is_on(app: &AppHandle) -> bool {
    app.state::<Presenting>().is_on.load(Ordering::Relaxed)
}

pub fn present(app: &AppHandle, on: bool, in_window: bool) -> tauri::Result<()> {
    app.state::<Presenting>().is_on.store(on, Ordering::Relaxed);
    let Some(main) = app.get_webview_window(MAIN) else {
        return Ok(());
    };
    match on {
        true => main.hide_menu()?,
        false => main.show_menu()?,
    }
    main.set_fullscreen(on && !in_window)
}

/// Not for the main thread, where Windows deadlocks on making a window.
pub fn toggle_notes(app: &AppHandle) -> tauri::Result<()> {
    if let Some(notes) = app.get_webview_window(NOTES) {
        return notes.close();
    }
    WebviewWindowBuilder::new(app, NOTES, WebviewUrl::App("index.html#notes".into()))
        .title("ctxview: speaker notes")
        .inner_size(900.0, 560.0)
        .browser_accelerator_keys(false)
        .build()
        .map(drop)
}

pub fn publish_notes(app: &AppHandle, notes: SpeakerNotes) {
    change_relay(app, |relay| relay.latest = notes);
}

#[tauri::command]
pub fn follow_notes(app: AppHandle, notes: Channel<SpeakerNotes>) {
    change_relay(&app, |relay| relay.listener = Some(notes));
}

fn change_relay(app: &AppHandle, change: impl FnOnce(&mut Relay)) {
    let presenting = app.state::<Presenting>();
    let mut relay = locked(&presenting.relay);
    change(&mut relay);
    if let Some(listener) = &relay.listener {
        // Sending fails only when the notes were closed.
        let _ = listener.send(relay.latest.clone());
    }
}
