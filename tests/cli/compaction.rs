use serde_json::json;

use crate::claude_log::Log;
use crate::home::{Home, strings};

/// The second reply survives the compaction, and the skill list is attached again.
fn compacted_log() -> Log {
    let skills = json!({"type": "skill_listing"});
    let mut log = Log::new();
    log.user("One")
        .render(skills.clone(), "- tidy")
        .reply(100, "First");
    log.user("Two").reply(200, "Second");
    let preserved = log.here();
    log.compact("So far: two things", &[&preserved])
        .render(skills, "- tidy");
    log.user("Three").reply(80, "Third");
    log
}

#[test]
fn preserved_rows_stand_after_the_summary() {
    let home = Home::with(compacted_log());

    assert_eq!(
        home.texts(3),
        ["So far: two things", "Second", "Three", "- tidy"]
    );
    assert_eq!(home.blocks(3)[0]["category"], "summary");
    assert_eq!(home.blocks(3)[3]["origin"], "reloaded");
    assert_eq!(home.calls("compacted"), json!([false, false, true]));
    assert_eq!(home.calls("prompt"), json!([1, 2, 3]));
}

#[test]
fn a_preserved_block_keeps_its_id_and_its_prompt() {
    let mut log = Log::new();
    let call = log.user("Look").read(100, "t1", "/lab/a.py").here();
    let result = log.result("t1", "x = 1").here();
    log.read(200, "t2", "/lab/b.py").result("t2", "y = 2");
    let home = Home::with(log.compact("So far", &[&call, &result]).reply(90, "Done"));

    assert_eq!(home.ids(3)[1..], home.ids(2)[1..]);
    assert_eq!(home.calls("prompt"), json!([1, 1, 1]));
}

#[test]
fn a_simulation_undoes_the_compaction() {
    let home = Home::with(compacted_log());
    let (before, after) = (home.ids(2), home.ids(3));

    let simulated = strings(
        &home.simulate("sliding-window", 1_000_000)[2]["blocks"],
        "id",
    );
    assert_eq!(simulated, [&before[..], &after[1..3]].concat());
}

#[test]
fn a_result_that_was_compacted_before_any_call_carried_it_comes_back_too() {
    let mut log = Log::new();
    log.user("Look")
        .read(100, "t1", "/lab/a.py")
        .result("t1", "x = 1");
    let home = Home::with(log.compact("So far", &[]).reply(90, "Done"));

    assert_eq!(home.texts(2), ["So far"]);
    let simulated = strings(
        &home.simulate("sliding-window", 1_000_000)[1]["blocks"],
        "category",
    );
    assert_eq!(simulated, ["user", "tool_calls", "tool_results"]);
}

#[test]
fn rows_that_are_written_again_count_once() {
    let log = compacted_log();
    let home = Home::with(format!("{log}{log}"));

    assert_eq!(home.calls("reported_tokens"), json!([100, 200, 80]));
}
