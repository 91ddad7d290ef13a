//! What a person sees without `--json`.

use serde_json::json;

use crate::claude_log::Log;
use crate::home::{Home, assert_says};

#[test]
fn escape_codes_in_a_log_never_reach_the_terminal() {
    let codes = "red\u{1b}[31m\u{7}\u{9b}2J\rover";
    let mut log = Log::new();
    log.user(codes).reply_line(
        "msg",
        90,
        json!({"type": "tool_use", "id": "t1", "name": codes, "input": {}}),
    );
    log.result("t1", codes)
        .reply(95, codes)
        .user("More")
        .reply(99, "Yes");
    let home = Home::with(log);
    // Windows allows no ESC in a name, but does allow its one-character equivalent.
    let escape = if cfg!(windows) { "\u{9b}" } else { "\u{1b}[" };
    home.write(format!("bad{escape}2J.jsonl"), "nonsense\n");

    let simulate = "simulate log.jsonl --strategy sliding-window --budget 1";
    for arguments in [
        "list .",
        "report log.jsonl",
        "show log.jsonl",
        "show log.jsonl --text",
        simulate,
    ] {
        let run = home.run(arguments);
        let printed = run.stdout + run.stderr.as_str();
        assert_says(&printed, "red");
        assert!(
            !printed.contains(|c: char| c.is_control() && c != '\n'),
            "{printed:?}"
        );
    }
    assert_eq!(home.texts(1), [codes]);
}

#[test]
fn the_report_marks_our_figures_and_not_the_providers() {
    let home = Home::with(Log::new().user("Hello").reply(13_476, "Hi"));

    let table = home.run("report log.jsonl").stdout;
    let row = table.lines().find(|line| line.contains("13,476")).unwrap();
    let cells: Vec<_> = row.split_whitespace().collect();
    assert_eq!(cells[..3], ["1", "1", "13,476"]);
    assert!(cells[3..].iter().all(|cell| cell.starts_with('≈')), "{row}");
}

#[test]
fn an_empty_list_says_what_to_do() {
    assert_says(&Home::empty().run("list").stdout, "ctxview list DIR");
}

#[test]
fn an_inherited_call_still_says_that_it_follows_a_compaction() {
    let mut log = Log::new();
    log.user("Look").reply(900, "Seen");
    log.compact("So far", &[]).user("More").reply(300, "Done");
    log.set_on_all(json!({"forkedFrom": {"sessionId": "other"}}));
    let printed = Home::with(log).run("report log.jsonl").stdout;
    assert_says(&printed, "compacted, inherited");
}

#[test]
fn the_scorecard_names_a_higher_price_only_where_a_call_pays_it() {
    let notes = |tokens: u64| {
        let message = json!({"role": "assistant", "id": "msg", "model": "claude-sonnet-4-5",
            "content": "Seen", "usage": {"input_tokens": tokens, "output_tokens": 2}});
        let mut log = Log::new();
        log.user("Look")
            .row(json!({"type": "assistant", "message": message}));
        let arguments = "simulate log.jsonl --strategy sliding-window --budget 900000";
        Home::with(log).run(arguments).stdout
    };
    assert_says(
        &notes(200_001),
        "A call above 200,000 tokens pays $6.00, or $0.60 from the cache.",
    );
    let lower = notes(200_000);
    assert_says(&lower, "A million tokens cost $3.00");
    assert!(!lower.contains("A call above"), "{lower}");
}
