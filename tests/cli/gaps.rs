//! What the harnesses' logs can lack: counts, ids, their start, and the meaning of a part.

use serde_json::{Value, json};

use crate::home::{Home, assert_says, json_lines, strings};

/// One message of a conversation, which each harness writes in its own way.
#[derive(Clone, Copy)]
enum Message {
    Prompt(&'static str),
    /// With the provider's count of its input.
    Reply(&'static str, u64),
    PromptWithUnknownPart,
}

use Message::{Prompt, PromptWithUnknownPart, Reply};

type Writer = fn(&[Message]) -> String;

const HARNESSES: [(&str, Writer); 7] = [
    ("pi", pi),
    ("codex", codex),
    ("gemini-cli", gemini),
    ("copilot", copilot),
    ("opencode", opencode),
    ("opencode2", opencode2),
    ("hermes", hermes),
];

fn unknown() -> Value {
    json!({"type": "hologram", "scene": "an orchard"})
}

fn with_header(header: Value, records: impl Iterator<Item = Value>) -> String {
    json_lines(&[header].into_iter().chain(records).collect::<Vec<_>>())
}

fn pi(messages: &[Message]) -> String {
    let entry = |message: &Message| {
        let message = match message {
            Prompt(text) => json!({"role": "user", "content": text}),
            Reply(text, input) => {
                json!({"role": "assistant", "content": text, "usage": {"input": input}})
            }
            PromptWithUnknownPart => json!({"role": "user", "content": [unknown()]}),
        };
        json!({"type": "message", "id": "", "parentId": "", "message": message})
    };
    let header = json!({"type": "session", "id": "s", "cwd": "/", "timestamp": ""});
    with_header(header, messages.iter().map(entry))
}

fn codex(messages: &[Message]) -> String {
    let item = |role, part| json!({"type": "response_item", "payload": {"type": "message", "role": role, "content": [part]}});
    let mut total = 0;
    let records = messages.iter().flat_map(|message| match message {
        Prompt(text) => vec![item("user", json!(text))],
        Reply(text, input) => {
            total += input;
            let info = json!({"last_token_usage": {"input_tokens": input}, "total_token_usage": {"input_tokens": total}});
            let count = json!({"type": "event_msg", "payload": {"type": "token_count", "info": info}});
            vec![item("assistant", json!(text)), count]
        }
        PromptWithUnknownPart => vec![item("user", unknown())],
    });
    with_header(json!({"type": "session_meta", "payload": {}}), records)
}

fn gemini(messages: &[Message]) -> String {
    let record = |message: &Message| match message {
        Prompt(text) => json!({"id": "", "type": "user", "content": text}),
        Reply(text, 0) => json!({"id": "", "type": "gemini", "content": text, "model": "m"}),
        Reply(text, input) => {
            json!({"id": "", "type": "gemini", "content": text, "tokens": {"input": input}})
        }
        PromptWithUnknownPart => json!({"id": "", "type": "user", "content": [unknown()]}),
    };
    let header = json!({"sessionId": "s", "projectHash": "p"});
    with_header(header, messages.iter().map(record))
}

fn copilot(messages: &[Message]) -> String {
    let event = |kind, data| json!({"type": kind, "id": "", "data": data});
    let events = messages.iter().flat_map(|message| match message {
        Prompt(text) => vec![event("user.message", json!({"content": text}))],
        Reply(text, input) => vec![
            event(
                "session.usage_record",
                json!({"usage": {"inputTokens": input, "apiCallId": ""}}),
            ),
            event(
                "assistant.message",
                json!({"content": text, "apiCallId": ""}),
            ),
        ],
        PromptWithUnknownPart => vec![event("user.message", json!({"content": [unknown()]}))],
    });
    with_header(event("session.start", json!({"sessionId": "s"})), events)
}

fn opencode_export(messages: Vec<Value>) -> String {
    json!({"info": {"id": "ses_1", "version": "1.1.0"}, "messages": messages}).to_string()
}

fn opencode(messages: &[Message]) -> String {
    let text_part = |text: &str| json!({"type": "text", "text": text});
    let record = |message: &Message| match message {
        Prompt(text) => json!({"info": {"role": "user"}, "parts": [text_part(text)]}),
        Reply(text, input) => {
            json!({"info": {"role": "assistant", "tokens": {"input": input}}, "parts": [text_part(text)]})
        }
        PromptWithUnknownPart => json!({"info": {"role": "user"}, "parts": [unknown()]}),
    };
    opencode_export(messages.iter().map(record).collect())
}

fn opencode2(messages: &[Message]) -> String {
    let record = |message: &Message| match message {
        Prompt(text) => json!({"type": "user", "text": text}),
        Reply(text, input) => {
            json!({"type": "assistant", "tokens": {"input": input}, "content": [{"type": "text", "text": text}]})
        }
        PromptWithUnknownPart => json!({"type": "hologram", "text": "an orchard"}),
    };
    opencode_export(messages.iter().map(record).collect())
}

fn hermes(messages: &[Message]) -> String {
    let row = |message: &Message| match message {
        Prompt(text) => json!({"role": "user", "content": text}),
        Reply(text, _) => json!({"role": "assistant", "content": text}),
        PromptWithUnknownPart => json!({"role": "user", "content": [unknown()]}),
    };
    let rows: Vec<_> = messages.iter().map(row).collect();
    json!({"id": "s", "source": "cli", "started_at": 1, "messages": rows}).to_string()
}

fn problems(home: &Home) -> String {
    strings(&home.report()["problems"], "message").join("\n")
}

#[test]
fn zero_usage_and_blank_ids_lose_no_call() {
    let messages = [
        Prompt("One"),
        Reply("First", 10),
        Prompt("Two"),
        Reply("Second", 0),
        Prompt("Three"),
        Reply("Third", 30),
    ];
    for (format, write) in HARNESSES {
        let home = Home::with(write(&messages));
        let report = home.report();
        assert_eq!(
            (&report["format"], &report["problems"]),
            (&json!(format), &json!([]))
        );
        let totals = match format {
            "hermes" => json!([null, null, null]),
            _ => json!([10, null, 30]),
        };
        assert_eq!(home.calls("reported_tokens"), totals, "{format}");
        assert_eq!(home.texts(3), ["One", "First", "Two", "Second", "Three"]);
    }
}

#[test]
fn a_log_that_starts_with_a_reply_says_that_it_lacks_its_start() {
    for (format, write) in HARNESSES {
        let home = Home::with(write(&[
            Reply("First", 10),
            Prompt("Two"),
            Reply("Second", 20),
        ]));
        assert!(problems(&home).contains("mid-conversation"), "{format}");
        assert_says(&home.calls("missing")[1].to_string(), "earlier_messages");
    }
}

#[test]
fn a_log_that_was_cut_before_a_prompt_says_so_too() {
    for write in [pi, codex, gemini, copilot] {
        let log = write(&[Prompt("Two"), Reply("Second", 20)]);
        let (_, rest) = log.split_once('\n').unwrap();
        let rest = rest.replacen(r#""parentId":"""#, r#""parentId":"lost""#, 1);
        let rest = rest.replacen(
            r#""user.message","#,
            r#""user.message","parentId":"lost","#,
            1,
        );
        let rest = rest.replacen(
            r#""id":"","type":"gemini""#,
            r#""id":"g","type":"gemini""#,
            1,
        );
        assert_says(&problems(&Home::with(rest)), "mid-conversation");
    }
}

#[test]
fn an_unknown_part_is_kept_and_is_a_problem() {
    for (format, write) in HARNESSES {
        let home = Home::with(write(&[
            Prompt("One"),
            PromptWithUnknownPart,
            Reply("First", 10),
        ]));
        assert!(problems(&home).contains("hologram"), "{format}");
        assert_eq!(strings(&home.blocks(1), "category"), ["user", "other"]);
        assert_says(&home.texts(1)[1], "an orchard");
    }
}

#[test]
fn pi_names_entries_that_are_gone_from_the_middle() {
    let log = pi(&[Prompt("One"), Reply("First", 10)]);
    let later = json!({"type": "message", "parentId": "lost", "message": {"role": "assistant", "content": "Late"}});
    let home = Home::with(log + json_lines(&[later]).as_str());
    assert_eq!(home.report()["problems"][0]["line"], 4);
    let lacks = |call: usize| {
        home.calls("missing")[call]
            .to_string()
            .contains("earlier_messages")
    };
    assert_eq!([lacks(0), lacks(1)], [false, true]);
}

#[test]
fn an_older_pi_sends_another_models_thinking_as_text() {
    let reply = |model| {
        json!({"type": "message", "message": {"role": "assistant", "model": model,
        "content": [{"type": "thinking", "thinking": "Hm"}]}})
    };
    let home = Home::with(pi(&[Prompt("One")]) + json_lines(&[reply("a"), reply("b")]).as_str());
    assert_eq!(home.labels(2), ["user user", "assistant assistant"]);
}

#[test]
fn a_gemini_document_whose_input_collapses_is_a_problem() {
    let reply = |id, input| json!({"id": id, "type": "gemini", "content": "Yes", "tokens": {"input": input}});
    let messages =
        json!([{"id": "u", "type": "user", "content": "Go"}, reply("a", 900), reply("b", 300)]);
    let home = Home::with(json!({"sessionId": "s", "projectHash": "p", "messages": messages}));
    assert_says(&problems(&home), "at call 2, as after a compaction");
}

#[test]
fn a_counted_copilot_request_without_a_reply_is_a_call() {
    let usage = json!({"usage": {"inputTokens": 40, "initiator": "user"}});
    let events = [
        json!({"type": "session.usage_record", "data": usage}),
        json!({"type": "assistant.turn_end"}),
    ];
    let home = Home::with(copilot(&[Prompt("One")]) + json_lines(&events).as_str());
    assert_eq!(home.calls("reported_tokens"), json!([40]));
}

#[test]
fn opencode_sends_encrypted_reasoning_to_its_writer_and_its_text_to_others() {
    let reply = |model| {
        let metadata = json!({"openai": {"reasoningEncryptedContent": "x"}});
        let tokens = json!({"input": 10, "output": 80, "reasoning": 70});
        json!({"info": {"role": "assistant", "modelID": model, "tokens": tokens},
            "parts": [{"type": "reasoning", "text": "Hm", "metadata": metadata}]})
    };
    let prompt = json!({"info": {"role": "user"}, "parts": [{"type": "text", "text": "Go"}]});
    let home = Home::with(opencode_export(vec![
        prompt,
        reply("a"),
        reply("a"),
        reply("b"),
    ]));
    assert_eq!(home.blocks(2)[1]["tokens"], 70);
    assert_eq!(home.texts(3), ["Go", "Hm", "Hm"]);
    assert_eq!(home.labels(3)[1], "assistant assistant");
}

#[test]
fn opencode2_shows_attached_text_and_shell_commands_as_sent() {
    let file = json!({"mime": "text/plain", "name": "a.txt", "data": "UGVhcnM="});
    let home = Home::with(opencode_export(vec![
        json!({"type": "user", "text": "See", "files": [file]}),
        json!({"type": "shell", "command": "ls", "output": {"output": "a.txt"}}),
        json!({"type": "shell", "command": "serve", "metadata": {"background": true}}),
        json!({"type": "assistant", "tokens": {"input": 10}}),
    ]));
    let ran =
        "The following shell command was executed by the user:\n\nCommand:\nls\n\nOutput:\na.txt";
    assert_eq!(home.texts(1), ["See", "Attached file: a.txt\n\nPears", ran]);
}

#[test]
fn copilot_gives_only_the_counts_that_were_reported() {
    let usage = json!({"inputTokens": 40, "outputTokens": 5, "cacheReadTokens": 0, "cacheDetailsReported": false});
    let events = [
        json!({"type": "assistant.message", "data": {"content": "Old", "outputTokens": 7}}),
        json!({"type": "user.message", "data": {"content": "Two"}}),
        json!({"type": "session.usage_record", "data": {"usage": usage}}),
        json!({"type": "assistant.message", "data": {"content": "New"}}),
    ];
    let home = Home::with(copilot(&[Prompt("One")]) + json_lines(&events).as_str());
    let only = |output| json!({"cache_read": null, "cache_write": null, "output": output});
    assert_eq!(home.calls("usage"), json!([only(7), only(5)]));
    assert_eq!(home.calls("reported_tokens"), json!([null, 40]));
}
