//! The context windows that a log records.

use ctxview_core::model::{Thread, Tokens};
use serde_json::Value;

use crate::json::Fields;
use crate::wire::tokens_in;

/// The log names a window in the output of `/context`, and as `[1m]` after a model's name.
pub fn note_windows(thread: &mut Thread, record: &Value) {
    let context = &record["contextUsage"];
    if let (Some(model), Some(window)) =
        (context.text("model"), tokens_in(&context["raw_max_tokens"]))
    {
        thread
            .recorded_windows
            .insert(model.trim_end_matches("[1m]").to_owned(), window);
    }
    let billed = record["modelUsage"]
        .as_object()
        .into_iter()
        .flat_map(|models| models.keys().map(String::as_str));
    let named = [
        record["attachment"]["identity"].text("modelId"),
        record.text("requestedModel"),
    ];
    for model in named
        .into_iter()
        .flatten()
        .chain(billed)
        .filter_map(|model| model.strip_suffix("[1m]"))
    {
        thread
            .recorded_windows
            .entry(model.to_owned())
            .or_insert(Tokens(1_000_000));
    }
}
