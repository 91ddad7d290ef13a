//! Claude Code logs with a request journal, which give the exact request.

use serde_json::json;

use crate::claude_log::{Log, OLDER_MODEL, message, read_call, reminder, text, tool_result};
use crate::home::Home;

const FILES: &str = "Follow these.\n\nContents of /lab/CLAUDE.md:\nUse tabs\n\n\
                     Contents of /lab/MEMORY.md:\nLikes tea";

/// Two calls. The first one's messages are blobs, and the second one's are known only by hash.
pub fn journalled_log() -> Log {
    let files = json!([{"path": "/lab/CLAUDE.md", "type": "Project"}, {"path": "/lab/MEMORY.md", "type": "AutoMem"}]);
    let opening = message("user", &[text(&reminder(FILES)), text("Fix it")]);
    let listings = message(
        "system",
        &[text("- tidy: tidies\n\nMind the to-do list\n\nIn no row")],
    );
    let call = message("assistant", &[read_call("t1", "/lab/a.py")]);
    let result = message("user", &[tool_result("t1", "x = 1")]);
    let mut log = Log::new();
    log.user("Fix it")
        .render(json!({"type": "instructions", "files": files}), FILES)
        .render(json!({"type": "skill_listing"}), "- tidy: tidies")
        .render(json!({"type": "task_reminder"}), "Mind the to-do list");
    log.shape("Be brief.", &["Read", "Edit"])
        .blob(&opening)
        .blob(&listings);
    log.request("r1", &[&opening, &listings]);
    log.read(400, "t1", "/lab/a.py")
        .answers("r1")
        .result("t1", "x = 1");
    log.request("r2", &[&call, &result])
        .set(json!({"base": "r1", "keep": 2}));
    log.reply(450, "Done").answers("r2");
    log
}

#[test]
fn merged_messages_are_split_back_into_what_they_were_made_of() {
    let home = Home::with(journalled_log());

    let expected = [
        "system system System prompt",
        "system tool_definitions Read",
        "system tool_definitions Edit",
        "user reminders Preamble to the files",
        "user instructions CLAUDE.md",
        "user memory MEMORY.md",
        "user user",
        "system skills Skill list",
        "system reminders Task reminder",
        "system other",
    ];
    assert_eq!(home.labels(1), expected);
    let texts = home.texts(1);
    assert_eq!(texts[3..6].concat(), reminder(FILES));
    assert_eq!(texts[4], "Contents of /lab/CLAUDE.md:\nUse tabs\n\n");
    assert_eq!(
        texts[7..].concat(),
        "- tidy: tidies\n\nMind the to-do list\n\nIn no row"
    );
}

#[test]
fn messages_without_a_blob_are_found_by_their_hash() {
    let home = Home::with(journalled_log());

    assert_eq!(home.calls("fidelity"), json!(["exact", "exact"]));
    assert_eq!(home.calls("missing"), json!([[], []]));
    assert_eq!(home.ids(2)[..10], home.ids(1));
    assert_eq!(
        home.texts(2)[10..],
        [r#"{"file_path":"/lab/a.py"}"#, "x = 1"]
    );
}

#[test]
fn a_request_that_no_reply_answers_is_not_a_call() {
    let mut log = journalled_log();
    log.user("More")
        .request("failed", &[&message("user", &[text("More")])]);

    assert_eq!(Home::with(log).calls("reported_tokens"), json!([400, 450]));
}

#[test]
fn a_message_that_the_log_lacks_falls_back_to_the_rules() {
    let lost = message("user", &[text("Its blob was on a damaged line")]);
    let mut log = journalled_log();
    log.user("More")
        .request("r3", &[&lost])
        .set(json!({"base": "r2", "keep": 4}));
    let home = Home::with(log.reply(470, "Yes").answers("r3"));

    assert_eq!(home.calls("fidelity")[2], "rebuilt");
    assert!(home.texts(3).ends_with(&["Done".into(), "More".into()]));
}

#[test]
fn a_file_that_was_appended_to_a_tool_result_is_a_block_of_its_own() {
    let rules = "Contents of /lab/tests/CLAUDE.md:\nUse pytest";
    let prompt = message("user", &[text("Look")]);
    let call = message("assistant", &[read_call("t1", "/lab/tests/a.py")]);
    let result = message(
        "user",
        &[tool_result("t1", &format!("pass\n\n{}", reminder(rules)))],
    );
    let mut log = Log::new();
    log.model = OLDER_MODEL;
    log.user("Look")
        .shape("Be brief.", &[])
        .request("r1", &[&prompt]);
    log.read(90, "t1", "/lab/tests/a.py")
        .answers("r1")
        .result("t1", "pass");
    log.render(
        json!({"type": "nested_memory", "path": "/lab/tests/CLAUDE.md"}),
        rules,
    );
    log.blob(&result).request("r2", &[&prompt, &call, &result]);
    let home = Home::with(log.reply(120, "Seen").answers("r2"));

    assert_eq!(
        home.labels(2)[3..],
        [
            "user tool_results Read",
            "user instructions tests/CLAUDE.md"
        ]
    );
    assert_eq!(home.texts(2)[3..], ["pass\n\n", &reminder(rules)]);
}
