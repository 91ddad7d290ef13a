//! Puts a streamed reply together into the response that would have come without streaming.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use serde_json::{Map, Value, json};
use sse_core::{SseDecoder, SseEvent};

use super::http::has_error;
use crate::json::Fields;
use crate::parse_record;
use crate::wire::usage;

type Object = Map<String, Value>;

pub fn is_stream(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(':'));
    first.is_some_and(|line| {
        ["data:", "event:", "id:"]
            .iter()
            .any(|field| line.starts_with(field))
    })
}

/// The response in a stream of server-sent events. A stream that breaks off gives what had come.
pub fn assemble(text: &str) -> Value {
    // The empty line ends an event that was cut off before its own.
    let text = format!("{text}\n\n");
    let mut rest = text.as_bytes();
    let mut decoder = SseDecoder::with_limit(NonZeroUsize::MAX);
    let mut events = Vec::new();
    while let Some(event) = decoder.next(&mut rest) {
        let Ok(SseEvent::Message(message)) = event else {
            continue;
        };
        let parse = |json: &str| parse_record(json.as_bytes()).ok();
        match parse(&message.data) {
            Some(event) => events.push(event),
            // Some tools drop the empty lines when they save a stream, which joins its events.
            None => events.extend(message.data.lines().filter_map(parse)),
        }
    }
    from_events(events)
}

/// The response in Ollama's stream, which has one object on each line.
pub fn assemble_lines(text: &str) -> Option<Value> {
    let parse = |line: &str| parse_record(line.as_bytes()).ok();
    let mut lines = text.trim_start().lines();
    let first = parse(lines.next()?).filter(|event| event["done"].is_boolean())?;
    let events = [first].into_iter().chain(lines.filter_map(parse));
    Some(from_events(events.collect()))
}

/// A response that may be a list of events, or in the wrapper of Google's gateway.
pub fn whole_response(response: Value) -> Value {
    match response {
        Value::Array(events) => from_events(events),
        response => without_gateway(response),
    }
}

fn without_gateway(mut response: Value) -> Value {
    if response["response"]["candidates"].is_array() {
        response.take_field("response")
    } else {
        response
    }
}

fn from_events(events: Vec<Value>) -> Value {
    let events: Vec<_> = events.into_iter().map(without_gateway).collect();
    let has = |key| events.iter().any(|event| event.get(key).is_some());
    let has_type = |start| events.iter().any(|event| type_of(event).starts_with(start));
    if has_type("error") || has_type("response.failed") || events.iter().any(has_error) {
        json!({"error": true})
    } else if has_type("response.") {
        openai_responses(&events)
    } else if has("event_type") {
        interaction(&events)
    } else if has("choices") {
        openai_chat(&events)
    } else if has("candidates") {
        gemini(&events)
    } else if has("done") {
        ollama(&events)
    } else {
        anthropic(&events)
    }
}

fn type_of(event: &Value) -> &str {
    event.text("type").unwrap_or_default()
}

fn object(value: &Value) -> Object {
    value.as_object().cloned().unwrap_or_default()
}

/// Copies each of `keys` that is not empty in `from`.
fn update(target: &mut Object, from: &Value, keys: &[&str]) {
    for key in keys {
        if let Some(value) = from.first_of(&[key]).filter(|value| *value != "") {
            target.insert((*key).to_owned(), value.clone());
        }
    }
}

/// Adds the strings that `delta` has under `keys` to the end of those in `target`.
fn append(target: &mut Object, delta: &Value, keys: &[&str]) {
    for key in keys {
        match (target.get_mut(*key), delta.text(key)) {
            (Some(Value::String(text)), Some(more)) => text.push_str(more),
            _ => update(target, delta, &[key]),
        }
    }
}

fn anthropic(events: &[Value]) -> Value {
    let mut message = Object::new();
    let mut parts: BTreeMap<Option<u64>, Object> = BTreeMap::new();
    let mut usage = Object::new();
    for event in events {
        let index = event["index"].as_u64();
        let edits = ["context_management", "input_transformations"];
        update(&mut message, &event["message"], &["id", "model"]);
        update(&mut message, &event["message"], &edits);
        update(&mut message, event, &edits);
        let counts = [&event["message"]["usage"], &event["usage"]].map(object);
        for (key, count) in counts.into_iter().flatten() {
            // Some gateways end with zeros in place of the counts that they gave at the start.
            if !count.is_null() && (count != 0 || !usage.contains_key(&key)) {
                usage.insert(key, count);
            }
        }
        if type_of(event) == "content_block_start" {
            parts.insert(index, object(&event["content_block"]));
        } else if let Some(part) = parts.get_mut(&index) {
            let keys = [
                "text",
                "thinking",
                "signature",
                "partial_json",
                "content",
                "encrypted_content",
            ];
            append(part, &event["delta"], &keys);
        }
    }
    let finish = |mut part: Object| {
        if let Some(Value::String(input)) = part.shift_remove("partial_json") {
            let input = parse_record(input.as_bytes()).unwrap_or(Value::String(input));
            part.insert("input".into(), input);
        }
        Value::Object(part)
    };
    message.insert("content".into(), parts.into_values().map(finish).collect());
    message.insert("usage".into(), usage.into());
    message.into()
}

