//! The markers of Qwen Code.

use ctxview_core::model::{Block, Category};

use super::marked_as;

/// Labels the reminders of a request that are more than that.
pub fn split_text(block: Block) -> Vec<Block> {
    const OPENINGS: [(&str, &str); 2] = [
        ("This is the Qwen Code. We are setting up", "Environment"),
        ("The current date is: ", "Date"),
    ];
    let text = block.text.clone();
    let text = text.trim_start_matches("<system-reminder>\n");
    let is_wrapped = text.len() < block.text.len();
    match OPENINGS.iter().find(|(start, _)| text.starts_with(start)) {
        Some((_, name)) if is_wrapped && block.category == Category::User => {
            vec![marked_as(block, Category::Environment, name)]
        }
        _ => vec![block],
    }
}
