//! Blocks that know which row they came from, so that each is stored once.

use std::collections::HashMap;

use ctxview_core::count::Family;
use ctxview_core::model::{Block, BlockId, Thread};

use super::rows::RowId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub row: RowId,
    pub part: usize,
    /// From 1 for text that only the journal holds, which is filed beside a neighbour.
    pub beside: usize,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub source: Source,
    pub block: Block,
}

#[derive(Default)]
pub struct PieceStore(HashMap<Source, Vec<BlockId>>);

impl PieceStore {
    pub fn has(&self, piece: &Piece) -> bool {
        self.0.contains_key(&piece.source)
    }

    /// White space at its ends does not make a piece another block: the harness adds it when merging.
    pub fn store(&mut self, thread: &mut Thread, piece: &Piece, family: Family) -> BlockId {
        let variants = self.0.entry(piece.source).or_default();
        let is_same = |stored: &Block| {
            stored.role == piece.block.role && stored.text.trim() == piece.block.text.trim()
        };
        variants
            .iter()
            .copied()
            .find(|id| is_same(thread.block(*id)))
            .unwrap_or_else(|| {
                variants.push(thread.add_block(piece.block.clone(), family));
                variants[variants.len() - 1]
            })
    }
}
