//! Undoes what happens to a log on its way: compression, and UTF-16 from a Windows shell.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

/// The most that a file may hold once decompressed.
pub const LARGEST_FILE: u64 = 2 << 30;
pub const LONGEST_LINE: u64 = 256 << 20;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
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

pub fn without_byte_order_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes)
}
