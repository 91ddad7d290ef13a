//! Reviewing and saving whatever the app writes.

use std::path::Path;
use std::sync::Mutex;

use ctxview_disk::saving::{self, Replacing, SaveError};
use ctxview_disk::talks;
use ctxview_export::review::{Review, ReviewPage, ReviewSummary};
use ctxview_labs::document::Document;
use ctxview_lesson::LessonStart;
use ctxview_session::{Failure, FailureKind, Session};
use ctxview_ui::ASSETS;
use tauri::{AppHandle, Manager};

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
    let (bytes, inputs) = open_session::with_optional(app, |session| {
        let session = session.map(Session::count_all);
        (document.bytes(session, &ASSETS), document.inputs(session))
    });
    let replacing = match is_agreed {
        true => Replacing::Work,
        false => Replacing::Exports,
    };
    let saved = saving::save(path, &bytes.map_err(Failure::invalid)?, &inputs, replacing);
    saved.map_err(|error| match error {
        SaveError::NeedsConsent { .. } => FailureKind::NeedsConsent.because(error),
        _ => Failure::file(error),
    })
}

pub fn text(app: &AppHandle, document: &Document) -> Result<String, Failure> {
    let bytes = open_session::with_counted(app, |it| document.bytes(Some(it), &ASSETS))?;
    String::from_utf8(bytes.map_err(Failure::invalid)?).map_err(Failure::invalid)
}

pub fn open_review(app: &AppHandle, document: &Document) -> Result<ReviewSummary, Failure> {
    let mut open = locked(&app.state::<OpenReview>().inner().0);
    *open = None;
    let review = open_session::with_counted(app, |it| document.review(it))?;
    let review = open.insert(review.map_err(Failure::invalid)?);
    Ok(review.summary.clone())
}

pub fn review_page(app: &AppHandle, search: &str, page: usize) -> Option<ReviewPage> {
    let open = locked(&app.state::<OpenReview>().inner().0);
    Some(open.as_ref()?.page(search, page))
}

pub fn lesson_start(session: &Session) -> Option<LessonStart> {
    let log = session.log();
    let path = log.is_live().then(|| log.key().path.display().to_string());
    LessonStart::of(log.threads().first()?.1, path)
}
