//! Plain captures: request bodies, bare or as `{"request": …}` with a response or usage, and message lists.

use std::borrow::Cow;

use ctxview_core::model::Missing;
use serde_json::Value;

use super::held::id_in;
use super::http::{claude_session, has_error, is_model_path};
use super::lists::{is_list, lacks_its_tools};
use super::{Capture, Traffic, is_model_request, parse_body, stream};
use crate::json::Fields;
use crate::wire::{time_of, usage};
use crate::{Format, LogLocation};

pub const FORMAT: Format = Format {
    name: "capture",
    description: "a capture of Anthropic, OpenAI, Gemini or Ollama request bodies",
    recognises: |record| is_list(record) || is_model_request(&request_in(record), url_in(record)),
    reader: |log| Capture::reader(log, read),
    skimmer: Some(|log| Capture::reader(log, read)),
    ..Format::OF_OWN_PROGRAM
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

/// A text that is no response is the reply itself.
fn response_in(record: &Value) -> Value {
    let response = &record["response"];
    let Value::String(text) = response else {
        return body_of(response).into_owned();
    };
    let is_response = |body: &Value| {
        let has_reply = body.first_of(&["choices", "candidates", "done"]).is_some();
        has_reply || usage::of(body).is_some() || stream::is_stream(text)
    };
    let parsed = parse_body(text.as_bytes()).filter(is_response);
    parsed.unwrap_or_else(|| response.clone())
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

/// A proxy also logs what asks for no reply, such as a list of models.
fn is_other_traffic(record: &Value) -> bool {
    let holders = [&record["request"], record];
    let method = holders.into_iter().find_map(|holder| holder.text("method"));
    let is_fetch = method.is_some_and(|method| !method.eq_ignore_ascii_case("POST"));
    is_fetch || url_in(record).is_some_and(|url| !is_model_path(url))
}

/// Claude Code's dump of one request, which its index lists. On the wire, `betas` is a header.
fn is_dumped_body(record: &Value) -> bool {
    record["betas"].is_array() && claude_session(record).is_some()
}

fn read(capture: &mut Capture, record: Value, line: u32) -> Result<(), String> {
    // Among requests, one that ends in the model's words is a request too.
    if is_list(&record) && (record.is_array() || !capture.has_requests) {
        capture.add_list(&record, line);
        return Ok(());
    }
    let (request, url) = (request_in(&record), url_in(&record));
    let response = response_in(&record);
    if capture.add_if_stored(url, &request, &response) {
        return Ok(());
    }
    if !is_model_request(&request, url) {
        if is_other_traffic(&record) {
            return Ok(());
        }
        return Err(
            "no request body with `messages`, `input` or `contents` here, so this record was skipped"
                .into(),
        );
    }
    if failed(&record) {
        return Ok(());
    }
    let mut traffic = Traffic::new(request.into_owned(), response, line);
    traffic.url = url;
    traffic.call.model = record.text("model").map(str::to_owned);
    traffic.call.response_id = id_in(&record["response_id"]);
    traffic.call.usage = usage::of(&record);
    traffic
        .call
        .missing
        .extend(lacks_its_tools(&record).then_some(Missing::ToolDefinitions));
    traffic.cost = usage::cost_in(&record);
    let holders = [&record, &record["request"], &record["response"]];
    traffic.call.time = holders.into_iter().find_map(time_of);
    let has_index = |log: &LogLocation| {
        log.files
            .metadata(&log.folder().join("index.jsonl"))
            .is_file
    };
    capture.is_unlisted = line == 1 && is_dumped_body(&record) && has_index(&capture.log);
    capture.add_traffic(traffic);
    Ok(())
}
