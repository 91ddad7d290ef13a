use serde_json::{Value, json};

use crate::home::{Home, assert_says, column, items, json_lines, strings};

const SAMPLE: &str = include_str!("../fixtures/samples/gemini-cli.jsonl");
const OLDER: &str = include_str!("../fixtures/samples/gemini-cli.older.json");

fn user(id: &str, text: &str) -> Value {
    json!({"id": id, "type": "user", "content": [{"text": text}]})
}

fn reply(id: &str, tokens: u64) -> Value {
    json!({"id": id, "type": "gemini", "content": "Yes", "tokens": {"input": tokens}})
}

fn reading(id: &str, tokens: u64) -> Value {
    let mut reply = reply(id, tokens);
    reply["toolCalls"] = json!([{"id": "c1", "name": "read", "args": {}}]);
    reply
}

fn result(id: &str, output: &str) -> Value {
    let response = json!({"id": "c1", "name": "read", "response": {"output": output}});
    json!({"id": id, "type": "user", "content": [{"functionResponse": response}]})
}

fn whole_branch(home: &Home, call: usize, field: &str) -> Vec<String> {
    strings(
        &home.simulate("sliding-window", 1_000_000)[call - 1]["blocks"],
        field,
    )
}

#[test]
fn a_reply_that_is_logged_three_times_is_one_call() {
    let home = Home::with(SAMPLE);

    assert_eq!(
        home.calls("reported_tokens"),
        json!([900, 980, 1000, 1001, 950])
    );
    assert_eq!(
        home.labels(2),
        [
            "user environment Environment",
            "user instructions GEMINI.md",
            "user user",
            "assistant tool_calls read_file",
            "user tool_results read_file",
            "user instructions beans/GEMINI.md",
        ]
    );
    assert_eq!(home.blocks(2)[4]["tool_call_id"], "c1");
}

#[test]
fn a_rewind_drops_the_abandoned_turn_from_later_calls_only() {
    let home = Home::with(SAMPLE);

    assert_eq!(home.texts(3)[6..], ["Forty grams.", "And leeks?"]);
    assert_eq!(home.texts(4)[6..], ["Forty grams.", "And peas?"]);
}

#[test]
fn copies_keep_their_ids_through_a_compaction_which_can_be_undone() {
    let home = Home::with(SAMPLE);

    assert_eq!(
        home.calls("compacted"),
        json!([false, false, false, false, true])
    );
    assert_eq!(home.calls("prompt"), json!([1, 1, 2, 3, 4]));
    let (before, after) = (home.ids(4), home.ids(5));
    assert_eq!(home.labels(5)[2], "user summary Summary");
    assert_eq!(after[4], before[7]);
    assert_eq!(
        whole_branch(&home, 5, "id"),
        [&before[..], &after[5..]].concat()
    );
}

#[test]
fn a_result_that_was_compacted_before_any_call_carried_it_comes_back() {
    let agreed = json!({"id": "ok", "type": "gemini", "content": "Got it. Thanks for the additional context!"});
    let home = Home::with(json_lines(&[
        user("u1", "Go"),
        reading("g1", 10),
        result("u2", "long"),
        json!({"$set": {"messages": [user("s", "Untagged summary"), agreed]}}),
        reply("g2", 8),
    ]));

    assert_eq!(
        home.labels(2),
        ["user summary Summary", "assistant summary Acknowledgement"]
    );
    assert_eq!(
        whole_branch(&home, 2, "category"),
        ["user", "assistant", "tool_calls", "tool_results"]
    );
}

#[test]
fn a_masked_result_stands_for_the_whole_one() {
    let home = Home::with(json_lines(&[
        user("u1", "Go"),
        reading("g1", 10),
        result("u2", "long"),
        reply("g2", 20),
        json!({"$patch": result("u2", "masked")}),
        reply("g3", 15),
    ]));

    assert_eq!((&*home.texts(2)[3], &*home.texts(3)[3]), ("long", "masked"));
    assert_eq!(whole_branch(&home, 3, "id")[..4], home.ids(2));
}

#[test]
fn messages_can_be_reordered_and_an_unknown_rewind_clears_them_all() {
    let home = Home::with(json_lines(&[
        user("a", "A"),
        user("b", "B"),
        json!({"$patch": {"orderIds": ["a", "a", "lost"]}}),
        reply("g1", 10),
        json!({"$rewindTo": "lost"}),
        user("c", "C"),
        reply("g2", 5),
    ]));

    assert_eq!(home.texts(1), ["B", "A"]);
    assert_eq!(home.texts(2), ["C"]);
}

#[test]
fn referenced_files_are_not_part_of_the_prompt() {
    let parts = [
        "See @a.txt",
        "\n--- Content from referenced files ---",
        "\nContent from @a.txt:\n",
        "beans",
        "\n--- End of content ---",
    ];
    let prompt =
        json!({"id": "u", "type": "user", "content": parts.map(|text| json!({"text": text}))});
    let home = Home::with(json_lines(&[prompt, reply("g", 10)]));

    assert_eq!(home.labels(1)[0], "user user");
    assert_eq!(home.labels(1)[3], "user retrieval a.txt");
}

#[test]
fn the_older_document_has_its_results_only_beside_the_calls() {
    let home = Home::with(OLDER);

    assert_eq!(home.calls("reported_tokens"), json!([900, 950, 970, 1010]));
    assert_eq!(
        home.texts(2),
        [
            "How many beans are left?",
            "I will look.",
            r#"{"file_path":"beans.txt"}"#,
            "40 g"
        ]
    );
}

#[test]
fn a_damaged_header_costs_only_itself() {
    let home = Home::with(SAMPLE.replacen("\"projectHash\"", "oops", 1));

    assert_eq!(items(&home.calls("call")).len(), 5);
    assert_eq!(column(&home.report()["problems"], "line"), json!([1]));
}

#[test]
fn both_layouts_and_sub_agents_are_found_in_the_usual_places() {
    let home = Home::empty();
    let header = |id: &str| json!({"sessionId": id, "projectHash": "0a"});
    let mut spawn = reading("g", 10);
    spawn["toolCalls"][0]["agentId"] = json!("child");
    home.write(
        ".gemini/tmp/lab/chats/session-1.jsonl",
        json_lines(&[header("main"), user("u", "Delegate"), spawn]),
    );
    home.write(
        ".gemini/tmp/lab/chats/main/child.jsonl",
        json_lines(&[header("child"), user("u", "Task"), reply("g", 5)]),
    );
    home.write("other/.gemini/tmp/lab/chats/session-2.json", OLDER);
    home.write(".cache/.gemini/tmp/lab/chats/session-3.jsonl", SAMPLE);

    let run = home.run_with("list --json", &[("GEMINI_CLI_HOME", "other")]);
    let listing: Value = serde_json::from_str(&run.stdout).unwrap();
    let sessions = items(&listing["sessions"]);
    assert_eq!(sessions.len(), 4);
    let child = sessions.iter().find(|session| session["title"] == "Task");
    assert_says(
        child.unwrap()["parent"].as_str().unwrap(),
        "session-1.jsonl",
    );
}
