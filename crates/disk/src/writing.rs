//! Writes a file whole or not at all.

use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::path::Path;

use crate::Error;

/// Who may read a new file. A file that is replaced keeps its permissions.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Usual,
    OwnerOnly,
}

pub fn write_atomically(path: &Path, bytes: &[u8], access: Access) -> Result<(), Error> {
    replace(path, bytes, access).map_err(|source| Error::writing(path, source))
}

pub fn replace(path: &Path, bytes: &[u8], access: Access) -> io::Result<()> {
    let earlier = path.metadata().ok();
    // A device, such as /dev/stdout, must be written to and not replaced.
    if earlier.as_ref().is_some_and(|found| !found.is_file()) {
        return std::fs::write(path, bytes);
    }
    let permissions = earlier.map(|found| found.permissions());
    if permissions.as_ref().is_some_and(Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    // A link stays a link to the new content.
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut file = match access {
        Access::Usual => tempfile::Builder::new().make_in(folder, |path| File::create_new(path)),
        Access::OwnerOnly => tempfile::NamedTempFile::new_in(folder),
    }?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
