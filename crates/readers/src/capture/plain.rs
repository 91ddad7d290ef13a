//! Plain captures: request bodies, bare or as `{"request": …}` with a response or usage.

use std::borrow::Cow;

use ctxview_core::model::Usage;
use serde_json::Value;

use super::http::{claude_session, has_error};
use super::{Capture, Traffic, is_model_request, parse_body, stream};
use crate::json::{Fields, seconds_in};
use crate::wire::tokens_in;
use crate::{Format, LogLocation};

pub const FORMAT: Format = Format {
    name: "capture",
    description: "a capture of Anthropic, OpenAI or Gemini request bodies",
    recognises: |record| is_model_request(&request_in(record), url_in(record)),
    reader: |log| Capture::new(log, read),
    skimmer: Some(|log| Capture::new(log, read)),
    ..Format::DEFAULTS
};

/// Proxies often wrap a request or a response as `{"body": …}`, parsed or as text.
fn body_of(value: &Value) -> Cow<'_, Value> {
    match &value["body"] {
        Value::String(text) => Cow::Owned(parse_body(text.as_bytes()).unwrap_or_default()),
        body @ (Value::Object(_) | Value::Array(_)) => Cow::Borrowed(body),
        _ => Cow::Borrowed(value),
    }
}

fn request_in(record: &Value) -> Cow<'_, Value> {
    body_of(record.get("request").unwrap_or(record))
}

fn url_in(record: &Value) -> Option<&str> {
    let url = [&record["request"], record]
        .into_iter()
        .find_map(|holder| holder.first_of(&["url", "path"]));
    url?.as_str()
}

fn failed(record: &Value) -> bool {
    let response = &record["response"];
    let status = response
        .first_of(&["status", "status_code"])
        .or(record.first_of(&["status", "status_code"]));
    let is_null = |key| record.get(key).is_some_and(Value::is_null);
    let was_unanswered = is_null("response_id") && is_null("input_tokens") && response.is_null();
    has_error(record) || was_unanswered || status.and_then(Value::as_u64) >= Some(400)
}

/// Claude Code's dump of one request, which its index lists. On the wire, `betas` is a header.
fn is_dumped_body(record: &Value) -> bool {
    record["betas"].is_array() && claude_session(record).is_some()
}

fn read(capture: &mut Capture, record: Value, line: u32) -> Result<(), String> {
    let (request, url) = (request_in(&record), url_in(&record));
    if !is_model_request(&request, url) {
        return Err(
            "no request body with `messages`, `input` or `contents` here, so this record was skipped"
                .into(),
        );
    }
    if failed(&record) {
        return Ok(());
    }
    let response = match &record["response"] {
        Value::String(text) if stream::is_stream(text) => stream::assemble(text),
        response => body_of(response).into_owned(),
    };
    let mut traffic = Traffic::new(request.into_owned(), response, line);
    traffic.url = url;
    traffic.usage = record.first_of(&["usage", "usageMetadata"]);
    traffic.call.model = record.text("model").map(str::to_owned);
    traffic.call.response_id = record.text("response_id").map(str::to_owned);
    traffic.call.usage = tokens_in(&record["input_tokens"]).map(Usage::of_input);
    traffic.call.time = seconds_in(&record["timestamp"]);
    let has_index = |log: &LogLocation| {
        log.files
            .metadata(&log.folder().join("index.jsonl"))
            .is_file
    };
    capture.is_unlisted = line == 1 && is_dumped_body(&record) && has_index(&capture.log);
    capture.add_traffic(traffic);
    Ok(())
}
