//! The window editor.

use std::path::PathBuf;

use ctxview_labs::window::{WindowCount, WrittenWindow};
use ctxview_store::saving;
use tauri::State;
use tokio::task::block_in_place;

use super::message;
use crate::viewing::Viewing;

#[tauri::command]
pub async fn editor_copy(
    viewing: State<'_, Viewing>,
    call: usize,
) -> Result<Option<WrittenWindow>, String> {
    viewing
        .ask(|viewer| WrittenWindow::copy_of(viewer.source(), call))
        .await
}

#[tauri::command]
pub async fn editor_count(written: WrittenWindow) -> WindowCount {
    block_in_place(|| written.count())
}

#[tauri::command]
pub async fn editor_save(written: WrittenWindow, path: PathBuf) -> Result<(), String> {
    let text = written.lesson()?.to_json();
    block_in_place(|| saving::save(&path, text.as_bytes())).map_err(message)
}
