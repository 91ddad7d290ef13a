//! HTTP archives, as browsers and proxies save them. Only bodies, the status and the URL's path are read.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use crate::capture::{self, Capture, Traffic, is_model_request, parse_body, socket_exchanges};
use crate::json::{Fields, seconds_in};
use crate::{Format, decode};

pub const FORMAT: Format = Format {
    name: "har",
    description: "an HTTP archive (HAR)",
    recognises: |record| record["log"]["entries"].is_array(),
    reader: |log| Capture::reader(log, read),
    skimmer: Some(|log| Capture::reader(log, read)),
    ..Format::OF_OWN_PROGRAM
};

fn read(capture: &mut Capture, archive: Value, line: u32) -> Result<(), String> {
    let mut entries: Vec<_> = archive["log"].list("entries").iter().zip(1..).collect();
    // Some tools write entries as they finish, or in no order at all.
    let start = |entry: &Value| {
        entry
            .text("startedDateTime")?
            .parse::<jiff::Timestamp>()
            .ok()
    };
    if entries.iter().all(|(entry, _)| start(entry).is_some()) {
        entries.sort_by_cached_key(|(entry, _)| start(entry));
    }
    let mut has_requests = false;
    for (entry, number) in entries {
        let request = &entry["request"];
        let url = request.text("url");
        let body = body_in(&request["postData"]);
        if is_posted_to(request, capture::may_store) {
            let response = body_in(&entry["response"]["content"]).unwrap_or_default();
            let has_failed = entry["response"]["status"].as_i64() >= Some(300);
            if has_failed
                || capture.add_if_stored(url, body.as_ref().unwrap_or(&Value::Null), &response)
            {
                continue;
            }
        }
        match body {
            Some(body) if is_model_request(&body, url) => {
                has_requests = true;
                add_entry(capture, entry, body, line);
            }
            None if is_sent_to_a_model(request) => {
                let message = format!(
                    "entry {number} is a request to a model, but its body is missing or cut short; \
                    save the archive again with its content"
                );
                capture.report(line, message);
            }
            None if is_socket_to_a_model(entry) => {
                has_requests = true;
                add_socket(capture, entry, number, line);
            }
            _ => {}
        }
    }
    if has_requests {
        Ok(())
    } else {
        Err("this archive holds no request to a model".into())
    }
}

fn is_sent_to_a_model(request: &Value) -> bool {
    is_posted_to(request, capture::is_model_path)
}

fn is_socket_to_a_model(entry: &Value) -> bool {
    let url = entry["request"].text("url");
    !entry.list("_webSocketMessages").is_empty() && url.is_some_and(capture::is_model_path)
}

fn is_posted_to(request: &Value, fits: fn(&str) -> bool) -> bool {
    request["method"] == "POST" && request.text("url").is_some_and(fits)
}

fn add_entry(capture: &mut Capture, entry: &Value, request: Value, line: u32) {
    let response = body_in(&entry["response"]["content"]);
    let status = entry["response"]["status"].as_i64();
    // A status of 0 or less stands for a request that was broken off.
    let was_unanswered = status.is_some_and(|status| status <= 0) && response.is_none();
    if was_unanswered || status >= Some(300) {
        return;
    }
    let mut traffic = Traffic::new(request, response.unwrap_or_default(), line);
    traffic.url = entry["request"].text("url");
    traffic.call.time = seconds_in(&entry["startedDateTime"]);
    capture.add_traffic(traffic);
}

fn add_socket(capture: &mut Capture, entry: &Value, number: usize, line: u32) {
    let messages = entry.list("_webSocketMessages").iter();
    let messages = messages.filter_map(|it| parse_body(it.text("data")?.as_bytes()));
    let exchanges = socket_exchanges(messages);
    if exchanges.is_empty() {
        let message = format!(
            "entry {number} is a WebSocket to a model, but holds no request that ctxview reads; \
            have the program use HTTP"
        );
        capture.report(line, message);
    }
    for (request, events) in exchanges {
        capture.add_traffic(Traffic::new(request, events.into(), line));
    }
}

/// A body is text or base64, and then perhaps still compressed. Not every tool says which.
fn body_in(content: &Value) -> Option<Value> {
    let text = content.text("text")?;
    parse_body(text.as_bytes()).or_else(|| {
        let base64: String = text.split_ascii_whitespace().collect();
        let bytes = STANDARD.decode(base64).ok()?;
        let mut body = Vec::new();
        let content = decode::decoded(bytes.as_slice()).ok()?;
        content
            .take(decode::LONGEST_LINE)
            .read_to_end(&mut body)
            .ok()?;
        parse_body(&body)
    })
}
