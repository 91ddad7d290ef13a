use std::fs::Metadata;
use std::path::Path;
use std::time::SystemTime;

/// Enough of a file's metadata to tell that it has not changed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stamp {
    pub length: u64,
    pub modified: Option<SystemTime>,
    /// Tells a file from another that was renamed over it, however alike their contents are.
    identity: Option<u64>,
}

impl Stamp {
    /// None for a file that is not there.
    pub fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|file| Self::of(path, &file))
    }

    /// Whether this can be `earlier` with something added to its end.
    pub fn may_extend(self, earlier: Self) -> bool {
        self.identity == earlier.identity && self.length > earlier.length
    }

    pub fn of(path: &Path, file: &Metadata) -> Self {
        Self {
            length: file.len(),
            modified: file.modified().ok(),
            identity: identity(path, file),
        }
    }
}

#[cfg(unix)]
fn identity(_: &Path, file: &Metadata) -> Option<u64> {
    Some(std::os::unix::fs::MetadataExt::ino(file))
}

/// The time of creation would not do: Windows hands it on to a file that takes over a name.
#[cfg(windows)]
fn identity(path: &Path, _: &Metadata) -> Option<u64> {
    use std::os::windows::fs::OpenOptionsExt;

    let file = std::fs::File::options().access_mode(0).open(path).ok()?;
    Some(winapi_util::file::information(&file).ok()?.file_index())
}
