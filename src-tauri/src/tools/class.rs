//! Hand-ins and the class view.

use std::path::PathBuf;

use ctxview_export::freeze::{Plan, freeze};
use ctxview_labs::class::Class;
use ctxview_labs::hand_in::{HandIn, LabWork};
use ctxview_store::{model_table, saving};
use tauri::State;
use tokio::task::block_in_place;

use super::message;
use crate::viewing::Viewing;

#[tauri::command]
pub async fn class_preview(
    viewing: State<'_, Viewing>,
    work: LabWork,
    with_transcript: bool,
) -> Result<String, String> {
    let mut transcript = None;
    if with_transcript {
        let lesson = viewing
            .ask(|viewer| freeze(viewer.source(), &Plan::default()).map(|frozen| frozen.text))
            .await?;
        transcript = Some(serde_json::from_str(&lesson.map_err(message)?).map_err(message)?);
    }
    HandIn::new(work, transcript).to_json().map_err(message)
}

#[tauri::command]
pub async fn class_hand_in(
    viewing: State<'_, Viewing>,
    work: LabWork,
    with_transcript: bool,
    path: PathBuf,
) -> Result<(), String> {
    let text = class_preview(viewing, work, with_transcript).await?;
    block_in_place(|| saving::save(&path, text.as_bytes())).map_err(message)
}

#[tauri::command]
pub async fn class_collect(folder: PathBuf) -> Result<Class, String> {
    block_in_place(|| Class::collect(&folder, &model_table().0)).map_err(message)
}

#[tauri::command]
pub async fn class_csv(folder: PathBuf, path: PathBuf) -> Result<(), String> {
    let csv = class_collect(folder).await?.csv().map_err(message)?;
    block_in_place(|| saving::save(&path, &csv)).map_err(message)
}
