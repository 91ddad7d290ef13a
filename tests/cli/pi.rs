use serde_json::{Value, json};

use crate::home::{Home, assert_says, column, items, json_lines, strings};

const SAMPLE: &str = include_str!("../fixtures/samples/pi.jsonl");

/// A session in which entry n has the id `en`, and follows the one before unless it says otherwise.
fn session(entries: impl IntoIterator<Item = Value>) -> Home {
    let header = json!({"type": "session", "version": 3, "id": "s", "cwd": "/lab", "timestamp": "2026-03-01T10:00:00Z"});
    let mut records = vec![header];
    for (mut entry, number) in entries.into_iter().zip(1..) {
        entry["id"] = json!(format!("e{number}"));
        if entry.get("parentId").is_none() {
            entry["parentId"] = json!((number > 1).then(|| format!("e{}", number - 1)));
        }
        records.push(entry);
    }
    Home::with(json_lines(&records))
}

fn message(message: Value) -> Value {
    json!({"type": "message", "message": message})
}

fn user(text: &str) -> Value {
    message(json!({"role": "user", "content": text}))
}

fn reply(input: u64, content: Value) -> Value {
    message(
        json!({"role": "assistant", "content": content, "usage": {"input": input},
        "api": "anthropic-messages", "provider": "anthropic", "model": "claude-opus-5"}),
    )
}

fn with(mut entry: Value, field: &str, value: &str) -> Value {
    entry["message"][field] = json!(value);
    entry
}

fn read(input: u64, id: &str) -> Value {
    reply(
        input,
        json!([{"type": "toolCall", "id": id, "name": "read", "arguments": {}}]),
    )
}

fn result(id: &str, text: &str) -> Value {
    message(
        json!({"role": "toolResult", "toolCallId": id, "content": [{"type": "text", "text": text}]}),
    )
}

fn replayed(home: &Home, call: usize, field: &str) -> Vec<String> {
    strings(
        &home.simulate("sliding-window", 1_000_000)[call - 1]["blocks"],
        field,
    )
}

#[test]
fn the_head_is_split_into_its_parts() {
    let home = Home::with(SAMPLE);

    assert_eq!(
        home.labels(2),
        [
            "system system System prompt",
            "system instructions ~/AGENTS.md",
            "system instructions AGENTS.md",
            "system skills Skill list",
            "system environment Working folder",
            "system tool_definitions read",
            "system tool_definitions subagent",
            "user user",
            "assistant thinking",
            "assistant tool_calls read",
            "user tool_results read",
        ]
    );
    assert_eq!(home.texts(2)[10], "row 1: 12\nrow 2: 30");
}

#[test]
fn cached_tokens_are_added_and_abandoned_calls_count() {
    let home = Home::with(SAMPLE);

    assert_eq!(
        home.calls("reported_tokens"),
        json!([400, 450, 470, 500, 540, 430])
    );
    assert_eq!(home.calls("prompt"), json!([1, 1, 2, 3, 3, 4]));
    assert_eq!(home.texts(4)[11], "42 pears.");
    assert_says(
        &home.texts(4)[12],
        "<summary>\nThere are no plums.</summary>",
    );
    assert_eq!(home.texts(4)[13..], ["Count the apples."]);
    assert_eq!(replayed(&home, 4, "id"), home.ids(4));
}

#[test]
fn a_compaction_keeps_the_head_and_can_be_undone() {
    let home = Home::with(SAMPLE);

    assert_eq!(home.ids(6)[..7], home.ids(1)[..7]);
    assert_says(
        &home.texts(6)[7],
        "<summary>\n42 pears, no plums.\n</summary>",
    );
    assert_eq!(home.texts(6)[8..], ["7 apples.", "Add them up."]);
    assert_eq!(
        replayed(&home, 6, "id"),
        [&home.ids(5)[..], &home.ids(6)[8..]].concat()
    );
}

