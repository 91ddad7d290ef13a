//! Claude's tokenizer, after Sander Land's reconstruction, ctok, whose vocabularies are in `data/claude`.
//!
//! A text is rewritten with markers and then covered with the fewest pieces of a vocabulary.
//! The number of pieces is checked against measured counts. Where they end is a guess, and they have no ids.

mod characters;
mod marking;
mod trie;

use std::cell::RefCell;
use std::ops::Range;
use std::sync::LazyLock;

use characters::Character;
use fearless_simd::Simd;
use marking::MarkedText;
use trie::{Cover, Trie};

use super::words::{Cuts, Edges};
use crate::stride::Stride;

pub static TO_46: Vocabulary = Vocabulary {
    trie: LazyLock::new(|| Trie::unpack(include_bytes!("../../../data/claude/to-4.6.pieces"))),
    straightens_quotes: true,
    marks_all_capitals: true,
};

pub static FROM_47: Vocabulary = Vocabulary {
    trie: LazyLock::new(|| Trie::unpack(include_bytes!("../../../data/claude/from-4.7.pieces"))),
    straightens_quotes: false,
    marks_all_capitals: false,
};

thread_local! {
    static BUFFERS: RefCell<Buffers> = RefCell::default();
}

/// Kept from word to word, so that counting allocates nothing.
#[derive(Default)]
struct Buffers {
    characters: Vec<Character>,
    marked: MarkedText,
    covers: Vec<Cover>,
}

pub struct Vocabulary {
    trie: LazyLock<Trie>,
    straightens_quotes: bool,
    marks_all_capitals: bool,
}

impl Vocabulary {
    /// `word` is a whole text, or a part of one between two [`ClaudeCuts`].
    pub fn count(&self, word: &str, edges: Edges) -> usize {
        BUFFERS.with_borrow_mut(|buffers| {
            self.cover(word, edges, buffers);
            buffers.covers[buffers.marked.bytes.len()].pieces as usize
        })
    }

    /// The bytes of `text` that each piece stands for. A marker that is a piece by itself may have none.
    pub fn pieces(&self, text: &str) -> Vec<Range<usize>> {
        let mut buffers = Buffers::default();
        self.cover(text, Edges::WHOLE_TEXT, &mut buffers);
        let mut pieces = Vec::new();
        let (mut marked_end, mut end) = (buffers.marked.bytes.len(), text.len());
        while marked_end > 0 {
            let marked_start = buffers.covers[marked_end].last_piece_start as usize;
            let start = match marked_start {
                0 => 0,
                _ => end.min(buffers.marked.origins[marked_start] as usize),
            };
            pieces.push(start..end);
            (marked_end, end) = (marked_start, start);
        }
        pieces.reverse();
        pieces
    }

    fn cover(&self, text: &str, edges: Edges, buffers: &mut Buffers) {
        let Buffers {
            characters,
            marked,
            covers,
        } = buffers;
        characters::read(text, self.straightens_quotes, characters);
        marked.mark(characters, edges, self.marks_all_capitals);
        self.trie.cover(&marked.bytes, covers);
    }
}

/// Where no piece spans two bytes, and the markers on each side follow from that side and its [`Edges`].
/// So a word keeps the space after it. Controls vanish and join their neighbours, so no cut touches one.
pub struct ClaudeCuts;

impl Cuts for ClaudeCuts {
    #[inline(always)]
    fn between<S: Simd>(before: Stride<S>, after: Stride<S>) -> u64 {
        /// Starts the arrows and bars that follow line numbers.
        const ARROW_LEAD_BYTE: u8 = 0xE2;
        let sign_or_break = after.punctuation() | after.within(b'\t'..=b'\n');
        let space_or_arrow = after.equal_to(b' ') | after.equal_to(ARROW_LEAD_BYTE);
        (before.letters() & (sign_or_break | after.digits()))
            | (before.digits() & (sign_or_break | after.letters() | space_or_arrow))
            | (before.equal_to(b' ') & after.graphic() & !after.digits() & !after.equal_to(b'\''))
            | (before.within(b'\t'..=b'\n') & (after.graphic() | after.equal_to(b' ')))
            | (before.punctuation() & !before.equal_to(b'\'') & (after.letters() | after.digits()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Anthropic's API measured each probe as a message, which follows a label and precedes a blank line.
    fn assert_counted_as_measured(vocabulary: &Vocabulary, probes: &str) {
        let count = |text: &str| vocabulary.count(&format!(": {text}\n\n"), Edges::WHOLE_TEXT) - 2;
        let is_wrong = |line: &&str| {
            let (probe, measured): (String, usize) = serde_json::from_str(line).unwrap();
            count(&probe) != measured
        };
        assert!(probes.lines().count() > 500);
        assert_eq!(probes.lines().filter(is_wrong).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn probes_have_their_measured_counts_up_to_46() {
        let probes = include_str!("../../../data/claude/to-4.6.probes.jsonl");
        assert_counted_as_measured(&TO_46, probes);
    }

    #[test]
    fn probes_have_their_measured_counts_from_47() {
        let probes = include_str!("../../../data/claude/from-4.7.probes.jsonl");
        assert_counted_as_measured(&FROM_47, probes);
    }

    #[test]
    fn pieces_show_the_text_as_it_was_written() {
        let text = "Hello, it’s\r\n12345";
        let pieces = TO_46.pieces(text).into_iter().map(|bytes| &text[bytes]);
        let expected = ["Hello", ",", " it", "’s\r", "\n", "12", "345"];
        assert_eq!(pieces.collect::<Vec<_>>(), expected);
    }
}
