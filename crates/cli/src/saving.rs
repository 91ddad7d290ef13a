//! Writes the file that a command line names.

use std::path::Path;

use ctxview_disk::saving::{self, Inputs, Replacing, SaveError};

use crate::Failure;

pub fn save(path: &Path, bytes: &[u8], inputs: &Inputs, force: bool) -> Result<(), Failure> {
    let replacing = match force {
        true => Replacing::Work,
        false => Replacing::OtherFiles,
    };
    saving::save(path, bytes, inputs, replacing).map_err(|error| match error {
        SaveError::NeedsConsent { .. } => Failure::Input(format!(
            "{error} Choose another name, or add --force to replace it."
        )),
        _ => Failure::Input(error.to_string()),
    })
}
