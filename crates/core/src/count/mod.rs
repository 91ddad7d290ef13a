//! Our own token counts. A block is counted once, and its count never changes.

mod calibration;
mod claude;
pub mod harmony;
mod image;
mod tokenizer;
mod tools;
mod word_table;
mod words;

use rayon::prelude::*;

pub use calibration::{Calibration, Tokenizer};
pub use tokenizer::{Encoding, Token};
pub use tools::text_as_seen;

use crate::model::{Block, BlockId, Category, Content, Family, Thread, Tokens};

/// The count of each block of one thread.
#[derive(Clone, Debug, Default)]
pub struct Counts {
    counted: Vec<Option<Tokens>>,
}

impl Counts {
    /// Counts a whole thread, on all cores.
    pub fn of(thread: &Thread) -> Self {
        let mut counts = Self::default();
        let every_block = (0..thread.blocks().len()).map(BlockId::at);
        counts.count(thread, every_block, usize::MAX);
        counts
    }

    /// Counts the `wanted` blocks that have no count yet, stopping after about `max_bytes` of text.
    pub fn count(
        &mut self,
        thread: &Thread,
        wanted: impl Iterator<Item = BlockId>,
        max_bytes: usize,
    ) {
        self.counted.resize(thread.blocks().len(), None);
        let mut bytes = 0;
        let batch: Vec<BlockId> = wanted
            .filter(|id| self.counted[id.index()].is_none())
            .take_while(|id| {
                let has_room = bytes < max_bytes;
                bytes += thread.block(*id).text.len();
                has_room
            })
            .collect();
        let counts: Vec<Tokens> = batch
            .par_iter()
            .map(|id| count_in_thread(thread, *id))
            .collect();
        for (id, count) in batch.into_iter().zip(counts) {
            self.counted[id.index()] = Some(count);
        }
    }

    /// A block's count, or an estimate from its length while the block waits to be counted.
    pub fn get(&self, thread: &Thread, id: BlockId) -> Tokens {
        let counted = self.counted.get(id.index()).copied().flatten();
        counted.unwrap_or_else(|| guess_block(thread.block(id), thread.family_of(id)))
    }

    pub fn has(&self, id: BlockId) -> bool {
        self.counted.get(id.index()).is_some_and(Option::is_some)
    }

    /// How many of the thread's blocks wait to be counted.
    pub fn waiting(&self, thread: &Thread) -> usize {
        thread.blocks().len() - self.counted.iter().flatten().count()
    }

    /// Forgets all but the first `blocks` counts, when a file was read again and differs from there.
    pub fn keep_first(&mut self, blocks: usize) {
        self.counted.truncate(blocks);
    }
}

pub fn count_text(text: &str, family: Family) -> Tokens {
    let calibration = family.calibration();
    let count = calibration.encoding.count(text);
    match calibration.tokenizer {
        Tokenizer::StandIn(factor) => count.scaled(factor),
        Tokenizer::Own | Tokenizer::Reconstruction => count,
    }
}

/// A reply's blocks are stored together, so a tool call right after another is in the same reply.
fn count_in_thread(thread: &Thread, id: BlockId) -> Tokens {
    let (block, family) = (thread.block(id), thread.family_of(id));
    let is_further_call = block.category == Category::ToolCalls
        && block.stored_tokens.is_none()
        && block.harmony.is_none()
        && thread.blocks()[..id.index()]
            .last()
            .is_some_and(|before| before.category == Category::ToolCalls);
    count_block(block, family)
        + family.calibration().per_further_call * usize::from(is_further_call)
}

pub fn count_block(block: &Block, family: Family) -> Tokens {
    count_without_text(block, family).unwrap_or_else(|| match block.category {
        _ if block.harmony.is_some() => harmony::count(block),
        Category::ToolCalls => tools::count_call(block, family),
        Category::ToolDefinitions => tools::count_definition(block, family),
        Category::Thinking => count_text(&block.text, family) + family.calibration().per_thinking,
        _ => count_text(&block.text, family),
    })
}

/// A rough estimate that needs no tokenizer.
pub fn guess_block(block: &Block, family: Family) -> Tokens {
    count_without_text(block, family).unwrap_or_else(|| guess_from_length(block.text.len(), family))
}

fn guess_from_length(bytes: usize, family: Family) -> Tokens {
    Tokens((bytes as f64 / family.calibration().bytes_per_token) as u64)
}

fn count_without_text(block: &Block, family: Family) -> Option<Tokens> {
    let calibration = family.calibration();
    block.stored_tokens.or(match block.content {
        Content::Text => None,
        Content::Image(size) => Some(calibration.images.tokens(size, block.image_detail)),
        Content::Pages(pages) => Some(calibration.per_page * pages as usize),
        Content::Opaque(reported) => Some(reported.unwrap_or_default()),
        // Other providers imitate Claude's signatures, with lengths that mean nothing.
        Content::Sealed(_) if !block.text.is_empty() && !family.is_claude() => None,
        Content::Sealed(bytes) => Some(guess_from_length(bytes as usize, family)),
        Content::Deferred => Some(Tokens::ZERO),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Role;

    #[test]
    fn only_a_stand_ins_count_is_scaled() {
        let block = Block::new(Role::User, Category::User, ["word"; 100].join(" "));
        assert_eq!(count_block(&block, Family::Gpt), Tokens(100));
        assert_eq!(count_block(&block, Family::ClaudeTo46), Tokens(100));
        assert_eq!(count_block(&block, Family::Gemini), Tokens(114));
    }

    #[test]
    fn claudes_thinking_has_tags_around_it() {
        let block = Block::new(Role::Assistant, Category::Thinking, "I chose");
        assert_eq!(count_block(&block, Family::ClaudeTo46), Tokens(2 + 14));
    }

    #[test]
    fn sealed_reasoning_is_counted_by_its_length() {
        let block = Block {
            content: Content::Sealed(2600),
            ..Block::new(Role::Assistant, Category::Thinking, "")
        };
        assert_eq!(count_block(&block, Family::ClaudeFrom47), Tokens(1000));
    }

    #[test]
    fn only_claudes_signature_tells_the_size_of_summarised_thinking() {
        let block = Block {
            content: Content::Sealed(3400),
            ..Block::new(Role::Assistant, Category::Thinking, "I chose")
        };
        assert_eq!(count_block(&block, Family::ClaudeTo46), Tokens(1000));
        assert_eq!(count_block(&block, Family::Unknown), Tokens(2));
    }

    #[test]
    fn a_second_call_in_a_reply_has_more_framing() {
        let mut thread = Thread::default();
        let call = Block::new(Role::Assistant, Category::ToolCalls, "{}").named("list");
        let ids = [(); 2].map(|()| thread.add_block(call.clone(), Family::ClaudeTo46));
        let counts = Counts::of(&thread);
        assert_eq!(ids.map(|id| counts.get(&thread, id).0), [41, 60]);
    }

    #[test]
    fn counting_stops_at_the_byte_limit_and_takes_the_wanted_block_first() {
        let mut thread = Thread::default();
        let block = Block::new(Role::User, Category::User, " extraordinary".repeat(10));
        let ids = [(); 2].map(|()| thread.add_block(block.clone(), Family::Gpt));
        let mut counts = Counts::default();
        counts.count(&thread, ids.into_iter().rev(), 1);
        assert_eq!(counts.waiting(&thread), 1);
        assert_eq!(counts.get(&thread, ids[1]), Tokens(10));
        assert_eq!(counts.get(&thread, ids[0]), Tokens(35));
    }
}
