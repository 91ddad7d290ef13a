//! Saves a document, and never over the user's other work.

use std::path::Path;

use ctxview_backend::documents;
use ctxview_disk::saving::{self, Inputs, Replacing, SaveError};
use ctxview_disk::talks;
use ctxview_labs::document::Document;
use ctxview_session::{Failure, FailureKind};
use tauri::AppHandle;

use crate::editing;
use crate::program::program;

pub fn save(
    app: &AppHandle,
    document: &Document,
    path: &Path,
    is_agreed: bool,
) -> Result<(), Failure> {
    let document = &match document.clone() {
        Document::Talk { talk } => Document::Talk {
            talk: talks::as_saved_at(talk, path),
        },
        other => other,
    };
    let (bytes, mut inputs) = documents::bytes_and_inputs(&*program(app), document)?;
    if editing::with_optional(app, |open| open.is_some_and(|it| it.is_behind_file())) {
        // The lesson's file is then someone's work like any other, and is replaced only after a question.
        inputs = Inputs::default();
    }
    let replacing = match is_agreed {
        true => Replacing::Work,
        false => Replacing::Exports,
    };
    let saved = saving::save(path, &bytes, &inputs, replacing);
    saved.map_err(save_failure)?;
    editing::with_optional(app, |open| open.map(|it| it.note_saved(path)));
    Ok(())
}

pub fn save_failure(error: SaveError) -> Failure {
    match error {
        SaveError::NeedsConsent { .. } => FailureKind::NeedsConsent.because(error),
        _ => Failure::file(error),
    }
}
