use crate::claude_log::Log;
use crate::home::{Home, assert_says, column, items};
use crate::journal::journalled_log;

const STRATEGIES: [&str; 3] = ["sliding-window", "keep-recent", "summarise"];

#[test]
fn with_a_huge_budget_every_strategy_sends_what_was_sent() {
    let home = Home::with(journalled_log().user("More").reply(470, "Yes"));
    let sent = [1, 2, 3].map(|call| home.blocks(call));

    for strategy in STRATEGIES {
        let calls = home.simulate(strategy, 1_000_000_000);
        assert_eq!(items(&calls).len(), sent.len());
        for (call, sent) in items(&calls).iter().zip(&sent) {
            assert_eq!(call["fits"], true);
            for field in ["id", "category", "tokens", "tool_call_id"] {
                assert_eq!(
                    column(&call["blocks"], field),
                    column(sent, field),
                    "{strategy}"
                );
            }
        }
    }
}

#[test]
fn under_a_tight_budget_a_call_fits_or_says_that_it_cannot() {
    let mut log = Log::new();
    for turn in 0..6 {
        let call = format!("t{turn}");
        log.user("Read on")
            .read(10, &call, "a.py")
            .result(&call, &"word ".repeat(200))
            .reply(10, "Read");
    }
    let home = Home::with(log);

    for strategy in STRATEGIES {
        for call in items(&home.simulate(strategy, 1200)) {
            assert_eq!(call["fits"], true, "{strategy}");
            assert!(call["tokens"].as_u64().unwrap() <= 1200, "{strategy}");
        }
        assert_eq!(home.simulate(strategy, 1)[0]["fits"], false, "{strategy}");
    }
}

const LESSON: &str = "simulate lesson:fix-the-bug";

#[test]
fn a_cleared_result_keeps_its_category_and_its_tool_call_id() {
    let simulation = Home::empty().json(&format!(
        "{LESSON} --strategy clear-tool-results --budget 4800"
    ));
    let blocks = items(&simulation["calls"][6]["blocks"]);
    let at = blocks
        .iter()
        .position(|block| block["placeholder"] == true)
        .unwrap();
    assert_eq!(blocks[at]["category"], "tool_results");
    assert_eq!(blocks[at]["tool_call_id"], blocks[at - 1]["tool_call_id"]);
}

#[test]
fn misses_pins_and_a_followed_fact_are_reported() {
    let simulate = |options| {
        Home::empty().json(&format!(
            "{LESSON} --strategy sliding-window --budget 7000 {options}"
        ))
    };
    let plain = simulate("--follow b8");
    assert_eq!(plain["fact"]["goes_at"], 9);
    assert_eq!(
        (&plain["misses"][0]["call"], &plain["misses"][0]["block"]),
        (&9.into(), &"b13".into())
    );
    assert_eq!(plain["scorecard"]["misses"], items(&plain["misses"]).len());

    let pinned = simulate("--follow b8 --pin instructions --pin b13");
    assert!(pinned["fact"]["goes_at"].is_null());
    assert_eq!(pinned["scorecard"]["misses"], 0);
}

#[test]
fn a_preset_prints_its_rule_and_its_source() {
    let table = Home::empty()
        .run(&format!("{LESSON} --strategy codex --budget 10000"))
        .stdout;
    assert_says(&table, "From 9,000, a summary replaces");
    assert_says(&table, "From Codex's source");
}

#[test]
fn a_wrong_value_is_told_what_is_allowed() {
    for (options, allowed) in [
        ("--strategy pi --budget 0", "1 or more"),
        ("--strategy pi --budget -5", "1 or more"),
        ("--strategy pi --budget lots", "whole number"),
        ("--strategy newest --budget 9", "hindsight, claude-code"),
        (
            "--strategy pi --budget 9 --pin rules",
            "instructions, memory",
        ),
        ("--strategy pi --budget 9 --pin b999", "no block b999"),
    ] {
        let run = Home::empty().run(&format!("{LESSON} {options}"));
        assert_eq!(run.status, 2);
        assert_says(&run.stderr, allowed);
    }
}

#[test]
fn a_rule_is_read_as_people_save_it_and_a_fault_names_its_line() {
    let home = Home::empty();
    let command = "simulate lesson:out-of-room --budget 12000";
    home.write(
        "big.rhai",
        "\u{feff}// Large first\r\nfn score(block) {\r\n  -block.tokens\r\n}\r\n",
    );
    let ruled = home.json(&format!("{command} --rule big.rhai"));
    assert_eq!(ruled["strategy"], "rule");
    assert_eq!(
        ruled["calls"],
        home.json(&format!("{command} --strategy largest-first"))["calls"]
    );

    home.write("bad.rhai", "fn score(block) {\n  block.size\n}\n");
    let run = home.run(&format!("{command} --rule bad.rhai --json"));
    assert_eq!((run.status, run.stdout.as_str()), (1, ""));
    assert_says(&run.stderr, "bad.rhai, line 2");
}

#[test]
fn leaving_a_part_out_saves_what_the_profile_says_that_it_sent() {
    let home = Home::empty();
    let parts = [
        ("mcp", "by_server", "desk"),
        ("the-bill", "by_file", "import.log"),
        ("mcp", "by_tool", "Read"),
    ];
    for (lesson, by, name) in parts {
        let profile = home.json(&format!("profile lesson:{lesson}"));
        let mut rows = profile[by].as_array().unwrap().iter();
        let row = rows
            .find(|row| row["name"].as_str().unwrap().ends_with(name))
            .unwrap();
        let command = format!(
            "simulate lesson:{lesson} --strategy sliding-window --budget 900k --without {name}"
        );
        let what_if = home.json(&command)["what_if"].take();
        let saved = what_if["with"]["sent"].as_u64().unwrap()
            - what_if["without"]["sent"].as_u64().unwrap();
        // Role labels go with the blocks.
        let sent = row["sent"].as_u64().unwrap();
        assert!(
            (sent..sent + sent / 4).contains(&saved),
            "{name}: {saved} of {sent}"
        );
        assert_says(&home.run(&command).stdout, "This is a replay");
    }
}

#[test]
fn a_part_that_the_log_lacks_is_refused() {
    let home = Home::empty();
    let command =
        "simulate lesson:instruction-files --strategy sliding-window --budget 9k --without";
    for (name, words) in [
        ("pear", "holds no category, file"),
        ("tool:instructions", "holds no"),
    ] {
        let run = home.run(&format!("{command} {name}"));
        assert_eq!(run.status, 2);
        assert_says(&run.stderr, words);
    }
}
