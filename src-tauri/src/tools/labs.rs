//! The four labs' sheets.

use std::path::PathBuf;

use ctxview_core::model::Tokens;
use ctxview_disk::user_folders::expand;
use ctxview_labs::budget::{BudgetSheet, BudgetWork, FolderQuery, MeasuredFolder, harnesses};
use ctxview_labs::buried::{Experiment, Trial, TrialScores, Variant, filler_from};
use ctxview_labs::read_text;
use ctxview_labs::redesign::{Redesign, RedesignEffect};
use ctxview_labs::window::{Predictions, WindowReport, WrittenWindow};
use tauri::State;
use tokio::task::block_in_place;

use crate::viewing::Viewing;

#[tauri::command]
pub async fn budget_sheet(
    viewing: State<'_, Viewing>,
    work: BudgetWork,
) -> Result<Option<BudgetSheet>, String> {
    viewing
        .ask(|viewer| BudgetSheet::of(viewer.source(), &work))
        .await
}

#[tauri::command]
pub fn budget_harnesses() -> Vec<&'static str> {
    harnesses()
}

#[tauri::command]
pub async fn budget_measure(query: FolderQuery) -> Result<MeasuredFolder, String> {
    block_in_place(|| query.measure())
}

#[tauri::command]
pub async fn buried_filler(viewing: State<'_, Viewing>, size: Tokens) -> Result<String, String> {
    viewing
        .ask_masked(|viewer, mask| filler_from(viewer.source(), size, mask))
        .await
}

#[tauri::command]
pub async fn buried_variants(experiment: Experiment) -> Vec<Variant> {
    block_in_place(|| experiment.variants())
}

#[tauri::command]
pub async fn buried_score(experiment: Experiment, trials: Vec<Trial>) -> TrialScores {
    block_in_place(|| experiment.score(&trials))
}

#[tauri::command]
pub async fn redesign_files(viewing: State<'_, Viewing>) -> Result<Vec<Redesign>, String> {
    viewing
        .ask(|viewer| Redesign::all_in(viewer.session().thread()))
        .await
}

#[tauri::command]
pub async fn redesign_read(path: PathBuf) -> Result<Redesign, String> {
    let text = block_in_place(|| read_text(&expand(&path)))?;
    Ok(Redesign::of(
        &path.file_name().unwrap_or_default().to_string_lossy(),
        &text,
    ))
}

#[tauri::command]
pub async fn redesign_effect(
    viewing: State<'_, Viewing>,
    redesign: Redesign,
) -> Result<RedesignEffect, String> {
    viewing.ask(|viewer| redesign.effect(viewer.source())).await
}

#[tauri::command]
pub async fn window_report(written: WrittenWindow, predictions: Predictions) -> WindowReport {
    block_in_place(|| written.report(predictions))
}
