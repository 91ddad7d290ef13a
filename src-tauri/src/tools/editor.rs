//! The window editor.

use ctxview_labs::window::{WindowCount, WrittenWindow};
use tauri::State;
use tokio::task::block_in_place;

use crate::viewing::Viewing;

#[tauri::command]
pub async fn editor_copy(
    viewing: State<'_, Viewing>,
    call: usize,
) -> Result<Option<WrittenWindow>, String> {
    viewing
        .ask_masked(|viewer, mask| WrittenWindow::copy_of(viewer.source(), call, mask))
        .await
}

#[tauri::command]
pub async fn editor_count(written: WrittenWindow) -> WindowCount {
    block_in_place(|| written.count())
}
