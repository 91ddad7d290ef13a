//! A captured request's parts have the categories that the harness's own log gives them.

use serde_json::{Value, json};

use crate::home::{Home, json_lines};

fn captured(messages: Value) -> Home {
    let home = Home::with(json!({"model": "gpt-5", "stream": true, "messages": messages}));
    let mut sent = String::new();
    for message in messages.as_array().unwrap() {
        sent += message["content"].as_str().unwrap_or_default();
    }
    let words = |text: &str| text.split_whitespace().collect::<String>();
    assert_eq!(words(&home.texts(1).concat()), words(&sent));
    home
}

fn labels_of(system: &str, prompt: &str) -> Vec<String> {
    let messages =
        json!([{"role": "system", "content": system}, {"role": "user", "content": prompt}]);
    captured(messages).labels(1)
}

#[test]
fn pis_sections_and_skills() {
    let file =
        |path| format!("<project_instructions path=\"{path}\">\nCount.\n</project_instructions>");
    let (one, other) = (file("/a/AGENTS.md"), file("/a/b/AGENTS.md"));
    let system = format!(
        "Help.\n\n<project_context>\n{one}\n\n{other}\n</project_context>\n\n<skills>\nprune\n</skills>\n<cwd>\n/a\n</cwd>"
    );
    let prompt = "<skill name=\"prune\" location=\"/a\">\nCut.\n</skill>\n\nGo";
    assert_eq!(
        labels_of(&system, prompt),
        [
            "system system System prompt",
            "system instructions /a/AGENTS.md",
            "system instructions /a/b/AGENTS.md",
            "system skills Skill list",
            "system environment Working folder",
            "user skills prune",
            "user user",
        ]
    );
}

#[test]
fn opencodes_files_run_up_to_the_next_part() {
    let system = "Help.\nHere is some useful information about the environment:\n<env>\n/a\n</env>\n\
        Instructions from: /a/AGENTS.md\n</env>\nCount.\n\nSkills provide specialized instructions.\n\
        <available_skills>\nprune\n</available_skills>\nBe brief.";
    assert_eq!(
        labels_of(system, "Go"),
        [
            "system system System prompt",
            "system environment Environment",
            "system instructions /a/AGENTS.md",
            "system skills Skill list",
            "system system System prompt",
            "user user",
        ]
    );
}

#[test]
fn copilots_date_is_not_its_title() {
    let system = "Help.\n<custom_instruction>\nCount.\n</custom_instruction>\n";
    let prompt = "<current_datetime>2026-03-01</current_datetime>\n\nCount the trees";
    assert_eq!(
        labels_of(system, prompt)[1..],
        [
            "system instructions Custom instructions",
            "user environment Date and time",
            "user user"
        ]
    );
    let home = captured(json!([{"role": "user", "content": prompt}]));
    assert_eq!(
        home.json("list .")["sessions"][0]["title"],
        "Count the trees"
    );
}

#[test]
fn hermess_files_and_memory() {
    let system = "You are Hermes.\n\n# Project Context\n\n## AGENTS.md\nCount.\n\n═══\nMEMORY (notes)\nPears.\n\nConversation started: March";
    assert_eq!(
        labels_of(system, "Go")[1..4],
        [
            "system instructions AGENTS.md",
            "system memory MEMORY.md",
            "system environment Date and model"
        ]
    );
}

#[test]
fn claude_codes_notices_in_one_system_message() {
    let notices = "# Environment\nLinux\n\nThe following skills are available:\n\n- prune\n\n\
        Contents of /a/CLAUDE.md:\n\nCount.\n\n<total_tokens>9</total_tokens>";
    let messages =
        json!([{"role": "user", "content": "Go"}, {"role": "system", "content": notices}]);
    assert_eq!(
        captured(messages).labels(1)[1..],
        [
            "system environment Environment",
            "system skills Skill list",
            "system instructions /a/CLAUDE.md",
            "system reminders Tokens left",
        ]
    );
}

#[test]
fn a_harnesss_errands_are_neither_prompts_nor_rewinds() {
    let request = |system: &str, texts: &[&str]| {
        let roles = ["user", "assistant"].into_iter().cycle();
        let said = [("system", &system)].into_iter().chain(roles.zip(texts));
        let messages = said.map(|(role, text)| json!({"role": role, "content": text}));
        json!({"model": "m", "tools": [{"name": "read"}], "messages": messages.collect::<Value>()})
    };
    let home = Home::with(json_lines(&[
        request("Help.", &["Count"]),
        request("Help.", &["Count", "Twelve.", "[SUGGESTION MODE: Guess.]"]),
        request(
            "You are now acting as the managed memory writer.",
            &["Count", "Twelve.", "Note it."],
        ),
        request("Help.", &["Count", "Twelve.", "More"]),
    ]));
    assert_eq!(home.calls("prompt"), json!([1, 2]));
    assert_eq!(home.calls("follows"), json!([null, 1]));
}

#[test]
fn a_students_own_tags_are_left_alone() {
    let text = "<context>\nPears.\n</context>\n<skills>\nNone.\n</skills>\nInstructions from: me";
    assert_eq!(
        labels_of(text, text),
        ["system system System prompt", "user user"]
    );
}

#[test]
fn what_asks_for_no_reply_is_passed_over_in_silence() {
    let call = json!({"url": "/v1/chat/completions", "request": {"messages": [{"role": "user", "content": "Go"}]}});
    let probes = [
        json!({"method": "GET", "path": "/api/tags", "request": null}),
        json!({"method": "POST", "path": "/api/show", "request": {"name": "qwen3"}}),
    ];
    let home = Home::with(json_lines(&[&probes[..], &[call]].concat()));
    assert_eq!(home.report()["problems"], json!([]));
    assert_eq!(home.texts(1), ["Go"]);
}

#[test]
fn geminis_interactions_are_joined_as_the_server_holds_them() {
    let call =
        json!({"type": "function_call", "id": "c1", "name": "read", "arguments": {"path": "a"}});
    let result = json!({"type": "function_result", "call_id": "c1", "result": "12 trees"});
    let usage = |input: u32| json!({"total_input_tokens": input, "total_output_tokens": 4, "total_thought_tokens": 2});
    let events = [
        json!({"event_type": "step.start", "index": 0, "step": {"type": "model_output"}}),
        json!({"event_type": "step.delta", "index": 0, "delta": {"type": "text", "text": "Twelve."}}),
        json!({"event_type": "interaction.completed", "interaction": {"id": "i2", "usage": usage(40)}}),
    ];
    let home = Home::with(json_lines(&[
        json!({"url": "/v1/interactions", "request": {"model": "gemini-3-pro", "input": {"type": "text", "text": "Count"}},
            "response": {"id": "i1", "steps": [call], "usage": usage(20)}}),
        json!({"request": {"model": "gemini-3-pro", "previous_interaction_id": "i1", "input": [result]}, "response": events}),
        json!({"request": {"model": "gemini-3-pro", "previous_interaction_id": "i2", "input": "More"}}),
    ]));
    assert_eq!(home.calls("reported_tokens"), json!([20, 40, null]));
    assert_eq!(home.calls("usage")[0]["output"], 6);
    assert_eq!(
        home.texts(3),
        ["Count", r#"{"path":"a"}"#, "12 trees", "Twelve.", "More"]
    );
}
