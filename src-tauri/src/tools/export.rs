//! Exporting, and saving a lesson.

use std::path::PathBuf;

use ctxview_export::freeze::{Plan, freeze};
use ctxview_export::{ExportRequest, Preview, export};
use ctxview_store::{Viewer, saving};
use tauri::State;
use tokio::task::block_in_place;

use super::message;
use crate::viewing::Viewing;

#[tauri::command]
pub async fn export_preview(
    viewing: State<'_, Viewing>,
    request: ExportRequest,
    phrase: String,
    page: usize,
) -> Result<Preview, String> {
    let bytes = viewing
        .ask(|viewer| export(viewer.source(), &request))
        .await?
        .map_err(message)?;
    Ok(block_in_place(|| {
        Preview::of(&String::from_utf8_lossy(&bytes), &phrase, page)
    }))
}

#[tauri::command]
pub async fn export_save(
    viewing: State<'_, Viewing>,
    request: ExportRequest,
    path: PathBuf,
) -> Result<(), String> {
    let bytes = viewing
        .ask(|viewer| export(viewer.source(), &request))
        .await?
        .map_err(message)?;
    block_in_place(|| saving::save(&path, &bytes)).map_err(message)
}

async fn lesson_text(viewing: &Viewing, plan: &Plan) -> Result<String, String> {
    let text = |viewer: &mut Viewer| freeze(viewer.source(), plan).map(|frozen| frozen.text);
    viewing.ask(text).await?.map_err(message)
}

#[tauri::command]
pub async fn lesson_preview(
    viewing: State<'_, Viewing>,
    plan: Plan,
    phrase: String,
    page: usize,
) -> Result<Preview, String> {
    let text = lesson_text(&viewing, &plan).await?;
    Ok(block_in_place(|| Preview::of(&text, &phrase, page)))
}

#[tauri::command]
pub async fn lesson_save(
    viewing: State<'_, Viewing>,
    plan: Plan,
    path: PathBuf,
) -> Result<(), String> {
    let text = lesson_text(&viewing, &plan).await?;
    block_in_place(|| saving::save(&path, text.as_bytes())).map_err(message)
}
