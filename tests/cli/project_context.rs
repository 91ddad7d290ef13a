//! Project Context's captures.

use serde_json::{Value, json};

use crate::capture_threads::threads;
use crate::home::{Home, column, items, strings};

const SAMPLE: &str = include_str!("../fixtures/samples/project-context.jsonl");

#[test]
fn messages_with_content_are_read() {
    let home = Home::with(SAMPLE);

    let expected = [
        "system system System prompt",
        "system system System prompt",
        "system tool_definitions read",
        "user user",
        "assistant thinking",
        "assistant tool_calls read",
        "tool tool_results read",
    ];
    assert_eq!(home.report()["format"], "project-context");
    assert_eq!(home.labels(2), expected);
    assert_eq!(home.texts(2)[5..], [r#"{"filePath":"beds.txt"}"#, "4 m"]);
    assert_eq!(home.calls("reported_tokens"), json!([null, null, null]));
}

#[test]
fn messages_with_parts_are_read() {
    let blocks = &Home::with(SAMPLE).json("show log.jsonl#2 --call 1")["blocks"];

    assert_eq!(
        strings(blocks, "text")[3..],
        ["Is the pond full?", "", "Full."]
    );
    assert_eq!(items(&column(blocks, "tool_call_id"))[4..], ["c2", "c2"]);
}

#[test]
fn sessions_and_kinds_are_as_recorded() {
    let home = Home::with(SAMPLE);

    assert_eq!(
        threads(&home),
        [
            "#2: main",
            "#main: main main main",
            "#side<#main: side compaction"
        ]
    );
    assert_eq!(home.blocks(3)[3]["category"], "summary");
}

#[test]
fn a_record_of_another_schema_costs_only_itself() {
    let home = Home::with(format!(
        "{}\n{SAMPLE}",
        json!({"schema": "other", "messages": []})
    ));

    assert_eq!(column(&home.report()["problems"], "line"), json!([1]));
    assert_eq!(home.calls("prompt"), json!([1, 1, 2]));
}

#[test]
fn captures_are_found_in_their_usual_places() {
    let home = Home::empty();
    let record = SAMPLE.lines().nth(1).unwrap();
    home.write(
        ".local/share/project-context/captures/2026-03-01/captures.jsonl",
        record,
    );
    home.write("spool/2026-03-02/captures.jsonl", record);
    let found = |variables| {
        let listing: Value =
            serde_json::from_str(&home.run_with("list --json", variables).stdout).unwrap();
        items(&listing["sessions"]).len()
    };

    assert_eq!(found(&[]), 1);
    assert_eq!(found(&[("PROJECT_CONTEXT_SPOOL_DIR", "spool")]), 2);
}
