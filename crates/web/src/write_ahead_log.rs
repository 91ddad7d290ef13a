//! Applies a `-wal` file to a database's bytes, by https://sqlite.org/fileformat2.html#walformat.
//! SQLite does this only for files that it opens itself.

const HEADER_BYTES: usize = 32;
const FRAME_HEADER_BYTES: usize = 24;
/// The lowest bit is added if checksums read their words as big-endian.
const MAGIC: u32 = 0x377f_0682;

/// The word at `index`. All fields are big-endian.
fn field(bytes: &[u8], index: usize) -> u32 {
    u32::from_be_bytes(bytes.as_chunks().0[index])
}

/// Runs through the whole log.
struct Checksum {
    read: fn([u8; 4]) -> u32,
    sums: [u32; 2],
}

impl Checksum {
    fn add(&mut self, bytes: &[u8]) {
        let [first, second] = &mut self.sums;
        for &[a, b] in bytes.as_chunks::<4>().0.as_chunks::<2>().0 {
            *first = first.wrapping_add((self.read)(a)).wrapping_add(*second);
            *second = second.wrapping_add((self.read)(b)).wrapping_add(*first);
        }
    }

    fn ends(&self, header: &[u8]) -> bool {
        let stored = &header[header.len() - 8..];
        self.sums == [field(stored, 0), field(stored, 1)]
    }
}

/// As in SQLite, the log ends before its first frame that is not valid, and only whole commits count.
pub fn apply(log: &[u8], database: &mut Vec<u8>) {
    let Some((header, frames)) = log.split_at_checked(HEADER_BYTES) else {
        return;
    };
    let read = match field(header, 0) ^ MAGIC {
        0 => u32::from_le_bytes,
        1 => u32::from_be_bytes,
        _ => return,
    };
    let mut checksum = Checksum { read, sums: [0; 2] };
    checksum.add(&header[..24]);
    let (page_bytes, salts) = (field(header, 2) as usize, &header[16..24]);
    if !checksum.ends(header) || !(512..=65_536).contains(&page_bytes) {
        return;
    }
    // No size that the log states can be larger than the two files together.
    let most_pages = (database.len() + log.len()) / page_bytes;
    let mut uncommitted = Vec::new();
    for frame in frames.chunks_exact(FRAME_HEADER_BYTES + page_bytes) {
        let (header, page) = frame.split_at(FRAME_HEADER_BYTES);
        checksum.add(&header[..8]);
        checksum.add(page);
        let (number, pages) = (field(header, 0) as usize, field(header, 1) as usize);
        if &header[8..16] != salts || !checksum.ends(header) || number == 0 {
            return;
        }
        uncommitted.push((number - 1, page));
        if pages > 0 {
            database.resize(pages.min(most_pages) * page_bytes, 0);
            for (index, page) in uncommitted.drain(..) {
                if let Some(place) = database.chunks_exact_mut(page_bytes).nth(index) {
                    place.copy_from_slice(page);
                }
            }
        }
    }
}
