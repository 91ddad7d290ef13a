//! Each request of a capture repeats its history, and a block sent again must keep its id.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::claude_log::{message, read_call, tool_result};
use crate::home::{Home, json_lines};

/// A word in capitals is a message of the model's, and any other word is one of the person's.
/// What follows `>` is the response.
fn record(sketch: &str) -> Value {
    let (request, response) = sketch
        .split_once(" > ")
        .map_or((sketch, None), |(request, reply)| (request, Some(reply)));
    let message = |word: &str| {
        let role = if word == word.to_uppercase() {
            "assistant"
        } else {
            "user"
        };
        json!({"role": role, "content": word})
    };
    let messages: Vec<_> = request.split(' ').map(message).collect();
    json!({"request": {"system": "Be brief.", "messages": messages}, "response": response})
}

fn capture(sketches: &[&str]) -> Home {
    Home::with(json_lines(
        &sketches.iter().copied().map(record).collect::<Vec<_>>(),
    ))
}

/// The ids of the second call's messages. The system prompt is `b1`.
fn second_ids(sketches: &[&str]) -> String {
    capture(sketches).ids(2)[1..].join(" ")
}

#[test]
fn a_growing_history_keeps_its_ids_and_repeated_words_get_their_own() {
    assert_eq!(second_ids(&["go > OK", "go OK go"]), "b2 b3 b4");
    assert_eq!(second_ids(&["go", "go OK go"]), "b2 b3 b4");
    assert_eq!(
        capture(&["go", "go OK go", "go OK go OK go"]).calls("prompt"),
        json!([1, 2, 3])
    );
}

#[test]
fn a_replaced_passage_is_new_and_its_neighbours_are_not() {
    assert_eq!(
        second_ids(&["rules apples question", "rules pears question"]),
        "b2 b5 b4"
    );
    assert_eq!(
        second_ids(&["apples one > A", "pears one A two"]),
        "b5 b3 b4 b6"
    );
}

#[test]
fn a_prompt_that_is_repeated_while_the_history_slides_is_new() {
    assert_eq!(second_ids(&["go > A", "A go"]), "b3 b4");
    assert_eq!(second_ids(&["go A stop > B", "stop B go"]), "b4 b5 b6");
    assert_eq!(second_ids(&["go A go > B", "go B go"]), "b4 b5 b6");
    assert_eq!(second_ids(&["go A go", "go B go"]), "b4 b5 b6");
    assert_eq!(
        capture(&["go A go", "go B go", "go C go"]).calls("prompt"),
        json!([1, 2, 3])
    );
}

#[test]
fn a_request_that_is_sent_again_brings_nothing_new() {
    assert_eq!(second_ids(&["one OK two > OK", "one OK two"]), "b2 b3 b4");
    assert_eq!(
        second_ids(&["one OK two B three > OK", "one OK two B other"]),
        "b2 b3 b4 b5 b8"
    );
}

#[test]
fn a_reply_that_repeats_an_earlier_tool_call_is_a_block_of_its_own() {
    // Small local servers give every tool call the same id.
    let call = read_call("call_0", "a.py");
    let mut messages = vec![json!({"role": "user", "content": "Look"})];
    let mut records = Vec::new();
    for _ in 0..3 {
        records.push(json!({"request": {"messages": messages}, "response": {"content": [call]}}));
        messages.push(message("assistant", std::slice::from_ref(&call)));
        messages.push(message("user", &[tool_result("call_0", "x = 1")]));
    }
    let home = Home::with(json_lines(&records));

    assert_eq!(home.ids(3).iter().collect::<HashSet<_>>().len(), 5);
    assert_eq!(home.ids(3)[..3], home.ids(2));
}
