//! The app. It holds no logic of its own: it carries requests and answers between the UI and the crates.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

#[cfg(test)]
mod bindings;
mod demonstration;
mod dialogs;
mod documents;
mod editing;
mod endpoint;
mod events;
mod home;
mod menu;
mod open_session;
mod places;
mod presenting;
mod program;
mod recordings;
mod request;
mod slides;

use clap::Parser;
use ctxview_backend::AppEvent;
use tauri::{AppHandle, DragDropEvent, Manager, RunEvent, WindowEvent};
use tauri_plugin_window_state::StateFlags;

/// Records are parsed on one thread and freed on another, which the system's allocator does slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  ctxview-app
  ctxview-app lesson:fix-the-bug
  ctxview-app ~/.claude/projects";

/// Watches coding-agent sessions and animates what the model receives.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Arguments {
    /// A session file, FILE#ID, a talk or a text to open, or a folder to watch
    path: Option<String>,
}

fn main() -> tauri::Result<()> {
    let arguments = Arguments::parse();
    std::thread::spawn(|| {
        // The first picture needs the cores more.
        std::thread::sleep(std::time::Duration::from_secs(2));
        ctxview_core::mask::Mask::load();
    });
    tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(
            tauri_plugin_window_state::Builder::new()
                .with_state_flags(StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED)
                .build(),
        )
        .manage(presenting::Presenting::default())
        .manage(home::Home::new(arguments.path))
        .manage(events::Listener::default())
        .manage(open_session::OpenSessions::default())
        .manage(demonstration::Waiting::default())
        .manage(places::Places::remembered())
        .manage(editing::Editing::default())
        .setup(|app| {
            recordings::open_new_ones(app.handle());
            Ok(menu::install(app.handle())?)
        })
        .on_window_event(|window, event| match event {
            WindowEvent::DragDrop(event) => take_drop(window.app_handle(), event),
            // The notes are of no use alone.
            WindowEvent::Destroyed if window.label() != presenting::NOTES => {
                window.app_handle().exit(0);
            }
            WindowEvent::Destroyed => open_session::close_preview(window.app_handle()),
            _ => {}
        })
        .invoke_handler(tauri::generate_handler![
            home::start,
            request::open_session,
            open_session::ask,
            presenting::follow_notes,
            request::ask_program,
        ])
        .build(tauri::generate_context!())?
        .run(open_from_finder);
    Ok(())
}

/// macOS names a double-clicked file in an event, where other systems pass an argument.
#[cfg(target_os = "macos")]
fn open_from_finder(app: &AppHandle, event: RunEvent) {
    if let RunEvent::Opened { urls } = event {
        for path in urls.iter().filter_map(|url| url.to_file_path().ok()) {
            home::open(app, &path.to_string_lossy());
        }
    }
}

#[cfg(not(target_os = "macos"))]
fn open_from_finder(_: &AppHandle, _: RunEvent) {}

fn take_drop(app: &AppHandle, event: &DragDropEvent) {
    if !matches!(event, DragDropEvent::Over { .. }) {
        let over = matches!(event, DragDropEvent::Enter { .. });
        events::send(app, AppEvent::Dragging { over });
    }
    if let DragDropEvent::Drop { paths, .. } = event {
        for path in paths {
            home::open(app, &path.to_string_lossy());
        }
    }
}
