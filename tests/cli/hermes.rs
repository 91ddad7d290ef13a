use serde_json::json;

use crate::home::{Home, assert_says, column, items, native, strings};

const STORE: &str = include_str!("../fixtures/samples/hermes.sql");
const EXPORT: &str = include_str!("../fixtures/samples/hermes.jsonl");
/// The number of blocks that the system prompt is cut into.
const HEAD: usize = 9;

fn store(changes: &str) -> Home {
    let home = Home::empty();
    home.database(Home::LOG, &format!("{STORE}{changes}"));
    home
}

/// Log lines for calls at these seconds, two hours east of UTC. Each call's input is 1000 + its second.
fn log(seconds: &[u32]) -> String {
    let line = |at: &u32| {
        let time = format!(
            "2027-01-15 10:{:02}:{:02},900",
            (at - 1) / 60,
            (at - 1) % 60
        );
        format!(
            "{time} INFO [main] agent.conversation_loop: API call #1: model=gpt-5 in={} out=5 cache=900/1000 (90%)\n",
            1000 + at
        )
    };
    seconds.iter().map(line).collect()
}

#[test]
fn the_system_prompt_and_results_are_cut_into_their_parts() {
    let home = store("");
    let labels = home.labels(2);
    assert_eq!(labels[1], "system skills Skill list");
    assert_eq!(labels[3], "system environment Host");
    assert_eq!(
        labels[5..8],
        [
            "system instructions AGENTS.md",
            "system memory MEMORY.md",
            "system memory USER.md"
        ]
    );
    assert_eq!(
        labels[HEAD..],
        [
            "user user",
            "assistant assistant",
            "assistant tool_calls read_file",
            "tool tool_results read_file",
            "tool instructions beds/AGENTS.md"
        ]
    );
    assert_eq!(
        home.texts(2)[5],
        "## AGENTS.md\n\n## Water\nWater at dawn.\n\n"
    );
    assert_eq!(
        home.texts(2)[HEAD + 2],
        r#"{"limit":9,"path":"/garden/beds/\u00e9.txt"}"#
    );
}

#[test]
fn reasoning_is_sent_again_only_where_the_provider_asks_for_it() {
    let home = store("update sessions set model = 'deepseek-chat';");
    assert_eq!(home.texts(2)[HEAD + 1], "Start with the beds.");
}

#[test]
fn usage_is_joined_across_rotated_logs_with_cached_tokens_counted_once() {
    let home = store("");
    home.write("logs/agent.log.2", log(&[3, 6]));
    home.write(
        "logs/agent.log.1",
        log(&[22]) + log(&[23]).replace("main", "child").as_str(),
    );
    home.write("logs/agent.log", log(&[42, 52, 62]));
    assert_eq!(
        home.calls("reported_tokens"),
        json!([1003, 1006, 1022, 1042, 1052, 1062])
    );
    assert_eq!(home.report()["problems"], json!([]));
}

#[test]
fn lost_and_surplus_log_lines_shift_no_count() {
    let home = store("");
    assert_says(&home.report()["problems"].to_string(), "agent.log");
    home.write("logs/agent.log", log(&[22, 30, 42, 52, 62]));
    assert_eq!(
        home.calls("reported_tokens"),
        json!([null, null, 1022, 1042, 1052, 1062])
    );
    assert_says(&home.report()["problems"].to_string(), "2 of the calls");
}

#[test]
fn an_undone_turn_is_a_call_that_no_later_one_carries() {
    let home = store("");
    assert_eq!(home.texts(3).last().unwrap(), "Dig them up.");
    assert_eq!(home.texts(4)[HEAD + 5..], ["Leeks.", "And the pond?"]);
}

