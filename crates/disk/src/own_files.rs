//! The files that ctxview keeps for its user: settings, drafts, masked phrases and their table of models.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use ctxview_core::model::Problem;
use ctxview_core::version::refuse_newer;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::system::system;
use crate::{Error, ReadError};

pub fn config_file(name: &str) -> PathBuf {
    crate::user_folders::config()
        .unwrap_or_default()
        .join("ctxview")
        .join(name)
}

pub fn data_file(name: &str) -> PathBuf {
    crate::user_folders::data()
        .unwrap_or_default()
        .join("ctxview")
        .join(name)
}

/// Where the own files are shared, those in this folder are held in memory and never stored.
pub const UNSTORED_FOLDER: &str = "unstored";

/// FNV-1a, which no new version of Rust can change.
pub fn stable_hash(text: &str) -> String {
    let hash = text.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{hash:016x}")
}

/// Locks the folder of `path` against other running copies, until the result is dropped.
pub fn lock(path: &Path) -> Result<Option<File>, Error> {
    let locked = system().lock_own(path);
    locked.map_err(|source| Error::writing(path, source))
}

/// These files quote the user's sessions, so nobody else may read them.
pub fn write_json(path: &Path, content: &impl Serialize) -> Result<(), Error> {
    let json = serde_json::to_string_pretty(content).map_err(io::Error::from);
    let written = json.and_then(|json| system().write_own(path, &json));
    written.map_err(|source| Error::writing(path, source))
}

pub fn read_if_present(path: &Path) -> Result<Option<String>, Error> {
    match system().read_own(path) {
        Ok(text) => Ok(Some(text.trim_start_matches('\u{feff}').to_owned())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::reading(path, error)),
    }
}

/// A JSON file whose version stands in `field`. None if there is no file.
pub fn read_versioned<T: DeserializeOwned>(
    path: &Path,
    field: &str,
    known: u64,
) -> Result<Option<T>, Error> {
    let Some(text) = read_if_present(path)? else {
        return Ok(None);
    };
    let untyped = serde_json::from_str(&text).map_err(|error| invalid(path, error))?;
    refuse_newer(&untyped, field, known).map_err(|message| ReadError::Damaged {
        path: path.to_owned(),
        problem: Problem {
            line: None,
            message,
        },
    })?;
    // From the text again, so that an error names its line.
    serde_json::from_str(&text)
        .map(Some)
        .map_err(|error| invalid(path, error))
}

pub fn invalid(path: &Path, error: serde_json::Error) -> Error {
    Error::BadSettings {
        path: path.to_owned(),
        cause: error.to_string(),
    }
}
