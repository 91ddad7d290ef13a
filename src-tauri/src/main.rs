//! The window. It holds no logic of its own: it carries questions and answers between the UI and the store.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

#[cfg(test)]
mod bindings;
mod evicting;
mod home;
mod menu;
mod presenting;
mod tools;
mod viewing;

use clap::Parser;
use tauri::{DragDropEvent, Manager, Window, WindowEvent};
use tauri_plugin_window_state::StateFlags;

use crate::home::{Home, HomeEvent};

/// Watches coding-agent sessions and animates what the model receives.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// A session file or FILE#ID to open, or a folder to watch
    path: Option<String>,
}

fn main() -> tauri::Result<()> {
    let arguments = Arguments::parse();
    std::thread::spawn(|| ctxview_core::count::Encoding::O200k.load());
    tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(
            tauri_plugin_window_state::Builder::new()
                .with_state_flags(StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED)
                .build(),
        )
        .manage(presenting::Presenting::default())
        .manage(Home::new(arguments.path))
        .manage(viewing::Viewing::default())
        .manage(evicting::Newest::default())
        .setup(|app| Ok(menu::install(app.handle())?))
        .on_window_event(|window, event| match event {
            WindowEvent::DragDrop(event) => take_drop(window, event),
            // The notes are of no use alone.
            WindowEvent::Destroyed if window.label() != presenting::NOTES_WINDOW => {
                window.app_handle().exit(0);
            }
            _ => {}
        })
        .invoke_handler(tools::or_else(tauri::generate_handler![
            home::start,
            home::choose,
            home::find_sessions,
            home::forget,
            home::preferences,
            home::prefer,
            presenting::present,
            presenting::toggle_notes,
            presenting::publish_notes,
            presenting::follow_notes,
            presenting::forward_key,
            viewing::set_privacy,
            viewing::turn_to,
            viewing::explain,
            viewing::open_session,
            viewing::close_session,
            viewing::look_at,
            viewing::declare_window,
            viewing::block_detail,
            viewing::block_tokens,
            viewing::bytes,
            evicting::simulate,
            evicting::sweep,
            evicting::digest_text,
            evicting::compaction,
        ]))
        .run(tauri::generate_context!())
}

fn take_drop(window: &Window, event: &DragDropEvent) {
    let home = window.state::<Home>();
    match event {
        DragDropEvent::Over { .. } => {}
        DragDropEvent::Enter { .. } => home.tell(HomeEvent::Dragging { over: true }),
        DragDropEvent::Drop { paths, .. } => {
            home.tell(HomeEvent::Dragging { over: false });
            paths
                .iter()
                .for_each(|path| home.open(&path.to_string_lossy()));
        }
        _ => home.tell(HomeEvent::Dragging { over: false }),
    }
}
