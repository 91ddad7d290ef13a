//! Blocks that were read, and that enter the thread only once a call carries them.

use std::collections::HashMap;
use std::sync::Arc;

use ctxview_core::model::{Block, BlockId, Category, Role, Thread};

use super::route::Route;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PieceId(usize);

struct Piece {
    block: Block,
    replaces: Option<PieceId>,
    stored: Option<BlockId>,
}

#[derive(Default)]
pub struct Pieces {
    all: Vec<Piece>,
    head: HashMap<(Option<String>, Arc<str>), PieceId>,
}

impl Pieces {
    pub fn add(&mut self, mut block: Block, line: u32) -> PieceId {
        block.line = Some(line);
        self.all.push(Piece {
            block,
            replaces: None,
            stored: None,
        });
        PieceId(self.all.len() - 1)
    }

    pub fn add_message(&mut self, mut blocks: Vec<Block>, line: u32) -> Vec<PieceId> {
        if let Some(first) = blocks.first_mut() {
            first.opens_message = true;
        }
        let blocks = blocks.into_iter();
        blocks.map(|block| self.add(block, line)).collect()
    }

    /// A part of the prompt or a tool is one piece, however often it is logged.
    pub fn add_to_head(&mut self, block: Block, line: u32) -> PieceId {
        let key = (block.name.clone(), block.text.clone());
        if let Some(known) = self.head.get(&key) {
            return *known;
        }
        let piece = self.add(block, line);
        self.head.insert(key, piece);
        piece
    }

    pub fn set_replaces(&mut self, piece: PieceId, original: PieceId) {
        self.all[piece.0].replaces = Some(original);
    }

    pub fn block(&self, piece: PieceId) -> &Block {
        &self.all[piece.0].block
    }

    pub fn is_stored(&self, piece: PieceId) -> bool {
        self.all[piece.0].stored.is_some()
    }

    /// The block under the role that it has on `route`.
    pub fn as_sent(&self, piece: PieceId, route: &Route) -> Block {
        let mut block = self.block(piece).clone();
        if block.role == Role::Tool {
            block.role = route.result_role();
            block.opens_message &= block.role == Role::Tool;
        } else if block.role == Role::System && block.category != Category::ToolDefinitions {
            block.role = route.instruction_role();
        }
        block
    }

    pub fn store(
        &mut self,
        pieces: &[PieceId],
        route: &Route,
        thread: &mut Thread,
    ) -> Vec<BlockId> {
        let store = |piece: &PieceId| self.store_one(*piece, route, thread);
        pieces.iter().map(store).collect()
    }

    fn store_one(&mut self, piece: PieceId, route: &Route, thread: &mut Thread) -> BlockId {
        if let Some(id) = self.all[piece.0].stored {
            return id;
        }
        let mut block = self.as_sent(piece, route);
        block.replaces = self.all[piece.0]
            .replaces
            .map(|original| self.store_one(original, route, thread));
        let id = thread.add_block(block, route.family());
        self.all[piece.0].stored = Some(id);
        id
    }
}
