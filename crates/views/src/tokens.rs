//! A block's text as single tokens.

use ctxview_core::Analysis;
use ctxview_core::count::{Calibration, Token, Tokenizer, harmony};
use ctxview_core::mask::MaskedText;
use ctxview_core::masked_format;
use ctxview_core::model::{Block, BlockId, Category, Content};
use rayon::prelude::*;
use serde::Serialize;
use ts_rs::TS;

use crate::helpers::{family_of, was_saved_masked};
use crate::texts::{MOST_BYTES, text_of, utf16_length};

/// A token of a chat template.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct TokenView {
    /// Only where the tokenizer is public.
    pub id: Option<u32>,
    pub text: MaskedText,
}

/// The tokens of a block's `texts` answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct BlockTokens {
    /// Of each token, in UTF-16 units. A token that ends inside a character does not count that character.
    pub lengths: Vec<u32>,
    /// The index of each token that holds only a part of a character, and its spelling with hex escapes.
    pub escaped: Vec<(usize, MaskedText)>,
    /// Only where the tokenizer is the model's own.
    pub ids: Option<Vec<u32>>,
    /// In an exact session, the tokens between `<|start|>` and `<|message|>` of the message that the block opens.
    pub header: Option<Vec<TokenView>>,
    /// What the block's count less its tokens stands for.
    pub remainder: &'static str,
    /// Names the tokenizer, and says so if the tokens are an illustration.
    pub note: MaskedText,
}

impl BlockTokens {
    /// An id that the thread lacks has no tokens.
    pub fn of_each(analysis: &Analysis, ids: &[BlockId]) -> Vec<Self> {
        let of_block = |id: &BlockId| Self::of(analysis, *id).unwrap_or_default();
        ids.par_iter().map(of_block).collect()
    }

    fn of(analysis: &Analysis, id: BlockId) -> Option<Self> {
        let block = analysis.thread().stored_or_unsent(id)?;
        let calibration = family_of(analysis.thread(), id).calibration();
        // Token ids spell a secret too, so it is the masked text that is split.
        let text = text_of(analysis, id);
        let (mut lengths, mut escaped, mut ids) = (Vec::new(), Vec::new(), Vec::new());
        for (index, token) in calibration.encoding.tokens(&text).enumerate() {
            let start = text.floor_char_boundary(token.bytes.start);
            let end = text.floor_char_boundary(token.bytes.end);
            lengths.push(utf16_length(&text[start..end]) as u32);
            if token.bytes != (start..end) && !token.bytes.is_empty() {
                escaped.push((index, text.escaped_bytes(token.bytes)));
            }
            ids.extend(token.id);
        }
        let is_masked = analysis.shown().block(id).text() != *block.text || was_saved_masked(block);
        Some(Self {
            lengths,
            escaped,
            ids: (calibration.tokenizer == Tokenizer::Own).then_some(ids),
            header: block.harmony.and_then(|_| header(analysis, id)),
            remainder: remainder(block, &calibration, is_masked, text.len() > MOST_BYTES),
            note: note(&calibration),
        })
    }
}

fn header(analysis: &Analysis, id: BlockId) -> Option<Vec<TokenView>> {
    let header = analysis.shown().block(id).describe(harmony::header);
    let view = |token: Token| TokenView {
        id: token.id,
        text: header.escaped_bytes(token.bytes),
    };
    let tokens = harmony::header_tokens(&header).into_iter().map(view);
    analysis.is_exact().then(|| tokens.collect())
}

/// Of several reasons, the one that usually accounts for the most tokens.
fn remainder(
    block: &Block,
    calibration: &Calibration,
    is_masked: bool,
    is_cut: bool,
) -> &'static str {
    let is_declared_size = block.stored_tokens.is_some() && block.keys.is_none();
    match (block.content, calibration.tokenizer) {
        (Content::Image(_), _) => "image",
        (Content::Pages(_), _) => "PDF",
        (Content::Deferred, _) => "deferred",
        (Content::Sealed(_), _) => "encrypted",
        (Content::Opaque(_), _) => match block.category {
            Category::Thinking | Category::Summary => "encrypted",
            _ => "not readable",
        },
        _ if is_cut => "text left out",
        _ if is_masked => "masked text",
        _ if is_declared_size => "text left out",
        (_, Tokenizer::StandIn(factor)) if factor != 1.0 => "another tokenizer",
        _ => "framing",
    }
}

fn note(calibration: &Calibration) -> MaskedText {
    let name = calibration.encoding.name();
    match calibration.tokenizer {
        Tokenizer::Own => masked_format!("The model's own tokens, from its tokenizer {}.", name),
        Tokenizer::Reconstruction => {
            "An illustration: Claude's tokenizer is not public. A reconstruction (ctok) made these."
                .into()
        }
        Tokenizer::StandIn(_) => masked_format!(
            "An illustration with GPT's tokenizer ({}). This model's own tokens may differ.",
            name
        ),
    }
}
