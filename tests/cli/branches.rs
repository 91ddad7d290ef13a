//! Rewinds, forks and parallel tool calls, which all branch the chain of rows.

use serde_json::json;

use crate::claude_log::{Log, read_call};
use crate::home::{Home, column};

#[test]
fn a_rewound_turn_is_a_call_but_no_longer_history() {
    let mut log = Log::new();
    let kept = log.user("One").reply(100, "First").here();
    log.user("Wrong turn").reply(200, "Abandoned");
    let home = Home::with(log.go_to(&kept).user("Right turn").reply(190, "Better"));

    assert_eq!(home.texts(2), ["One", "First", "Wrong turn"]);
    assert_eq!(home.texts(3), ["One", "First", "Right turn"]);
    assert_eq!(home.ids(3)[..2], home.ids(2)[..2]);
    assert_eq!(home.calls("follows"), json!([null, 1, 1]));
    assert_eq!(home.calls("prompt"), json!([1, 2, 3]));
}

#[test]
fn parallel_calls_are_one_reply_and_keep_all_their_results() {
    let mut log = Log::new();
    let first = log
        .user("Look")
        .reply_line("msg", 100, read_call("t1", "a"))
        .here();
    log.reply_line("msg", 100, read_call("t2", "b"))
        .result("t2", "B");
    let home = Home::with(log.go_to(&first).result("t1", "A").reply(200, "Seen"));

    assert_eq!(home.calls("reported_tokens"), json!([100, 200]));
    assert_eq!(
        column(&home.blocks(2), "tool_call_id"),
        json!([null, "t1", "t2", "t2", "t1"])
    );
    assert_eq!(home.calls("follows"), json!([null, 1]));
}

#[test]
fn a_result_between_the_lines_of_a_reply_goes_after_them() {
    let mut log = Log::new();
    log.user("Look")
        .reply_line("msg", 100, read_call("t1", "a"))
        .result("t1", "A");
    log.reply_line("msg", 100, read_call("t2", "b"))
        .result("t2", "B");
    let home = Home::with(log.reply(200, "Seen"));

    assert_eq!(
        column(&home.blocks(2), "tool_call_id"),
        json!([null, "t1", "t2", "t1", "t2"])
    );
}

#[test]
fn a_fork_that_marks_its_copies_needs_no_original() {
    let mut original = Log::new();
    original
        .user("One")
        .reply(100, "First")
        .set(json!({"requestSessionId": "main"}));
    let mut fork = original.fork("fork");
    fork.user("Two")
        .reply(200, "Second")
        .set(json!({"requestSessionId": "fork"}));

    assert_eq!(Home::with(fork).calls("inherited"), json!([true, false]));
}

#[test]
fn a_fork_without_marks_is_told_from_the_original_beside_it() {
    let mut original = Log::new();
    original.user("One").reply(100, "First");
    let mut fork = original.fork("fork");
    fork.record(json!({"type": "mode"}))
        .user("Two")
        .reply(200, "Second");
    original.user("Other").reply(210, "Earlier than the fork's");
    let home = Home::with(fork);
    home.write("original.jsonl", original);

    assert_eq!(home.calls("inherited"), json!([true, false]));
    let calls = &home.json("report original.jsonl")["calls"];
    assert_eq!(column(calls, "inherited"), json!([false, false]));
}

#[test]
fn a_copy_of_the_file_is_not_a_fork() {
    let mut log = Log::new();
    let home = Home::with(log.user("One").reply(100, "First"));
    home.write("backup.jsonl", log);

    assert_eq!(home.calls("inherited"), json!([false]));
}
