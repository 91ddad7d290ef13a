//! Turns an item into labelled blocks. Role is not enough: much that Codex injects has role `user`.

use ctxview_core::model::{Block, Category, Content, Evidence, Role};
use serde_json::Value;

use super::markers::{self, labelled};
use crate::json::Fields;
use crate::outline::title_from;
use crate::wire::openai_responses::item_blocks;

pub const BASE_NAME: &str = "System prompt";
/// Items that are logged for Codex's own use.
const NEVER_SENT: [&str; 2] = ["ghost_snapshot", "other"];

pub fn blocks(item: &Value, project: Option<&str>) -> Vec<Block> {
    let kind = item.text("type").unwrap_or_default();
    if NEVER_SENT.contains(&kind) {
        return Vec::new();
    }
    let blocks = item_blocks(item, project).into_iter();
    match kind {
        "agent_message" => from_agent(item, blocks.collect()),
        "message" | "" => {
            let kinds =
                item["internal_chat_message_metadata_passthrough"].list("content_item_kinds");
            let label_at = |(index, block)| label(block, kinds.get(index).and_then(Value::as_str));
            blocks.enumerate().flat_map(label_at).collect()
        }
        _ => blocks.collect(),
    }
}

/// The person's words among a message's blocks. Tags around an image are not theirs.
pub fn title(blocks: &[Block]) -> Option<String> {
    let is_tag = |text: &str| text.starts_with("<image") || text == "</image>";
    let mut words = blocks
        .iter()
        .filter(|block| block.category == Category::User && !is_tag(&block.text));
    words.find_map(|block| title_from(&block.text))
}

fn label(block: Block, kind: Option<&str>) -> Vec<Block> {
    if block.role == Role::Assistant || block.content != Content::Text {
        return vec![block];
    }
    let kind = kind.filter(|kind| *kind != "unknown");
    if kind.is_some_and(|kind| kind.starts_with("user.")) {
        return markers::split_prompt(block);
    }
    let is_base = block.role != Role::User && block.text.starts_with(markers::BASE_INSTRUCTIONS);
    if kind.map_or(is_base, |kind| kind == "model.base_instructions") {
        return vec![block.named(BASE_NAME)];
    }
    let by_kind = |block: Block| match kind {
        _ if block.evidence == Evidence::Marker => block,
        Some(kind) => {
            let category = category_of(kind, block.role);
            let name = kind.replace(['.', '_'], " ");
            Block {
                evidence: Evidence::Recorded,
                ..labelled(block, category, &name)
            }
        }
        None if block.role == Role::User => block,
        None => block.named("Developer instructions"),
    };
    markers::split_text(block)
        .into_iter()
        .map(by_kind)
        .collect()
}

fn category_of(kind: &str, role: Role) -> Category {
    match kind.split('.').next().unwrap_or_default() {
        "agents_md" => Category::Instructions,
        "environments" | "permissions" => Category::Environment,
        "skills" | "host_skills" | "plugins" => Category::Skills,
        "memories" | "memory" => Category::Memory,
        "compaction" if kind.ends_with("summary") => Category::Summary,
        _ if role == Role::User => Category::Reminders,
        _ => Category::System,
    }
}

/// A task is a sub-agent's prompt. Any other message between agents is a notice.
fn from_agent(item: &Value, blocks: Vec<Block>) -> Vec<Block> {
    let author = item.text("author").unwrap_or("another agent");
    let is_task = blocks
        .first()
        .is_some_and(|block| block.text.starts_with("Message Type: NEW_TASK"));
    if is_task {
        return blocks;
    }
    let notice = |block| Block {
        cause: Some("another agent wrote".to_owned()),
        ..labelled(
            block,
            Category::Reminders,
            &format!("Message from {author}"),
        )
    };
    blocks.into_iter().map(notice).collect()
}
