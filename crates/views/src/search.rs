//! Searches for a phrase, and tells whether a call carries it.

use std::ops::Range;

use ctxview_core::Analysis;
use ctxview_core::count::{count_block, count_text, harmony, text_as_seen};
use ctxview_core::layout::Layout;
use ctxview_core::mask::MaskedText;
use ctxview_core::masked_format;
use ctxview_core::model::{Block, BlockId, Call, CallKind, Category, Content, Role, Tokens};
use ctxview_core::phrase::{Hit, Phrase};
use ctxview_core::presence::{Presence, PresenceState};
use ctxview_core::remainder::{Remainder, TotalFault};
use ctxview_core::text::join_with_and;
use rayon::prelude::*;
use serde::Serialize;
use ts_rs::TS;

use crate::helpers::{missing_parts, numbered, was_saved_masked};
use crate::label;
use crate::texts::{text_of, utf16_ranges};

const MOST_MATCHES: usize = 50;
const MOST_RANGES: usize = 20;
const CONTEXT_CHARS: usize = 50;
const LONGEST_MATCH: usize = 200;
/// Further into a block, a place is judged by its share of the bytes.
const MOST_COUNTED_BYTES: usize = 64 * 1024;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Finding {
    pub answer: FindAnswer,
    /// The answer in words, with calls numbered from 1. It does not repeat the phrase.
    pub sentence: MaskedText,
    /// What the log lacks of the call, where that may hold a phrase that is removed or not yet sent.
    pub caveat: Option<MaskedText>,
    /// The blocks that hold the phrase, oldest first. The answer's block is always among them.
    pub matches: Vec<FoundBlock>,
    /// How many more blocks hold it.
    pub more: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum FindAnswer {
    /// Of several copies, the one nearest the frontier.
    Present {
        block: BlockId,
        /// The tokens before the phrase, with what the log lacks taken to come first.
        position: Tokens,
        /// The tokens after the phrase.
        to_frontier: Tokens,
    },
    /// `call` is the first that lacks it again.
    Removed {
        block: BlockId,
        call: usize,
        by_compaction: bool,
        back_at: Option<usize>,
    },
    /// The phrase is first sent at `call`, which is later than the call asked about.
    NotYet {
        block: BlockId,
        call: usize,
    },
    NeverSent,
    /// The request held the phrase, and the server gave the model only a part of the request.
    MaybeCut {
        block: BlockId,
    },
    /// Only old tool results hold the phrase, and the total fell at `call` as if some were cleared.
    MaybeCleared {
        block: BlockId,
        call: usize,
    },
    /// No call in the log has the phrase, and the log lacks these parts of the calls.
    CannotTell {
        missing: Vec<&'static str>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct FoundBlock {
    pub block: BlockId,
    pub role: Role,
    pub category: Category,
    pub label: MaskedText,
    /// Whether the call carries it.
    pub present: bool,
    /// Null for a block that was never sent, such as the last reply or a deferred tool.
    pub first_call: Option<usize>,
    /// The call from which on it stays out of the conversation.
    pub removed_at: Option<usize>,
    pub excerpt: FoundExcerpt,
    /// The phrase's first places in the block's `texts` answer, in UTF-16 units. A masked one has none.
    pub ranges: Vec<(usize, usize)>,
}

/// `matched` is empty where the phrase is masked, and all three are when only structure is shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct FoundExcerpt {
    pub before: MaskedText,
    pub matched: MaskedText,
    pub after: MaskedText,
}

impl Finding {
    /// None for a blank phrase, too.
    pub fn of(analysis: &Analysis, phrase: &str, call: usize) -> Option<Self> {
        let thread = analysis.thread();
        thread.calls().get(call)?;
        let search = Search {
            analysis,
            phrase: Phrase::new(phrase)?,
            presence: analysis.presence(),
            call,
        };
        let every_block = (0..thread.blocks().len() + thread.unsent().len()).into_par_iter();
        let mut blocks: Vec<_> = every_block
            .map(BlockId::at)
            .filter(|id| search.hit(*id).is_some())
            .collect();
        let answer = search.answer(&blocks)?;
        let missing = missing_parts(&thread.calls()[call]);
        let is_absent = matches!(
            answer,
            FindAnswer::Removed { .. } | FindAnswer::NotYet { .. }
        );
        let caveat = (is_absent && !missing.is_empty()).then(|| {
            let parts = join_with_and(&missing);
            masked_format!("A copy may be in what this log lacks: the {}.", parts)
        });
        let sentence = answer.sentence(analysis, call, !blocks.is_empty());
        let sentence = MaskedText::join([sentence].into_iter().chain(caveat.clone()), " ");

        let more = blocks.len().saturating_sub(MOST_MATCHES);
        let named = answer.block();
        blocks.sort_by_key(|id| (Some(*id) != named, !search.presence.carries(*id, call)));
        blocks.truncate(MOST_MATCHES);
        blocks.sort();
        Some(Self {
            answer,
            sentence,
            caveat,
            matches: blocks
                .into_iter()
                .filter_map(|id| search.found(id))
                .collect(),
            more,
        })
    }
}

impl FindAnswer {
    pub fn block(&self) -> Option<BlockId> {
        match self {
            Self::Present { block, .. }
            | Self::Removed { block, .. }
            | Self::MaybeCut { block }
            | Self::MaybeCleared { block, .. }
            | Self::NotYet { block, .. } => Some(*block),
            Self::NeverSent | Self::CannotTell { .. } => None,
        }
    }

    fn sentence(&self, analysis: &Analysis, asked_call: usize, is_in_log: bool) -> MaskedText {
        let aside = if is_in_log {
            " The log has it only in text that no call shows to the model."
        } else {
            ""
        };
        match self {
            Self::Present {
                position,
                to_frontier,
                ..
            } => masked_format!(
                "Present in call {}, at token {}, {} from the frontier.",
                asked_call + 1,
                analysis.size(*position),
                analysis.size(*to_frontier)
            ),
            Self::Removed {
                call,
                by_compaction,
                back_at,
                ..
            } => {
                let how = if *by_compaction {
                    ", by a compaction"
                } else {
                    ""
                };
                let back = back_at.map(|call| masked_format!(" It is back at call {}.", call + 1));
                masked_format!(
                    "Removed at call {}{}.{}",
                    call + 1,
                    how,
                    back.unwrap_or_default()
                )
            }
            Self::NotYet { call, .. } => {
                masked_format!("Not yet: first sent at call {}.", call + 1)
            }
            Self::MaybeCleared { call, .. } => masked_format!(
                "This log cannot tell: it is in a tool result that may have been cleared at call {}.",
                call + 1
            ),
            Self::MaybeCut { .. } => masked_format!(
                "This log cannot tell: call {} sent it, but the server seems to have cut that prompt.",
                asked_call + 1
            ),
            Self::NeverSent => masked_format!("Never sent.{}", aside),
            Self::CannotTell { missing } => {
                let parts = join_with_and(missing);
                masked_format!("This log cannot tell: it lacks the {}.{}", parts, aside)
            }
        }
    }
}

struct Search<'a> {
    analysis: &'a Analysis,
    phrase: Phrase,
    presence: &'a Presence,
    call: usize,
}

