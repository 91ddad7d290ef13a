//! A capture may hold several conversations, their sub-agents, and calls beside them.

use serde_json::{Value, json};

use crate::claude_log::{message, read_call, tool, tool_result};
use crate::home::{Home, column, items, json_lines, strings};

/// The turns are the person's and the model's by turns.
fn chat(system: &str, turns: &[&str]) -> Value {
    let roles = ["user", "assistant"].into_iter().cycle();
    let turn = |(role, text)| json!({"role": role, "content": text});
    json!({"system": system, "messages": roles.zip(turns).map(turn).collect::<Vec<_>>()})
}

fn agent(system: &str, messages: &[Value]) -> Value {
    json!({"system": system, "tools": [tool("Read")], "messages": messages})
}

fn user(text: &str) -> Value {
    json!({"role": "user", "content": text})
}

/// Each listed thread as `#id<#parent: the kinds of its calls`, sorted.
pub fn threads(home: &Home) -> Vec<String> {
    let id = |reference: &Value| {
        let reference = reference.as_str()?;
        Some(format!(
            "#{}",
            reference.rsplit_once('#').map_or("main", |(_, id)| id)
        ))
    };
    let describe = |session: &Value| {
        let report = home.json(&format!("report {}", session["ref"].as_str().unwrap()));
        let kinds = items(&report["calls"])
            .iter()
            .map(|call| call["kind"].as_str().unwrap_or("main"));
        let parent = id(&session["parent"])
            .map(|id| format!("<{id}"))
            .unwrap_or_default();
        format!(
            "{}{parent}: {}",
            id(&session["ref"]).unwrap(),
            kinds.collect::<Vec<_>>().join(" ")
        )
    };
    let mut threads: Vec<_> = items(&home.json("list .")["sessions"])
        .iter()
        .map(describe)
        .collect();
    threads.sort();
    threads
}

fn threads_of(records: &[Value]) -> Vec<String> {
    threads(&Home::with(json_lines(records)))
}

/// The categories that the last call would have sent had nothing been evicted.
fn uncompacted(home: &Home) -> Vec<String> {
    let calls = home.simulate("sliding-window", 99_999_999);
    strings(&items(&calls).last().unwrap()["blocks"], "category")
}

#[test]
fn interleaved_conversations_are_told_apart() {
    let home = Home::with(json_lines(&[
        chat("Be brief.", &["Name a herb"]),
        chat("Be brief.", &["Name a fish"]),
        chat("Be brief.", &["Name a herb", "OK", "go on"]),
        chat("Be brief.", &["Name a fish", "OK", "go on"]),
        chat(
            "Be brief.",
            &["Name a herb", "OK", "go on", "Sage", "Thanks"],
        ),
    ]));

    assert_eq!(threads(&home), ["#2: main main", "#main: main main main"]);
    let mut titles = strings(&home.json("list .")["sessions"], "title");
    titles.sort();
    assert_eq!(titles, ["Name a fish", "Name a herb"]);
}

#[test]
fn a_sliding_history_and_changing_passages_stay_one_thread() {
    let records = [
        chat("Passage: apples", &["one"]),
        chat("Passage: pears", &["one", "A", "two"]),
        chat(
            "Passage: plums",
            &["two", "B", "Summarize our conversation"],
        ),
    ];
    assert_eq!(threads_of(&records), ["#main: main main main"]);
}

#[test]
fn a_sub_agent_is_under_its_parent_with_or_without_responses() {
    let task = json!({"type": "tool_use", "id": "t1", "name": "Task", "input": {"prompt": "Count the tulips"}});
    let first = agent("Lead.", &[user("Survey the garden")]);
    let helper = agent("Lead.", &[user("Task: Count the tulips")]);
    let answered = json!({"request": first, "response": {"content": [task]}});
    let history = [
        user("Survey the garden"),
        message("assistant", &[task]),
        message("user", &[tool_result("t1", "12")]),
    ];

    assert_eq!(
        threads_of(&[answered, helper.clone()]),
        ["#2<#main: main", "#main: main"]
    );
    assert_eq!(
        threads_of(&[first, helper, agent("Lead.", &history)]),
        ["#2<#main: main", "#main: main main"]
    );
}

#[test]
fn recorded_thread_ids_outrank_shared_text() {
    let request = |thread: &str, parent: Option<&str>| {
        let metadata = json!({"thread_id": thread, "x-codex-parent-thread-id": parent});
        json!({"model": "gpt-5", "input": "Look", "client_metadata": metadata})
    };
    let records = [
        request("a", None),
        request("b", Some("a")),
        request("a", None),
    ];
    assert_eq!(threads_of(&records), ["#2<#main: main", "#main: main main"]);
}

