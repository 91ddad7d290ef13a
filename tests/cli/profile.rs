//! `ctxview profile`, and the profile in exports and lessons.

use serde_json::{Value, json};

use crate::claude_log::{Log, OLDER_MODEL};
use crate::home::{Home, assert_says, column};

/// Three calls, of which the last reads nothing from the cache.
fn log_with_a_miss(reason: Value) -> Log {
    let usage = |read: u64, written: u64| {
        json!({"message": {"usage": {
            "output_tokens": 0, "cache_read_input_tokens": read, "cache_creation_input_tokens": written,
        }}})
    };
    let mut log = Log::new();
    log.model = OLDER_MODEL;
    log.user("Start").reply(0, "Ready").set(usage(0, 20_000));
    log.user("Go on").reply(0, "On").set(usage(20_000, 100));
    log.user("Again").reply(0, "Done").set(usage(0, 20_200));
    log.set(json!({"message": {"diagnostics": reason}}));
    log
}

fn recorded_miss() -> Log {
    log_with_a_miss(json!({"cache_miss_reason": {"type": "tools_changed"}}))
}

#[test]
fn a_miss_has_its_recorded_cause_or_else_is_unexplained() {
    let home = Home::with(recorded_miss());
    let miss = home.json("profile log.jsonl")["calls"][2]["cache_miss"].take();
    assert_eq!(
        json!([miss["tokens"], miss["cause"], miss["recorded"]]),
        json!([20_100, "tools_changed", true])
    );
    // A write costs $3.75 a million, and a read $0.30.
    assert!((miss["extra_cost"].as_f64().unwrap() - 0.0201 * 3.45).abs() < 1e-9);
    let printed = home.run("profile log.jsonl").stdout;
    assert_says(&printed, "as recorded because the tool definitions changed");

    let home = Home::with(log_with_a_miss(Value::Null));
    assert_says(
        &home.run("profile log.jsonl").stdout,
        "Cache miss, unexplained",
    );
}

#[test]
fn an_output_that_is_far_below_its_reply_is_marked_as_too_low() {
    let home = Home::with(Log::new().user("Write").reply(100, &" word".repeat(500)));
    assert_says(
        &home.run("profile log.jsonl").stdout,
        "≥1 written by the model",
    );
    let unrecorded = home.json("profile log.jsonl")["totals"]["unrecorded_output"].as_u64();
    assert!(unrecorded >= Some(499), "{unrecorded:?}");
}

#[test]
fn a_frozen_session_keeps_its_profile() {
    let home = Home::with(recorded_miss());
    home.json("export log.jsonl --format lesson --text none -o frozen.ctxlesson");
    let [log, frozen] =
        ["log.jsonl", "frozen.ctxlesson"].map(|it| home.json(&format!("profile {it}")));
    assert_eq!(log["totals"], frozen["totals"]);
    assert_eq!(log["calls"], frozen["calls"]);
    assert_eq!(
        column(&log["by_prompt"], "sent"),
        column(&frozen["by_prompt"], "sent")
    );
}

#[test]
fn every_grouping_adds_up_to_the_total() {
    let home = Home::with(recorded_miss());
    for reference in ["log.jsonl", "lesson:out-of-room", "lesson:mcp"] {
        let profile = home.json(&format!("profile {reference}"));
        for by in ["file", "block", "tool", "server", "category", "prompt"] {
            let key = format!("by_{by}");
            let rows = [&profile[&key], &profile["rest"][&key]].into_iter();
            let rows = rows.filter_map(Value::as_array).flatten();
            let sum: i64 = rows.map(|row| row["sent"].as_i64().unwrap()).sum();
            assert_eq!(sum, profile["totals"]["sent"], "{reference} by {by}");
        }
    }
}

#[test]
fn without_usage_there_are_no_zeros_and_simulated_usage_says_so() {
    let home = Home::empty();
    let plain = home.run("profile lesson:fix-the-bug").stdout;
    assert_says(&plain, "records no usage");
    assert!(!plain.contains('$'), "{plain}");

    let simulated = home.json("profile lesson:the-bill");
    assert_eq!(simulated["totals"]["cost_source"], "simulated");
    assert_eq!(simulated["calls"][9]["cache_miss"]["cause"], "expired");
    assert_says(
        &home.run("profile lesson:the-bill").stdout,
        "Simulated: these calls were never made",
    );
}

#[test]
fn the_profile_is_exported_as_a_figure_and_as_tables() {
    let home = Home::with(recorded_miss());
    for (format, expected) in [
        ("svg", "60,300"),
        ("csv", "Prompt 2"),
        ("json", "tools_changed"),
    ] {
        home.json(&format!(
            "export log.jsonl --view profile --by prompt --format {format} -o out.{format}"
        ));
        assert_says(
            &std::fs::read_to_string(home.path(format!("out.{format}"))).unwrap(),
            expected,
        );
    }
}
