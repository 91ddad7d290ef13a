use crate::claude_log::Log;
use crate::home::{Home, column, items};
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
