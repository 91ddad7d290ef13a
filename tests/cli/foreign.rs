//! Files of programs that have no reader.

use serde_json::{Value, json};

use crate::home::{Home, assert_says, column, items, json_lines};

fn goose_row() -> Value {
    json!({"working_dir": "/", "description": "Hi", "message_count": 2})
}

/// Each program's name, with the first record of one of its files.
fn first_records() -> Vec<(&'static str, Value)> {
    let parts = json!([{"type": "text", "text": "Hi"}]);
    vec![
        (
            "Qwen Code",
            json!({"sessionId": "s", "projectHash": "p", "messages": [{"type": "qwen"}]}),
        ),
        (
            "iFlow",
            json!({"uuid": "a", "parentUuid": null, "type": "user", "message": {"content": "Hi"},
            "sessionId": "session-00000000-0000-4000-8000-000000000000"}),
        ),
        (
            "CodeBuddy",
            json!({"id": "a", "type": "message", "role": "user", "sessionId": "s", "cwd": "/",
            "content": [{"type": "input_text", "text": "Hi"}]}),
        ),
        (
            "Oh My Pi",
            json!({"type": "title", "title": "Hi", "pad": " "}),
        ),
        (
            "Droid",
            json!({"type": "session_start", "id": "s", "title": "Hi", "owner": "sam"}),
        ),
        ("Kimi", json!({"role": "_checkpoint", "id": 0})),
        (
            "Antigravity",
            json!({"step_index": 0, "source": "USER_EXPLICIT", "type": "USER_INPUT",
            "created_at": "2026-01-01T00:00:00Z", "content": "Hi"}),
        ),
        ("VS Code", json!({"sid": "s", "spanId": "a", "attrs": {}})),
        (
            "Amp",
            json!({"v": 1, "id": "T-1", "messages": [{"role": "user", "content": parts}]}),
        ),
        (
            "Continue",
            json!({"sessionId": "s", "workspaceDirectory": "/", "history": []}),
        ),
        ("Goose", goose_row()),
        (
            "Goose",
            json!({"id": "1", "working_dir": "/", "conversation": []}),
        ),
        (
            "Goose",
            json!({"model_config": {}, "input": {"messages": []}}),
        ),
        (
            "ChatGPT",
            json!({"title": "Hi", "create_time": 1, "mapping": {}}),
        ),
        ("Claude.ai", json!({"uuid": "a", "chat_messages": []})),
        ("DeepSeek", json!({"inserted_at": "", "mapping": {}})),
        (
            "Gemini's website",
            json!({"header": "Gemini Apps", "products": []}),
        ),
        ("AI Studio", json!({"runSettings": {}, "chunkedPrompt": {}})),
        (
            "Grok",
            json!({"conversations": [{"conversation": {}, "responses": []}]}),
        ),
        ("Open WebUI", json!({"chat": {"models": [], "history": {}}})),
        (
            "codex exec",
            json!({"type": "thread.started", "thread_id": "t"}),
        ),
        (
            "Gemini CLI",
            json!({"type": "init", "timestamp": "", "session_id": "s", "model": "m"}),
        ),
        (
            "opencode run",
            json!({"type": "step_start", "sessionID": "s", "part": {}}),
        ),
    ]
}

#[test]
fn each_is_refused_by_its_programs_name() {
    for (program, record) in first_records() {
        for file in [format!("{record}\n"), format!("{:#}", json!([record]))] {
            let run = Home::with(&file).run("report log.jsonl");
            assert_eq!(run.status, 1, "{file}");
            assert_says(&run.stderr, program);
            assert_says(&run.stderr, "which ctxview does not read. ");
        }
    }
}

#[test]
fn a_database_is_refused_by_its_programs_name() {
    let home = Home::empty();
    home.database(Home::LOG, "create table cursorDiskKV (key, value);");
    assert_says(&home.run("report log.jsonl").stderr, "Cursor's database");
    let tables = "create table sessions (working_dir); create table messages (content_json);";
    home.database("sessions.db", tables);
    assert_says(
        &home.run("report sessions.db").stderr,
        "ctxview record -- goose",
    );
}

#[test]
fn aiders_files_are_known_by_their_name_or_their_start() {
    let home = Home::empty();
    for (name, text) in [
        (".aider.llm.history", "USER Hi"),
        (".aider.chat.history.md", "#### Hi"),
        ("copy.log", "TO LLM 2026-03-01T09:00:00\n-------\nUSER Hi"),
        ("copy.md", "\n# aider chat started at 2026-03-01 09:00:00\n"),
    ] {
        home.write(name, text);
        let run = home.run(&format!("report {name}"));
        assert_eq!(run.status, 1, "{name}");
        assert_says(&run.stderr, "ctxview record -- aider");
    }
    assert_says(
        &home.json("list .")["problems"].to_string(),
        "Aider's chat history",
    );
}

#[test]
fn a_students_own_log_is_never_taken_for_one() {
    let reply = json!({"role": "assistant", "content": "Done."});
    let cline_prompt =
        json!({"role": "user", "content": [{"type": "text", "text": "<environment_details>"}]});
    for first in [
        json!({"role": "user", "content": [{"type": "text", "text": "<task>Go</task>"}], "ts": 1}),
        json!({"role": "user", "message": "Go"}),
        json!({"type": "human", "content": "Go"}),
        json!({"type": "session_start", "id": "s", "title": "Go"}),
        json!({"model": "gpt-5", "messages": [cline_prompt]}),
    ] {
        let run = Home::with(json_lines(&[first.clone(), reply.clone()])).run("report log.jsonl");
        assert_eq!(run.status, 0, "{first}: {}", run.stderr);
    }
}

#[test]
fn a_folder_names_each_program_once_and_lists_none_of_its_files() {
    let home = Home::empty();
    for name in ["a", "b", "c"] {
        home.write(format!("{name}.jsonl"), json_lines(&[goose_row()]));
    }
    home.write("run.json", json!({"uuid": "a", "chat_messages": []}));
    let list = home.json("list .");
    assert_eq!(list["sessions"], json!([]));
    assert_eq!(items(&list["problems"]).len(), 2);
    let messages = column(&list["problems"], "message").to_string();
    for words in ["Goose", "2 more of the files", "Claude.ai"] {
        assert_says(&messages, words);
    }
}
