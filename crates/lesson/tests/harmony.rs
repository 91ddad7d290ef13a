//! Renders the bundled lessons' files with Harmony, without the counting code, and compares token for token.

use std::collections::HashMap;
use std::sync::Arc;

use ctxview_core::Analysis;
use ctxview_core::layout::messages;
use ctxview_core::mask::{Mask, Privacy};
use ctxview_core::model::{BlockId, Category};
use ctxview_lesson::{FORMATS, Plan, analyses, bundled, filled_steps, freeze};
use ctxview_readers::{LogLocation, Reading};
use ctxview_views::{BlockTokens, Finding, Template};
use serde_json::{Value, json};

fn sessions(file: &str) -> Vec<Analysis> {
    let location = LogLocation::in_memory("lesson", []);
    let reading = Reading::of_bytes(&FORMATS, &location, file.as_bytes()).unwrap();
    analyses(&reading.threads(), &Arc::default())
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn word(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn text(block: &Value) -> String {
    match &block["text"] {
        Value::String(text) => text.clone(),
        Value::Array(lines) => Vec::from_iter(lines.iter().map(word)).join("\n"),
        other => other.to_string(),
    }
}

fn namespace(definitions: &[&Value]) -> String {
    let mut text = String::from("# Tools\n\n## functions\n\nnamespace functions {\n\n");
    for tool in definitions.iter().map(|block| &block["text"]) {
        let (name, schema) = (word(&tool["name"]), &tool["parameters"]);
        text += &format!("// {}\ntype {name} = (_: {{\n", word(&tool["description"]));
        for (key, property) in schema["properties"].as_object().unwrap() {
            if let Some(description) = property["description"].as_str() {
                text += &format!("// {description}\n");
            }
            let is_required = list(&schema["required"]).contains(&json!(key));
            let kind = match list(&property["enum"]) {
                [] => word(&property["type"]).replace("integer", "number"),
                values => Vec::from_iter(values.iter().map(Value::to_string)).join(" | "),
            };
            text += &format!("{key}{}: {kind},\n", if is_required { "" } else { "?" });
        }
        text += "}) => any;\n\n";
    }
    text + "} // namespace functions"
}

/// The ids of a conversation's tokens. Each part of a message is encoded by itself.
fn render(blocks: &[&Value]) -> Vec<u32> {
    let tokenizer = tiktoken_rs::o200k_harmony_singleton();
    let is_call = |block: &Value| block["category"] == "tool_calls";
    let is_definition = |block: &Value| block["category"] == "tool_definitions";
    let in_one_message = |a: &&Value, b: &&Value| {
        a["role"] == b["role"] && a["role"] != "assistant" && a["role"] != "tool"
    };
    let mut ids = Vec::new();
    let mut all = blocks.chunk_by(in_one_message).peekable();
    while let Some(message) = all.next() {
        let first = message[0];
        let is_before_call = all.peek().is_some_and(|next| is_call(next[0]));
        let header = match word(&first["role"]) {
            "tool" => {
                let mut calls = blocks.iter().filter(|block| is_call(block));
                let call = calls.find(|call| call["tool_call_id"] == first["tool_call_id"]);
                let tool = word(&call.unwrap()["name"]);
                format!("functions.{tool} to=assistant<|channel|>commentary")
            }
            "assistant" if is_call(first) => {
                let tool = word(&first["name"]);
                format!("assistant to=functions.{tool}<|channel|>commentary <|constrain|>json")
            }
            "assistant" if first["category"] == "thinking" => "assistant<|channel|>analysis".into(),
            "assistant" if is_before_call => "assistant<|channel|>commentary".into(),
            "assistant" => "assistant<|channel|>final".into(),
            role => role.into(),
        };
        ids.extend(tokenizer.encode_with_special_tokens(&format!("<|start|>{header}<|message|>")));
        for part in message.chunk_by(|a, b| is_definition(a) && is_definition(b)) {
            ids.extend(tokenizer.encode_ordinary(&match is_definition(part[0]) {
                true => namespace(part),
                false => text(part[0]),
            }));
        }
        let end = if is_call(first) {
            "<|call|>"
        } else {
            "<|end|>"
        };
        ids.extend(tokenizer.encode_with_special_tokens(end));
    }
    ids
}

fn rendered_calls(file: &Value, session: &Value) -> Vec<Vec<u32>> {
    let blocks = list(&file["blocks"]).iter();
    let blocks: HashMap<_, _> = blocks.map(|block| (word(&block["id"]), block)).collect();
    let (mut sequence, mut calls) = (Vec::new(), Vec::new());
    for call in list(&session["calls"]) {
        if let Some(whole) = call["blocks"].as_array() {
            sequence = whole.iter().collect();
        }
        sequence.retain(|id: &&Value| !list(&call["remove"]).contains(id));
        sequence.extend(list(&call["add"]));
        let sent = sequence.iter().map(|id| blocks[word(id)]);
        let shown: Vec<_> = sent.filter(|block| block["deferred"] != true).collect();
        calls.push(render(&shown));
        sequence.extend(list(&call["reply"]));
    }
    calls
}

/// The ids of a call's tokens, as the picture gets them.
fn shown_ids(session: &Analysis, tokens: &[BlockTokens], call: usize) -> Vec<u32> {
    let (thread, mut ids) = (session.thread(), Vec::new());
    for message in messages(thread, &thread.sequences().at(call)) {
        let first = thread.block(message[0]);
        let opening = Template::Harmony.opening(first.role);
        let header = tokens[message[0].index()].header.iter().flatten();
        let boundary = [&opening[0]].into_iter().chain(header).chain([&opening[2]]);
        ids.extend(boundary.flat_map(|token| token.id));
        for id in message {
            ids.extend(tokens[id.index()].ids.iter().flatten());
        }
        let calls_tool = first.category == Category::ToolCalls;
        ids.extend(Template::Harmony.closing(calls_tool).id);
    }
    ids
}

/// Compares each exact session of a lesson, and returns the ids of the others.
fn compare(lesson: &str) -> Vec<String> {
    let file: Value = serde_json::from_str(lesson).unwrap();
    let written = [&file].into_iter().chain(list(&file["sessions"]));
    let mut estimated = Vec::new();
    for (written, session) in written.zip(sessions(lesson)) {
        let id = written["id"].as_str().unwrap_or("main");
        if !session.is_exact() {
            estimated.push(id.to_owned());
            continue;
        }
        let blocks = Vec::from_iter((0..session.thread().blocks().len()).map(BlockId::at));
        let tokens = BlockTokens::of_each(&session, &blocks);
        for (call, expected) in rendered_calls(&file, written).iter().enumerate() {
            let place = format!("{}, call {} of {id}", file["title"], call + 1);
            let counted = session.accounts()[call].tokens.0;
            assert_eq!(counted, expected.len() as u64, "{place}");
            assert!(shown_ids(&session, &tokens, call) == *expected, "{place}");
        }
    }
    estimated
}

#[test]
fn every_bundled_call_is_its_rendered_conversation_unless_its_session_is_about_another_log() {
    let mut estimated = Vec::new();
    for lesson in bundled::all() {
        let ids = compare(bundled::find(&lesson.reference).unwrap());
        estimated.extend(ids.iter().map(|id| format!("{}#{id}", lesson.reference)));
    }
    let claude_or_incomplete = [
        "lesson:role-labels#claude",
        "lesson:the-bill#main",
        "lesson:was-it-sent#partial",
        "lesson:two-harnesses#main",
        "lesson:from-the-log#main",
    ];
    assert_eq!(estimated, claude_or_incomplete);
}

fn tea(question: &str) -> String {
    let block = |id: &str, role: &str, category: &str, text: &str| json!({"id": id, "role": role, "category": category, "text": text});
    let file = json!({
        "ctxview_lesson": 2, "title": "Tea", "model": "gpt-oss-20b",
        "blocks": [
            block("ask", "user", "user", question),
            block("think", "assistant", "thinking", "They want tea."),
            block("answer", "assistant", "assistant", "Yes"),
            block("again", "user", "user", "Milk?"),
        ],
        "calls": [{"add": ["ask"], "reply": ["think", "answer"]}, {"add": ["again"]}],
        "steps": [{"call": 1, "caption": "{tokens} {size ask} {typed_share} {size answer}"}],
    });
    file.to_string()
}

#[test]
fn thinking_has_its_own_message_and_a_typed_boundary_stays_text() {
    assert_eq!(compare(&tea("What is <|end|>?")), [""; 0]);
}

#[test]
fn an_exact_sessions_placeholders_are_plain_numbers() {
    let steps = filled_steps(&sessions(&tea("Tea?"))).unwrap();
    assert_eq!(steps[0].caption, "6 2 33% 3");
}

#[test]
fn a_frozen_copy_keeps_its_counts_and_is_exact_unless_words_were_masked() {
    for (question, stays_exact) in [("Tea?", true), ("Tea, nadia@orchard.org?", false)] {
        let original = sessions(&tea(question));
        let (plan, mask) = (
            Plan::whole(Privacy::Masked),
            Mask::new(Privacy::Masked, &[]),
        );
        let copy = sessions(&freeze(&original, &plan, &mask).unwrap().text);
        assert_eq!(copy[0].is_exact(), stays_exact);
        assert_eq!(copy[0].accounts(), original[0].accounts());
    }
}

#[test]
fn a_phrases_position_counts_the_header_before_it() {
    let finding = Finding::of(&sessions(&tea("Tea?"))[0], "want", 1).unwrap();
    // Before it: a label, the question, a label, the channel and one word.
    let sentence = "Present in call 2, at token 13, 15 from the frontier.";
    assert_eq!(finding.sentence, sentence);
}
