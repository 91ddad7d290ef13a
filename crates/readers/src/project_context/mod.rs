//! Project Context's `captures.jsonl`: each request of OpenCode 2, before the provider's encoding.

mod messages;

use std::path::PathBuf;

use ctxview_core::model::{Call, CallKind};
use serde_json::{Value, json};

use crate::capture::{Capture, Exchange, Hints};
use crate::json::{Fields, seconds_in};
use crate::wire::tokens_in;
use crate::{Format, Places};

const SCHEMA: &str = "project_context.opencode_capture.v2";

pub const FORMAT: Format = Format {
    name: "project-context",
    description: "a Project Context capture",
    command_to_record: Some("opencode"),
    recognises: |record| record["schema"] == SCHEMA,
    reader: |log| Capture::reader(log, read),
    skimmer: Some(|log| Capture::reader(log, read)),
    usual_places,
    ..Format::DEFAULTS
};

fn usual_places(places: &Places) -> Vec<PathBuf> {
    let default = places.home.join(".local/share/project-context/captures");
    let spool = (places.variable)("PROJECT_CONTEXT_SPOOL_DIR");
    spool.into_iter().chain([default]).collect()
}

fn read(capture: &mut Capture, mut record: Value, line: u32) -> Result<(), String> {
    if record["schema"] != SCHEMA || !record["messages"].is_array() {
        return Err(format!(
            "not a {SCHEMA} record with `messages`, so it was skipped"
        ));
    }
    let body = &json!({
        "system": record.take_field("system"),
        "messages": record.take_field("messages"),
        "tools": record.take_field("tools"),
        "options": record.take_field("options"),
    });
    let reserve = body["options"].first_of(&["maxTokens", "maxOutputTokens"]);
    let mut call = Call {
        model: record["model"].text("id").map(str::to_owned),
        line: Some(line),
        time: seconds_in(&record["captured_at"]),
        reply_reserve: reserve.and_then(tokens_in),
        ..Call::default()
    };
    call.form = Some(crate::wire::form::measure(body));
    let hints = Hints {
        kind: record.text("request_kind").map(kind_named),
        thread: record.text("session_id").map(str::to_owned),
        window: tokens_in(&record["model_limits"]["context"]).filter(|window| window.0 > 0),
        ..Hints::default()
    };
    capture.add(Exchange {
        call,
        request: messages::request_blocks(body),
        reply: Vec::new(),
        hints,
    });
    Ok(())
}

fn kind_named(name: &str) -> CallKind {
    match name {
        "context" => CallKind::Main,
        "compaction" => CallKind::Compaction,
        _ => CallKind::Side,
    }
}
