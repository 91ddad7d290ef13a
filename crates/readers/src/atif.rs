//! The Agent Trajectory Interchange Format, in which each step of the agent is one call.

use ctxview_core::model::{Block, Call, Category, Missing, Role};
use serde_json::Value;

use crate::capture::label_later;
use crate::database::ThreadReading;
use crate::dialogue::Dialogue;
use crate::export::{Contents, Export};
use crate::json::{Fields, one_or_many};
use crate::markers::relabel;
use crate::outline::title_among;
use crate::wire::{anthropic, time_of, tools, unknown_block, usage};
use crate::{Format, Outline};

pub const FORMAT: Format = Format {
    name: "atif",
    description: "an ATIF trajectory",
    recognises: |record| outline(record).is_some(),
    reader: |_| Box::new(Export::new(outline, build)),
    skimmer: Some(|_| Box::new(Contents::new(outline))),
    ..Format::OF_OWN_PROGRAM
};

fn outline(record: &Value) -> Option<Outline> {
    record.text("schema_version")?.strip_prefix("ATIF")?;
    let mut prompts = (record.list("steps").iter()).filter(|step| step["source"] == "user");
    let id = record.id("trajectory_id").or(record.id("session_id"));
    Some(Outline {
        id: id.map(str::to_owned),
        title: prompts.find_map(|step| title_among(&said(Role::User, &step["message"]))),
        ..Outline::default()
    })
}

fn said(role: Role, content: &Value) -> Vec<Block> {
    match content.as_str() {
        Some("") => Vec::new(),
        _ => anthropic::content_blocks(role, content, None),
    }
}

fn build(record: Value, line: u32) -> ThreadReading {
    let mut dialogue = Dialogue::of_session(outline(&record).unwrap_or_default(), Some(line));
    let agent = &record["agent"];
    let definitions = agent.list("tool_definitions").iter().map(tools::definition);
    let head = dialogue.builder.intern(definitions.collect());
    dialogue.builder.set_head(head);

    let mut has_begun = false;
    for step in record.list("steps") {
        match step.text("source") {
            Some("agent") => add_reply(&mut dialogue, step, agent),
            Some("system") if step["extra"]["context_management"]["boundary"] == "replace" => {
                compact(&mut dialogue, step);
                continue;
            }
            Some("system") if has_begun => {
                dialogue.add(label_later(said(Role::System, &step["message"])));
            }
            Some("system") => _ = dialogue.add(said(Role::System, &step["message"])),
            Some("user") => _ = dialogue.add(said(Role::User, &step["message"])),
            _ => _ = dialogue.add(vec![unknown_block(Role::User, step)]),
        }
        has_begun |= step["source"] != "system";
        for result in observed(step) {
            let output = said(Role::Tool, &result["content"]);
            let id = result.id("source_call_id");
            // Without a tool call, what was observed goes back as a message.
            let has_calls = !step.list("tool_calls").is_empty();
            let role = if has_calls { Role::Tool } else { Role::User };
            dialogue.add(tools::result(id, role, output));
        }
    }
    dialogue.finish()
}

fn observed(step: &Value) -> &[Value] {
    one_or_many(&step["observation"]["results"])
}

fn add_reply(dialogue: &mut Dialogue, step: &Value, agent: &Value) {
    let reasoning = step.id("reasoning_content");
    let thinking = reasoning.map(|text| Block::new(Role::Assistant, Category::Thinking, text));
    let mut reply = Vec::from_iter(thinking);
    reply.extend(said(Role::Assistant, &step["message"]));
    reply.extend(step.list("tool_calls").iter().map(|call| {
        let (id, name) = (call.id("tool_call_id"), call.text("function_name"));
        tools::call(id, name, &call["arguments"], None)
    }));
    let requests = step["llm_call_count"].as_u64().unwrap_or(1);
    if requests == 0 || step.flag("is_copied_context") {
        dialogue.add(reply);
        return;
    }
    let mut usage = usage::any(&step["metrics"]);
    if let Some(usage) = &mut usage {
        usage.is_sum = requests > 1;
    }
    let call = Call {
        model: (step.id("model_name").or(agent.id("model_name"))).map(str::to_owned),
        time: time_of(step),
        usage,
        ..Call::default()
    };
    dialogue.add_call(
        call,
        &[Missing::SystemPrompt, Missing::ToolDefinitions],
        reply,
    );
}

/// What the step observed takes the place of all but the system prompt.
fn compact(dialogue: &mut Dialogue, step: &Value) {
    let mut kept = dialogue.builder.history().to_vec();
    kept.retain(|key| dialogue.builder.block(*key).category == Category::System);
    for result in observed(step) {
        let summary = said(Role::User, &result["content"]).into_iter();
        let summary = summary.map(|it| relabel(it, Category::Summary, "Summary of earlier turns"));
        kept.extend(dialogue.draft(summary.collect()));
    }
    dialogue.compact(kept);
}
