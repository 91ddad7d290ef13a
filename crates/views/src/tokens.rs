//! A block as single tokens, between the boundary tokens of its message.

use ctxview_core::count::Encoding;
use ctxview_core::model::{Block, BlockId, Thread};
use serde::Serialize;
use ts_rs::TS;

use crate::detail::find_block;

const PAGE_TOKENS: usize = 400;

/// The boundary tokens of Harmony, the one public chat template whose ids belong to o200k.
const START: (u32, &str) = (200_006, "<|start|>");
const MESSAGE: (u32, &str) = (200_008, "<|message|>");
const END: (u32, &str) = (200_007, "<|end|>");

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct TokenView {
    pub id: u32,
    /// Hex escapes stand for the bytes of a character that the token splits.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Boundary {
    pub tokens: Vec<TokenView>,
    /// How many blocks of the same message stand between the boundary and this block.
    pub blocks_between: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct TokenPage {
    pub opening: Boundary,
    pub closing: Boundary,
    pub tokens: Vec<TokenView>,
    pub from: usize,
    pub total: usize,
    /// Says how far these tokens are the model's own.
    pub caveat: String,
}

impl TokenPage {
    /// `call` is an index. The page starts at token `from`.
    pub fn of(thread: &Thread, id: BlockId, call: usize, from: usize) -> Option<Self> {
        let block = find_block(thread, id)?;
        let stored = id.index() < thread.blocks().len();
        let calibration = if stored {
            thread.family_of(id)
        } else {
            thread.latest_family()
        }
        .calibration();
        let encoding = calibration.encoding;
        let ratio = match calibration.factor {
            1.0 => String::new(),
            factor => format!(", and number about {factor} times as many"),
        };
        let caveat = if calibration.own_tokenizer {
            format!(
                "The model's own tokens ({}). The boundaries are an illustration, after Harmony.",
                encoding.name()
            )
        } else {
            format!(
                "This is an o200k illustration, with Harmony's boundaries. The model's own tokens differ{ratio}."
            )
        };
        let special = |(id, text): (u32, &str)| TokenView {
            id,
            text: text.into(),
        };
        let mut opening = vec![special(START)];
        opening.extend(token_views(encoding, block.role.key()));
        opening.push(special(MESSAGE));
        let (before, after) = neighbours_in_message(thread, id, call).unwrap_or_default();
        Some(Self {
            opening: Boundary {
                tokens: opening,
                blocks_between: before,
            },
            closing: Boundary {
                tokens: vec![special(END)],
                blocks_between: after,
            },
            tokens: token_views(encoding, &block.text)
                .skip(from)
                .take(PAGE_TOKENS)
                .collect(),
            from,
            total: encoding.count(&block.text).0 as usize,
            caveat,
        })
    }
}

fn token_views(encoding: Encoding, text: &str) -> impl Iterator<Item = TokenView> {
    encoding.tokens(text).map(|token| {
        let chunks = text.as_bytes()[token.bytes].utf8_chunks();
        let text =
            chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()));
        TokenView {
            id: token.id,
            text: text.collect(),
        }
    })
}

/// How many blocks come before and after this one in its message, on this call or in its reply.
fn neighbours_in_message(thread: &Thread, id: BlockId, call: usize) -> Option<(usize, usize)> {
    let reply = &thread.calls().get(call)?.reply;
    let sequence = if reply.contains(&id) {
        reply.clone()
    } else {
        thread.sequences().at(call)
    };
    let block = |id: &BlockId| -> &Block { thread.block(*id) };
    let mut messages = sequence.chunk_by(|a, b| !block(b).starts_message_after(Some(block(a))));
    messages.find_map(|message| {
        let at = message.iter().position(|other| *other == id)?;
        Some((at, message.len() - at - 1))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use ctxview_core::sketch::Sketch;

    #[test]
    fn a_block_stands_between_its_messages_boundaries() {
        let sketch = Sketch::of("system:1 rules:2 prompt:3 |");
        let page = TokenPage::of(&sketch.thread, BlockId(2), 0, 0).unwrap();
        let texts = |tokens: &[TokenView]| {
            tokens
                .iter()
                .map(|token| token.text.clone())
                .collect::<Vec<_>>()
        };

        assert_eq!(
            texts(&page.opening.tokens),
            ["<|start|>", "user", "<|message|>"]
        );
        assert_eq!(texts(&page.tokens), ["prompt", ":", "3"]);
        assert_eq!(
            (page.opening.blocks_between, page.closing.blocks_between),
            (1, 0)
        );
        assert!(page.caveat.contains("illustration"));
    }

    #[test]
    fn the_boundary_ids_are_harmonys() {
        for (id, text) in [START, MESSAGE, END] {
            assert_eq!(
                tiktoken_rs::o200k_harmony_singleton().encode_with_special_tokens(text),
                [id]
            );
        }
    }

    #[test]
    fn a_split_character_shows_as_bytes() {
        let text: String = token_views(Encoding::O200k, "🦀")
            .map(|token| token.text)
            .collect();
        assert_eq!(text, r"\xf0\x9f\xa6\x80");
    }
}
