use serde_json::{Value, json};

use crate::home::{Home, assert_says, column, items, json_lines, strings};

const SAMPLE: &str = include_str!("../fixtures/samples/copilot.jsonl");

/// A log in which event n has the id `en`.
fn log<const N: usize>(events: [(&str, Value); N]) -> Home {
    let record =
        |((kind, data), number)| json!({"type": kind, "data": data, "id": format!("e{number}")});
    let records: Vec<_> = events.into_iter().zip(1..).map(record).collect();
    Home::with(json_lines(&records))
}

type Event = (&'static str, Value);

fn user(text: &str) -> Event {
    ("user.message", json!({"content": text}))
}

fn reply(text: &str) -> Event {
    ("assistant.message", json!({"content": text}))
}

fn ask(id: &str, arguments: Value) -> Event {
    (
        "assistant.message",
        json!({"toolRequests": [{"toolCallId": id, "name": "tool", "arguments": arguments}]}),
    )
}

fn result(id: &str, text: &str) -> Event {
    (
        "tool.execution_complete",
        json!({"toolCallId": id, "result": {"content": text}}),
    )
}

fn usage(id: &str, input: u64) -> Event {
    (
        "session.usage_record",
        json!({"usage": {"apiCallId": id, "inputTokens": input}}),
    )
}

#[test]
fn the_prompt_is_split_and_results_keep_the_order_of_their_calls() {
    let home = Home::with(SAMPLE);

    assert_eq!(
        home.labels(2)[..7],
        [
            "system system System prompt",
            "system skills Skill list",
            "system instructions Custom instructions",
            "system instructions Custom instructions",
            "user environment Date and time",
            "user user",
            "assistant thinking",
        ]
    );
    assert_eq!(home.texts(2)[9..], ["06:10", "No such file"]);
    assert_eq!(home.calls("missing")[0], json!(["tool_definitions"]));
}

#[test]
fn cached_tokens_are_part_of_the_input_and_repeated_events_count_once() {
    let home = Home::with(SAMPLE.repeat(2));

    assert_eq!(
        home.calls("reported_tokens"),
        json!([900, 950, 990, 1200, 930])
    );
    assert_eq!(home.calls("prompt"), json!([1, 1, 1, 1, 2]));
}

#[test]
fn a_compaction_keeps_what_came_while_it_ran() {
    let home = Home::with(SAMPLE);

    assert_eq!(home.calls("kind")[3], "compaction");
    assert_eq!(home.ids(4), home.ids(3));
    assert_says(
        &home.texts(5)[4],
        "<user_message>\nWhen is high tide?\n</user_message>",
    );
    assert_eq!(home.texts(5)[5], "At ten past six.");
    let replayed = strings(
        &home.simulate("sliding-window", 1_000_000)[4]["blocks"],
        "id",
    );
    assert_eq!(replayed, [&home.ids(3)[..], &home.ids(5)[5..]].concat());
}

#[test]
fn a_sub_agent_is_listed_under_its_parent() {
    let home = Home::with(SAMPLE);
    let sessions = home.json("list .")["sessions"].take();

    assert_eq!(
        column(&sessions, "title"),
        json!(["When is high tide?", "explore: Moon check"])
    );
    assert_eq!(sessions[1]["parent"], sessions[0]["ref"]);
    let calls = &home.json("report log.jsonl#moon")["calls"];
    assert_eq!(column(calls, "reported_tokens"), json!([300]));
}

#[test]
fn shutdown_totals_are_never_taken_for_a_call_and_a_resume_loses_reasoning() {
    let shutdown = (
        "session.shutdown",
        json!({"modelMetrics": {"m": {"usage": {"inputTokens": 500}}}}),
    );
    let home = log([
        user("One"),
        (
            "assistant.message",
            json!({"content": "First", "reasoningText": "Hm"}),
        ),
        shutdown.clone(),
        ("session.resume", json!({})),
        ("something.new", json!({})),
        user("Two"),
        reply("Second"),
        shutdown,
    ]);

    assert_eq!(home.calls("reported_tokens"), json!([null, null]));
    assert_eq!(home.texts(2), ["One", "First", "Two"]);
    assert_eq!(home.report()["problems"], json!([]));
}

#[test]
fn chunks_of_one_reply_are_one_call() {
    let chunk = |text| {
        (
            "assistant.message",
            json!({"content": text, "apiCallId": "r"}),
        )
    };
    let home = log([
        user("One"),
        usage("r", 50),
        usage("other", 7),
        chunk("A"),
        chunk("B"),
        user("Two"),
        reply("C"),
    ]);

    assert_eq!(home.calls("reported_tokens"), json!([50, null]));
    assert_eq!(home.texts(2), ["One", "A", "B", "Two"]);
}

#[test]
fn a_skill_follows_the_results_and_a_discovered_file_is_missing() {
    let hex = "349d21b7796b5ed8f5a7f090b0ff5e6fa8763fdddbf72c892b9ca4e51cd67617";
    let home = log([
        user("Tidy"),
        ask("t", json!({})),
        (
            "system.notification",
            json!({"content": "Not sent", "kind": {"type": "instruction_discovered"}}),
        ),
        (
            "skill.invoked",
            json!({"name": "tidy", "content": "Sweep."}),
        ),
        (
            "skill.context_delivered_ref",
            json!({"contentId": format!("sha256:{hex}"), "prefix": "<s>", "suffix": "</s>"}),
        ),
        result("t", "Loaded"),
        ("system.message", json!({"content": "Help."})),
        reply("Done"),
    ]);

    assert_eq!(
        home.texts(2),
        ["Help.", "Tidy", "{}", "Loaded", "<s>Sweep.</s>"]
    );
    assert_eq!(
        home.calls("missing")[1],
        json!(["tool_definitions", "instruction_files"])
    );
}

#[test]
fn what_the_harness_writes_is_no_prompt() {
    let home = log([
        (
            "user.message",
            json!({"content": "Go", "transformedContent": "Go\n\n<reminder>x</reminder>"}),
        ),
        reply("Going"),
        (
            "user.message",
            json!({"content": "", "transformedContent": "Carry on."}),
        ),
        reply("Done"),
    ]);

    assert_eq!(
        strings(&home.blocks(2), "category"),
        ["user", "reminders", "assistant", "reminders"]
    );
    assert_eq!(home.calls("prompt"), json!([1, 1]));
}

#[test]
fn rewinding_clearing_and_truncating_remove_history() {
    let home = log([
        user("One"),
        reply("First"),
        user("Wrong"),
        reply("Second"),
        ("session.snapshot_rewind", json!({"upToEventId": "e3"})),
        user("Two"),
        ask("t", json!({})),
        result("t", "x"),
        (
            "session.truncation",
            json!({"messagesRemovedDuringTruncation": 1}),
        ),
        reply("Fourth"),
        (
            "session.context_cleared",
            json!({"initialMessage": "Afresh"}),
        ),
        reply("Fifth"),
    ]);

    assert_eq!(home.texts(3), ["One", "First", "Two"]);
    assert_eq!(home.texts(4), ["One", "Two", "{}", "x"]);
    assert_eq!(home.texts(5), ["Afresh"]);
    assert_eq!(column(&home.report()["problems"], "line"), json!([9]));
}

#[test]
fn older_logs_name_a_sub_agent_by_its_tool_call() {
    let home = log([
        user("Go"),
        ask("t", json!({"prompt": "Dig"})),
        (
            "assistant.message",
            json!({"content": "Dug", "parentToolCallId": "t"}),
        ),
        result("t", "Dug"),
        reply("Done"),
    ]);

    assert_eq!(home.calls("call"), json!([1, 2]));
    let blocks = &home.json("show log.jsonl#t --call 1")["blocks"];
    assert_eq!(strings(blocks, "text"), ["Dig"]);
}

#[test]
fn the_oldest_sessions_are_one_document() {
    let home = Home::with(json!({"sessionId": "s", "chatMessages": [
        {"role": "user", "content": "Look"},
        {"role": "assistant", "tool_calls": [{"id": "t", "function": {"name": "view", "arguments": "{}"}}]},
        {"role": "tool", "tool_call_id": "t", "content": "x"},
        {"role": "assistant", "content": "Done"},
    ]}));

    assert_eq!(home.texts(2), ["Look", "{}", "x"]);
}

#[test]
fn sessions_are_found_in_the_usual_places_even_with_a_damaged_start() {
    let home = Home::empty();
    home.write(".copilot/session-state/a/events.jsonl", SAMPLE);
    home.write("moved/session-state/b.jsonl", &SAMPLE[20..]);
    let listing = home.run_with("list --json", &[("COPILOT_HOME", "moved")]);
    let listing: Value = serde_json::from_str(&listing.stdout).unwrap();

    assert_eq!(items(&listing["sessions"]).len(), 4);
}
