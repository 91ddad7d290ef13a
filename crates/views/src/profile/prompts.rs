//! The person's prompts, with what each added, and a search among them.

use std::collections::BTreeMap;

use ctxview_core::Analysis;
use ctxview_core::mask::MaskedText;
use ctxview_core::masked_format;
use ctxview_core::model::{Block, BlockId, Category, Tokens};
use ctxview_core::phrase::Phrase;
use ctxview_core::text::excerpt;
use rayon::prelude::*;
use serde::Serialize;
use ts_rs::TS;

use super::owners::{Owners, Source};

const MOST_MESSAGES: usize = 3;
const LONGEST_WORDS: usize = 120;
/// So much stands before a match.
const LEAD_BYTES: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct PromptEntry {
    pub number: u32,
    /// What the person typed. Null where the log lacks that.
    pub block: Option<BlockId>,
    /// Empty where only structure is shown.
    pub words: MaskedText,
    /// The indexes of its first and last call.
    pub first_call: usize,
    pub last_call: usize,
    /// The size of the blocks that it brought: itself, the replies, and the results.
    pub added: Tokens,
}

/// A prompt that has the words, or that brought a block with the phrase.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct PromptMatch {
    pub number: u32,
    pub block: BlockId,
    pub is_typed: bool,
    pub words: MaskedText,
}

/// The blocks of each prompt, oldest first.
fn blocks_by_prompt(analysis: &Analysis) -> BTreeMap<u32, Vec<BlockId>> {
    let mut by_prompt: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (id, source) in (0..).map(BlockId).zip(Owners::of(analysis).sources()) {
        if let Some(Source::Prompt(number)) = source {
            by_prompt.entry(number).or_default().push(id);
        }
    }
    by_prompt
}

/// Commands and images may come with a prompt, and say less than its words.
pub(super) fn typed_among(analysis: &Analysis, blocks: &[BlockId]) -> Option<BlockId> {
    let block = |id: &BlockId| analysis.thread().block(*id);
    let typed = blocks
        .iter()
        .copied()
        .filter(|id| block(id).category == Category::User);
    typed.min_by_key(|id| (block(id).name.is_some() || block(id).text.is_empty(), *id))
}

pub(super) fn words_of(analysis: &Analysis, typed: Option<BlockId>) -> MaskedText {
    let describe = |block: &Block| match &block.name {
        Some(name) => name.clone(),
        None => excerpt(&block.text, LONGEST_WORDS),
    };
    typed
        .map(|id| analysis.shown().block(id).describe(describe))
        .unwrap_or_default()
}

/// Messages that were sent together count as one prompt, which shows the first few.
fn all_words(analysis: &Analysis, blocks: &[BlockId], typed: Option<BlockId>) -> MaskedText {
    let is_further = |id: &BlockId| {
        let block = analysis.thread().block(*id);
        block.category == Category::User && block.name.is_none() && Some(*id) != typed
    };
    let all = typed
        .into_iter()
        .chain(blocks.iter().copied().filter(is_further));
    let words = all
        .take(MOST_MESSAGES)
        .map(|id| words_of(analysis, Some(id)));
    MaskedText::join(words.filter(|words| !words.is_empty()), " · ")
}

impl PromptEntry {
    pub fn all_in(analysis: &Analysis) -> Vec<Self> {
        let by_prompt = blocks_by_prompt(analysis);
        let mut entries: BTreeMap<u32, Self> = BTreeMap::new();
        for (index, call) in analysis.thread().calls().iter().enumerate() {
            let entry = entries.entry(call.prompt).or_insert_with(|| {
                let blocks = by_prompt.get(&call.prompt).map_or(&[][..], Vec::as_slice);
                let block = typed_among(analysis, blocks);
                Self {
                    number: call.prompt,
                    block,
                    words: all_words(analysis, blocks, block),
                    first_call: index,
                    last_call: index,
                    added: blocks.iter().map(|id| analysis.tokens(*id)).sum(),
                }
            });
            entry.last_call = index;
        }
        entries.into_values().collect()
    }
}

impl PromptMatch {
    /// The prompts that have all of the words come first.
    pub fn all_in(analysis: &Analysis, search: &str) -> Vec<Self> {
        let Some(phrase) = Phrase::new(search) else {
            return Vec::new();
        };
        let words: Vec<_> = search.split_whitespace().filter_map(Phrase::new).collect();
        let thread = analysis.thread();
        let has_words = |id: &&BlockId| {
            let block = thread.block(**id);
            block.category == Category::User && words.iter().all(|word| word.find(block).is_some())
        };
        let has_phrase = |id: &&BlockId| {
            let block = thread.block(**id);
            let is_in = |name: &String| !phrase.places_in(name, 1).is_empty();
            block.name.iter().any(is_in) || phrase.find(block).is_some()
        };
        let find = |(number, blocks): (u32, Vec<BlockId>)| {
            let typed = blocks.iter().find(has_words);
            let block = *typed.or_else(|| blocks.iter().find(has_phrase))?;
            Some(Self {
                number,
                block,
                is_typed: typed.is_some(),
                words: match typed {
                    Some(_) => around(analysis, block, &words[0]),
                    None => crate::label(analysis, block),
                },
            })
        };
        let mut matches: Vec<_> = blocks_by_prompt(analysis)
            .into_par_iter()
            .filter_map(find)
            .collect();
        matches.sort_by_key(|found| !found.is_typed);
        matches
    }
}

/// The block's words from just before `word` on, or its first where that is masked.
fn around(analysis: &Analysis, id: BlockId, word: &Phrase) -> MaskedText {
    let Some((text, place)) = word.find_shown(analysis.shown().block(id)) else {
        return words_of(analysis, Some(id));
    };
    let lead = text.floor_char_boundary(place.start.saturating_sub(LEAD_BYTES));
    match text[..lead].rfind(char::is_whitespace) {
        Some(start) => masked_format!("…{}", text.slice(start..).excerpt(LONGEST_WORDS)),
        None => text.excerpt(LONGEST_WORDS),
    }
}
