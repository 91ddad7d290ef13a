//! HTTP archives, with streamed replies in every shape.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::capture_shapes::assert_keeps_no_secret;
use crate::home::{Home, assert_says};

fn entry(path: &str, request: &Value, events: &[Value]) -> Value {
    let stream: String = events
        .iter()
        .map(|event| format!("data: {event}\r\n\r\n"))
        .collect();
    let headers = json!([{"name": "authorization", "value": "SECRET"}]);
    json!({"request": {"method": "POST", "url": format!("https://api.example{path}?key=SECRET"),
                       "headers": headers, "cookies": headers, "queryString": headers,
                       "postData": {"text": request.to_string()}},
           "response": {"status": 200, "headers": headers, "content": {"text": stream + "data: [DONE]\n\n"}}})
}

fn archive(entries: &[Value]) -> Home {
    Home::with(format!("{:#}", json!({"log": {"entries": entries}})))
}

fn in_base64(mut entry: Value) -> Value {
    let content = &mut entry["response"]["content"];
    *content =
        json!({"encoding": "base64", "text": STANDARD.encode(content["text"].as_str().unwrap())});
    entry
}

/// The next request repeats the reply. Its blocks get no new ids only if the stream was put together right.
#[track_caller]
fn assert_streams(path: &str, key: &str, history: &[Value], events: &[Value]) {
    let first = entry(path, &json!({"model": "m", key: history[..1]}), events);
    let second = entry(path, &json!({"model": "m", key: history}), &[]);
    for first in [first.clone(), in_base64(first)] {
        let home = archive(&[first, second.clone()]);
        assert_eq!(home.report()["format"], "har");
        assert_eq!(home.calls("reported_tokens"), json!([50, null]));
        assert_eq!(home.calls("response_id"), json!(["r1", null]));
        assert_eq!(home.texts(2), ["Look", "One moment", r#"{"path":"a"}"#]);
        assert_eq!(home.ids(2), ["b1", "b2", "b3"]);
    }
}

fn look() -> Value {
    json!({"role": "user", "content": "Look"})
}

#[test]
fn an_anthropic_stream_is_put_together() {
    let delta = |index: u8, delta: Value| json!({"type": "content_block_delta", "index": index, "delta": delta});
    let start = |index: u8, part: Value| json!({"type": "content_block_start", "index": index, "content_block": part});
    let call =
        |input: Value| json!({"type": "tool_use", "id": "t1", "name": "read", "input": input});
    let events = [
        json!({"type": "message_start", "message": {"id": "r1", "usage": {"input_tokens": 5, "cache_read_input_tokens": 45}}}),
        start(0, json!({"type": "text", "text": ""})),
        delta(0, json!({"text": "One "})),
        delta(0, json!({"text": "moment"})),
        start(1, call(json!({}))),
        delta(1, json!({"partial_json": "{\"path\": "})),
        delta(1, json!({"partial_json": "\"a\"}"})),
        json!({"type": "message_delta", "usage": {"input_tokens": null, "output_tokens": 9}}),
    ];
    let reply = json!({"role": "assistant", "content": [{"type": "text", "text": "One moment"}, call(json!({"path": "a"}))]});
    assert_streams("/v1/messages", "messages", &[look(), reply], &events);
}

#[test]
fn an_openai_chat_stream_is_put_together() {
    let delta = |delta: Value| json!({"id": "r1", "choices": [{"index": 0, "delta": delta}], "usage": null});
    let call = |arguments: &str| json!({"index": 0, "id": "t1", "function": {"name": "read", "arguments": arguments}});
    let events = [
        delta(json!({"content": "One "})),
        delta(json!({"content": "moment"})),
        delta(json!({"content": null, "tool_calls": [call("{\"path\":")]})),
        delta(json!({"tool_calls": [{"index": 0, "function": {"arguments": "\"a\"}"}}]})),
        json!({"choices": [], "usage": {"prompt_tokens": 50}}),
    ];
    let reply = json!({"role": "assistant", "content": "One moment", "tool_calls": [call(r#"{"path":"a"}"#)]});
    assert_streams(
        "/v1/chat/completions",
        "messages",
        &[look(), reply],
        &events,
    );
}

#[test]
fn an_openai_responses_stream_is_put_together() {
    let text =
        json!({"role": "assistant", "content": [{"type": "output_text", "text": "One moment"}]});
    let call = json!({"type": "function_call", "call_id": "t1", "name": "read", "arguments": r#"{"path":"a"}"#});
    let events = [
        json!({"type": "response.created", "response": {"id": "r1", "error": null}}),
        json!({"type": "response.output_item.done", "item": text}),
        json!({"type": "response.output_item.done", "item": call}),
        json!({"type": "response.completed", "response": {"output": [], "usage": {"input_tokens": 50}}}),
    ];
    assert_streams("/v1/responses", "input", &[look(), text, call], &events);
}

#[test]
fn a_gemini_stream_is_put_together() {
    let chunk = |part: &Value| {
        json!({"responseId": "r1", "usageMetadata": {"promptTokenCount": 50},
               "candidates": [{"content": {"role": "model", "parts": [part]}}]})
    };
    let call = json!({"functionCall": {"name": "read", "args": {"path": "a"}}});
    let events = [
        chunk(&json!({"text": "One "})),
        chunk(&json!({"text": "moment"})),
        chunk(&call),
    ];
    let history = [
        json!({"role": "user", "parts": [{"text": "Look"}]}),
        json!({"role": "model", "parts": [{"text": "One moment"}, call]}),
    ];
    assert_streams(
        "/v1beta/models/m:streamGenerateContent",
        "contents",
        &history,
        &events,
    );
}

#[test]
fn other_traffic_and_failures_are_skipped_and_no_credential_is_kept() {
    let request = json!({"messages": [look()]});
    let good = entry("/v1/messages", &request, &[]);
    let (mut refused, mut cut) = (good.clone(), good.clone());
    refused["response"]["status"] = json!(429);
    cut["request"]["postData"]["text"] = json!("{\"messages\": [");
    let home = archive(&[
        json!({"request": {"method": "GET", "url": "https://example.org/?key=SECRET"}}),
        entry(
            "/v1/audio/speech",
            &json!({"model": "tts", "input": "Look"}),
            &[],
        ),
        refused,
        entry("/v1/messages", &request, &[json!({"type": "error"})]),
        cut,
        good,
    ]);

    assert_eq!(home.calls("call"), json!([1]));
    assert_says(
        &home.report()["problems"].to_string(),
        "entry 5 is a request to a model",
    );
    assert_keeps_no_secret(&home);
}

#[test]
fn entries_are_read_in_the_order_in_which_they_started() {
    let at = |time: &str, model: &str| {
        let mut entry = entry(
            "/v1/messages",
            &json!({"model": model, "messages": [look()]}),
            &[],
        );
        entry["startedDateTime"] = json!(time);
        entry
    };
    let home = archive(&[
        at("2026-03-01T10:00:00Z", "later"),
        at("2026-03-01T10:30:00+01:00", "earlier"),
    ]);

    assert_eq!(home.calls("model"), json!(["earlier", "later"]));
}

#[test]
fn an_archive_without_model_requests_says_so_and_is_not_listed() {
    let home = archive(&[]);

    assert_says(
        &home.run("report log.jsonl").stderr,
        "no request to a model",
    );
    assert_eq!(home.json("list .")["sessions"], json!([]));
}

#[test]
fn an_archive_of_many_megabytes_is_listed() {
    let body = json!({"model": "gpt-5", "messages": [{"role": "user", "content": "Prune it"}]});
    let request = json!({"method": "POST", "url": "https://api.test/v1/chat/completions", "postData": {"text": body.to_string()}});
    let entry = json!({"request": request, "response": {"status": 200, "content": {"text": "{}"}}});
    let padding = " ".repeat(70 << 20);
    let home = Home::empty();
    home.write(
        "logs/a.har",
        format!("{{\n\"log\": {{\"entries\": [{entry}]{padding}}}}}"),
    );
    assert_eq!(home.json("list logs")["sessions"][0]["title"], "Prune it");
}

#[test]
fn a_websockets_warm_up_is_no_call_and_keeps_the_chain() {
    let said = |role: &str, text: &str| json!({"type": "message", "role": role, "content": text});
    let ask = |previous: Option<&str>, input: Value| {
        json!({"type": "response.create", "model": "gpt-5", "store": false,
            "previous_response_id": previous, "generate": previous.is_some(), "input": input})
    };
    let answer = |id: &str, output: Value| json!({"type": "response.completed", "response": {"id": id, "output": output}});
    let pairs = [
        [ask(None, json!([])), answer("r0", json!([]))],
        [
            ask(Some("r0"), json!([said("user", "Look")])),
            answer("r1", json!([said("assistant", "Pears")])),
        ],
        [
            ask(Some("r1"), json!([said("user", "More")])),
            answer("r2", json!([])),
        ],
    ];
    let frames = pairs
        .iter()
        .flatten()
        .map(|it| json!({"data": it.to_string()}));
    let entry = json!({"request": {"url": "wss://api.example/v1/responses"},
        "_webSocketMessages": frames.collect::<Value>()});
    let records = pairs.map(|[request, event]| json!({"request": request, "response": [event]}));

    for file in [json!({"log": {"entries": [entry]}}), json!(records)] {
        let home = Home::with(file);
        assert_eq!(home.calls("missing"), json!([[], []]));
        assert_eq!(home.texts(2), ["Look", "Pears", "More"]);
        assert_eq!(home.report()["problems"], json!([]));
    }
}

#[test]
fn a_websocket_to_a_model_is_named() {
    let body = json!({"messages": [{"role": "user", "content": "Look"}]});
    let entries = json!([
        {"request": {"url": "wss://api.example/v1/responses"}, "_webSocketMessages": [{"data": "{}"}]},
        {"request": {"url": "https://api.example/v1/messages", "postData": {"text": body.to_string()}}},
    ]);
    let home = Home::with(json!({"log": {"entries": entries}}));

    assert_says(
        &home.report()["problems"].to_string(),
        "entry 1 is a WebSocket",
    );
}
