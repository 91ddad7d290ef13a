use serde_json::{Value, json};

use crate::claude_log::Log;
use crate::home::{Home, column, items, native, strings};

fn parent() -> Log {
    let mut log = Log::new();
    log.user("Delegate").reply(100, "Delegating");
    log
}

fn agent(id: &str, task: &str) -> Log {
    let mut log = Log::new();
    log.user(task)
        .reply(40, "Found")
        .set_on_all(json!({"isSidechain": true, "agentId": id}));
    log
}

fn titled<'a>(sessions: &'a Value, title: &str) -> &'a Value {
    items(sessions)
        .iter()
        .find(|session| session["title"] == title)
        .unwrap()
}

#[test]
fn inline_sub_agents_are_threads_of_their_own() {
    let side = json!({"isSidechain": true});
    let mut log = parent();
    let main = log.here();
    let first = log.start_chain().user("Search").set(side.clone()).here();
    log.start_chain()
        .user("Review")
        .set(side.clone())
        .reply(50, "Fine")
        .set(side.clone());
    log.go_to(&first).reply(40, "Found").set(side);
    let home = Home::with(log.go_to(&main).user("Go on").reply(200, "Done"));

    assert_eq!(home.texts(2), ["Delegate", "Delegating", "Go on"]);
    let sessions = &home.json("list .")["sessions"];
    for (task, tokens) in [("Search", 40), ("Review", 50)] {
        let thread = titled(sessions, task);
        let reference = thread["ref"].as_str().unwrap();
        assert_eq!(thread["parent"], native("./log.jsonl"));
        let calls = &home.json(&format!("report {reference}"))["calls"];
        assert_eq!(column(calls, "reported_tokens"), json!([tokens]));
        assert_eq!(
            strings(&home.json(&format!("show {reference}"))["blocks"], "text"),
            [task]
        );
    }
}

#[test]
fn a_sub_agents_file_is_listed_under_its_parent_wherever_it_is_kept() {
    for folder in [".", "./main/subagents", "./main/subagents/workflows/w1"] {
        let home = Home::with(parent());
        let path = native(&format!("{folder}/agent-a1.jsonl"));
        home.write(&path, agent("a1", "Search"));
        home.write(
            format!("{folder}/agent-a1.meta.json"),
            r#"{"toolUseId": "t1"}"#,
        );

        let listing = home.json("list .");
        assert_eq!(items(&listing["sessions"]).len(), 2);
        assert_eq!(listing["problems"], json!([]));
        let thread = titled(&listing["sessions"], "Search");
        assert_eq!(
            (&thread["ref"], &thread["parent"]),
            (&json!(path), &json!(native("./log.jsonl")))
        );
        let calls = &home.json(&format!("report {path}"))["calls"];
        assert_eq!(column(calls, "reported_tokens"), json!([40]));
    }
}

#[test]
fn a_nested_sub_agent_is_listed_under_the_one_that_started_it() {
    let mut outer = agent("a1", "Search");
    outer
        .read(60, "t1", "x")
        .result("t1", "Report")
        .set(json!({"toolUseResult": {"agentId": "a2"}}));
    outer.set_on_all(json!({"isSidechain": true, "agentId": "a1"}));
    let home = Home::with(parent());
    home.write("main/subagents/agent-a1.jsonl", outer);
    home.write("main/subagents/agent-a2.jsonl", agent("a2", "Dig deeper"));

    let sessions = &home.json("list .")["sessions"];
    assert_eq!(
        titled(sessions, "Dig deeper")["parent"],
        titled(sessions, "Search")["ref"]
    );
    assert_eq!(titled(sessions, "Search")["parent"], native("./log.jsonl"));
}

#[test]
fn without_a_folder_the_usual_place_is_listed_by_the_latest_titles() {
    let mut log = parent();
    log.record(json!({"type": "ai-title", "aiTitle": "Old"}));
    log.record(json!({"type": "ai-title", "aiTitle": "New"}));
    let home = Home::with(parent());
    home.write(".claude/projects/-lab/main.jsonl", log);

    let sessions = &home.json("list")["sessions"];
    assert_eq!(strings(sessions, "title"), ["New"]);
    assert_eq!(strings(sessions, "project"), ["/lab"]);
}

#[test]
fn a_lesson_keeps_the_sub_agents_and_what_passed_between_them_without_any_text() {
    let task = json!({"type": "tool_use", "id": "t1", "name": "Task", "input": {"prompt": "Search the orchard"}});
    let mut log = Log::new();
    log.user("Delegate").reply_line("m1", 100, task);
    let home = Home::with(log.result("t1", "Found").reply(200, "Done"));
    home.write(
        "log/subagents/agent-a.jsonl",
        agent("a", "Search the orchard"),
    );
    home.json("export log.jsonl --format lesson -o frozen.json");

    let agents = |reference| {
        column(
            &home.json(&format!("profile {reference}"))["agents"],
            "totals",
        )
    };
    assert_eq!(items(&agents("log.jsonl")).len(), 1);
    assert_eq!(agents("frozen.json"), agents("log.jsonl"));
    let text = std::fs::read_to_string(home.path("frozen.json")).unwrap();
    assert!(!text.contains("orchard"));
    let frozen: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(
        frozen["sessions"][0]["frozen"],
        json!({"went_in": "b2", "came_back": "b3"})
    );
}

#[test]
fn a_summary_or_a_suggestion_that_is_logged_as_a_sub_agent_is_a_side_request() {
    let summary = "Your task is to create a detailed summary of the work.";
    for (id, prompt, kind) in [
        ("acompact-1", summary, "compaction"),
        ("aprompt_suggestion-1", "[SUGGESTION MODE: guess]", "side"),
        ("a1", summary, "main"),
    ] {
        let home = Home::with(parent());
        let file = format!("log/subagents/agent-{id}.jsonl");
        let mut log = parent();
        log.user(prompt)
            .reply(140, "Here it is")
            .set_on_all(json!({"isSidechain": true, "agentId": id}));
        home.write(&file, log);

        let calls = &home.json(&format!("report {file}"))["calls"];
        assert_eq!(strings(calls, "kind"), ["main", kind]);
        let listed = &home.json("list log/subagents")["sessions"][0];
        assert_eq!(listed["is_beside"], kind != "main");
        let blocks = &home.json(&format!("show {file} --call 2"))["blocks"];
        let origins = strings(blocks, "origin");
        let expected = if kind == "main" { "typed" } else { "injected" };
        assert_eq!(origins[0], "typed");
        assert_eq!(origins.last().unwrap(), expected);
    }
}
