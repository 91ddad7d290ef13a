//! Reviewing and saving whatever the window writes.

use std::path::PathBuf;

use ctxview_disk::{Source, Viewer, phrases};
use ctxview_export::review::{Review, ReviewPage, ReviewSummary};
use ctxview_export::saving::{self, Replacing, SaveError};
use ctxview_labs::document::Document;
use ctxview_lesson::LessonStart;
use tauri::State;
use tokio::sync::Mutex;
use tokio::task::block_in_place;

use super::message;
use crate::viewing::Viewing;

/// The review on screen, kept so that turning a page masks nothing again.
#[derive(Default)]
pub struct OpenReview(Mutex<Option<Review>>);

/// Returns null once it is saved, or else what the file is that the user must agree to replace.
#[tauri::command]
pub async fn document_save(
    viewing: State<'_, Viewing>,
    document: Document,
    path: PathBuf,
    is_agreed: bool,
) -> Result<Option<String>, String> {
    let make = |viewer: Option<&mut Viewer>| {
        let source: Option<Source> = viewer.map(Viewer::source);
        document
            .bytes(source, &ctxview_ui::ASSETS)
            .map(|bytes| (bytes, document.inputs(source)))
    };
    let (bytes, inputs) = viewing.ask_if_open(make).await.map_err(message)?;
    let replacing = match is_agreed {
        true => Replacing::Work,
        false => Replacing::Exports,
    };
    match block_in_place(|| saving::save(&path, &bytes, &inputs, replacing)) {
        Ok(()) => Ok(None),
        Err(error @ SaveError::NeedsConsent { .. }) => Ok(Some(message(error))),
        Err(error) => Err(message(error)),
    }
}

/// For a figure that is shown before it is saved.
#[tauri::command]
pub async fn document_text(
    viewing: State<'_, Viewing>,
    document: Document,
) -> Result<String, String> {
    let bytes = viewing
        .ask(|viewer| document.bytes(Some(viewer.source()), &ctxview_ui::ASSETS))
        .await?;
    String::from_utf8(bytes.map_err(message)?).map_err(message)
}

#[tauri::command]
pub async fn review_open(
    viewing: State<'_, Viewing>,
    open: State<'_, OpenReview>,
    document: Document,
) -> Result<ReviewSummary, String> {
    let mut open = open.0.lock().await;
    *open = None;
    let review = viewing
        .ask(|viewer| document.review(viewer.source()))
        .await?;
    Ok(open.insert(review.map_err(message)?).summary.clone())
}

#[tauri::command]
pub async fn review_page(
    open: State<'_, OpenReview>,
    search: String,
    page: usize,
) -> Result<Option<ReviewPage>, String> {
    let open = open.0.lock().await;
    Ok(block_in_place(|| Some(open.as_ref()?.page(&search, page))))
}

/// Returns the added phrases that the session does not hold.
#[tauri::command]
pub async fn phrases_change(
    viewing: State<'_, Viewing>,
    add: Vec<String>,
    remove: Vec<String>,
) -> Result<Vec<String>, String> {
    let change = |viewer: &mut Viewer| phrases::change(viewer.session(), &add, &remove);
    viewing.ask(change).await?.map_err(message)
}

#[tauri::command]
pub async fn lesson_start(viewing: State<'_, Viewing>) -> Result<Option<LessonStart>, String> {
    viewing
        .ask(|viewer| {
            let session = viewer.session();
            let path = session
                .is_live()
                .then(|| session.key().path.display().to_string());
            LessonStart::of(session.threads().first()?.1, path)
        })
        .await
}
