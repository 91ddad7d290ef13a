//! Claude Code's dumps of raw bodies.

use serde_json::{Value, json};

use crate::home::{Home, assert_says, column, json_lines, strings};

fn entry(name: &str) -> Value {
    json!({"session_id": "s1", "query_source": "sdk", "message_id": format!("msg_{name}"),
           "request_file": format!("{name}.request.json"), "response_file": format!("{name}.response.json")})
}

fn dump(index: &[Value]) -> Home {
    let home = Home::with(json_lines(index));
    let turns = [("user", "Look"), ("assistant", "Seen"), ("user", "More")];
    let turns = turns.map(|(role, text)| json!({"role": role, "content": text}));
    for (name, length) in [("a", 1), ("b", 3)] {
        let metadata = json!({"user_id": r#"{"session_id":"s1"}"#});
        let request = json!({"betas": [], "metadata": metadata, "messages": turns[..length]});
        home.write(format!("{name}.request.json"), request);
        let usage = json!({"input_tokens": length, "cache_read_input_tokens": 100});
        home.write(
            format!("{name}.response.json"),
            json!({"content": "Seen", "usage": usage}),
        );
    }
    home
}

#[test]
fn the_index_opens_as_the_session() {
    let home = dump(&[entry("a"), entry("b")]);

    assert_eq!(home.report()["format"], "raw-bodies");
    assert_eq!(home.calls("reported_tokens"), json!([101, 103]));
    assert_eq!(home.calls("response_id"), json!(["msg_a", "msg_b"]));
    assert_eq!(home.texts(2), ["Look", "Seen", "More"]);
}

#[test]
fn a_request_is_not_listed_beside_its_index_but_opens_alone() {
    let home = dump(&[entry("a"), entry("b")]);

    std::fs::rename(home.path(Home::LOG), home.path("index.jsonl")).unwrap();
    assert_eq!(
        column(&home.json("list .")["sessions"], "format"),
        json!(["raw-bodies"])
    );
    let blocks = &home.json("show a.request.json --call 1")["blocks"];
    assert_eq!(strings(blocks, "text"), ["Look"]);
}

#[test]
fn a_missing_file_is_named_and_costs_only_itself() {
    let home = dump(&[entry("a"), entry("lost"), entry("b")]);
    std::fs::remove_file(home.path("a.response.json")).unwrap();

    assert_eq!(home.calls("reported_tokens"), json!([null, 103]));
    let problems = home.report()["problems"].to_string();
    assert_says(&problems, "a.response.json is missing");
    assert_says(&problems, "lost.request.json is missing");
}

#[test]
fn only_files_in_the_index_s_folder_are_read() {
    let home = dump(&[]);
    let absolute = home.path("b").display().to_string();
    home.write(
        "inner/index.jsonl",
        json_lines(&[entry("../b"), entry(&absolute), entry("a")]),
    );
    std::fs::copy(
        home.path("a.request.json"),
        home.path("inner/a.request.json"),
    )
    .unwrap();

    let report = home.json("report inner/index.jsonl");
    assert_eq!(column(&report["calls"], "response_id"), json!(["msg_a"]));
    assert_says(
        &report["problems"].to_string(),
        "outside the index's folder",
    );
}

#[test]
fn the_source_of_a_request_gives_its_kind() {
    let mut compaction = entry("b");
    compaction["query_source"] = json!("compact");
    let home = dump(&[entry("a"), compaction]);

    assert_eq!(
        column(&home.json("report log.jsonl#side")["calls"], "kind"),
        json!(["compaction"])
    );
}
