//! Each preset at its source's own sizes.

use super::StrategyName::*;
use super::*;

/// Turns of one step each, whose prompts are 1, 2, 3… tokens and whose results are all of one size.
fn turns(count: u64, result: u64) -> String {
    let turn = |number| format!("prompt:{number} | call:9 result:{result} |");
    format!(
        "rules:50 {}",
        (1..=count).map(turn).collect::<Vec<_>>().join(" reply:8 ")
    )
}

/// The last call without its tool calls and replies.
fn outline(notation: &str, preset: StrategyName, budget: u64) -> String {
    let sent = last_call(notation, preset, &Options::default(), budget);
    let words = sent
        .split(' ')
        .filter(|word| !word.starts_with("call") && !word.starts_with("reply"));
    words
        .map(|word| {
            if word.starts_with("result") {
                "result"
            } else {
                word
            }
        })
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn claude_code_clears_first_and_summarises_if_that_is_not_enough() {
    assert!(!outline(&turns(8, 20_000), ClaudeCode, 200_000).contains("cleared"));
    assert_eq!(
        outline(&turns(9, 20_000), ClaudeCode, 200_000)
            .matches("cleared")
            .count(),
        4
    );
    assert_eq!(
        outline(&turns(3, 60_000), ClaudeCode, 200_000),
        "rules:50 digest result"
    );
}

#[test]
fn codex_keeps_the_prompts_and_a_summary() {
    assert!(!outline(&turns(3, 59_000), Codex, 200_000).contains("digest"));
    assert_eq!(
        outline(&turns(3, 60_000), Codex, 200_000),
        "rules:50 prompt:1 prompt:2 digest prompt:3 result"
    );
}

#[test]
fn pi_keeps_about_the_newest_twenty_thousand() {
    assert_eq!(
        outline(&turns(21, 9000), Pi, 200_000),
        "rules:50 digest prompt:20 result prompt:21 result"
    );
}

#[test]
fn opencode_prunes_beyond_two_turns_and_forty_thousand_but_never_within_one_turn() {
    assert_eq!(
        outline(&turns(6, 15_000), Opencode, 200_000)
            .matches("cleared")
            .count(),
        0
    );
    assert_eq!(
        outline(&turns(7, 15_000), Opencode, 200_000)
            .matches("cleared")
            .count(),
        2
    );
    let one_turn = |steps| format!("prompt:1 | {}", "call:9 result:7000 | ".repeat(steps));
    assert!(!outline(&one_turn(25), Opencode, 200_000).contains("cleared"));
    assert_eq!(
        outline(&one_turn(26), Opencode, 200_000),
        "digest result result"
    );
}

#[test]
fn gemini_masks_old_output_and_summarises_at_half_the_window_in_two_calls() {
    assert_eq!(
        outline(&turns(5, 20_000), GeminiCli, 1_000_000)
            .matches("cleared")
            .count(),
        2
    );
    let talk = "prompt:1 | reply:40000 prompt:2 | reply:40000 prompt:3 | reply:20000 prompt:4 |";
    assert_eq!(
        outline(talk, GeminiCli, 200_000),
        "digest prompt:3 prompt:4"
    );
    assert_eq!(
        run(&Sketch::of(talk), GeminiCli, &Options::default(), 200_000)
            .0
            .digests[0]
            .calls,
        2
    );
}

#[test]
fn hermes_keeps_the_first_messages_and_a_tail() {
    assert_eq!(
        outline(&turns(8, 20_000), Hermes, 200_000),
        "rules:50 prompt:1 cleared digest prompt:8 result"
    );
}

#[test]
fn anthropics_editing_keeps_three_results_above_a_hundred_thousand() {
    assert_eq!(
        outline(&turns(4, 24_000), AnthropicContextEditing, 200_000)
            .matches("cleared")
            .count(),
        0
    );
    assert_eq!(
        outline(&turns(5, 24_000), AnthropicContextEditing, 200_000)
            .matches("cleared")
            .count(),
        2
    );
}

#[test]
fn langchain_starts_at_a_human_message() {
    assert_eq!(
        outline(&turns(3, 1000), LangchainTrim, 2030),
        "prompt:3 result"
    );
    let message = |(kind, tokens)| Message {
        kind,
        tokens: Tokens(tokens),
    };
    let messages = [
        (MessageKind::System, 10),
        (MessageKind::Human, 5),
        (MessageKind::Other, 5),
    ]
    .map(message);
    assert_eq!(trim_messages(&messages, Tokens(20), true), [0, 1, 2]);
    assert_eq!(trim_messages(&messages, Tokens(9), true), [0]);
    assert_eq!(trim_messages(&messages, Tokens(10), false), [1, 2]);
}

#[test]
fn a_preset_shrinks_to_a_classroom_budget_unless_told_not_to() {
    assert_eq!(
        outline(&turns(20, 900), Pi, 20_000),
        "rules:50 digest prompt:19 result prompt:20 result"
    );
    let details = |scale_presets| {
        Pi.info(
            Tokens(20_000),
            &Options {
                scale_presets,
                ..Options::default()
            },
        )
        .details
        .unwrap()
    };
    assert!(details(true).contains("Above 18,362") && details(false).contains("Above 3,616"));
}
