//! The last call's request, kept because the next one usually extends it.

use std::collections::HashSet;

use ctxview_core::model::BlockId;

use super::assemble::Setting;
use super::history::Lineage;
use super::journal::{Journal, Message, Request};
use super::piece::Piece;
use super::rows::{ReplyId, RowId, Rows};

#[derive(Default)]
pub struct LastRequest {
    /// The replies on its branch, oldest first, each with the number of pieces that its request had.
    branch: Vec<(ReplyId, usize)>,
    /// Whether its model took system messages, which decides where every attachment goes.
    system_messages: bool,
    pieces: Vec<Piece>,
    /// The ids of the first pieces, as far as they have been stored.
    ids: Vec<BlockId>,
    messages: Vec<Message>,
}

impl LastRequest {
    /// The request as the harness's rules give it.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Brings the pieces up to `leaf`. It walks only the rows since the last reply that both branches share.
    pub fn rebuild_by_rules(&mut self, reply: ReplyId, leaf: Option<RowId>, setting: &Setting) {
        if std::mem::replace(&mut self.system_messages, setting.system_messages)
            != setting.system_messages
        {
            self.branch.clear();
        }
        let place_of = |reply| {
            self.branch
                .binary_search_by_key(&reply, |(own, _)| *own)
                .ok()
        };
        let (steps, is_shared) = setting
            .rows
            .steps_to(leaf, |reply| place_of(reply).is_some());
        let shared = steps.first().and_then(|step| place_of(step.reply?));
        self.branch
            .truncate(shared.filter(|_| is_shared).map_or(0, |place| place + 1));
        let kept = self.branch.last().map_or(0, |(_, pieces)| *pieces);
        self.pieces.truncate(kept);
        self.ids.truncate(kept);
        self.pieces.extend(setting.pieces(&steps));
        // A reply whose count comes late may be older than the last, and would spoil the order.
        if self.branch.last().is_some_and(|(last, _)| *last > reply) {
            self.branch.clear();
        }
        self.branch.push((reply, self.pieces.len()));
    }

    /// Takes the exact messages from the journal. None if the log lacks one of them.
    pub fn resolve(
        &mut self,
        journal: &Journal,
        request: &Request,
        rows: &Rows,
        reply: RowId,
    ) -> Option<()> {
        journal.resolve(request, &mut self.messages, &self.pieces, rows, reply)
    }

    pub fn journal_ids(&self, id_of: impl FnMut(&Piece) -> BlockId) -> Vec<BlockId> {
        let pieces = self.messages.iter().flat_map(|message| &message.pieces);
        pieces.map(id_of).collect()
    }

    pub fn rebuilt_ids(&mut self, id_of: impl FnMut(&Piece) -> BlockId) -> Vec<BlockId> {
        let unstored = &self.pieces[self.ids.len()..];
        self.ids.extend(unstored.iter().map(id_of));
        self.ids.clone()
    }

    /// The pieces between the previous call and the compaction that this request does not preserve.
    pub fn left_behind(&self, lineage: &Lineage, setting: &Setting) -> Vec<Piece> {
        let is_previous = |reply| Some(reply) == lineage.follows;
        let (steps, _) = setting
            .rows
            .steps_to(lineage.before_compaction, is_previous);
        let preserved: HashSet<_> = self.pieces.iter().map(|piece| piece.source).collect();
        let mut pieces = setting.pieces(&steps);
        pieces.retain(|piece| !preserved.contains(&piece.source));
        pieces
    }
}
