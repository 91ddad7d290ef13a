use serde_json::{Value, json};

use crate::home::{Home, assert_says, column, items, strings};

const STORE: &str = include_str!("../fixtures/samples/opencode.sql");
const EXPORT: &str = include_str!("../fixtures/samples/opencode.json");

fn store(changes: &str) -> Home {
    let home = Home::empty();
    home.database(Home::LOG, &format!("{STORE}{changes}"));
    home
}

fn set(message: &str, field: &str, value: Value) -> String {
    format!(
        "update message set data = json_set(data, '$.{field}', json('{value}')) where id = '{message}';"
    )
}

#[test]
fn usage_counts_once_and_includes_the_cache() {
    let home = store("");
    assert_eq!(
        home.calls("reported_tokens"),
        json!([123, 223, 323, 423, 73, 523])
    );
    assert_eq!(home.calls("prompt"), json!([1, 1, 1, 2, 2, 2]));
    assert_eq!(home.calls("kind")[4], "compaction");
}

#[test]
fn a_nested_instruction_file_is_a_block_of_its_own() {
    assert_eq!(
        store("").labels(2),
        [
            "user user",
            "assistant thinking",
            "assistant tool_calls read",
            "tool tool_results read",
            "tool instructions beds/AGENTS.md"
        ]
    );
}

#[test]
fn a_result_is_cleared_only_in_calls_after_the_pruning() {
    let home = store("");
    assert_eq!(home.texts(3)[6], "1: lilies");
    assert_eq!(
        home.texts(4)[6..],
        [
            "[Old tool result content cleared]",
            "Leeks and lilies.",
            "And the shed?"
        ]
    );
}

#[test]
fn the_kept_tail_is_sent_after_the_summary() {
    let home = store("");
    let texts = home.texts(6);
    assert_eq!(texts[..2], ["What did we do so far?", "Leeks, lilies."]);
    assert_eq!(
        texts[3..],
        ["1: a rake", "Continue if you have next steps."]
    );

    let calls = home.simulate("sliding-window", 99_999_999);
    let mut whole = [&home.ids(3)[..], &home.ids(4)[7..], &home.ids(6)[2..4]].concat();
    // The provider drops the first turn's thinking.
    whole.remove(1);
    assert_eq!(strings(&calls[5]["blocks"], "id"), whole);
}

#[test]
fn a_failed_summary_changes_nothing() {
    let home = store(&set("msg_08", "error", json!({"name": "APIError"})));
    assert_eq!(home.texts(6)[0], "What grows here?");
}

#[test]
fn a_failed_request_is_no_call_but_an_aborted_reply_is_sent_again() {
    let ending = |name| {
        set("msg_04", "error", json!({"name": name})) + set("msg_04", "tokens", json!({})).as_str()
    };
    let reply = "Leeks and lilies.".to_owned();
    let failed = store(&ending("APIError"));
    assert_eq!(
        failed.calls("reported_tokens"),
        json!([123, 223, 423, 73, 523])
    );
    assert!(!failed.texts(3).contains(&reply));
    assert!(
        store(&ending("MessageAbortedError"))
            .texts(4)
            .contains(&reply)
    );
}

#[test]
fn a_command_that_the_person_ran_is_no_call() {
    let no_steps = "delete from part where message_id = 'msg_03' and data like '%step-%';";
    let home = store(&(set("msg_03", "tokens", json!({"input": 0})) + no_steps));
    assert_eq!(
        home.calls("reported_tokens"),
        json!([123, 323, 423, 73, 523])
    );
    assert_eq!(home.texts(2)[6], "1: lilies");
}

#[test]
fn each_step_of_a_message_is_a_call() {
    let home = store(
        "update part set message_id = 'msg_02' where message_id = 'msg_03'; delete from message where id = 'msg_03';",
    );
    assert_eq!(home.report()["calls"], store("").report()["calls"]);
}

#[test]
fn a_forks_copied_calls_are_inherited() {
    let home = store("update session set time_created = 45;");
    assert_eq!(
        home.calls("inherited"),
        json!([true, true, true, false, false, false])
    );
}

#[test]
fn an_export_agrees_with_its_database() {
    let (export, store) = (Home::with(EXPORT), store(""));
    assert_eq!(export.report()["format"], "opencode");
    assert_eq!(export.calls("categories"), store.calls("categories"));
    assert_eq!(export.texts(6), store.texts(6));
}

#[test]
fn the_older_folders_are_read_and_missed() {
    let export: Value = serde_json::from_str(EXPORT).unwrap();
    let home = Home::empty();
    let storage = ".local/share/opencode/storage";
    let session = format!("{storage}/session/garden/ses_main.json");
    home.write(&session, format!("{:#}", export["info"]));
    assert_says(
        &home.run(&format!("report {session}")).stderr,
        "opencode export",
    );

    let id = |record: &Value| record["id"].as_str().unwrap().to_owned();
    for message in items(&export["messages"]) {
        let name = id(&message["info"]);
        home.write(
            format!("{storage}/message/ses_main/{name}.json"),
            &message["info"],
        );
        for part in items(&message["parts"]) {
            home.write(format!("{storage}/part/{name}/{}.json", id(part)), part);
        }
    }
    let calls = &home.json(&format!("report {session}"))["calls"];
    assert_eq!(column(calls, "categories"), store("").calls("categories"));
    assert_eq!(strings(&home.json("list")["sessions"], "title"), ["Garden"]);
}

#[test]
fn a_damaged_row_costs_only_itself() {
    let home = store(
        r#"update part set data = '{"type": "te' where id = 'prt_03';
        insert into part values ('prt_00', 'msg_01', 'ses_main', '{"type": "novelty"}');
        update part set data = '{"type": "text", "text": "cut \ud83e"}' where id = 'prt_01';"#,
    );
    assert_eq!(home.texts(1), ["cut \u{fffd}"]);
    assert_eq!(home.labels(2)[1], "assistant tool_calls read");
    assert_says(&home.report()["problems"].to_string(), "prt_03");
}

#[test]
fn databases_are_found_with_sub_agents_under_their_parents() {
    let home = Home::empty();
    for name in [
        "data/opencode/opencode.db",
        "data/opencode/opencode-dev.db",
        "own.db",
    ] {
        home.database(name, STORE);
    }
    let run = home.run_with(
        "list --json",
        &[("XDG_DATA_HOME", "data"), ("OPENCODE_DB", "own.db")],
    );
    let list: Value = serde_json::from_str(&run.stdout).unwrap();
    let sessions = items(&list["sessions"]);
    assert_eq!(sessions.len(), 6);
    for child in sessions
        .iter()
        .filter(|session| session["title"] != "Garden")
    {
        assert_eq!(
            child["parent"],
            child["ref"]
                .as_str()
                .unwrap()
                .replace("ses_child", "ses_main")
        );
    }
}
