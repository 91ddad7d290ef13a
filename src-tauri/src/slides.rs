//! Saves the slides that the UI has drawn.

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ctxview_disk::saving::slides;
use ctxview_session::Failure;
use serde::Deserialize;
use ts_rs::TS;

use crate::documents::save_failure;

/// Where slides go: a folder of pictures, or one file.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct SlideTarget {
    path: String,
    is_folder: bool,
    /// Whether the user has agreed to replace what is there.
    is_agreed: bool,
}

pub fn check(target: &SlideTarget) -> Result<(), Failure> {
    let path = Path::new(&target.path);
    let checked = match target.is_folder {
        true => slides::check_folder(path, target.is_agreed),
        false => slides::check_file(path, target.is_agreed),
    };
    checked.map_err(save_failure)
}

pub fn save(target: &SlideTarget, files: Vec<String>) -> Result<(), Failure> {
    let path = Path::new(&target.path);
    let decoded = files.into_iter().map(|file| BASE64_STANDARD.decode(file));
    let files: Vec<_> = decoded
        .collect::<Result<_, _>>()
        .map_err(Failure::invalid)?;
    let saved = match (target.is_folder, files.as_slice()) {
        (true, pictures) => slides::save_pictures(path, pictures, target.is_agreed),
        (false, [file]) => slides::save_file(path, file, target.is_agreed),
        (false, _) => return Err(Failure::invalid("Several files need a folder.")),
    };
    saved.map_err(save_failure)
}
