use std::io;
use std::path::Path;

use ctxview_disk::start_of;

/// Far above any instruction file or policy.
const LARGEST_FILE: u64 = 16 * 1024 * 1024;

/// A failure names the file, the cause and the remedy.
pub fn read_text(path: &Path) -> Result<String, String> {
    let fault = |cause: String| format!("{} {cause}.", path.display());
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(fault("is no file. Check the path".into()));
    }
    match start_of(path, LARGEST_FILE + 1) {
        Ok(text) if text.len() as u64 > LARGEST_FILE => {
            Err(fault("is larger than 16 MB. Use a part of it".into()))
        }
        Ok(text) => Ok(text),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(fault(
            "is no file, or is a link to none. Check the path".into(),
        )),
        Err(error) => Err(fault(format!(
            "cannot be read ({error}). Check its permissions"
        ))),
    }
}
