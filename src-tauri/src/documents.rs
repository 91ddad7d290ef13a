//! Reviewing and saving whatever the app writes.

use std::path::Path;
use std::sync::Mutex;

use ctxview_disk::saving::{self, Inputs, Replacing, SaveError};
use ctxview_disk::talks;
use ctxview_export::review::{Review, ReviewPage, ReviewSummary};
use ctxview_labs::document::{Document, Open};
use ctxview_session::{Failure, FailureKind, Session};
use ctxview_ui::ASSETS;
use tauri::{AppHandle, Manager};

use crate::editing::{self, OpenEditor};
use crate::{locked, open_session};

/// The review on screen, kept so that turning a page masks nothing again.
#[derive(Default)]
pub struct OpenReview(Mutex<Option<Review>>);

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
    let (bytes, inputs) = with_open(app, |open, editor| {
        let inputs = match editor.is_some_and(OpenEditor::is_behind_file) {
            // The lesson's file is then someone's work like any other, and is replaced only after a question.
            true => Inputs::default(),
            false => document.inputs(open),
        };
        (document.bytes(open, &ASSETS), inputs)
    });
    let replacing = match is_agreed {
        true => Replacing::Work,
        false => Replacing::Exports,
    };
    let saved = saving::save(path, &bytes.map_err(Failure::invalid)?, &inputs, replacing);
    saved.map_err(save_failure)?;
    editing::with_optional(app, |open| open.map(|it| it.note_saved(path)));
    Ok(())
}

fn with_open<T>(app: &AppHandle, job: impl FnOnce(Open, Option<&OpenEditor>) -> T) -> T {
    open_session::with_optional(app, |session| {
        editing::with_optional(app, |editor| {
            let (session, editor) = (session.map(Session::count_all), editor.as_deref());
            let open = Open {
                session,
                editor: editor.map(|it| &it.editor),
            };
            job(open, editor)
        })
    })
}

pub fn save_failure(error: SaveError) -> Failure {
    match error {
        SaveError::NeedsConsent { .. } => FailureKind::NeedsConsent.because(error),
        _ => Failure::file(error),
    }
}

pub fn text(app: &AppHandle, document: &Document) -> Result<String, Failure> {
    let bytes = with_open(app, |open, _| document.bytes(open, &ASSETS));
    String::from_utf8(bytes.map_err(Failure::invalid)?).map_err(Failure::invalid)
}

pub fn open_review(app: &AppHandle, document: &Document) -> Result<ReviewSummary, Failure> {
    let mut open = locked(&app.state::<OpenReview>().inner().0);
    *open = None;
    let review = with_open(app, |open, _| document.review(open));
    let review = open.insert(review.map_err(Failure::invalid)?);
    Ok(review.summary.clone())
}

pub fn review_page(app: &AppHandle, search: &str, page: usize) -> Option<ReviewPage> {
    let open = locked(&app.state::<OpenReview>().inner().0);
    Some(open.as_ref()?.page(search, page))
}
