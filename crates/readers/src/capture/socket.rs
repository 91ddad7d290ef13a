//! The messages of a WebSocket to OpenAI's Responses API, which holds one request after another.

use serde_json::Value;

pub const SOCKET_REQUEST: &str = "response.create";

/// Each request among the messages, with the events that answered it.
pub fn socket_exchanges(messages: impl Iterator<Item = Value>) -> Vec<(Value, Vec<Value>)> {
    let mut exchanges: Vec<(Value, Vec<Value>)> = Vec::new();
    for message in messages {
        if message["type"] == SOCKET_REQUEST {
            exchanges.push((message, Vec::new()));
        } else if let Some((_, events)) = exchanges.last_mut() {
            events.push(message);
        }
    }
    exchanges
}
