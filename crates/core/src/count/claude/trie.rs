//! A vocabulary as a trie of bytes, and the search for the fewest pieces that cover a text.

use std::ops::Range;

/// A node's children are searched this many at once.
const GROUP: usize = size_of::<u64>();

/// A byte that no piece covers is a token by itself, so every text can be covered.
pub struct Trie {
    /// The root comes first. The children of a node stand together, in the order of their bytes.
    nodes: Vec<Node>,
    /// The byte that leads to each node, and a spare [`GROUP`].
    bytes: Vec<u8>,
    /// The node for each pair of first bytes, or an empty one. Those near the root have too many children to scan.
    pairs: Vec<Node>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    first_child: u32,
    children: u8,
    ends_piece: bool,
}

impl Node {
    fn children(self) -> Range<usize> {
        let first = self.first_child as usize;
        first..first + usize::from(self.children)
    }
}

/// The best cover of a text up to one place.
#[derive(Clone, Copy)]
pub struct Cover {
    pub pieces: u32,
    pub last_piece_start: u32,
}

impl Trie {
    /// `packed` is a file that `scripts/update-vocabulary` wrote.
    pub fn unpack(packed: &[u8]) -> Self {
        // The pieces are sorted, so each depth meets its nodes in their final order.
        let mut next_at_depth = first_node_of_each_depth(packed);
        let size = next_at_depth[u8::MAX as usize];
        let mut trie = Self {
            nodes: vec![Node::default(); size],
            bytes: vec![0; size + GROUP],
            pairs: vec![Node::default(); 1 << 16],
        };
        let mut path = vec![0];
        for (shared, added) in entries(packed) {
            path.truncate(shared + 1);
            for &byte in added {
                let depth = path.len();
                let (parent, node) = (path[depth - 1], next_at_depth[depth]);
                next_at_depth[depth] += 1;
                trie.add_child(parent, byte, node);
                path.push(node);
            }
            trie.nodes[path[path.len() - 1]].ends_piece = true;
        }
        for first in trie.nodes[0].children() {
            for second in trie.nodes[first].children() {
                trie.pairs[pair_index(trie.bytes[first], trie.bytes[second])] = trie.nodes[second];
            }
        }
        trie
    }

    fn add_child(&mut self, parent: usize, byte: u8, child: usize) {
        let parent = &mut self.nodes[parent];
        if parent.children == 0 {
            parent.first_child = child as u32;
        }
        parent.children += 1;
        self.bytes[child] = byte;
    }

    fn child(&self, node: Node, byte: u8) -> Option<Node> {
        let mut groups = node.children().step_by(GROUP);
        let found = groups.find_map(|at| Some(at + place_in_group(&self.bytes[at..], byte)?));
        let child = found.filter(|child| *child < node.children().end)?;
        Some(self.nodes[child])
    }

    /// Sets `covers[end]` to the best cover of `text[..end]`, for each `end` in the best cover of the whole.
    pub fn cover(&self, text: &[u8], covers: &mut Vec<Cover>) {
        covers.clear();
        covers.extend((0..=text.len() as u32).map(|end| Cover {
            pieces: end,
            last_piece_start: end.saturating_sub(1),
        }));
        for start in 0..text.len() {
            let longer = Cover {
                pieces: covers[start].pieces + 1,
                last_piece_start: start as u32,
            };
            // No cover through here can beat the one that the whole text already has.
            if longer.pieces >= covers[text.len()].pieces {
                continue;
            }
            self.for_each_piece(&text[start..], |length| {
                let cover = &mut covers[start + length];
                if longer.pieces < cover.pieces {
                    *cover = longer;
                }
            });
        }
    }

    /// Gives the length of each piece that `text` starts with.
    fn for_each_piece(&self, text: &[u8], mut visit: impl FnMut(usize)) {
        visit(1);
        let [first, second, ..] = *text else { return };
        let mut node = self.pairs[pair_index(first, second)];
        for length in 2.. {
            if node.ends_piece {
                visit(length);
            }
            match text.get(length).and_then(|byte| self.child(node, *byte)) {
                Some(child) => node = child,
                None => break,
            }
        }
    }
}

/// The first place of `byte` in the first [`GROUP`] of `bytes`, found without a branch for each.
fn place_in_group(bytes: &[u8], byte: u8) -> Option<usize> {
    let in_each = |byte: u8| u64::from_le_bytes([byte; GROUP]);
    let group = bytes.first_chunk().expect("the bytes end in a spare group");
    let differences = u64::from_le_bytes(*group) ^ in_each(byte);
    // The first byte to borrow in this subtraction is the first that is 0.
    let zeros = differences.wrapping_sub(in_each(1)) & !differences & in_each(0x80);
    (zeros != 0).then(|| (zeros.trailing_zeros() / u8::BITS) as usize)
}

fn pair_index(first: u8, second: u8) -> usize {
    usize::from(u16::from_be_bytes([first, second]))
}

/// For each piece, how many bytes it shares with the piece before, and its other bytes.
fn entries(mut packed: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    std::iter::from_fn(move || {
        let ([shared, length], rest) = packed.split_first_chunk()?;
        let added;
        (added, packed) = rest.split_at(usize::from(*length));
        Some((usize::from(*shared), added))
    })
}

/// Where each depth starts when nodes are ordered by depth. No piece reaches the last depth.
fn first_node_of_each_depth(packed: &[u8]) -> [usize; 256] {
    let mut sizes = [0; 256];
    sizes[0] = 1;
    for (shared, added) in entries(packed) {
        for size in &mut sizes[shared + 1..=shared + added.len()] {
            *size += 1;
        }
    }
    let mut total = 0;
    sizes.map(|size| {
        total += size;
        total - size
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fewest_pieces_are_found_where_the_longest_first_piece_would_mislead() {
        // The pieces are ab, abc and cde.
        let trie = Trie::unpack(b"\x00\x02ab\x02\x01c\x00\x03cde");
        let mut covers = Vec::new();
        trie.cover(b"abcdex", &mut covers);
        let counts: Vec<_> = covers.iter().map(|cover| cover.pieces).collect();
        assert_eq!(counts, [0, 1, 1, 1, 2, 2, 3]);
        assert_eq!(covers[5].last_piece_start, 2);
    }

    #[test]
    fn a_node_has_its_own_children_and_no_others() {
        // The pieces are ab with each even byte after it, and ac with each odd one.
        let mut packed = Vec::new();
        for (shared, start, first) in [(0, "ab", 0), (1, "c", 1)] {
            packed.extend([shared, start.len() as u8]);
            packed.extend(start.bytes());
            packed.extend((first..=u8::MAX).step_by(2).flat_map(|byte| [2, 1, byte]));
        }
        let (trie, mut covers) = (Trie::unpack(&packed), Vec::new());
        for byte in 0..=u8::MAX {
            trie.cover(&[b'a', b'b', byte], &mut covers);
            assert_eq!(covers[3].pieces, 1 + u32::from(byte % 2), "{byte}");
        }
    }
}
