//! The backend of the web page. It runs in a worker, whose script calls these functions one at a time.
//! Requests, answers and failures cross as JSON.

mod browser;
mod database;
mod host;
mod own_files;
mod page;
mod request;
mod write_ahead_log;

use ctxview_backend::{answer_either, answer_json, documents};
use ctxview_disk::system;
use ctxview_session::{Failure, Request};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::page::{Page, to_json};
pub use crate::request::{WebRequest, WebResponse};

#[wasm_bindgen]
pub fn start() {
    std::panic::set_hook(Box::new(|panic| host::note_panic(&panic.to_string())));
    system::install(&browser::Browser);
}

/// Asks the session in a slot.
#[wasm_bindgen]
pub fn ask(slot: u32, request: &str) -> Result<String, String> {
    let request = parse(request)?;
    let answer = Page::of(slot).work(|session| {
        answer_json::<Request, _>(session.ok_or_else(Failure::no_session)?, request)
    });
    answer.map_err(|failure| to_json(&failure))
}

/// Takes a request of the web page's table, or of the shared one.
#[wasm_bindgen]
pub fn ask_program(slot: u32, request: &str) -> Result<String, String> {
    let page = &Page::of(slot);
    answer_either::<WebRequest, _>(page, page, parse(request)?).map_err(|it| to_json(&it))
}

#[wasm_bindgen]
pub fn document_bytes(slot: u32, document: &str) -> Result<Vec<u8>, String> {
    documents::bytes(&Page::of(slot), &parse(document)?).map_err(|failure| to_json(&failure))
}

/// Whether a file or folder of this name is left alone, as it holds a login or never a session.
#[wasm_bindgen]
pub fn is_skipped(name: &str) -> bool {
    ctxview_disk::is_skipped(name.as_ref())
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|error| to_json(&Failure::invalid(error)))
}
