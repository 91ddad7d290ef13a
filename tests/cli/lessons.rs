use serde_json::{Value, json};

use crate::home::{Home, assert_says, column, items};

fn lesson() -> Value {
    json!({
        "ctxview_lesson": 1, "title": "Tea", "model": "gpt-4o", "window": 1000,
        "blocks": [
            {"id": "rules", "role": "user", "category": "instructions", "text": ["Be", "brief"]},
            {"id": "ask", "role": "user", "category": "user", "text": "Tea?", "tokens": 77},
            {"id": "answer", "role": "assistant", "category": "assistant", "text": "Yes"},
            {"id": "again", "role": "user", "category": "user", "text": "Milk?"},
            {"id": "summary", "role": "user", "category": "summary", "text": "Tea it is"},
        ],
        "calls": [
            {"add": ["rules", "ask"], "reply": ["answer"], "reported_tokens": 500},
            {"remove": ["rules"], "add": ["again"]},
            {"blocks": ["rules", "summary"], "compaction": true},
        ],
        "steps": [{"call": 1, "caption": "A question", "highlight": ["ask"]}],
    })
}

#[test]
fn calls_add_remove_and_replace_blocks() {
    let home = Home::with(format!("{:#}", lesson()));

    assert_eq!(home.texts(1), ["Be\nbrief", "Tea?"]);
    assert_eq!(home.texts(2), ["Tea?", "Yes", "Milk?"]);
    assert_eq!(home.texts(3), ["Be\nbrief", "Tea it is"]);
    assert_eq!(home.calls("prompt"), json!([1, 2, 2]));
    assert_eq!(home.calls("compacted"), json!([false, false, true]));
    assert_eq!(
        column(&home.blocks(1), "evidence"),
        json!(["declared", "declared"])
    );
}

#[test]
fn stored_counts_replace_ours() {
    let home = Home::with(lesson());

    assert_eq!(column(&home.blocks(1), "tokens"), json!([3, 77]));
    assert_eq!(home.calls("tokens")[0], 500);
    assert_eq!(home.calls("limit")[0]["window"], 1000);
}

#[test]
fn a_damaged_or_newer_lesson_says_what_is_wrong() {
    let faults = [
        ("/ctxview_lesson", json!(2), "install a newer ctxview"),
        ("/blocks/1/category", json!("gossip"), "blocks[1].category"),
        (
            "/blocks/1/id",
            json!("rules"),
            "two blocks have the id `rules`",
        ),
        ("/calls/1/add", json!(["nothing"]), "call 2 names `nothing`"),
        ("/calls/1/add", json!(["ask"]), "call 2 holds a block twice"),
        ("/steps/0/call", json!(4), "step 1 is at call 4"),
    ];
    for (place, value, cause) in faults {
        let mut lesson = lesson();
        *lesson.pointer_mut(place).unwrap() = value;
        let run = Home::with(format!("{lesson:#}")).run("report log.jsonl");
        assert_eq!(run.status, 1);
        assert_says(&run.stderr, cause);
    }
}

#[test]
fn a_syntax_error_is_reported_with_its_line() {
    let text = format!("{:#}", lesson()).replace("\"Tea\",", "\"Tea\"");
    let run = Home::with(text).run("report log.jsonl");

    assert_eq!(run.status, 1);
    assert_says(&run.stderr, "line 4: not valid JSON");
}

#[test]
fn the_bundled_lesson_needs_no_file() {
    let report = Home::empty().json("report lesson:fix-the-bug");

    assert_eq!(report["format"], "lesson");
    assert_eq!(report["problems"], json!([]));
    assert!(!items(&report["calls"]).is_empty());
}
