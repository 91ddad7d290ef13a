//! The refs that people type.

use std::path::{Path, PathBuf};

use ctxview_lesson::bundled;
use ctxview_session::ThreadRef;

use crate::user_folders::expand;

/// A `#` that is part of an existing file's name is not a separator. `~` is the home folder.
pub fn parse_ref(text: &str) -> ThreadRef {
    let path_of = |text: &str| expand(Path::new(text));
    let splits = text
        .rmatch_indices('#')
        .map(|(at, _)| (&text[..at], &text[at + 1..]));
    let mut splits = splits.filter(|_| !path_of(text).exists());
    match splits.find(|(path, _)| path_of(path).is_file() || bundled::find(path).is_some()) {
        Some((path, id)) => ThreadRef::of(path_of(path)).with_id(Some(id)),
        None => ThreadRef::of(path_of(text)),
    }
}

/// The same thread, named so that the working folder does not matter.
pub fn absolute_ref(reference: &ThreadRef) -> ThreadRef {
    ThreadRef::of(absolute(&reference.path)).with_id(reference.id.as_deref())
}

/// A bundled lesson's name stays as it is.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).ok().filter(|path| path.exists());
    absolute.unwrap_or_else(|| path.to_owned())
}
