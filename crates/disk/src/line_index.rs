//! Where a file's lines start, so that a few can be read without the rest.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use crate::system::system;

/// An index only grows, so a file that was rewritten needs a new one.
#[derive(Default)]
pub struct LineIndex {
    /// The offset after each line. The last line may be unfinished.
    ends: Vec<u64>,
}

impl LineIndex {
    /// Takes in the file up to byte `length`, and returns its number of lines.
    pub fn grow(&mut self, path: &Path, length: u64) -> io::Result<u32> {
        if self.ends.last().is_none_or(|end| *end < length) {
            let mut file = system().open(path)?;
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

    /// `number` counts from 1, and is among the lines taken in.
    pub fn read(&self, path: &Path, number: u32) -> io::Result<Vec<u8>> {
        let index = number as usize - 1;
        let start = self.ends[..index].last().copied().unwrap_or(0);
        let (mut file, mut line) = (system().open(path)?, Vec::new());
        file.seek(SeekFrom::Start(start))?;
        file.take(self.ends[index] - start).read_to_end(&mut line)?;
        Ok(line)
    }
}