fn openai_chat(events: &[Value]) -> Value {
    let mut response = Object::new();
    let mut message = object(&json!({"role": "assistant"}));
    let mut calls: BTreeMap<u64, Object> = BTreeMap::new();
    let mut reasoning = Vec::new();
    for event in events {
        update(&mut response, event, &["id", "model", "created"]);
        if usage::any(&event["usage"]).is_some() {
            update(&mut response, event, &["usage"]);
        }
        let mut choices = event.list("choices").iter();
        let Some(choice) = choices.find(|choice| choice["index"].as_u64().unwrap_or(0) == 0) else {
            continue;
        };
        let delta = &choice["delta"];
        let keys = ["content", "reasoning_content", "reasoning", "refusal"];
        append(&mut message, delta, &keys);
        append(
            &mut message,
            &json!({"content": choice["text"]}),
            &["content"],
        );
        reasoning.extend_from_slice(delta.list("reasoning_details"));
        for piece in delta.list("tool_calls") {
            // Some servers give no index, and then an id starts the next call.
            let begun = calls.len() as u64 + u64::from(piece.text("id").is_some());
            let call = calls
                .entry(piece["index"].as_u64().unwrap_or(begun))
                .or_default();
            update(call, piece, &["id"]);
            update(call, &piece["function"], &["name"]);
            append(call, &piece["function"], &["arguments"]);
        }
    }
    message.insert("tool_calls".into(), calls.into_values().collect());
    message.insert("reasoning_details".into(), reasoning.into());
    response.insert("choices".into(), json!([{"message": message}]));
    response.into()
}

fn openai_responses(events: &[Value]) -> Value {
    let mut response = Object::new();
    let mut items = Vec::new();
    for event in events {
        update(
            &mut response,
            &event["response"],
            &["id", "model", "usage", "output", "created_at", "reasoning"],
        );
        if type_of(event) == "response.output_item.done" {
            items.push(event["item"].clone());
        }
    }
    // Some servers leave the output out of the last event.
    if !items.is_empty() {
        response.insert("output".into(), items.into());
    }
    response.into()
}

fn gemini(events: &[Value]) -> Value {
    let mut response = Object::new();
    let mut parts: Vec<Object> = Vec::new();
    for event in events {
        update(
            &mut response,
            event,
            &["responseId", "modelVersion", "createTime"],
        );
        if event["usageMetadata"].get("promptTokenCount").is_some() {
            update(&mut response, event, &["usageMetadata"]);
        }
        for part in event["candidates"][0]["content"].list("parts") {
            let continues = |last: &&mut Object| {
                last.contains_key("text") && last.get("thought") == part.get("thought")
            };
            match (parts.last_mut().filter(continues), part.text("text")) {
                (Some(last), Some(_)) => append(last, part, &["text", "thoughtSignature"]),
                (None, Some("")) => {}
                _ => parts.push(object(part)),
            }
        }
    }
    let content = json!({"role": "model", "parts": parts});
    response.insert("candidates".into(), json!([{"content": content}]));
    response.into()
}

fn interaction(events: &[Value]) -> Value {
    let mut response = Object::new();
    let mut steps: BTreeMap<Option<u64>, (Object, Object)> = BTreeMap::new();
    for event in events {
        let keys = ["id", "model", "created", "usage"];
        update(&mut response, &event["interaction"], &keys);
        if let Some(step) = event.first_of(&["step"]) {
            steps.insert(event["index"].as_u64(), (object(step), Object::new()));
        } else if let Some((_, deltas)) = steps.get_mut(&event["index"].as_u64()) {
            append(deltas, &event["delta"], &["text", "arguments", "signature"]);
        }
    }
    let finish = |(mut step, deltas): (Object, Object)| {
        let deltas = Value::Object(deltas);
        update(&mut step, &deltas, &["arguments", "signature"]);
        if let Some(text) = deltas.text("text") {
            let started = step.get("content").and_then(|it| it[0].text("text"));
            let text = [started.unwrap_or_default(), text].concat();
            step.insert("content".into(), json!([{"type": "text", "text": text}]));
        }
        Value::Object(step)
    };
    response.insert("steps".into(), steps.into_values().map(finish).collect());
    response.into()
}

fn ollama(events: &[Value]) -> Value {
    let mut response = Object::new();
    let mut message = Object::new();
    let mut calls = Vec::new();
    for event in events {
        let keys = [
            "model",
            "created_at",
            "prompt_eval_count",
            "eval_count",
            "context",
            "done",
        ];
        update(&mut response, event, &keys);
        append(&mut response, event, &["response", "thinking"]);
        append(
            &mut message,
            &event["message"],
            &["role", "content", "thinking"],
        );
        calls.extend_from_slice(event["message"].list("tool_calls"));
    }
    if !message.is_empty() {
        message.insert("tool_calls".into(), calls.into());
        response.insert("message".into(), message.into());
    }
    response.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn events_are_found_however_the_lines_are_broken() {
        let [first, second] =
            ["Sa", "ge"].map(|text| json!({"choices": [{"delta": {"content": text}}]}));
        let over_lines = format!("{first:#}").replace('\n', "\ndata: ");
        for stream in [
            format!(": ping\n\ndata: {first}\n\ndata: {second}\n\ndata: [DONE]\n\n"),
            format!("data: {over_lines}\r\n\r\ndata: {second}"),
            format!("data: {first}\ndata: {second}\ndata: {{\"choi"),
        ] {
            let response = assemble(&stream);
            assert_eq!(
                response["choices"][0]["message"]["content"], "Sage",
                "{stream}"
            );
        }
    }
}
