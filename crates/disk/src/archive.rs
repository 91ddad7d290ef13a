//! Reads the files of a zip archive into memory, one at a time and within limits.

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::Path;

use ctxview_readers::decode::LONGEST_LINE;
use zip::ZipArchive;

/// These two are for an archive and all archives in it together.
const MOST_FILES: usize = 20_000;
const MOST_BYTES: u64 = 4 << 30;
const LARGEST_FILE: u64 = LONGEST_LINE;

pub struct ArchivedFile {
    /// From the archive's root, with `/` between folders. An archive within counts as a folder.
    pub name: String,
    /// Only good for telling the later of two files.
    pub modified: u64,
    /// A failure gives the cause and the remedy.
    pub bytes: Result<Vec<u8>, String>,
}

pub fn has_archive_name(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("zip"))
}

/// Gives `take` each file, and those of the archives directly within. A failure gives the cause and the remedy.
pub fn read(path: &Path, take: &mut dyn FnMut(ArchivedFile)) -> Result<(), String> {
    let file = File::open(path)
        .map_err(|error| format!("it cannot be opened ({error}). Check its name"))?;
    let mut walk = Walk {
        files_left: MOST_FILES,
        bytes_left: MOST_BYTES,
        take,
    };
    walk.archive(BufReader::new(file), "")
}

struct Walk<'a> {
    files_left: usize,
    bytes_left: u64,
    take: &'a mut dyn FnMut(ArchivedFile),
}

impl Walk<'_> {
    /// `prefix` is empty for the outer archive.
    fn archive(&mut self, reader: impl Read + Seek, prefix: &str) -> Result<(), String> {
        let mut archive = ZipArchive::new(reader).map_err(|error| {
            format!("it is no zip archive, or a damaged one ({error}). Download it again")
        })?;
        self.reserve(&mut archive)?;
        for index in 0..archive.len() {
            let Some((file, size)) = listed(&mut archive, index, prefix) else {
                continue;
            };
            let bytes = content(&mut archive, index, size);
            let bytes = match bytes {
                Ok(bytes) if prefix.is_empty() && has_archive_name(file.name.as_ref()) => {
                    match self.archive(Cursor::new(bytes), &format!("{}/", file.name)) {
                        Ok(()) => continue,
                        Err(cause) => Err(cause),
                    }
                }
                other => other,
            };
            (self.take)(ArchivedFile { bytes, ..file });
        }
        Ok(())
    }

    /// The sizes are the archive's own word, and [`content`] holds it to them.
    fn reserve(&mut self, archive: &mut ZipArchive<impl Read + Seek>) -> Result<(), String> {
        let too_large = || {
            format!(
                "it holds over {MOST_FILES} files or {} GB. Unpack it, and name the folder",
                MOST_BYTES >> 30
            )
        };
        let files_left = self
            .files_left
            .checked_sub(archive.len())
            .ok_or_else(too_large)?;
        let sizes = (0..archive.len()).filter_map(|index| Some(listed(archive, index, "")?.1));
        let bytes: u64 = sizes.filter(|size| *size <= LARGEST_FILE).sum();
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or_else(too_large)?;
        self.files_left = files_left;
        Ok(())
    }
}

/// A file without its bytes, and its size. None for a folder.
fn listed(
    archive: &mut ZipArchive<impl Read + Seek>,
    index: usize,
    prefix: &str,
) -> Option<(ArchivedFile, u64)> {
    let unnamed = || format!("file {}", index + 1);
    let entry = archive.by_index_raw(index).ok();
    if entry.as_ref().is_some_and(|it| it.is_dir()) {
        return None;
    }
    let name = entry
        .as_ref()
        .and_then(|it| Some(it.name().ok()?.replace('\\', "/")));
    let time = entry.as_ref().and_then(|it| it.last_modified());
    let file = ArchivedFile {
        name: format!("{prefix}{}", name.unwrap_or_else(unnamed)),
        modified: time.map_or(0, |it| {
            u64::from(it.datepart()) << 16 | u64::from(it.timepart())
        }),
        bytes: Ok(Vec::new()),
    };
    Some((file, entry.map_or(0, |it| it.size())))
}

fn content(
    archive: &mut ZipArchive<impl Read + Seek>,
    index: usize,
    size: u64,
) -> Result<Vec<u8>, String> {
    if size > LARGEST_FILE {
        return Err(format!(
            "it is larger than {} MB, which no hand-in is. Ask for the hand-in",
            LARGEST_FILE >> 20
        ));
    }
    let unread = |cause: &dyn std::fmt::Display| {
        format!("it cannot be unpacked ({cause}). Ask for it again, without a password")
    };
    let entry = archive.by_index(index).map_err(|error| unread(&error))?;
    let mut bytes = Vec::new();
    entry
        .take(size + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| unread(&error))?;
    match bytes.len() as u64 > size {
        true => Err(unread(&"it is larger than the archive says")),
        false => Ok(bytes),
    }
}
