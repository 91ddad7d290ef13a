//! What a user row says. Tools' outputs are most of a log, so the row and its blocks share one copy.

use std::borrow::Cow;
use std::sync::Arc;

use ctxview_core::model::{Block, Role};
use serde_json::Value;

use crate::json::Fields;
use crate::wire::anthropic;

#[derive(Default)]
pub struct UserContent {
    json: Value,
    /// The text of each plain tool result, by its place in `json`, where null stands for it.
    outputs: Vec<(usize, Arc<str>)>,
}

impl UserContent {
    pub fn new(mut json: Value) -> Self {
        let mut outputs = Vec::new();
        for (place, part) in json.as_array_mut().into_iter().flatten().enumerate() {
            if part.text("type") == Some("tool_result")
                && let Some(output) = part.text("content")
            {
                outputs.push((place, output.into()));
                part.take_field("content");
            }
        }
        Self { json, outputs }
    }

    /// As it stood in the log.
    pub fn json(&self) -> Cow<'_, Value> {
        let mut json = Cow::Borrowed(&self.json);
        for (place, output) in &self.outputs {
            json.to_mut()[place]["content"] = (**output).into();
        }
        json
    }

    pub fn loaded_tools(&self) -> impl Iterator<Item = &str> {
        anthropic::loaded_tools(&self.json)
    }

    pub fn blocks(&self) -> Vec<Block> {
        let Some(parts) = self.json.as_array() else {
            return anthropic::content_blocks(Role::User, &self.json, None);
        };
        let mut outputs = self.outputs.iter().peekable();
        let mut blocks = Vec::new();
        for (place, part) in parts.iter().enumerate() {
            blocks.extend(anthropic::part_blocks(Role::User, part, None));
            if let Some((_, output)) = outputs.next_if(|(own, _)| *own == place)
                && let Some(result) = blocks.last_mut()
            {
                result.text = output.clone();
            }
        }
        blocks
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn keeping_outputs_apart_changes_neither_the_json_nor_the_blocks() {
        let json = json!([
            {"type": "tool_result", "tool_use_id": "a", "content": [{"type": "text", "text": "x"}]},
            {"type": "tool_result", "tool_use_id": "b", "content": "y"},
            {"type": "text", "text": "z"},
        ]);
        let content = UserContent::new(json.clone());
        assert_eq!(*content.json(), json);
        assert_eq!(
            content.blocks(),
            anthropic::content_blocks(Role::User, &json, None)
        );
        assert!(Arc::ptr_eq(
            &content.blocks()[1].text,
            &content.blocks()[1].text
        ));
    }
}
