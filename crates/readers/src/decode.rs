//! Undoes what happens to a log on its way: compression, and UTF-16 from a Windows shell.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

/// The most that a file may hold once decompressed.
pub const LARGEST_FILE: u64 = 2 << 30;
pub const LONGEST_LINE: u64 = 256 << 20;

const GZIP: &[u8] = &[0x1f, 0x8b];
const ZSTANDARD: &[u8] = &[0x28, 0xb5, 0x2f, 0xfd];
const UTF_16: [&[u8]; 2] = [&[0xff, 0xfe], &[0xfe, 0xff]];

/// Whether a file that starts like this must be decoded, and so cannot be read on from an offset.
pub fn is_encoded(start: &[u8]) -> bool {
    [GZIP, ZSTANDARD, UTF_16[0], UTF_16[1]]
        .iter()
        .any(|mark| start.starts_with(mark))
}

/// The content of `file` as UTF-8.
pub fn decoded<'a>(file: impl Read + 'a) -> io::Result<Box<dyn BufRead + 'a>> {
    let mut file = BufReader::new(file);
    let mut content: Box<dyn BufRead> = match file.fill_buf()? {
        start if start.starts_with(GZIP) => Box::new(BufReader::new(MultiGzDecoder::new(file))),
        start if start.starts_with(ZSTANDARD) => {
            Box::new(BufReader::new(zstd::Decoder::with_buffer(file)?))
        }
        _ => Box::new(file),
    };
    let start = content.fill_buf()?;
    if UTF_16.iter().any(|mark| start.starts_with(mark)) {
        content = Box::new(BufReader::new(
            DecodeReaderBytesBuilder::new()
                .strip_bom(true)
                .build(content),
        ));
    }
    Ok(content)
}

/// The start of a file as text, whatever its encoding.
pub fn start_of(path: &Path, most_bytes: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    decoded(File::open(path)?)?
        .take(most_bytes)
        .read_to_end(&mut bytes)?;
    Ok(String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into()))
}

/// The lines of a file beside a log, decoded, up to the first that is past a limit or cannot be read.
pub fn side_file_lines(path: &Path) -> impl Iterator<Item = Vec<u8>> + use<> {
    let file = path
        .is_file()
        .then(|| File::open(path).and_then(decoded).ok())
        .flatten();
    let mut content = file.map(|content| content.take(LARGEST_FILE));
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let length = content
            .as_mut()?
            .take(LONGEST_LINE + 1)
            .read_until(b'\n', &mut line)
            .ok()?;
        (1..=LONGEST_LINE)
            .contains(&(length as u64))
            .then(|| crate::framing::without_byte_order_mark(&line).to_vec())
    })
    .fuse()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_file_ends_before_a_line_that_is_too_long() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "first\n").unwrap();
        file.as_file().set_len(LONGEST_LINE + 100).unwrap();
        let lengths: Vec<_> = side_file_lines(file.path())
            .map(|line| line.len())
            .collect();
        assert_eq!(lengths, [6]);
    }
}
