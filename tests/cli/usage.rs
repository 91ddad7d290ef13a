//! Which replies are calls, and how large the provider says they were.

use serde_json::{Value, json};

use crate::claude_log::{Log, text};
use crate::home::{Home, assert_says, column};

fn reported(usage: Value) -> Value {
    let mut log = Log::new();
    log.user("Hello")
        .reply(0, "Hi")
        .set(json!({"message": {"usage": usage}}));
    Home::with(log).calls("reported_tokens")
}

#[test]
fn cached_tokens_are_added_to_the_input() {
    let usage = json!({"input_tokens": 1, "cache_read_input_tokens": 900, "cache_creation_input_tokens": 50});
    assert_eq!(reported(usage), json!([951]));
}

#[test]
fn after_several_passes_the_size_is_that_of_the_last_message() {
    let passes = json!([
        {"type": "message", "input_tokens": 1000},
        {"type": "message", "input_tokens": 100, "cache_read_input_tokens": 1000},
        {"type": "advisor_message", "input_tokens": 7},
    ]);
    assert_eq!(
        reported(json!({"input_tokens": 2100, "iterations": passes})),
        json!([1100])
    );
}

#[test]
fn a_made_up_reply_is_history_and_an_error_is_not_even_that() {
    let synthetic = json!({"message": {"model": "<synthetic>"}});
    let mut log = Log::new();
    log.user("One")
        .reply(0, "Overloaded")
        .set(synthetic.clone())
        .set(json!({"isApiErrorMessage": true}));
    log.user("Two").reply(0, "No answer").set(synthetic);
    let home = Home::with(log.user("Three").reply(100, "Yes"));

    assert_eq!(home.calls("reported_tokens"), json!([100]));
    assert_eq!(home.texts(1), ["One", "Two", "No answer", "Three"]);
    assert_eq!(home.report()["problems"], json!([]));
}

#[test]
fn replies_with_zero_usage_are_no_calls_and_that_is_said_once() {
    let home = Home::with(
        Log::new()
            .user("One")
            .reply(0, "First")
            .user("Two")
            .reply(0, "Second"),
    );

    let report = home.report();
    assert_eq!(report["calls"], json!([]));
    assert_eq!(column(&report["problems"], "line"), json!([2]));
    assert_says(
        &home.run("report log.jsonl").stderr,
        "2 replies from here on report zero",
    );
}

#[test]
fn usage_that_comes_with_a_later_line_makes_the_whole_reply_a_call() {
    let mut log = Log::new();
    log.user("One")
        .reply_line("msg", 0, text("Well,"))
        .reply_line("msg", 100, text("yes"));
    let home = Home::with(log.user("Two").reply(200, "Second"));

    assert_eq!(home.calls("reported_tokens"), json!([100, 200]));
    assert_eq!(home.texts(2), ["One", "Well,", "yes", "Two"]);
    assert_eq!(home.report()["problems"], json!([]));
}

#[test]
fn the_wiped_usage_of_an_inherited_reply_is_no_problem() {
    let mut log = Log::new();
    log.user("One")
        .reply(0, "First")
        .set(json!({"requestSessionId": "another"}));
    let home = Home::with(log.user("Two").reply(200, "Second"));

    assert_eq!(home.texts(1), ["One", "First", "Two"]);
    assert_eq!(home.report()["problems"], json!([]));
}
