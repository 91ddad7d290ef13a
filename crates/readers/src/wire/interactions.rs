//! Gemini's Interactions API. It works as OpenAI's Responses does, and is read in that shape.

use serde_json::{Value, json};

use super::{tokens_in, usage};
use crate::json::{Fields, one_or_many};

const CONTENT_TYPES: [&str; 5] = ["text", "image", "audio", "video", "document"];

pub fn is_request(body: &Value, path: Option<&str>) -> bool {
    let own_fields = ["previous_interaction_id", "system_instruction"];
    let has_own_step = || {
        body.list("input")
            .iter()
            .any(|it| it["type"] == "user_input")
    };
    let is_sent_there = path.is_some_and(|path| path.ends_with("/interactions"));
    !body["input"].is_null()
        && (is_sent_there || body.first_of(&own_fields).is_some() || has_own_step())
}

pub fn request(mut body: Value) -> Value {
    json!({
        "model": body.first_of(&["model", "agent"]),
        "store": body["store"],
        "previous_response_id": body["previous_interaction_id"],
        "max_output_tokens": body["generation_config"]["max_output_tokens"],
        "instructions": body.take_field("system_instruction"),
        "tools": body.take_field("tools"),
        "input": items(&body["input"], "user"),
    })
}

pub fn response(body: Value) -> Value {
    let Some(steps) = body.first_of(&["steps", "outputs"]) else {
        return body;
    };
    let mut output = items(steps, "assistant");
    // The steps may repeat the input.
    let last_input = (output.iter())
        .rposition(|item| item["role"] == "user" || item["type"] == "function_call_output");
    output.drain(..last_input.map_or(0, |at| at + 1));
    let count = |key: &str| tokens_in(&body["usage"][key]);
    let thoughts = count("total_thought_tokens");
    json!({
        "id": body["id"],
        "model": body["model"],
        "created_at": body["created"],
        "output": output,
        "usage": {
            "input_tokens": count("total_input_tokens"),
            "input_tokens_details": {"cached_tokens": count("total_cached_tokens")},
            "output_tokens": usage::sum(&[count("total_output_tokens"), thoughts]),
            "output_tokens_details": {"reasoning_tokens": thoughts},
        },
    })
}

/// Steps, turns or bare content. `role` is that of bare content.
fn items(steps: &Value, role: &str) -> Vec<Value> {
    let message = |role: &str, content: &Value| json!({"role": role, "content": parts(content)});
    let of_step = |step: &Value| {
        let item = match (step.text("type"), step.text("role")) {
            (None, Some("model")) => return items(&step["content"], "assistant"),
            (None, Some(role)) => return items(&step["content"], role),
            (Some("user_input"), _) => message("user", &step["content"]),
            (Some("system_input"), _) => message("system", &step["content"]),
            (Some("model_output"), _) => message("assistant", &step["content"]),
            (Some("thought"), _) => json!({
                "type": "reasoning", "summary": step["summary"], "encrypted_content": step["signature"],
            }),
            (Some(kind), _) if kind.ends_with("_result") => json!({
                "type": "function_call_output", "call_id": step["call_id"], "output": parts(&step["result"]),
            }),
            (Some(kind), _) if !CONTENT_TYPES.contains(&kind) => step.clone(),
            _ => message(role, step),
        };
        vec![item]
    };
    one_or_many(steps).iter().flat_map(of_step).collect()
}

fn parts(content: &Value) -> Vec<Value> {
    let part = |part: &Value| match part.text("type") {
        Some("image") => json!({"type": "input_image", "image_url": part["data"]}),
        Some("audio") => json!({"type": "input_audio"}),
        Some("document" | "video") => json!({"type": "input_file", "file_data": part["data"]}),
        _ => part.clone(),
    };
    one_or_many(content).iter().map(part).collect()
}
