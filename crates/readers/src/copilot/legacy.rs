//! The first releases kept one JSON document of Chat Completions messages. It is read as events.

use serde_json::{Value, json};

use crate::json::Fields;

pub fn is_session(record: &Value) -> bool {
    record["chatMessages"].is_array() && record["sessionId"].is_string()
}

pub fn events(session: &Value) -> impl Iterator<Item = Value> {
    let start = json!({"type": "session.start", "data": {
        "sessionId": session["sessionId"],
        "selectedModel": session["selectedModel"],
    }});
    let messages = session.list("chatMessages").iter();
    [start].into_iter().chain(messages.map(event))
}

fn event(message: &Value) -> Value {
    let content = &message["content"];
    let (kind, data) = match message.text("role") {
        Some("system") => ("system.message", json!({"content": content})),
        Some("assistant") => {
            let requests: Vec<_> = message.list("tool_calls").iter().map(request).collect();
            let data = json!({"content": content, "toolRequests": requests});
            ("assistant.message", data)
        }
        Some("tool") => {
            let data =
                json!({"toolCallId": message["tool_call_id"], "result": {"content": content}});
            ("tool.execution_complete", data)
        }
        _ => ("user.message", json!({"content": content})),
    };
    json!({"type": kind, "data": data})
}

fn request(call: &Value) -> Value {
    let function = &call["function"];
    json!({"toolCallId": call["id"], "name": function["name"], "arguments": function["arguments"]})
}
