//! Choosing files, and keeping drafts.

use std::path::{Path, PathBuf};

use ctxview_disk::drafts::{self, DraftChange, StoredDraft};
use ctxview_export::saving;
use tauri::AppHandle;
use tauri_plugin_dialog::DialogExt;
use tokio::task::block_in_place;

use super::message;

#[tauri::command]
pub fn files_suggest(title: String, extension: String) -> PathBuf {
    saving::suggest(&saving::file_name_for(&title, &extension))
}

/// Null if the user gives up.
#[tauri::command]
pub async fn files_pick(app: AppHandle, folder: bool) -> Option<String> {
    let dialog = app.dialog().file();
    let path = block_in_place(|| match folder {
        true => dialog.blocking_pick_folder(),
        false => dialog.blocking_pick_file(),
    });
    path.map(|path| path.to_string())
}

#[tauri::command]
pub async fn files_pick_target(app: AppHandle, near: PathBuf) -> Option<String> {
    let dialog = app
        .dialog()
        .file()
        .set_directory(near.parent().unwrap_or(Path::new("")))
        .set_file_name(near.file_name().unwrap_or_default().to_string_lossy());
    block_in_place(|| dialog.blocking_save_file()).map(|path| path.to_string())
}

#[tauri::command]
pub async fn files_load_draft(name: String) -> Result<StoredDraft, String> {
    block_in_place(|| drafts::load(&name)).map_err(message)
}

#[tauri::command]
pub async fn files_change_draft(name: String, change: DraftChange) -> Result<StoredDraft, String> {
    block_in_place(|| drafts::change(&name, change)).map_err(message)
}
