//! Claude Code logs without a journal, whose requests are rebuilt by the harness's rules.

use serde_json::json;

use crate::claude_log::{Log, OLDER_MODEL, reminder, tool};
use crate::home::{Home, assert_says, items};

#[test]
fn a_log_of_dialogue_alone_leaves_the_rest_to_the_remainder() {
    let home = Home::with(
        Log::new()
            .user("Fix it")
            .read(9000, "t1", "/lab/a.py")
            .result("t1", "x = 1")
            .reply(9100, "Done"),
    );

    assert_eq!(
        home.texts(2),
        ["Fix it", r#"{"file_path":"/lab/a.py"}"#, "x = 1"]
    );
    let call = &home.report()["calls"][1];
    let missing = [
        "system_prompt",
        "tool_definitions",
        "instruction_files",
        "memory",
        "skill_list",
        "environment",
        "reminders",
    ];
    assert_eq!(call["missing"], json!(missing));

    let blocks = home.blocks(2);
    let in_blocks: u64 = items(&blocks)
        .iter()
        .map(|block| block["tokens"].as_u64().unwrap())
        .sum();
    let labels = call["categories"]["role_labels"].as_u64().unwrap();
    assert_eq!(call["tokens"], 9100);
    assert_eq!(call["remainder"], 9100 - in_blocks - labels);
    assert_says(
        &home.run("show log.jsonl").stdout,
        "Not in this log: system prompt",
    );
}

#[test]
fn bare_attachments_give_their_content_without_framing() {
    let file = json!({"file": {"content": "one\ntwo", "startLine": 7}});
    let mut log = Log::new();
    log.model = OLDER_MODEL;
    log.user("See @a.py")
        .attach(json!({"type": "skill_listing", "content": "- tidy: tidies"}))
        .attach(json!({"type": "file", "filename": "/lab/a.py", "content": file}))
        .attach(json!({"type": "command_permissions", "allowedTools": []}))
        .read(9000, "t1", "/lab/tests/b.py")
        .result("t1", "pass")
        .attach(json!({"type": "hook_success", "hookEvent": "PostToolUse", "content": "not sent"}))
        .attach(json!({"type": "nested_memory", "path": "/lab/tests/CLAUDE.md", "content": {"content": "Use pytest"}}))
        .reply(9100, "Done");
    let home = Home::with(log);

    assert_eq!(
        home.texts(1),
        ["- tidy: tidies", "7\tone\n8\ttwo", "See @a.py"]
    );
    assert_eq!(home.texts(2)[4..], ["pass", "Use pytest"]);
    assert_eq!(home.labels(2)[5], "user instructions tests/CLAUDE.md");
    let missing = &home.calls("missing")[0];
    assert!(items(missing).contains(&json!("instruction_files")));
    assert!(!items(missing).contains(&json!("skill_list")));
}

fn rendered_log(model: &'static str) -> Log {
    let files = json!([{"path": "/lab/CLAUDE.md", "type": "Project"}]);
    let sections = [
        "Be brief.",
        "Be kind.",
        "__SYSTEM_PROMPT_DYNAMIC_BOUNDARY__",
        "It is Monday.",
    ];
    let mut log = Log::new();
    log.model = model;
    log.user("Fix it")
        .render(json!({"type": "skill_listing"}), "- tidy: tidies")
        .render(
            json!({"type": "instructions", "files": files}),
            "Contents of /lab/CLAUDE.md:\nUse tabs",
        )
        .attach(json!({"type": "prompt_snapshot", "systemPrompt": sections}))
        .reply(500, "Done")
        .attach(json!({
            "type": "prompt_snapshot", "systemPrompt": sections,
            "cliPrefix": "You are an agent.", "tools": [{"schema": tool("Read")}],
        }));
    log
}

#[test]
fn tools_that_are_logged_after_the_first_reply_belong_to_the_first_call() {
    let home = Home::with(
        rendered_log("claude-opus-5")
            .user("Thanks")
            .reply(520, "Welcome"),
    );

    assert_eq!(
        home.texts(1)[..3],
        [
            "You are an agent.",
            "Be brief.\n\nBe kind.",
            "It is Monday."
        ]
    );
    assert_eq!(home.labels(1)[3], "system tool_definitions Read");
    assert_eq!(home.calls("missing"), json!([[], []]));
    assert_eq!(home.ids(2)[..7], home.ids(1));
}

#[test]
fn a_recent_model_gets_listings_as_system_messages_after_the_prompt() {
    let home = Home::with(rendered_log("claude-opus-5"));

    assert_eq!(
        home.labels(1)[4..],
        [
            "user instructions CLAUDE.md",
            "user user",
            "system skills Skill list"
        ]
    );
    assert_eq!(home.texts(1)[6], "- tidy: tidies");
}

#[test]
fn an_older_model_gets_them_in_tags_before_the_prompt() {
    let home = Home::with(rendered_log(OLDER_MODEL));

    assert_eq!(
        home.labels(1)[4..],
        [
            "user skills Skill list",
            "user instructions CLAUDE.md",
            "user user"
        ]
    );
    assert_eq!(home.texts(1)[4], reminder("- tidy: tidies"));
}

#[test]
fn a_wrapper_quoted_in_a_tool_result_proves_nothing() {
    let quoted = reminder("Contents of /lab/CLAUDE.md:\n# Memory");
    let home = Home::with(
        Log::new()
            .user("Look")
            .read(90, "t1", "/lab/notes")
            .result("t1", &quoted)
            .reply(99, "Seen"),
    );

    assert_eq!(home.labels(2)[2..], ["user tool_results Read"]);
}
