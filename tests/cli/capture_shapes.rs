//! Plain captures in the OpenAI Responses and Gemini shapes.

use serde_json::{Value, json};

use crate::home::{Home, assert_says, column, json_lines};

fn response(id: &str, previous: Option<&str>, input: Value, output: Value) -> Value {
    let usage = json!({"input_tokens": 100, "input_tokens_details": {"cached_tokens": 60}});
    json!({"request": {"model": "gpt-5", "instructions": format!("Rules {id}"), "input": input, "previous_response_id": previous},
           "response": {"id": id, "output": [output], "usage": usage}})
}

fn answer(text: &str) -> Value {
    json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]})
}

#[test]
fn a_chain_of_responses_carries_its_history_but_not_its_instructions() {
    let call = json!({"type": "function_call", "call_id": "c1", "name": "read", "arguments": "{}"});
    let result = json!([{"type": "function_call_output", "call_id": "c1", "output": "4 m"}]);
    let home = Home::with(json_lines(&[
        response("r1", None, json!("Look"), call),
        response("r2", Some("r1"), result, answer("Four")),
        response("r3", Some("r2"), json!("Thanks"), answer("Gladly")),
        response("r4", Some("r2"), json!("In feet?"), answer("13")),
    ]));

    assert_eq!(
        home.texts(4),
        ["Rules r4", "Look", "{}", "4 m", "Four", "In feet?"]
    );
    assert_eq!(home.ids(4)[1..5], home.ids(3)[1..5]);
    assert_eq!(home.calls("reported_tokens"), json!([100, 100, 100, 100]));
    assert_eq!(home.calls("prompt"), json!([1, 1, 2, 3]));
    assert_eq!(home.report()["problems"], json!([]));
}

#[test]
fn a_chain_whose_start_is_lost_says_so() {
    let home = Home::with(response("r1", Some("r1"), json!("More"), answer("No")));

    assert_eq!(home.texts(1), ["Rules r1", "More"]);
    assert_says(
        &home.report()["problems"].to_string(),
        "earlier turns are not shown",
    );
}

#[test]
fn the_gemini_model_comes_from_the_url_or_the_wrapper() {
    let request = json!({"systemInstruction": {"parts": [{"text": "Be brief."}]},
                         "contents": [{"role": "user", "parts": [{"text": "Look"}]}]});
    let usage = json!({"promptTokenCount": 40, "cachedContentTokenCount": 30});
    let reply = json!({"candidates": [], "usageMetadata": usage});
    let home = Home::with(json_lines(&[
        json!({"url": "/v1beta/models/gemini-a:generateContent?key=k", "request": request, "response": reply}),
        json!({"request": {"model": "gemini-b", "request": request}, "response": {"response": reply}}),
        json!({"model": "models/gemini-c", "request": request}),
    ]));

    assert_eq!(
        home.calls("model"),
        json!(["gemini-a", "gemini-b", "gemini-c"])
    );
    assert_eq!(home.calls("reported_tokens"), json!([40, 40, null]));
    assert_eq!(home.texts(2), ["Be brief.", "Look"]);
}

#[test]
fn gemini_calls_without_ids_are_stored_once() {
    let call = json!({"role": "model", "parts": [{"functionCall": {"name": "read", "args": {}}}]});
    let result = json!({"role": "user", "parts": [{"functionResponse": {"id": "own", "name": "read", "response": {"output": "4 m"}}}]});
    let mut contents = vec![json!({"role": "user", "parts": [{"text": "Look"}]})];
    let mut records = Vec::new();
    for _ in 0..3 {
        records.push(json!({"request": {"contents": contents}, "response": {"candidates": [{"content": call}]}}));
        contents.extend([call.clone(), result.clone()]);
    }
    let home = Home::with(json_lines(&records));

    assert_eq!(home.ids(3), ["b1", "b2", "b3", "b4", "b5"]);
    assert_eq!(
        column(&home.blocks(3), "tool_call_id"),
        json!([null, "read", "read", "read-2", "read-2"])
    );
}

#[test]
fn bodies_may_be_text_and_replies_may_be_streams() {
    let body = json!({"model": "gpt-5", "input": "Look"}).to_string();
    let event = json!({"type": "response.completed", "response": {"usage": {"input_tokens": 9}}});
    let stream = format!("data: {event}\n\n");
    let home = Home::with(json_lines(&[
        json!({"request": {"body": body}, "response": {"body": stream}}),
        json!({"request": {"body": body}, "response": stream}),
    ]));

    assert_eq!(home.calls("reported_tokens"), json!([9, 9]));
}

#[test]
fn no_credential_is_kept() {
    let headers = json!({"authorization": "Bearer SECRET", "cookie": "id=SECRET"});
    let server = json!({"type": "mcp", "server_label": "wiki", "headers": headers,
                        "authorization": "SECRET", "server_url": "https://wiki.example/?key=SECRET"});
    let body = json!({"model": "gpt-5", "input": "Look", "tools": [server]});
    let url = "https://me:SECRET@api.example/v1/responses?key=SECRET";
    let home = Home::with(json_lines(&[
        json!({"request": {"url": url, "headers": headers, "body": body}, "response": {"headers": headers}}),
        json!({"request": {"url": url, "headers": headers, "body": "{torn"}}),
    ]));

    assert_eq!(
        home.texts(1),
        [r#"{"type":"mcp","server_label":"wiki"}"#, "Look"]
    );
    assert_keeps_no_secret(&home);
}

pub fn assert_keeps_no_secret(home: &Home) {
    for command in ["list .", "report log.jsonl", "show log.jsonl --call 1"] {
        let run = home.run(&format!("{command} --json"));
        assert_eq!(run.status, 0, "{}", run.stderr);
        assert!(
            !(run.stdout + run.stderr.as_str()).contains("SECRET"),
            "{command}"
        );
    }
}
