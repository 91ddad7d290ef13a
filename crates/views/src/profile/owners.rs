//! The file, tool or prompt that each block belongs to.

use std::collections::HashMap;

use ctxview_core::Analysis;
use ctxview_core::mask::MaskedText;
use ctxview_core::model::{Action, Block, BlockId, Category, Origin};
use ctxview_evict::attached_file;

use crate::helpers::{LONGEST_NAME, answered_calls, numbered};

/// Where a block came from, if not from one of the person's prompts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Start,
    Compaction,
    Prompt(u32),
}

pub struct Owners<'a> {
    analysis: &'a Analysis,
    answered: HashMap<BlockId, BlockId>,
}

impl<'a> Owners<'a> {
    pub fn of(analysis: &'a Analysis) -> Self {
        let answered = answered_calls(numbered(analysis.thread()));
        Self { analysis, answered }
    }

    /// The tool call whose file the block holds: a read's result, or an edit or a write itself.
    fn accessing_call(&self, id: BlockId) -> Option<BlockId> {
        let thread = self.analysis.thread();
        let is_result = thread.block(id).category == Category::ToolResults;
        let call = if is_result {
            *self.answered.get(&id)?
        } else {
            id
        };
        let access = thread.block(call).file_access.as_ref()?;
        let holds_text = match access.action {
            Action::Read => is_result,
            Action::Edit | Action::Write => !is_result,
            Action::Look => false,
        };
        (holds_text && !access.files.is_empty()).then_some(call)
    }

    /// Unmasked, and so only for grouping. One command may print or patch several files.
    pub fn file(&self, id: BlockId) -> Option<String> {
        let thread = self.analysis.thread();
        match self.accessing_call(id) {
            Some(call) => Some(files_of(thread.block(call))),
            None if thread.block(id).is_skill_list => None,
            None => attached_file(thread.block(id), thread),
        }
    }

    pub fn shown_file(&self, id: BlockId) -> MaskedText {
        let shown = self.analysis.shown();
        let path = match self.accessing_call(id) {
            Some(call) => shown.block(call).describe(files_of),
            None => shown.block(id).name_as_path().unwrap_or_default(),
        };
        path.excerpt(LONGEST_NAME)
    }

    /// The id of the read whose result the block is.
    pub fn read(&self, id: BlockId) -> Option<&'a str> {
        let block = self.analysis.thread().block(id);
        let is_read = self.accessing_call(id).is_some_and(|call| call != id);
        block
            .tool_call_id
            .as_deref()
            .filter(|_| is_read && block.replaces.is_none())
    }

    /// The tool that the block defines, calls or answers for.
    pub fn tool(&self, id: BlockId) -> Option<&'a str> {
        use Category::{ToolCalls, ToolDefinitions, ToolResults};
        let block = self.analysis.thread().block(id);
        let is_of_tool = matches!(block.category, ToolDefinitions | ToolCalls | ToolResults);
        block.name.as_deref().filter(|_| is_of_tool)
    }

    /// One for each block. A block that no call carries has none.
    pub fn sources(&self) -> Vec<Option<Source>> {
        let (thread, presence) = (self.analysis.thread(), self.analysis.presence());
        let mut replied_to = vec![None; thread.blocks().len()];
        for call in thread.calls() {
            for id in &call.reply {
                replied_to[id.index()] = Some(call.prompt);
            }
        }
        let mut sources: Vec<Option<Source>> = Vec::new();
        for (id, block) in numbered(thread) {
            // A result that is first sent with the next prompt was still asked for by the one before.
            let cause = block.replaces.or(self.answered.get(&id).copied());
            let of_cause = cause.and_then(|cause| *sources.get(cause.index())?);
            let source = presence.first_call(id).map(|first| match block.origin {
                Origin::Start => Source::Start,
                Origin::Compaction | Origin::Reloaded => Source::Compaction,
                _ => of_cause.unwrap_or_else(|| {
                    Source::Prompt(replied_to[id.index()].unwrap_or(thread.calls()[first].prompt))
                }),
            });
            sources.push(source);
        }
        sources
    }
}

fn files_of(call: &Block) -> String {
    let files = call
        .file_access
        .as_ref()
        .map(|access| access.files.join(", "));
    files.unwrap_or_default()
}
