//! A written window as a lesson.

use std::collections::VecDeque;

use ctxview_core::model::{Category, Role};
use ctxview_readers::lesson::VERSION;
use ctxview_readers::lesson::file::{BlockEntry, CallEntry, LessonFile};

use super::{WrittenBlock, WrittenWindow};

impl WrittenWindow {
    /// Each run of the model's blocks is the reply to one call. Blocks that are off are left out.
    pub fn lesson(&self) -> Result<LessonFile, &'static str> {
        let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let mut file = LessonFile {
            ctxview_lesson: VERSION,
            title: given(&self.title).unwrap_or_else(|| "A written session".into()),
            model: given(&self.model),
            ..LessonFile::default()
        };
        let mut unanswered = VecDeque::new();
        let mut call = CallEntry::default();
        for (number, block) in (1..).zip(&self.blocks).filter(|(_, block)| block.on) {
            let id = format!("b{number}");
            if block.role == Role::Assistant {
                call.reply.push(id.clone());
            } else {
                if !call.reply.is_empty() {
                    file.calls.push(std::mem::take(&mut call));
                }
                call.add.push(id.clone());
            }
            file.blocks.push(BlockEntry {
                name: given(&block.name),
                source: given(&block.source),
                owner: block.owner,
                tool_call_id: pairing(block, &id, &mut unanswered),
                tokens: block.copied.as_ref().and_then(|it| it.tokens),
                opens_message: block.copied.as_ref().is_some_and(|it| it.opens_message),
                ..BlockEntry::new(id, block.role, block.category, &block.text)
            });
        }
        file.calls.push(call);
        match file.blocks.is_empty() {
            true => Err("No block is switched on. Add one, or switch one on."),
            false => Ok(file),
        }
    }
}

/// A written result answers the oldest written tool call that has none yet.
fn pairing(block: &WrittenBlock, id: &str, unanswered: &mut VecDeque<String>) -> Option<String> {
    match (&block.copied, block.category) {
        (Some(copied), _) => copied.tool_call_id.clone(),
        (None, Category::ToolCalls) => {
            unanswered.push_back(id.to_owned());
            Some(id.to_owned())
        }
        (None, Category::ToolResults) => unanswered.pop_front(),
        (None, _) => None,
    }
}
