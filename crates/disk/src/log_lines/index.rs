//! Where a file's lines start, so that a few can be read without the rest.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use super::gist::Gist;

/// It only grows. When the file is rewritten, the session starts a new one.
#[derive(Default)]
pub struct LineIndex {
    /// The offset after each line. The last may be unfinished.
    ends: Vec<u64>,
    /// The lines that were asked for last, most of which the next step wants again.
    recent: BTreeMap<u32, Arc<Gist>>,
}

impl LineIndex {
    /// Takes in the file up to byte `length`, and returns its number of lines.
    pub(super) fn grow(&mut self, path: &Path, length: u64) -> io::Result<u32> {
        if self.ends.last().is_none_or(|end| *end < length) {
            let mut file = File::open(path)?;
            self.recent.remove(&(self.ends.len() as u32));
            self.ends.pop();
            let mut offset = self.ends.last().copied().unwrap_or(0);
            file.seek(SeekFrom::Start(offset))?;
            let mut rest = BufReader::with_capacity(256 * 1024, file.take(length - offset));
            while let line_length @ 1.. = rest.skip_until(b'\n')? {
                offset += line_length as u64;
                self.ends.push(offset);
            }
        }
        Ok(self.ends.len() as u32)
    }

    /// `numbers` count from 1, and are among the lines taken in.
    pub(super) fn read(
        &mut self,
        path: &Path,
        numbers: RangeInclusive<u32>,
    ) -> io::Result<Vec<Arc<Gist>>> {
        self.recent.retain(|number, _| numbers.contains(number));
        let mut file = File::open(path)?;
        for number in numbers {
            if !self.recent.contains_key(&number) {
                let index = number as usize - 1;
                let start = self.ends[..index].last().copied().unwrap_or(0);
                let mut line = Vec::new();
                file.seek(SeekFrom::Start(start))?;
                (&mut file)
                    .take(self.ends[index] - start)
                    .read_to_end(&mut line)?;
                self.recent.insert(number, Arc::new(Gist::of(&line)));
            }
        }
        Ok(self.recent.values().cloned().collect())
    }
}
