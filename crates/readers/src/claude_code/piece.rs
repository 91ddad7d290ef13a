//! Blocks that know which row they came from, so that each is drafted once.

use std::collections::HashMap;

use ctxview_core::model::Block;

use super::rows::RowId;
use crate::builder::{Key, ThreadBuilder};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PieceId {
    pub row: RowId,
    pub part: usize,
    /// From 1 for text that only the journal holds, which is filed beside a neighbour.
    pub beside: usize,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub source: PieceId,
    pub block: Block,
}

/// The keys of each piece: one for each way in which it was sent.
#[derive(Default)]
pub struct PieceKeys(HashMap<PieceId, Vec<Key>>);

impl PieceKeys {
    pub fn has(&self, piece: &Piece) -> bool {
        self.0.contains_key(&piece.source)
    }

    /// White space at its ends does not make a piece another block: the harness adds it when merging.
    fn key_of(&mut self, piece: &Piece, builder: &mut ThreadBuilder) -> Key {
        let variants = self.0.entry(piece.source).or_default();
        let is_same = |key: &Key| {
            let known = builder.block(*key);
            known.role == piece.block.role && known.text.trim() == piece.block.text.trim()
        };
        variants.iter().copied().find(is_same).unwrap_or_else(|| {
            let key = builder.draft(piece.block.clone());
            variants.push(key);
            key
        })
    }

    pub fn of<'a>(
        &mut self,
        pieces: impl IntoIterator<Item = &'a Piece>,
        builder: &mut ThreadBuilder,
    ) -> Vec<Key> {
        let pieces = pieces.into_iter();
        pieces.map(|piece| self.key_of(piece, builder)).collect()
    }
}
