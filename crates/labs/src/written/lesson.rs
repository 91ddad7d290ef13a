//! A written window as a lesson.

use std::collections::VecDeque;

use ctxview_core::model::Category;
use ctxview_lesson::file::{BlockEntry, LessonFile};

use super::{WrittenBlock, WrittenWindow};

impl WrittenWindow {
    /// Blocks that are off are left out.
    pub fn lesson(&self) -> Result<LessonFile, &'static str> {
        let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let (mut blocks, mut unanswered) = (Vec::new(), VecDeque::new());
        for (number, block) in (1..).zip(&self.blocks).filter(|(_, block)| block.on) {
            let id = format!("b{number}");
            blocks.push(BlockEntry {
                name: given(&block.name),
                source: given(&block.source),
                owner: block.owner,
                tool_call_id: pairing(block, &id, &mut unanswered),
                tokens: block.copied.as_ref().and_then(|it| it.tokens),
                opens_message: block.copied.as_ref().is_some_and(|it| it.opens_message),
                ..BlockEntry::new(id, block.role, block.category, &block.text)
            });
        }
        if blocks.is_empty() {
            return Err("No block is switched on. Add one, or switch one on.");
        }
        let title = given(&self.title).unwrap_or_else(|| "A written session".into());
        Ok(LessonFile::of_blocks(title, given(&self.model), blocks))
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
