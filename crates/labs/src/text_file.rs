use std::io::{self, Read};
use std::path::Path;

use ctxview_disk::start_of;
use ctxview_disk::system::{exists, is_file, system};

/// Far above any instruction file or policy.
const LARGEST_FILE: u64 = 16 * 1024 * 1024;

/// A failure names the file, the cause and the remedy.
pub fn read_text(path: &Path) -> Result<String, String> {
    read_with(path, |most| start_of(path, most))
}

/// As `read_text`, but nothing is decoded.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    read_with(path, |most| {
        let mut bytes = Vec::new();
        system().open(path)?.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    })
}

fn read_with<Content: AsRef<[u8]>>(
    path: &Path,
    read_start: impl FnOnce(u64) -> io::Result<Content>,
) -> Result<Content, String> {
    let fault = |cause: String| format!("{} {cause}.", path.display());
    if exists(path) && !is_file(path) {
        return Err(fault("is no file. Check the path".into()));
    }
    match read_start(LARGEST_FILE + 1) {
        Ok(content) if content.as_ref().len() as u64 > LARGEST_FILE => {
            Err(fault("is larger than 16 MB. Use a part of it".into()))
        }
        Ok(content) => Ok(content),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(fault(
            "is no file, or is a link to none. Check the path".into(),
        )),
        Err(error) => Err(fault(format!(
            "cannot be read ({error}). Check its permissions"
        ))),
    }
}
