//! Making and reviewing whatever the user saves.

use std::sync::Mutex;

use ctxview_disk::saving::Inputs;
use ctxview_export::review::{Review, ReviewPage, ReviewSummary};
use ctxview_labs::document::{Document, Open};
use ctxview_session::{Failure, Session};
use ctxview_ui::ASSETS;

use crate::program::{Program, locked};

/// The review on screen, kept so that turning a page masks nothing again.
static REVIEW: Mutex<Option<Review>> = Mutex::new(None);

fn with_open<T>(program: &dyn Program, job: impl FnOnce(Open) -> T) -> T {
    program.with_open(|session, editor| {
        job(Open {
            session: session.map(Session::count_all),
            editor: editor.as_deref(),
        })
    })
}

pub fn bytes(program: &dyn Program, document: &Document) -> Result<Vec<u8>, Failure> {
    with_open(program, |open| document.bytes(open, &ASSETS)).map_err(Failure::invalid)
}

/// The inputs are the files that saving must spare. Both are of the same state of the session.
pub fn bytes_and_inputs(
    program: &dyn Program,
    document: &Document,
) -> Result<(Vec<u8>, Inputs), Failure> {
    with_open(program, |open| {
        let bytes = document.bytes(open, &ASSETS).map_err(Failure::invalid)?;
        Ok((bytes, document.inputs(open)))
    })
}

pub(crate) fn text(program: &dyn Program, document: &Document) -> Result<String, Failure> {
    String::from_utf8(bytes(program, document)?).map_err(Failure::invalid)
}

pub(crate) fn open_review(
    program: &dyn Program,
    document: &Document,
) -> Result<ReviewSummary, Failure> {
    let mut open = locked(&REVIEW);
    *open = None;
    let review = with_open(program, |open| document.review(open));
    let review = open.insert(review.map_err(Failure::invalid)?);
    Ok(review.summary.clone())
}

pub(crate) fn review_page(search: &str, page: usize) -> Option<ReviewPage> {
    Some(locked(&REVIEW).as_ref()?.page(search, page))
}
