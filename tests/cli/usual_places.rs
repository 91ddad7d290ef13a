//! Where the programs with an editor, and recordings, keep their logs on each system.

use crate::home::{Home, items, strings};

fn sample(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/samples");
    std::fs::read_to_string(format!("{folder}/{name}")).unwrap()
}

fn listed(home: &Home, field: &str) -> Vec<String> {
    let list = home.json("list");
    assert_eq!(items(&list["problems"]).len(), 0, "{}", list["problems"]);
    let mut values = strings(&list["sessions"], field);
    values.sort();
    values
}

#[test]
fn each_is_found_on_all_three_systems() {
    for (settings, data) in [
        (".config", ".local/share"),
        ("Library/Application Support", "Library/Application Support"),
        ("AppData/Roaming", "AppData/Roaming"),
    ] {
        let (home, user) = (Home::empty(), format!("{settings}/Code/User"));
        for (path, name) in [
            (
                format!("{user}/workspaceStorage/a/chatSessions/1.jsonl"),
                "vscode-chat.jsonl",
            ),
            (
                format!("{user}/workspaceStorage/a/GitHub.copilot-chat/transcripts/2.jsonl"),
                "vscode-transcript.jsonl",
            ),
            (
                format!(
                    "{user}/globalStorage/rooveterinaryinc.roo-cline/tasks/1/api_conversation_history.json"
                ),
                "cline.json",
            ),
            (
                format!("{data}/ctxview/recordings/1.jsonl"),
                "recording.jsonl",
            ),
            (
                ".cline/data/sessions/1/1.messages.json".into(),
                "cline.session.jsonl",
            ),
            (
                ".cursor/projects/a/agent-transcripts/1/1.jsonl".into(),
                "cursor.jsonl",
            ),
            (".qwen/projects/a/chats/1.jsonl".into(), "qwen-code.jsonl"),
        ] {
            home.write(path, sample(name));
        }
        let formats = "cline cline cursor qwen-code recording vscode-chat vscode-transcript";
        assert_eq!(listed(&home, "format").join(" "), formats, "{settings}");
    }
}

#[test]
fn of_a_workspace_only_its_chats_are_listed_each_once() {
    let home = Home::empty();
    let write = |path: &str, text: &str| {
        home.write(format!(".config/Code/User/workspaceStorage/a/{path}"), text)
    };
    write("workspace.json", r#"{"folder": "file:///c%3A/my%20lab"}"#);
    write("chatSessions/1.jsonl", &sample("vscode-chat.jsonl"));
    write(
        "chatSessions/empty.jsonl",
        r#"{"kind": 0, "v": {"requests": []}}"#,
    );
    write(
        "GitHub.copilot-chat/transcripts/1.jsonl",
        &sample("vscode-transcript.jsonl"),
    );
    write("GitHub.copilot-chat/debug-logs/1/main.jsonl", "damaged");
    write(
        "chatEditingSessions/1/copy.jsonl",
        &sample("workshop.jsonl"),
    );
    assert_eq!(listed(&home, "title"), ["Trees"]);
    assert_eq!(listed(&home, "project"), ["c:/my lab"]);
}

#[test]
fn a_sub_agent_of_cursor_or_qwen_code_is_under_its_parent() {
    let of_agent =
        sample("qwen-code.jsonl").replace(r#""sessionId""#, r#""agentId":"x","sessionId""#);
    for (folder, parent, child, texts) in [
        (
            ".cursor/projects/a/agent-transcripts",
            "1/1.jsonl",
            "1/subagents/2.jsonl",
            [sample("cursor.jsonl"), sample("cursor.jsonl")],
        ),
        (
            ".qwen/projects/a",
            "chats/s1.jsonl",
            "subagents/s1/agent-x.jsonl",
            [sample("qwen-code.jsonl"), of_agent],
        ),
    ] {
        let home = Home::empty();
        home.write(format!("{folder}/{parent}"), &texts[0]);
        home.write(format!("{folder}/{child}"), &texts[1]);
        let profile = home.json(&format!("profile {folder}/{parent}"));
        assert_eq!(items(&profile["agents"]).len(), 1, "{folder}");
    }
}