impl Search<'_> {
    fn hit(&self, id: BlockId) -> Option<Hit<'_>> {
        self.phrase
            .find(self.analysis.thread().stored_or_unsent(id)?)
    }

    /// A deferred tool travels in the request, but the model is not shown it.
    fn is_sent(&self, id: BlockId) -> bool {
        self.presence.first_call(id).is_some()
            && self.analysis.thread().block(id).content != Content::Deferred
    }

    fn answer(&self, blocks: &[BlockId]) -> Option<FindAnswer> {
        let thread = self.analysis.thread();
        let sent: Vec<_> = blocks
            .iter()
            .copied()
            .filter(|id| self.is_sent(*id))
            .collect();
        let Remainder { fault, fell_at, .. } = self.analysis.accounts()[self.call].remainder;
        Some(match self.presence.state_of(&sent, self.call) {
            PresenceState::Present(block) if fault == Some(TotalFault::Cut) => {
                FindAnswer::MaybeCut { block }
            }
            PresenceState::Present(block) => {
                let mut copies = thread.sequences().at(self.call);
                copies.retain(|id| sent.binary_search(id).is_ok());
                copies.retain(|id| !self.may_be_cleared(*id, fell_at));
                match copies.last() {
                    Some(id) => self.place_in(*id)?,
                    None => FindAnswer::MaybeCleared {
                        block,
                        call: fell_at?,
                    },
                }
            }
            PresenceState::Removed(block, call) => FindAnswer::Removed {
                block,
                call,
                by_compaction: thread.calls()[call].compaction.is_some(),
                back_at: sent
                    .iter()
                    .filter_map(|id| self.presence.next_call(*id, self.call))
                    .min(),
            },
            PresenceState::NotYet(block, call) => FindAnswer::NotYet { block, call },
            PresenceState::Never => match self.unsearchable_parts() {
                missing if missing.is_empty() => FindAnswer::NeverSent,
                missing => FindAnswer::CannotTell { missing },
            },
        })
    }

    fn may_be_cleared(&self, id: BlockId, fell_at: Option<usize>) -> bool {
        let is_result = self.analysis.thread().block(id).category == Category::ToolResults;
        is_result && self.presence.first_call(id) < fell_at
    }

    /// "Never" speaks of every call of the conversation, so all that any of them lacks counts.
    fn unsearchable_parts(&self) -> Vec<&'static str> {
        let thread = self.analysis.thread();
        let is_meant =
            |(index, call): &(usize, &Call)| *index == self.call || call.kind == CallKind::Main;
        let calls = thread.calls().iter().enumerate().filter(is_meant);
        let missing = calls.flat_map(|(_, call)| missing_parts(call));
        let sent = numbered(thread).filter(|(id, _)| self.is_sent(*id));
        let mut parts = Vec::new();
        for part in missing.chain(sent.filter_map(|(_, block)| hidden_text(block))) {
            if !parts.contains(&part) {
                parts.push(part);
            }
        }
        parts
    }

    fn place_in(&self, id: BlockId) -> Option<FindAnswer> {
        let thread = self.analysis.thread();
        let (hit, whole) = (self.hit(id)?, self.analysis.tokens(id));
        // A frozen lesson may hold only a part of the text that its stored count is for.
        let mut as_written = thread.block(id).clone();
        let stored = as_written.stored_tokens.take();
        let is_abridged =
            stored.is_some_and(|stored| stored != count_block(&as_written, thread.family_of(id)));
        let tokens_up_to = |end: usize| {
            if end > MOST_COUNTED_BYTES || is_abridged {
                whole.scaled(end as f64 / hit.text.len() as f64)
            } else {
                // A space belongs to the token of the word after it.
                let text = hit.text[..end].trim_end_matches(' ');
                count_text(text, thread.family_of(id)).min(whole)
            }
        };
        let place = Layout::of(self.analysis, self.call)?.position(id)?;
        let judged = || [hit.range.start, hit.range.end].map(tokens_up_to);
        let [start, end] = self.exact_place_in(id).unwrap_or_else(judged);
        Some(FindAnswer::Present {
            block: id,
            position: place.tokens_before + start,
            to_frontier: place.tokens_to_frontier + (whole - end),
        })
    }

    /// In an exact session: how many of a block's tokens come before the phrase, and up to its end.
    fn exact_place_in(&self, id: BlockId) -> Option<[Tokens; 2]> {
        let thread = self.analysis.is_exact().then(|| self.analysis.thread())?;
        let (block, family) = (thread.block(id), thread.family_of(id));
        let text = text_as_seen(block, family);
        let place = self.phrase.places_in(&text, 1).pop()?;
        let mut counts = [harmony::header_beyond_label(block); 2];
        for token in family.calibration().encoding.tokens(&text) {
            counts[0] += Tokens(u64::from(token.bytes.end <= place.start));
            counts[1] += Tokens(u64::from(token.bytes.start < place.end));
        }
        Some(counts)
    }

    fn found(&self, id: BlockId) -> Option<FoundBlock> {
        let block = self.analysis.thread().stored_or_unsent(id)?;
        let shown = self.analysis.shown().block(id);
        let is_sent = self.is_sent(id);
        let excerpt = match self.phrase.find_shown(shown) {
            Some((text, range)) => FoundExcerpt::around(&text, range),
            None => FoundExcerpt {
                after: self.hit(id)?.line_in(shown).excerpt(2 * CONTEXT_CHARS),
                ..FoundExcerpt::default()
            },
        };
        let text = text_of(self.analysis, id);
        Some(FoundBlock {
            block: id,
            role: block.role,
            category: block.category,
            label: label(self.analysis, id),
            present: is_sent && self.presence.carries(id, self.call),
            first_call: self.presence.first_call(id).filter(|_| is_sent),
            removed_at: self.presence.removed_at(id).filter(|_| is_sent),
            excerpt,
            ranges: utf16_ranges(&text, &self.phrase.places_in(&text, MOST_RANGES)),
        })
    }
}

/// Names the words of a block that the model got and that cannot be searched.
fn hidden_text(block: &Block) -> Option<&'static str> {
    match block.content {
        Content::Text if was_saved_masked(block) => {
            Some("words that were hidden when it was saved")
        }
        Content::Text | Content::Image(_) | Content::Deferred => None,
        _ if block.category == Category::Thinking => Some("full text of the thinking"),
        _ => Some("text of encrypted or binary blocks"),
    }
}

impl FoundExcerpt {
    fn around(text: &MaskedText, range: Range<usize>) -> Self {
        let backwards = |text: &str| text.chars().rev().collect();
        let near = text.floor_char_boundary(range.start.saturating_sub(1024));
        Self {
            before: context(text.slice(near..range.start).map(backwards)).map(backwards),
            after: context(text.slice(range.end..)),
            matched: text.slice(range).excerpt(LONGEST_MATCH),
        }
    }
}

/// The start of `text`, with the space that parts it from the match.
fn context(text: MaskedText) -> MaskedText {
    let words = text.excerpt(CONTEXT_CHARS);
    let is_apart = text.starts_with(char::is_whitespace) && !words.is_empty();
    if is_apart {
        masked_format!(" {}", words)
    } else {
        words
    }
}
