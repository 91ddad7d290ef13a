use std::fs::Metadata;
use std::path::Path;
use std::time::SystemTime;

/// Enough of a file's metadata to tell that it has not changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    pub length: u64,
    pub modified: Option<SystemTime>,
    identity: Identity,
}

impl Stamp {
    /// None for a file that is not there.
    pub fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|file| Self::of(&file))
    }

    /// Whether this can be `earlier` with something added to its end.
    pub fn may_extend(self, earlier: Self) -> bool {
        self.identity == earlier.identity && self.length > earlier.length
    }

    pub fn of(file: &Metadata) -> Self {
        Self {
            length: file.len(),
            modified: file.modified().ok(),
            identity: identity(file),
        }
    }
}

/// Tells a file from another that was renamed over it, however alike their contents are.
#[cfg(unix)]
type Identity = u64;
#[cfg(not(unix))]
type Identity = Option<SystemTime>;

#[cfg(unix)]
fn identity(file: &Metadata) -> Identity {
    std::os::unix::fs::MetadataExt::ino(file)
}

#[cfg(not(unix))]
fn identity(file: &Metadata) -> Identity {
    file.created().ok()
}
