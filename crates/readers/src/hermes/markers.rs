//! The markers by which the parts of Hermes's captured requests are told apart.

use ctxview_core::model::{Block, Category};

use super::{head, rows};

pub fn split_text(block: Block) -> Vec<Block> {
    let text = &*block.text;
    let mut parts = match block.category {
        Category::System if text.contains("\nConversation started:") && text.contains("Hermes") => {
            head::blocks(text)
        }
        Category::ToolResults if text.contains(rows::NESTED_INSTRUCTIONS) => {
            rows::result(block.tool_call_id.as_deref(), text, None)
        }
        Category::User => {
            let typed = text.split_once("\n\n<memory-context>");
            rows::user_blocks(text, typed.map(|(typed, _)| typed))
        }
        _ => return vec![block],
    };
    if matches!(&parts[..], [only] if only.category == block.category) {
        return vec![block];
    }
    for (index, part) in parts.iter_mut().enumerate() {
        part.role = block.role;
        part.opens_message = block.opens_message && index == 0;
    }
    parts
}
