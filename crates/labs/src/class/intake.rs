//! Reads each file of a class, from a folder or an archive, as a hand-in or as a session.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::UNIX_EPOCH;

use ctxview_disk::archive::{self, ArchivedFile, has_archive_name};
use ctxview_disk::side_files::is_database_companion;
use ctxview_disk::{files_under, is_export, stable_hash, start_of, text_of};
use ctxview_readers::decode::LONGEST_LINE;
use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::sessions;
use crate::assignment::Graded;
use crate::hand_in::{HandIn, MARK};
use crate::result::LabResult;

/// How far into a file a hand-in's mark is looked for.
const HEAD_BYTES: u64 = 256 * 1024;

pub struct Received {
    /// The path from the class's folder or archive, with `/` between folders.
    pub file: String,
    /// The whole path, for messages.
    pub path: String,
    pub modified: u64,
    /// A failure names the file, the cause and the remedy.
    pub content: Result<Content, String>,
}

pub enum Content {
    HandIn(Box<GradedHandIn>),
    Session(LabResult),
}

pub struct GradedHandIn {
    /// Without its transcript.
    pub hand_in: HandIn,
    pub graded: Graded,
    /// Equal for copies of one file.
    pub hash: String,
}

/// Each hand-in is graded as it is read, so that no transcript stays in memory.
pub struct Intake<'a> {
    pub root: &'a Path,
    pub grade: &'a (dyn Fn(&HandIn) -> Graded + Sync),
}

impl Intake<'_> {
    /// In the order of the files' names. A failure gives the cause and the remedy.
    pub fn read(&self) -> Result<Vec<Received>, String> {
        let mut received = match self.root.is_dir() {
            true => self.folder(),
            false => self.archive(self.root)?,
        };
        received.sort_by(|a, b| a.file.cmp(&b.file));
        Ok(received)
    }

    fn folder(&self) -> Vec<Received> {
        let (mut files, mut received) = (Vec::<PathBuf>::new(), Vec::new());
        for found in files_under(self.root) {
            match found {
                Ok(path) if is_litter(&path) || is_database_companion(&path) => {}
                Ok(path) if has_archive_name(&path) => match self.archive(&path) {
                    Ok(all) => received.extend(all),
                    Err(message) => received.push(self.received(&path, Err(message))),
                },
                Ok(path) => files.push(path),
                Err((path, error)) => received.push(self.received(&path, Err(error.to_string()))),
            }
        }
        let hand_in = |path: &PathBuf| {
            let content = self.hand_in(path, |most_bytes| start_of(path, most_bytes))?;
            let modified = path.metadata().and_then(|it| it.modified()).ok();
            let modified = modified.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
            Some(Received {
                modified: modified.unwrap_or_default().as_secs(),
                ..self.received(path, content)
            })
        };
        let hand_ins: Vec<_> = files.par_iter().map(hand_in).collect();
        let others = files.into_iter().zip(&hand_ins);
        let others = others.filter(|(path, hand_in)| hand_in.is_none() && !is_export(path));
        let others: Vec<_> = others.map(|(path, _)| path).collect();
        for (reference, numbers) in sessions::on_disk(&others) {
            received.push(self.received(reference.as_ref(), numbers.map(Content::Session)));
        }
        received.extend(hand_ins.into_iter().flatten());
        received
    }

    fn archive(&self, path: &Path) -> Result<Vec<Received>, String> {
        let (sender, files) = mpsc::sync_channel(0);
        std::thread::scope(|scope| {
            let reader =
                scope.spawn(move || archive::read(path, &mut |file| _ = sender.send(file)));
            let files = files.into_iter().par_bridge();
            let received = files.filter_map(|file| self.archived(path, file)).collect();
            let outcome = reader
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            outcome
                .map(|()| received)
                .map_err(|cause| format!("{}: {cause}.", path.display()))
        })
    }

    fn archived(&self, archive: &Path, file: ArchivedFile) -> Option<Received> {
        // The name is only ever shown, so it may hold `..` or start at a root.
        let path = PathBuf::from(format!("{}/{}", archive.display(), file.name));
        if is_litter(&path) || file.name.split('/').any(|folder| folder == "subagents") {
            return None;
        }
        let content = match &file.bytes {
            Ok(bytes) => self
                .hand_in(&path, |most_bytes| text_of(bytes.as_slice(), most_bytes))
                .unwrap_or_else(|| sessions::in_memory(&path, bytes).map(Content::Session)),
            Err(cause) => Err(format!("{}: {cause}.", path.display())),
        };
        Some(Received {
            modified: file.modified,
            ..self.received(&path, content)
        })
    }

    /// None for a file that is no hand-in. Why it cannot be opened is then told as for a session.
    fn hand_in(
        &self,
        path: &Path,
        read: impl Fn(u64) -> std::io::Result<String>,
    ) -> Option<Result<Content, String>> {
        if !read(HEAD_BYTES).ok()?.contains(&format!("\"{MARK}\"")) {
            return None;
        }
        let grade = |text: String| {
            let mut hand_in = HandIn::parse(&text)?;
            let graded = (self.grade)(&hand_in);
            hand_in.transcript = None;
            let hash = stable_hash(&hand_in.to_json().unwrap_or_default());
            Ok(Content::HandIn(Box::new(GradedHandIn {
                hand_in,
                graded,
                hash,
            })))
        };
        let text = read(LONGEST_LINE)
            .map_err(|error| format!("it cannot be read ({error}). Ask for it again"));
        Some(
            text.and_then(grade)
                .map_err(|cause| format!("{}: {cause}.", path.display())),
        )
    }

    fn received(&self, path: &Path, content: Result<Content, String>) -> Received {
        let file = path
            .strip_prefix(self.root)
            .unwrap_or(path)
            .display()
            .to_string();
        Received {
            // macOS spells an accent as a sign of its own.
            file: file.replace(std::path::MAIN_SEPARATOR, "/").nfc().collect(),
            path: path.display().to_string(),
            modified: 0,
            content,
        }
    }
}

/// What a file manager leaves behind.
fn is_litter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || ["Thumbs.db", "desktop.ini"].contains(&&*name)
}
