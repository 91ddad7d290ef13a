//! Plain captures of request bodies, in both shapes and every layout.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::claude_log::{message, read_call, text, tool, tool_result};
use crate::home::{Home, column, json_lines};

fn anthropic_request() -> Value {
    json!({"model": "claude-sonnet-4-5", "system": "Be brief.", "tools": [tool("Read")], "messages": [
        {"role": "user", "content": "Look"},
        message("assistant", &[json!({"type": "thinking", "thinking": "Hm"}), read_call("t1", "a.py")]),
        message("user", &[tool_result("t1", "x = 1")]),
    ]})
}

fn openai_request() -> Value {
    let call =
        json!({"id": "t1", "function": {"name": "read", "arguments": "{\"path\": \"a.py\"}"}});
    json!({"model": "gpt-4o", "tools": [{"type": "function", "function": {"name": "read"}}], "messages": [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Look"},
        {"role": "assistant", "content": null, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "t1", "content": "x = 1"},
    ]})
}

#[test]
fn the_anthropic_shape_is_read() {
    let home = Home::with(anthropic_request());

    let expected = [
        "system system System prompt",
        "system tool_definitions Read",
        "user user",
        "assistant thinking",
        "assistant tool_calls Read",
        "user tool_results Read",
    ];
    assert_eq!(home.labels(1), expected);
    assert_eq!(home.report()["format"], "capture");
    assert_eq!(home.calls("reported_tokens"), json!([null]));
    assert_eq!(home.calls("remainder"), json!([0]));
}

#[test]
fn the_openai_shape_is_read() {
    let home = Home::with(openai_request());

    let expected = [
        "system system System prompt",
        "system tool_definitions read",
        "user user",
        "assistant tool_calls read",
        "tool tool_results read",
    ];
    assert_eq!(home.labels(1), expected);
    assert_eq!(home.texts(1)[3..], [r#"{"path": "a.py"}"#, "x = 1"]);
    assert_eq!(
        column(&home.blocks(1), "tool_call_id"),
        json!([null, null, null, "t1", "t1"])
    );
}

#[test]
fn every_layout_gives_the_same_blocks() {
    for request in [anthropic_request(), openai_request()] {
        let expected = Home::with(&request).texts(1);
        let wrapped = json!({"request": request});
        let layouts = [
            format!("{request:#}"),
            format!("{wrapped}\n"),
            format!("[{wrapped}]"),
            format!("{:#}", json!([request])),
            json!({"request": {"body": request}}).to_string(),
        ];
        for layout in layouts {
            assert_eq!(Home::with(&layout).texts(1), expected, "{layout}");
        }
    }
}

#[test]
fn a_large_pretty_request_is_read_whole() {
    let long = "word ".repeat(40_000);
    let request = json!({"messages": [message("user", &[text(&long)])]});

    assert_eq!(Home::with(format!("{request:#}")).texts(1), [long]);
}

#[test]
fn each_provider_counts_its_cache_in_its_own_way() {
    let anthropic = json!({"input_tokens": 10, "cache_read_input_tokens": 90});
    let openai = json!({"prompt_tokens": 120, "prompt_tokens_details": {"cached_tokens": 90}});
    let home = Home::with(json_lines(&[
        json!({"request": anthropic_request(), "response": {"id": "msg_1", "usage": anthropic}}),
        json!({"request": openai_request(), "usage": openai}),
        json!({"request": openai_request(), "usage": {"prompt_tokens": 0}}),
    ]));

    assert_eq!(home.calls("reported_tokens"), json!([100, 120, null]));
    assert_eq!(home.calls("response_id"), json!(["msg_1", null, null]));
}

#[test]
fn a_failed_request_is_not_a_call() {
    let request = openai_request();
    let home = Home::with(json_lines(&[
        json!({"request": request, "response": {"error": {"message": "Overloaded"}}}),
        json!({"request": request, "response": {"status": 500}}),
        json!({"request": request, "error": "timed out"}),
        json!({"request": request, "error": false, "usage": {"prompt_tokens": 50}}),
        json!({"note": "no request"}),
    ]));

    assert_eq!(home.calls("reported_tokens"), json!([50]));
    assert_eq!(column(&home.report()["problems"], "line"), json!([5]));
}

#[test]
fn an_image_has_no_text_and_costs_by_its_size() {
    let gif_of_280_by_56 = STANDARD.encode(b"GIF89a\x18\x01\x38\x00\0\0\0\0\0\0\0\0");
    let url = format!("data:image/gif;base64,{gif_of_280_by_56}");
    let cases = [
        (
            "claude-sonnet-4-5",
            json!({"type": "image", "source": {"data": gif_of_280_by_56}}),
            10 * 2,
        ),
        (
            "gpt-4o",
            json!({"type": "image_url", "image_url": {"url": url, "detail": "low"}}),
            85,
        ),
    ];
    for (model, image, tokens) in cases {
        let home = Home::with(json!({"model": model, "messages": [message("user", &[image])]}));
        assert_eq!(home.texts(1), [""]);
        assert_eq!(home.blocks(1)[0]["tokens"], tokens);
    }
}
