//! The tasks of Cline and Roo Code, whose usage and cuts are in a second file.

use serde_json::{Value, json};

use crate::home::{Home, assert_says, column, strings};

const HISTORY: &str = "task/api_conversation_history.json";
const SCREEN: &str = "task/ui_messages.json";

/// Prompts `u1`, `u2`, … and replies `a1`, `a2`, …, each ten milliseconds after the last.
fn history(turns: u64) -> Vec<Value> {
    let environment =
        json!({"type": "text", "text": "<environment_details>\n</environment_details>"});
    let turn = |n: u64| {
        [
            json!({"role": "user", "content": [{"type": "text", "text": format!("u{n}")}, environment], "ts": 20 * n}),
            json!({"role": "assistant", "content": format!("a{n}"), "ts": 20 * n + 10}),
        ]
    };
    (1..=turns).flat_map(turn).collect()
}

fn request(turn: u64, counts: Value) -> Value {
    json!({"ts": 20 * turn + 1, "type": "say", "say": "api_req_started", "text": counts.to_string()})
}

fn task(messages: Vec<Value>, rows: Vec<Value>) -> Home {
    let home = Home::empty();
    home.write(HISTORY, Value::from(messages));
    home.write(SCREEN, Value::from(rows));
    home
}

fn dialogue(home: &Home, call: usize) -> String {
    let blocks = home.json(&format!("show {HISTORY} --call {call}"));
    let mut texts = strings(&blocks["blocks"], "text");
    texts.retain(|text| !text.starts_with('<'));
    texts.join(" ")
}

fn totals(home: &Home, file: &str) -> Value {
    column(
        &home.json(&format!("report {file}"))["calls"],
        "reported_tokens",
    )
}

#[test]
fn clines_cut_holds_from_the_call_whose_total_fell() {
    let row = |(turn, cached): (u64, u64)| {
        let mut row = request(
            turn,
            json!({"tokensIn": 10, "cacheReads": cached, "request": format!("u{turn}")}),
        );
        row["conversationHistoryIndex"] = (2 * turn as i64 - 3).into();
        if turn == 5 {
            row["conversationHistoryDeletedRange"] = json!([2, 5]);
        }
        row
    };
    let home = task(
        history(5),
        (1..).zip([100, 200, 300, 150, 250]).map(row).collect(),
    );
    for file in [HISTORY, SCREEN] {
        assert_eq!(totals(&home, file), json!([110, 210, 310, 160, 260]));
    }
    assert_eq!(dialogue(&home, 3), "u1 a1 u2 a2 u3");
    assert_eq!(dialogue(&home, 4), "u1 a1 u4");
    assert_eq!(dialogue(&home, 5), "u1 a1 u4 a4 u5");
    assert_eq!(
        column(&home.json("list task")["sessions"], "title"),
        json!(["u1"])
    );

    std::fs::remove_file(home.path(HISTORY)).unwrap();
    assert_eq!(totals(&home, SCREEN), json!([110, 210, 310, 160, 260]));
    assert_says(
        &home.run(&format!("report {SCREEN}")).stderr,
        "only what the screen showed",
    );
}

#[test]
fn roos_summary_holds_from_when_it_was_made() {
    let mut messages = history(4);
    for message in &mut messages[1..3] {
        message["condenseParent"] = "s".into();
    }
    messages.insert(
        3,
        json!({"role": "assistant", "content": "summary", "isSummary": true, "condenseId": "s"}),
    );
    let counts = json!({"apiProtocol": "anthropic", "tokensIn": 500, "cacheReads": 400});
    let mut rows: Vec<_> = (1..=4).map(|turn| request(turn, counts.clone())).collect();
    rows.push(json!({"ts": 85, "type": "say", "say": "condense_context", "contextCondense": {"condenseId": "s"}}));
    let home = task(messages, rows);

    assert_eq!(totals(&home, HISTORY), json!([500, 500, 500, 500]));
    assert_eq!(dialogue(&home, 3), "u1 a1 u2 a2 u3");
    assert_eq!(dialogue(&home, 4), "u1 summary a2 u3 a3 u4");
}