#[test]
fn sub_agents_and_side_requests_are_listed_under_the_session() {
    let home = Home::with(SAMPLE);
    let sessions = home.json("list .")["sessions"].take();

    assert_eq!(items(&sessions).len(), 3);
    for (id, tokens) in [("agent-1", json!([120])), ("side", json!([90, 200]))] {
        let is_it = |session: &&Value| session["ref"].as_str().unwrap().ends_with(id);
        let listed = items(&sessions).iter().find(is_it).unwrap();
        assert!(listed["parent"].as_str().unwrap().ends_with(Home::LOG));
        assert_eq!(listed["is_beside"], id == "side");
        let calls = &home.json(&format!("report {}#{id}", Home::LOG))["calls"];
        assert_eq!(column(calls, "reported_tokens"), tokens);
    }
}

#[test]
fn a_fork_is_complete_and_its_copies_are_inherited() {
    let fork = SAMPLE.replacen(
        r#""timestamp":"2026-03-01T10:00:00Z","cwd":"/home/ada/orchard""#,
        r#""timestamp":"2026-03-01T10:00:14Z","cwd":"C:\\my-lab","parentSession":"parent.jsonl""#,
        1,
    );
    let home = Home::with(fork);
    home.write("parent.jsonl", SAMPLE);

    assert_eq!(
        home.calls("inherited"),
        json!([true, true, true, true, true, false])
    );
    assert_eq!(
        home.calls("compacted"),
        json!([false, false, false, false, false, true])
    );
    assert_says(&home.json("list .").to_string(), r"C:\\my-lab");
}

#[test]
fn repeated_entries_count_once() {
    let home = Home::with(SAMPLE.repeat(2));

    assert_eq!(home.calls("call"), json!([1, 2, 3, 4, 5, 6]));
    assert_eq!(items(&home.json("list .")["sessions"]).len(), 3);
}

#[test]
fn a_branch_drops_the_results_and_patches_of_the_one_that_it_leaves() {
    let branch_from = |parent: &str, text| {
        let mut entry = user(text);
        entry["parentId"] = json!(parent);
        entry
    };
    let home = session([
        user("Look"),
        read(10, "t"),
        result("t", "Seen"),
        reply(20, json!("Done")),
        branch_from("e2", "Stop"),
        reply(30, json!("Stopped")),
        message(json!({"role": "system", "content": "Be brief"})),
        user("Again"),
        reply(40, json!("Yes")),
        branch_from("e6", "Instead"),
        reply(50, json!("No")),
    ]);
    let stopped = ["Look", "{}", "No result provided", "Stop"];
    assert_eq!(home.texts(3), stopped);
    assert_eq!(
        home.texts(5),
        [&stopped[..], &["Stopped", "Instead"]].concat()
    );
    assert_eq!(home.calls("follows"), json!([null, 1, 1, 3, 3]));
}

