//! The window. It holds no logic of its own: it carries questions and answers between the UI and the store.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

#[cfg(test)]
mod bindings;
mod evicting;
mod home;
mod listing;
mod menu;
mod presenting;
mod tools;
mod viewing;

use clap::Parser;
use tauri::{AppHandle, DragDropEvent, Manager, RunEvent, Window, WindowEvent};
use tauri_plugin_window_state::StateFlags;

use crate::home::{Home, HomeEvent};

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
    /// A session file or FILE#ID to open, or a folder to watch
    path: Option<String>,
}

fn main() -> tauri::Result<()> {
    let arguments = Arguments::parse();
    std::thread::spawn(|| {
        ctxview_core::count::Encoding::O200k.load();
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
        .manage(Home::new(arguments.path))
        .manage(viewing::Viewing::default())
        .manage(evicting::Newest::default())
        .manage(tools::endpoint::Cancellations::default())
        .manage(tools::documents::OpenReview::default())
        .setup(|app| Ok(menu::install(app.handle())?))
        .on_window_event(|window, event| match event {
            WindowEvent::DragDrop(event) => take_drop(window, event),
            // The notes are of no use alone.
            WindowEvent::Destroyed if window.label() != presenting::NOTES_WINDOW => {
                window.app_handle().exit(0);
            }
            _ => {}
        })
        .invoke_handler(tauri::generate_handler![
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
            viewing::note_drawn,
            viewing::declare_window,
            viewing::block_detail,
            viewing::block_tokens,
            viewing::bytes,
            evicting::simulate,
            evicting::sweep,
            evicting::digest_text,
            evicting::compaction,
            tools::class::class_collect,
            tools::parse_number,
            tools::documents::document_save,
            tools::documents::document_text,
            tools::documents::review_open,
            tools::documents::review_page,
            tools::documents::phrases_change,
            tools::documents::lesson_start,
            tools::editor::editor_copy,
            tools::editor::editor_count,
            tools::endpoint::endpoint,
            tools::endpoint::endpoint_set,
            tools::endpoint::endpoint_ask,
            tools::endpoint::endpoint_cancel,
            tools::endpoint::digest_request,
            tools::files::files_suggest,
            tools::files::files_pick,
            tools::files::files_pick_target,
            tools::files::files_load_draft,
            tools::files::files_change_draft,
            tools::labs::budget_sheet,
            tools::labs::budget_harnesses,
            tools::labs::budget_measure,
            tools::labs::buried_filler,
            tools::labs::buried_variants,
            tools::labs::buried_score,
            tools::labs::redesign_files,
            tools::labs::redesign_read,
            tools::labs::redesign_effect,
            tools::labs::window_report,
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
            app.state::<Home>().open(&path.to_string_lossy());
        }
    }
}

#[cfg(not(target_os = "macos"))]
fn open_from_finder(_: &AppHandle, _: RunEvent) {}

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
