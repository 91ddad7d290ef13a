//! The byte inspector.

use serde_json::{Value, json};

use crate::claude_log::Log;
use crate::home::{Home, assert_says, column, items};

fn inspect(log: impl std::fmt::Display) -> Value {
    Home::with(log).json("inspect log.jsonl --call 1")
}

/// The bytes of each category that has any.
fn bytes_by_category(view: &Value) -> Value {
    let used = items(&view["categories"])
        .iter()
        .filter(|category| category["bytes"] != 0);
    used.map(|category| {
        (
            category["category"].as_str().unwrap(),
            category["bytes"].clone(),
        )
    })
    .collect()
}

#[test]
fn a_captured_request_is_its_canonical_bytes_and_the_rows_add_up() {
    // The spaces and the escape are not canonical, so they are not counted.
    let view = inspect(
        r#"{"system": "Hi", "messages": [{"role": "user", "content": "Gr\u00fc\u00dfe"}]}"#,
    );
    let canonical = r#"{"messages":[{"content":"Grüße","role":"user"}],"system":"Hi"}"#;
    assert_eq!(
        (&view["bytes"], &view["captured"]),
        (&json!(canonical.len()), &json!(true))
    );
    assert_eq!(
        bytes_by_category(&view),
        json!({"system": 4, "user": 9, "framing": 51})
    );
    assert_eq!(view["estimated_tokens"], 16);
}

#[test]
fn every_shape_is_classified_by_form_alone() {
    let rules = "<system-reminder>\nContents of /lab/CLAUDE.md:\n\nBe brief.\n</system-reminder>";
    for request in [
        json!({"system": "s", "tools": [{"name": "f"}], "messages": [
            {"role": "user", "content": [{"type": "text", "text": rules}, {"type": "image"}]},
            {"role": "assistant", "content": [{"type": "text", "text": "a"}, {"type": "tool_use", "id": "1", "name": "f"}]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1"}]}]}),
        json!({"tools": [{"function": {"name": "f"}}], "messages": [
            {"role": "system", "content": "s"},
            {"role": "user", "content": [{"type": "text", "text": rules}, {"type": "image_url"}]},
            {"role": "assistant", "content": "a", "tool_calls": [{"id": "1"}]},
            {"role": "tool", "tool_call_id": "1", "content": "r"}]}),
        json!({"model": "gpt-5", "instructions": "s", "tools": [{"name": "f"}], "input": [
            {"role": "user", "content": [{"type": "input_text", "text": rules}, {"type": "input_image"}]},
            {"role": "assistant", "content": [{"type": "output_text", "text": "a"}]},
            {"type": "function_call", "call_id": "1"},
            {"type": "function_call_output", "call_id": "1"}]}),
        json!({"systemInstruction": {"parts": [{"text": "s"}]}, "tools": [{"functionDeclarations": [{"name": "f"}]}], "contents": [
            {"role": "user", "parts": [{"text": rules}, {"inlineData": {}}]},
            {"role": "model", "parts": [{"text": "a"}, {"functionCall": {"name": "f"}}]},
            {"role": "user", "parts": [{"functionResponse": {"name": "f"}}]}]}),
    ] {
        let view = inspect(&request);
        assert_eq!(view["bytes"], request.to_string().len());
        for category in &items(&view["categories"])[..7] {
            let parts = column(&category["messages"][0]["parts"], "bytes");
            assert_eq!(
                parts,
                json!([category["bytes"]]),
                "{} of {request}",
                category["name"]
            );
        }
    }
}

#[test]
fn a_log_without_the_body_says_what_it_cannot_observe_and_shows_no_text() {
    let mut log = Log::new();
    log.user("My secret plan").reply(900, "Noted");
    let view = inspect(&log);
    assert_eq!(view["captured"], false);
    assert_says(
        view["unobserved"][0].as_str().unwrap(),
        "system prompt, tool definitions",
    );
    assert!(!view.to_string().contains("secret"));
    assert_says(
        &Home::with(&log).run("inspect log.jsonl --expand").stdout,
        "    part 1",
    );
}