#[test]
fn a_damaged_line_costs_only_itself() {
    let damaged = SAMPLE
        .replacen("orchard\",", "", 1)
        .replace(r#""content":"Count the apples."}}"#, "");
    let home = Home::with(damaged);

    assert_eq!(column(&home.report()["problems"], "line"), json!([1, 10]));
    assert_eq!(home.ids(4)[..11], home.ids(2));
}

#[test]
fn version_1_names_kept_entries_by_index() {
    let home = Home::with(json_lines(&[
        json!({"type": "session", "id": "s", "cwd": "/lab", "timestamp": "2025-11-01T10:00:00Z"}),
        user("One"),
        reply(10, json!("First")),
        user("Two"),
        json!({"type": "compaction", "summary": "So far", "firstKeptEntryIndex": 3}),
        message(json!({"role": "hookMessage", "content": "From a hook"})),
        reply(20, json!("Second")),
    ]));

    assert_eq!(home.texts(2)[1..], ["Two", "From a hook"]);
    assert_eq!(home.calls("missing")[0][0], "system_prompt");
}

#[test]
fn a_result_that_was_compacted_at_once_comes_back_in_a_simulation() {
    let compaction = json!({"type": "compaction", "summary": "So far", "firstKeptEntryId": "e4"});
    let home = session([
        user("Look"),
        read(10, "t"),
        result("t", "x"),
        compaction,
        reply(5, json!("Done")),
    ]);

    assert_eq!(home.labels(2), ["user summary"]);
    assert_eq!(
        replayed(&home, 2, "category"),
        ["user", "tool_calls", "tool_results"]
    );
}

#[test]
fn the_model_decides_where_a_patch_goes() {
    let system = |rules, tools| {
        message(json!({"role": "system", "sections": {"rules": rules}, "toolsAdded": tools}))
    };
    let thinking = json!([{"type": "thinking", "thinking": "Hm", "thinkingSignature": "s"}]);
    let home = session([
        system("Old", json!([{"name": "a"}])),
        user("One"),
        reply(10, thinking),
        system("New", json!([{"name": "b"}])),
        user("Two"),
        reply(20, json!("Fine")),
        user("Three"),
        with(reply(30, json!("Done")), "model", "claude-sonnet-4-5"),
    ]);

    let (a, b) = (r#"{"name":"a"}"#, r#"{"name":"b"}"#);
    let update = "Updated system prompt section \"rules\":\n\nNew";
    assert_eq!(home.texts(2), ["Old", a, "One", "Hm", "Two", update, b]);
    assert_eq!(home.texts(3), ["New", a, b, "One", "Two", "Fine", "Three"]);
}

#[test]
fn context_edits_hide_or_replace_their_target() {
    let edit = |target, replacement| json!({"type": "context_edit", "targetId": target, "replacement": replacement});
    let home = session([
        user("Look"),
        read(10, "t"),
        result("t", "Long"),
        reply(20, json!("Seen")),
        edit("e3", json!(null)),
        edit("e3", json!({"content": "Short"})),
        edit("e4", json!(null)),
        json!({"type": "something_new"}),
        user("Again"),
        reply(15, json!("Done")),
    ]);

    assert_eq!(home.texts(2), ["Look", "{}", "Long"]);
    assert_eq!(home.texts(3), ["Look", "{}", "Short", "Again"]);
    assert_eq!(replayed(&home, 3, "id")[..3], home.ids(2));
}

#[test]
fn broken_replies_are_not_sent_back_and_count_only_with_usage() {
    let home = session([
        user("Go"),
        with(reply(0, json!([])), "stopReason", "error"),
        with(reply(10, json!("Half")), "stopReason", "aborted"),
        read(11, "t"),
        user("Stop"),
        reply(20, json!("Stopped")),
    ]);

    assert_eq!(home.calls("reported_tokens"), json!([10, 11, 20]));
    assert_eq!(home.texts(3), ["Go", "{}", "No result provided", "Stop"]);
}

#[test]
fn shell_commands_skills_and_images_travel_as_the_users() {
    let shell = |hidden| {
        message(
            json!({"role": "bashExecution", "command": "make", "exitCode": 2, "excludeFromContext": hidden}),
        )
    };
    let skill = "<skill name=\"tidy\" location=\"/s\">\nSweep.\n</skill>";
    let home = session([
        shell(false),
        shell(true),
        user(&format!("{skill}\n\nNow")),
        message(json!({"role": "user", "content": [{"type": "image", "data": "AAAA"}]})),
        reply(10, json!("Done")),
    ]);

    let ran = "Ran `make`\n(no output)\n\nCommand exited with code 2";
    assert_eq!(home.texts(1), [ran, skill, "Now", ""]);
    assert_eq!(home.labels(1)[1..3], ["user skills tidy", "user user"]);
}

#[test]
fn sessions_are_found_in_the_usual_places() {
    let home = Home::empty();
    home.write(".pi/agent/settings.json", r#"{"sessionDir": "~/set"}"#);
    for folder in [
        ".pi/agent/sessions/--lab--",
        "agent/sessions",
        "moved",
        "set",
    ] {
        home.write(format!("{folder}/s.jsonl"), SAMPLE);
    }
    let variables = [
        ("PI_CODING_AGENT_DIR", "agent"),
        ("PI_CODING_AGENT_SESSION_DIR", "moved"),
    ];
    let listing = home.run_with("list --json", &variables).stdout;

    assert_eq!(listing.matches("How many pears?").count(), 4);
}
