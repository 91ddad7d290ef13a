//! The window. It holds no logic of its own: it carries questions and answers between the UI and the store.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

#[cfg(test)]
mod bindings;
mod evicting;
mod home;
mod viewing;

use clap::Parser;
use tauri::{DragDropEvent, Manager, WindowEvent};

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
        .manage(Home::new(arguments.path))
        .manage(viewing::Viewing::default())
        .manage(evicting::Newest::default())
        .on_window_event(|window, event| {
            let WindowEvent::DragDrop(event) = event else {
                return;
            };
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
        })
        .invoke_handler(tauri::generate_handler![
            home::start,
            home::choose,
            home::find_sessions,
            home::forget,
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
        ])
        .run(tauri::generate_context!())
}
