//! The refs that people type.

use std::path::{Path, PathBuf};

use ctxview_lesson::bundled;
use ctxview_session::ThreadRef;

use crate::system::{exists, is_file, system};
use crate::user_folders::expand;

/// A `#` that is part of an existing file's name is not a separator. `~` is the home folder.
pub fn parse_ref(text: &str) -> ThreadRef {
    let path_of = |text: &str| expand(Path::new(text));
    let splits = text
        .rmatch_indices('#')
        .map(|(at, _)| (&text[..at], &text[at + 1..]));
    let mut splits = splits.filter(|_| !exists(&path_of(text)));
    match splits.find(|(path, _)| is_file(&path_of(path)) || bundled::find(path).is_some()) {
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
    let absolute = Some(system().absolute(path)).filter(|path| exists(path));
    absolute.unwrap_or_else(|| path.to_owned())
}
