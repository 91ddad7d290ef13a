//! Holds `trim_messages` against a file of LangChain's own answers.

use std::error::Error;

use ctxview_core::model::Tokens;
use ctxview_evict::{Message, MessageKind, trim_messages};
use serde::Deserialize;

#[derive(Deserialize)]
struct Answers {
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    id: String,
    max_tokens: Tokens,
    include_system: bool,
    messages: Vec<GivenMessage>,
    kept: Vec<usize>,
}

#[derive(Deserialize)]
struct GivenMessage {
    role: String,
    tokens: Tokens,
}

fn is_right(case: &Case) -> bool {
    let message = |given: &GivenMessage| Message {
        kind: match given.role.as_str() {
            "system" => MessageKind::System,
            "human" => MessageKind::Human,
            _ => MessageKind::Other,
        },
        tokens: given.tokens,
    };
    let messages: Vec<_> = case.messages.iter().map(message).collect();
    trim_messages(&messages, case.max_tokens, case.include_system) == case.kept
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args()
        .nth(1)
        .ok_or("usage: check_trim ANSWERS.json")?;
    let Answers { cases } = serde_json::from_slice(&std::fs::read(path)?)?;
    let wrong: Vec<_> = cases
        .iter()
        .filter(|case| !is_right(case))
        .map(|case| &case.id)
        .collect();
    println!(
        "trim: {} passed, {} failed",
        cases.len() - wrong.len(),
        wrong.len()
    );
    if cases.is_empty() || !wrong.is_empty() {
        return Err(format!("wrong answers: {wrong:?}").into());
    }
    Ok(())
}
