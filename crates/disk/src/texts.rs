//! Opens plain texts as sessions. Only a file that the user names is taken for one.

use std::path::{Path, PathBuf};

use ctxview_readers::text::{self, LARGEST_TEXT, TextTokenizer};
use ctxview_readers::{Error, Reading, refusal_of_text};
use ctxview_session::{Change, Input, Log, ThreadRef};

use crate::discovery::{TextName, is_text};
use crate::files::start_of;
use crate::logs::{Computer, open_log};
use crate::system::{Stamp, exists, is_file};

/// The ref of the text that the user types into the app.
const TYPED_TEXT: &str = "text:";

/// Like [`open_log`], but a file that is named like a text and is no log opens as a text.
pub fn open_log_or_text(reference: &ThreadRef) -> Result<Log, Error> {
    let path = &reference.path;
    let as_text = || open_text(reference, "", TextTokenizer::default());
    match TextName::of(path) {
        _ if path == Path::new(TYPED_TEXT) => as_text(),
        None => open_log(reference),
        // Markdown often quotes records, by which it would be taken for a log.
        Some(TextName::Markdown) if is_file(path) && is_text(path) => as_text(),
        Some(_) => match open_log(reference) {
            Err(Error::UnknownFormat { .. } | Error::Empty(_)) => as_text(),
            outcome => outcome,
        },
    }
}

/// `typed` is the content of the typed text. A file has its own, and is followed as it changes.
pub fn open_text(
    reference: &ThreadRef,
    typed: &str,
    tokenizer: TextTokenizer,
) -> Result<Log, Error> {
    if reference.path == Path::new(TYPED_TEXT) {
        return Log::new(reference, text::of_typed(typed, tokenizer)?, &Computer);
    }
    let file = TextFile::read(&reference.path, tokenizer)?;
    Log::new(reference, file, &Computer)
}

struct TextFile {
    path: PathBuf,
    tokenizer: TextTokenizer,
    stamp: Option<Stamp>,
    reading: Reading,
}

impl TextFile {
    fn read(path: &Path, tokenizer: TextTokenizer) -> Result<Self, Error> {
        // Opening a pipe would wait for a writer.
        if exists(path) && !is_file(path) {
            return Err(Error::NotAFile(path.to_owned()));
        }
        let stamp = Stamp::at(path);
        // Twice the limit is past it even without a byte order mark.
        let content = start_of(path, 2 * LARGEST_TEXT as u64);
        let content = content.map_err(|error| Error::reading(path, error))?;
        if let Some(refusal) = refusal_of_text(path, content.as_bytes()) {
            return Err(refusal);
        }
        Ok(Self {
            path: path.to_owned(),
            tokenizer,
            stamp,
            reading: text::of_file(path, &content, tokenizer)?,
        })
    }
}

impl Input for TextFile {
    fn reading(&self) -> &Reading {
        &self.reading
    }

    fn poll(&mut self) -> Result<Change<Reading>, Error> {
        if Stamp::at(&self.path) == self.stamp {
            return Ok(Change::None);
        }
        let old = std::mem::replace(self, Self::read(&self.path, self.tokenizer)?);
        Ok(Change::Restarted(Some(old.reading)))
    }

    fn files(&self) -> Vec<PathBuf> {
        vec![self.path.clone()]
    }
}
