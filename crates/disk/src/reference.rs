use std::fmt;
use std::path::{Path, PathBuf};

use ctxview_lesson::bundled;

use crate::user_folders::expand;

/// Names one thread: a path or a bundled lesson, with `#id` where that holds several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ThreadRef {
    pub path: PathBuf,
    pub id: Option<String>,
}

impl ThreadRef {
    /// A `#` that is part of an existing file's name is not a separator. `~` is the home folder.
    pub fn parse(text: &str) -> Self {
        let path_of = |text: &str| expand(Path::new(text));
        let splits = text
            .rmatch_indices('#')
            .map(|(at, _)| (&text[..at], &text[at + 1..]));
        let mut splits = splits.filter(|_| !path_of(text).exists());
        match splits.find(|(path, _)| path_of(path).is_file() || bundled::find(path).is_some()) {
            Some((path, id)) => Self {
                path: path_of(path),
                id: Some(id.to_owned()),
            },
            None => Self {
                path: path_of(text),
                id: None,
            },
        }
    }

    /// The same thread, named so that the working folder does not matter.
    pub fn absolute(&self) -> Self {
        let path = std::path::absolute(&self.path)
            .ok()
            .filter(|path| path.exists());
        Self {
            path: path.unwrap_or_else(|| self.path.clone()),
            id: self.id.clone(),
        }
    }
}

impl fmt::Display for ThreadRef {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.path.display())?;
        self.id.iter().try_for_each(|id| write!(out, "#{id}"))
    }
}
