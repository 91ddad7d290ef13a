//! Splits a merged message of the journal back into the pieces that it was made of.
//!
//! The text always comes from the journal. The rows' pieces only say where to cut and what each part is.

use ctxview_core::model::{Block, Category, Content, Role};
use serde_json::Value;

use super::markers::{self, CLOSE, OPEN};
use super::piece::{Piece, PieceId};
use super::rows::RowId;
use crate::json::Fields;
use crate::markers::relabel;
use crate::wire::{anthropic, role_named, text_block};

/// A part of a message, and the piece that it was made of, if the rows hold one.
type Part = (Option<PieceId>, Block);

/// The pieces that no message has claimed yet, in the order of the rows.
pub struct UnclaimedPieces<'a>(Vec<&'a Piece>);

impl<'a> UnclaimedPieces<'a> {
    pub fn new(pieces: impl Iterator<Item = &'a Piece>) -> Self {
        Self(pieces.collect())
    }

    pub fn rows(&self) -> Vec<RowId> {
        let mut rows: Vec<_> = self.0.iter().map(|piece| piece.source.row).collect();
        rows.dedup();
        rows
    }

    pub fn take_rows(&mut self, rows: &[RowId]) -> Vec<Piece> {
        self.0
            .extract_if(.., |piece| rows.contains(&piece.source.row))
            .cloned()
            .collect()
    }

    /// Text that no row holds is filed beside the message's first known piece, or else `fallback`.
    pub fn split(&mut self, message: &Value, fallback: PieceId) -> Vec<Piece> {
        let role = role_named(message.text("role").unwrap_or_default());
        let mut parts = Vec::new();
        for part in anthropic::content_blocks(role, &message["content"], None) {
            match (part.category, part.content) {
                (Category::User | Category::System, Content::Text) => {
                    self.split_text(role, &part.text, &mut parts)
                }
                (Category::ToolResults, Content::Text) => self.split_result(part, &mut parts),
                _ => {
                    let same = |known: &Block| {
                        (known.content, &known.tool_call_id, &known.text)
                            == (part.content, &part.tool_call_id, &part.text)
                    };
                    let known = self.take(|known| {
                        same(known) && (known.role == Role::Assistant) == (role == Role::Assistant)
                    });
                    parts.push(known.map_or((None, part.clone()), |piece| {
                        sent_as(piece, role, &part.text)
                    }));
                }
            }
        }
        let neighbour = parts
            .iter()
            .find_map(|(source, _)| *source)
            .unwrap_or(fallback);
        let file = |(index, (source, block)): (usize, Part)| Piece {
            source: source.unwrap_or(PieceId {
                beside: index + 1,
                ..neighbour
            }),
            block,
        };
        parts.into_iter().enumerate().map(file).collect()
    }

    fn take(&mut self, wanted: impl Fn(&Block) -> bool) -> Option<&'a Piece> {
        let index = self.0.iter().position(|piece| wanted(&piece.block))?;
        Some(self.0.remove(index))
    }

    /// For older models the harness appends its reminders to the last result's text.
    fn split_result(&mut self, part: Block, parts: &mut Vec<Part>) {
        let end_of = |known: &Block| {
            let own = known.text.trim();
            let is_same_result = known.content == Content::Text
                && known.category == part.category
                && known.tool_call_id == part.tool_call_id;
            let rest = part
                .text
                .trim_start()
                .strip_prefix(own)
                .filter(|_| is_same_result)?;
            Some(part.text.len() - rest.trim_start().len())
        };
        let Some(piece) = self.take(|known| end_of(known).is_some()) else {
            return parts.push((None, part));
        };
        let (own, appended) = part.text.split_at(end_of(&piece.block).unwrap_or_default());
        parts.push(sent_as(piece, part.role, own));
        self.split_text(part.role, appended, parts);
    }

    fn split_text(&mut self, role: Role, text: &str, parts: &mut Vec<Part>) {
        let (mut unclaimed, mut scanned) = (0, 0);
        while scanned < text.len() {
            let start = skip(text, scanned, OPEN);
            if let Some((piece, length)) = self.take_longest_at(&text[start..]) {
                parts.extend(unclaimed_text(role, &text[unclaimed..scanned]));
                unclaimed = skip(text, start + length, CLOSE);
                parts.push(sent_as(piece, role, &text[scanned..unclaimed]));
                scanned = unclaimed;
            } else {
                let line_end = text[start..]
                    .find('\n')
                    .map_or(text.len(), |length| start + length);
                scanned = skip(text, line_end, CLOSE);
            }
        }
        parts.extend(unclaimed_text(role, &text[unclaimed..]));
    }

    /// The longest piece that `text` starts with, up to the end of a line, and its length.
    fn take_longest_at(&mut self, text: &str) -> Option<(&'a Piece, usize)> {
        let length_of = |block: &Block| {
            let own = markers::without_tags(&block.text);
            let is_plain =
                !own.is_empty() && block.role != Role::Assistant && block.tool_call_id.is_none();
            let rest = text
                .strip_prefix(own)
                .filter(|_| is_plain)?
                .trim_start_matches([' ', '\t', '\r']);
            (rest.is_empty() || rest.starts_with('\n') || rest.starts_with(CLOSE))
                .then_some(own.len())
        };
        let lengths = self
            .0
            .iter()
            .enumerate()
            .filter_map(|(index, piece)| Some((index, length_of(&piece.block)?)));
        let (index, length) = lengths.min_by_key(|(_, length)| std::cmp::Reverse(*length))?;
        Some((self.0.remove(index), length))
    }
}

fn sent_as(piece: &Piece, role: Role, text: &str) -> Part {
    (
        Some(piece.source),
        Block {
            role,
            text: text.into(),
            ..piece.block.clone()
        },
    )
}

/// The offset after any white space and `tag`s at `from`.
fn skip(text: &str, from: usize, tag: &str) -> usize {
    let mut rest = text[from..].trim_start();
    while let Some(after) = rest.strip_prefix(tag) {
        rest = after.trim_start();
    }
    text.len() - rest.len()
}

fn unclaimed_text(role: Role, text: &str) -> impl Iterator<Item = Part> {
    let blocks = (!text.is_empty()).then(|| markers::split_user_text(text_block(Role::User, text)));
    blocks
        .into_iter()
        .flatten()
        .map(move |block| match block.category {
            Category::User => (
                None,
                Block {
                    role,
                    name: None,
                    ..relabel(block, Category::Other, "")
                },
            ),
            _ => (None, Block { role, ..block }),
        })
}