#[test]
fn titles_routing_and_counts_are_side_calls() {
    let work = agent("Work.", &[user("Weed the beds")]);
    let records = [
        chat("Give this conversation a title.", &["Weed the beds"]),
        work.clone(),
        chat("Pick a model.", &["Weed the beds"]),
        json!({"request": work, "response": {"input_tokens": 31}}),
        json!({"url": "/v1/messages/count_tokens?beta=true", "request": work}),
        chat("Be brief.", &["Suggest a title for my poem"]),
    ];
    assert_eq!(
        threads_of(&records),
        [
            "#2: main",
            "#main: main",
            "#side<#main: side side side side"
        ]
    );
    assert_eq!(threads_of(&records[..1]), ["#main: side"]);
}

#[test]
fn only_the_persons_words_in_a_side_request_count_as_typed() {
    let first = "Weed the beds";
    let main_call = || chat("Work.", &[first]);
    let origins_of = |records: &[Value]| {
        let home = Home::with(json_lines(records));
        let blocks = &home.json("show log.jsonl#side --call 1")["blocks"];
        let prompts = items(blocks).iter().filter(|it| it["category"] == "user");
        json!(prompts.map(|it| &it["origin"]).collect::<Vec<_>>())
    };
    let origins_in = |side_request: Value| origins_of(&[main_call(), side_request]);
    let after_reply = |prompt| chat("Work.", &[first, "Done.", prompt]);
    for prompt in [
        "You MUST summarize the conversation above.",
        "[SUGGESTION MODE: guess]",
    ] {
        assert_eq!(
            origins_in(after_reply(prompt)),
            json!(["typed", "injected"])
        );
    }
    let title = |prompt| chat("You are a title generator.", &[prompt]);
    assert_eq!(
        origins_in(title("Name this: Weed the beds")),
        json!(["injected"])
    );
    assert_eq!(origins_in(title(first)), json!(["typed"]));
    // A title may be asked for before the main call that brings the prompt.
    assert_eq!(origins_of(&[title(first), main_call()]), json!(["typed"]));
    assert_eq!(origins_in(title("Water the roses")), json!(["typed"]));
    let count = json!({"url": "/v1/messages/count_tokens", "request": after_reply("Water")});
    assert_eq!(origins_in(count), json!(["typed", "typed"]));
}

#[test]
fn a_conversation_goes_on_across_a_compaction() {
    let summary = "The beds were read, and nothing else happened.";
    let history = [
        user("Look"),
        message("assistant", &[read_call("t1", "beds.txt")]),
        message("user", &[tool_result("t1", "4 m")]),
        user("You MUST summarize the conversation above."),
    ];
    let home = Home::with(json_lines(&[
        agent("Work.", &history[..1]),
        json!({"request": agent("Work.", &history), "response": summary}),
        agent("Work.", &[user(&format!("Notes: {summary}"))]),
    ]));

    assert_eq!(
        threads(&home),
        ["#main: main main", "#side<#main: compaction"]
    );
    assert_eq!(home.calls("prompt"), json!([1, 1]));
    assert_eq!(home.ids(2)[..2], home.ids(1)[..2]);
    assert_eq!(home.blocks(2)[2]["category"], "summary");
    assert_eq!(
        uncompacted(&home)[2..],
        ["user", "tool_calls", "tool_results"]
    );
}

#[test]
fn a_summary_that_no_captured_call_wrote_keeps_the_thread() {
    let after = agent(
        "Work.",
        &[user("Summary so far: we looked."), user("Go on")],
    );
    assert_eq!(
        threads_of(&[agent("Work.", &[user("Look")]), after]),
        ["#main: main main"]
    );
}

#[test]
fn a_compaction_after_a_rewind_is_undone_along_its_own_branch() {
    let home = Home::with(json_lines(&[
        chat("Work.", &["one"]),
        chat("Work.", &["one", "A", "wrong"]),
        chat("Work.", &["one", "A", "right"]),
        chat("Work.", &["<conversation-checkpoint>So far.", "B", "three"]),
    ]));

    let calls = home.simulate("sliding-window", 99_999_999);
    assert_eq!(
        column(&calls[3]["blocks"], "id"),
        json!(["b1", "b2", "b3", "b5", "b7", "b8"])
    );
}

#[test]
fn a_cleared_result_stands_for_the_original() {
    let with_result = |text| {
        let call = message("assistant", &[read_call("t1", "beds.txt")]);
        agent(
            "Work.",
            &[
                user("Look"),
                call,
                message("user", &[tool_result("t1", text)]),
            ],
        )
    };
    let home = Home::with(json_lines(&[
        with_result("4 m by 1 m"),
        with_result("[gone]"),
    ]));

    assert_eq!(home.texts(2)[4], "[gone]");
    let calls = home.simulate("sliding-window", 99_999_999);
    assert_eq!(strings(&calls[1]["blocks"], "id"), home.ids(1));
}
