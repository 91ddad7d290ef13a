//! Claude Code's dumps of raw bodies: an index, and beside it a file for each request and response.

use ctxview_core::model::CallKind;
use serde_json::Value;

use crate::capture::{Capture, Traffic, id_in, is_model_request, parse_body};
use crate::json::Fields;
use crate::wire::time_of;
use crate::{Format, LogLocation};

pub const FORMAT: Format = Format {
    name: "raw-bodies",
    description: "the index of Claude Code's raw bodies",
    command_to_record: Some("claude"),
    recognises: |record| {
        record.text("request_file").is_some() && record.get("session_id").is_some()
    },
    reader: |log| Capture::reader(log, read),
    skimmer: Some(|log| Capture::reader(log, read)),
    ..Format::DEFAULTS
};

fn read(capture: &mut Capture, entry: Value, line: u32) -> Result<(), String> {
    let name = entry
        .text("request_file")
        .ok_or("no `request_file` here, so this record was skipped")?;
    let request = body_in(&capture.log, name)?;
    if !is_model_request(&request, None) {
        return Err(format!("{name} holds no request, so this call was skipped"));
    }
    let response = match entry
        .text("response_file")
        .map(|name| body_in(&capture.log, name))
    {
        Some(Ok(response)) => response,
        Some(Err(message)) => {
            capture.report(line, message);
            Value::Null
        }
        None => Value::Null,
    };
    let mut traffic = Traffic::new(request, response, line);
    traffic.call.model = entry.text("model").map(str::to_owned);
    traffic.call.response_id = id_in(&entry["message_id"]);
    traffic.hints.session = id_in(&entry["session_id"]);
    traffic.call.time = time_of(&entry);
    traffic.hints.kind = entry.text("query_source").and_then(kind_of);
    capture.add_traffic(traffic);
    Ok(())
}

/// Any other source is judged by its request.
fn kind_of(source: &str) -> Option<CallKind> {
    const SIDE_SOURCES: [&str; 3] = ["title", "suggestion", "summary"];
    if source == "compact" {
        return Some(CallKind::Compaction);
    }
    let is_side =
        !source.starts_with("agent:") && SIDE_SOURCES.iter().any(|word| source.contains(word));
    is_side.then_some(CallKind::Side)
}

/// An index may come from anyone, so it can name only files in its own folder.
fn body_in(log: &LogLocation, name: &str) -> Result<Value, String> {
    let is_plain = |sign: char| sign.is_ascii_alphanumeric() || "-_.".contains(sign);
    if name.is_empty() || name.starts_with('.') || !name.chars().all(is_plain) {
        return Err(
            "this record names a file outside the index's folder, which is not read".into(),
        );
    }
    let path = log.folder().join(name);
    log.files.follow(&path);
    let metadata = log.files.metadata(&path);
    if metadata.is_link {
        return Err(format!("{name} is a link, which is not followed"));
    }
    if !metadata.is_file {
        return Err(format!(
            "{name} is missing; copy the whole folder, not only its index"
        ));
    }
    let lines: Vec<_> = log.files.lines(&path).collect();
    parse_body(&lines.concat()).ok_or_else(|| format!("{name} is not valid JSON"))
}
