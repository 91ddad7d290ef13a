//! Links a sub-agent to its parent: its first prompt is an argument of one of the parent's tool calls.

use ctxview_core::model::{Block, Category};
use serde_json::Value;

const SHORTEST_TASK: usize = 10;
/// A text of this length is not found in the middle of a prompt by chance.
const LONG_TASK: usize = 40;

/// The arguments in these blocks' tool calls that could be a task for another agent.
pub fn tasks_in<'a>(blocks: impl Iterator<Item = &'a Block>) -> Vec<String> {
    let calls = blocks.filter(|block| block.category == Category::ToolCalls);
    let mut values: Vec<Value> = calls
        .filter_map(|call| serde_json::from_str(&call.text).ok())
        .collect();
    let mut tasks = Vec::new();
    while let Some(value) = values.pop() {
        match value {
            Value::Object(fields) => values.extend(fields.into_values()),
            Value::Array(items) => values.extend(items),
            Value::String(text) if text.trim().len() >= SHORTEST_TASK && text.contains(' ') => {
                tasks.push(text.trim().to_owned());
            }
            _ => {}
        }
    }
    tasks
}

/// Harnesses put a date or a preamble before the task.
pub fn is_among(prompt: &str, tasks: &[String]) -> bool {
    tasks.iter().any(|task| {
        prompt.trim_end().ends_with(task) || (task.len() >= LONG_TASK && prompt.contains(task))
    })
}
