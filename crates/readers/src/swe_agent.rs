//! SWE-agent's trajectories. Usage is recorded only for the whole run, so every count is an estimate.

use ctxview_core::model::{Block, Call, Category, Missing, Role};
use serde_json::Value;

use crate::database::ThreadReading;
use crate::dialogue::Dialogue;
use crate::export::{Contents, Export};
use crate::json::Fields;
use crate::markers::relabel;
use crate::outline::title_among;
use crate::wire::{openai_chat, tools};
use crate::{Format, Outline};

pub const FORMAT: Format = Format {
    name: "swe-agent",
    description: "a SWE-agent trajectory",
    command_to_record: Some("sweagent run"),
    recognises: |record| outline(record).is_some(),
    reader: |_| Box::new(Export::new(outline, build)),
    skimmer: Some(|_| Box::new(Contents::new(outline))),
    ..Format::DEFAULTS
};

const SHORTENED: &str = "SWE-agent may shorten old results before it sends them, and its history does not show that; record a run to see what was sent";

fn outline(record: &Value) -> Option<Outline> {
    let history = record.get("trajectory").and(record["history"].as_array())?;
    let mut own = history.iter().filter(|message| !message.flag("is_demo"));
    Some(Outline {
        title: own.find_map(|message| title_among(&openai_chat::message_blocks(message))),
        ..Outline::default()
    })
}

fn build(mut record: Value, line: u32) -> ThreadReading {
    let mut dialogue = Dialogue::of_session(outline(&record).unwrap_or_default(), Some(line));
    let settings = record.take_field("replay_config");
    let as_text = settings.as_str().map(serde_json::from_str);
    let settings = as_text.and_then(Result::ok).unwrap_or(settings);
    let model = settings["agent"]["model"].text("name");

    // Without tool calls, the system prompt describes the commands.
    let history = record.list("history");
    let has_tools = history.iter().any(|it| !it.list("tool_calls").is_empty());
    let missing = [Missing::SystemPrompt, Missing::ToolDefinitions];
    let missing = &missing[..1 + usize::from(has_tools)];
    let mut follows_reply = false;
    for message in history {
        let blocks = openai_chat::message_blocks(message);
        let is_reply = message["role"] == "assistant" && !message.flag("is_demo");
        if is_reply {
            let call = Call {
                model: model.map(str::to_owned),
                ..Call::default()
            };
            dialogue.add_call(call, missing, blocks);
        } else {
            dialogue.add(labelled(message, blocks, follows_reply));
        }
        follows_reply = is_reply;
    }
    dialogue.builder.thread.warnings.push(SHORTENED.into());
    dialogue.finish()
}

/// Nobody types after the task, so a user's message that follows a reply is its command's output.
fn labelled(message: &Value, blocks: Vec<Block>, follows_reply: bool) -> Vec<Block> {
    match message.text("role") {
        Some("tool") => {
            let id = message["tool_call_ids"][0].as_str();
            tools::result(id.or(message.id("tool_call_id")), Role::Tool, blocks)
        }
        Some("user") if message.flag("is_demo") => {
            let as_example = |block| relabel(block, Category::Instructions, "Demonstration");
            blocks.into_iter().map(as_example).collect()
        }
        Some("user") if follows_reply => tools::result(None, Role::User, blocks),
        _ => blocks,
    }
}