#[test]
fn a_compactions_copies_are_neither_calls_nor_new_blocks() {
    let home = store("");
    assert_eq!(home.calls("prompt"), json!([1, 1, 2, 3, 3, 3]));
    assert_eq!(home.ids(5)[..=HEAD], home.ids(1));
    assert_eq!(home.labels(5)[HEAD + 1], "assistant summary Summary");
    assert_eq!(home.texts(5).last().unwrap(), "[read_file] pond.txt");

    let calls = home.simulate("sliding-window", 99_999_999);
    let replayed = strings(&calls[4]["blocks"], "id");
    assert_eq!(replayed[..replayed.len() - 2], home.ids(4));
    assert_ne!(replayed.last(), home.ids(5).last());
}

#[test]
fn a_second_compaction_is_told_from_repeated_prompts_and_calls() {
    let home = store(
        "update messages set active = 0, compacted = 1 where active = 1 and session_id = 'main';
        insert into messages (session_id, role, content, timestamp, active, compacted) values
            ('main', 'user', '[CONTEXT COMPACTION] Again.', 1800000070, 1, 0),
            ('main', 'assistant', 'Leeks.', 1800000070, 1, 0),
            ('main', 'user', 'And the pond?', 1800000080, 1, 0);
        insert into messages select null, session_id, role, content, null, tool_calls, null, 1800000082, 1, 0
            from messages where id = 8;",
    );
    assert_eq!(home.calls("prompt"), json!([1, 1, 2, 3, 3, 3, 4]));
    assert_eq!(home.texts(5)[HEAD], "What grows here?");
    assert_eq!(
        home.texts(7)[HEAD..],
        ["[CONTEXT COMPACTION] Again.", "Leeks.", "And the pond?"]
    );
}

#[test]
fn what_was_added_to_a_prompt_is_a_block_of_its_own() {
    let home = store(
        "alter table messages add api_content;
        update messages set api_content = content || ' <memory-context>Frost</memory-context>' where id = 1;",
    );
    assert_eq!(
        home.labels(1)[HEAD..],
        ["user user", "user memory Recalled memory"]
    );
}

#[test]
fn a_branchs_copied_calls_are_inherited() {
    let home = store(
        r#"update sessions set model_config = '{"_branched_from": "x"}', api_call_count = 4 where id = 'main';"#,
    );
    assert_eq!(
        home.calls("inherited"),
        json!([true, true, false, false, false, false])
    );
}

#[test]
fn an_export_has_the_calls_since_the_compaction_and_says_so() {
    let (export, store) = (Home::with(EXPORT), store(""));
    assert_eq!(items(&export.report()["calls"]).len(), 2);
    assert_eq!(export.texts(2), store.texts(6));
    assert_says(&export.report()["problems"].to_string(), "state.db");
}

#[test]
fn sub_agents_are_listed_under_their_parent() {
    for (home, parent) in [
        (store(""), native("./log.jsonl#main")),
        (Home::with(EXPORT), native("./log.jsonl")),
    ] {
        let sessions = &home.json("list .")["sessions"];
        let child = items(sessions)
            .iter()
            .find(|session| session["title"] == "Search the shed.");
        assert_eq!(child.unwrap()["parent"], parent);
    }
}

#[test]
fn damaged_and_unknown_rows_cost_only_themselves() {
    let home = store(
        "update messages set tool_calls = '[{' where id = 2;
        update messages set role = 'session_meta' where id = 16;",
    );
    assert_eq!(items(&home.report()["calls"]).len(), 6);
    assert_says(&home.report()["problems"].to_string(), "row 2");
    assert_eq!(
        Home::with(format!("{{\"id\": \"to\n{EXPORT}")).report()["format"],
        "hermes"
    );
}

#[test]
fn every_home_and_profile_is_found() {
    let home = Home::empty();
    for folder in [
        ".hermes",
        ".hermes/profiles/work",
        "local/hermes",
        "elsewhere",
    ] {
        home.database(format!("{folder}/state.db"), STORE);
    }
    let run = home.run_with(
        "list --json",
        &[("HERMES_HOME", "elsewhere"), ("LOCALAPPDATA", "local")],
    );
    let list: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(
        column(&list["sessions"], "format"),
        json!(vec!["hermes"; 8])
    );
}
