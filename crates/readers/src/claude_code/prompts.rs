//! Numbers the person's prompts in the order in which calls first carry them.

use std::collections::HashMap;

use ctxview_core::model::Category;

use super::piece::Piece;
use super::rows::RowId;

#[derive(Default)]
pub struct PromptNumbers(HashMap<RowId, u32>);

impl PromptNumbers {
    /// The prompt of a call that sends `pieces`. `continued` is that of the call which it follows.
    pub fn number(&mut self, pieces: &[Piece], continued: Option<u32>, compacted: bool) -> u32 {
        // `/compact` is typed, but asks the model nothing.
        let is_prompt = |piece: &&Piece| {
            piece.block.category == Category::User
                && !(compacted && piece.block.text.starts_with("<command-name>"))
        };
        let Some(newest) = pieces.iter().rfind(is_prompt) else {
            return continued.unwrap_or(1);
        };
        let next = self.0.len() as u32 + 1;
        let number = *self.0.entry(newest.source.row).or_insert(next);
        // A compaction can leave an old prompt as the newest one in the request.
        number.max(continued.unwrap_or(1))
    }
}
