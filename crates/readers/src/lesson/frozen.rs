//! Gives a frozen block or call back what its reader knew of it.

use ctxview_core::model::{Block, BlockId, Call, Compaction, FileAccess};
use ctxview_core::paths::short_path;

use super::Fault;
use super::file::{FrozenBlock, FrozenCall};
use super::ids::Ids;

impl FrozenBlock {
    pub(super) fn thaw(&self, block: Block, index: usize, ids: &Ids) -> Result<Block, Fault> {
        let place = format!("block {}", index + 1);
        let replaces = self
            .replaces
            .as_ref()
            .map(|id| ids.one(id, &place))
            .transpose()?;
        if replaces.is_some_and(|other| other >= BlockId::at(index)) {
            return Err(format!(
                "{place} replaces one that is not before it; put that block first"
            ));
        }
        // The keys outlast masking, and the text may not.
        let file_access = self.keys.action.map(|action| FileAccess {
            action,
            files: self
                .keys
                .files
                .iter()
                .map(|file| short_path(file, None))
                .collect(),
            lines_from_top: block
                .file_access
                .as_ref()
                .and_then(|access| access.lines_from_top),
        });
        Ok(Block {
            file_access: file_access.map(Box::new),
            evidence: self.evidence,
            content: self.content,
            subject: self.subject.clone(),
            mark: self.mark,
            replaces,
            keys: Some(Box::new(self.keys.clone())),
            ..block
        })
    }
}

impl FrozenCall {
    pub(super) fn thaw(
        &self,
        call: Call,
        index: usize,
        ids: &Ids,
        place: &str,
    ) -> Result<Call, Fault> {
        let follows = self.follows.map(|number| number as usize);
        if follows.is_some_and(|number| !(1..=index).contains(&number)) {
            return Err(format!(
                "{place} follows no earlier call; correct `follows`, or leave it out"
            ));
        }
        let compaction = Compaction {
            automatic: self.automatic,
            swept: ids.all(&self.swept, place)?,
        };
        Ok(Call {
            prompt: self.prompt,
            fidelity: self.fidelity,
            follows: follows.map(|number| number - 1),
            kind: self.kind,
            model: self.model.clone(),
            reply_reserve: self.reply_reserve,
            inherited: self.inherited,
            compaction: call.compaction.as_ref().map(|_| compaction),
            ..call
        })
    }
}
