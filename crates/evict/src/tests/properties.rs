//! Every strategy, over generated sessions.

use std::collections::HashSet;

use proptest::prelude::{Just, ProptestConfig, Strategy as _, prop, prop_oneof, proptest};
use proptest::test_runner::RngSeed;

use super::StrategyName::*;
use super::*;
use ctxview_core::account::count_messages;

const OPENING: &str = "system:100 rules:40 prompt:7 | call:5 result:90 | reply:4 prompt:7 |";

fn any_steps() -> impl proptest::strategy::Strategy<Value = Vec<String>> {
    let step = prop_oneof![
        5 => (0..4u8, 1..400u32).prop_map(|(file, size)| format!("read:5={file} result:{size} |")),
        3 => (0..4u8).prop_map(|file| format!("edit:30={file} result:9 |")),
        2 => (1..200u32).prop_map(|size| format!("reply:3 call:5 call:6 result:{size} result:9 rules:20 |")),
        3 => (1..50u32).prop_map(|size| format!("reply:{size} prompt:7 |")),
        1 => Just("reply:4 COMPACT reloaded:40 summary:30 prompt:7 |".to_owned()),
        1 => Just("reply:4 REWIND:2 prompt:7 |".to_owned()),
    ];
    prop::collection::vec(step, 0..30)
}

fn session(steps: &[String]) -> Sketch {
    Sketch::of(&format!("{OPENING} {}", steps.join(" ")))
}

fn stood_for(item: &Item) -> Option<BlockId> {
    match item {
        Item::Block(id) | Item::Placeholder(id) => Some(*id),
        Item::Digest(_) => None,
    }
}

/// The size of some items, worked out without the context's bookkeeping.
fn size_of(sketch: &Sketch, simulation: &Simulation, items: &[Item]) -> Tokens {
    let block = |item: &Item| match item {
        Item::Digest(index) => &simulation.digests[*index].block,
        other => sketch.thread.block(stood_for(other).unwrap()),
    };
    let tokens = |item: &Item| {
        if let Item::Placeholder(_) = item {
            Tokens(7)
        } else {
            block(item).stored_tokens.unwrap()
        }
    };
    items.iter().map(tokens).sum::<Tokens>()
        + Tokens(4) * count_messages(None, items.iter().map(block))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn order_pairs_pins_and_sizes_hold(steps in any_steps(), budget in 50..2500u64, pin in 0..40u32, category in 0..30usize) {
        let sketch = session(&steps);
        let pinned_categories = Category::ALL.get(category).copied().into_iter().collect();
        let options = Options { pinned_blocks: vec![BlockId(pin)], pinned_categories, ..Options::default() };
        for strategy in StrategyName::ALL {
            assert_shared_rules(&sketch, strategy, &options, budget);
        }
    }

    #[test]
    fn the_shared_rules_hold_under_arbitrary_scores(steps in any_steps(), cut in 0..30usize, budget in 50..2500u64, pin in 0..40u32, weights in prop::array::uniform6(-999..999i64)) {
        let [a, b, c, d, e, f] = weights;
        let rule = format!("fn score(it) {{ ({a} * it.tokens + {b} * it.age + {c} * it.idle + {d} * it.uses + {e} * (it.file + it.tool + it.category).len()) % ({f}.abs() + 1) }}");
        let options = Options { rule, pinned_blocks: vec![BlockId(pin)], ..Options::default() };
        let (whole, start) = (session(&steps), session(&steps[..cut.min(steps.len())]));
        let (simulation, sent) = run(&whole, Rule, &options, budget);
        assert_eq!(simulation.fault, None);
        assert_shared_rules(&whole, Rule, &options, budget);
        assert!(sent.starts_with(&run(&start, Rule, &options, budget).1), "a rule cannot look ahead");
        for (call, least) in simulation.calls.iter().zip(run(&whole, LargestFirst, &options, 1).0.calls) {
            assert_eq!(call.fits, least.tokens <= Tokens(budget));
        }
    }

    #[test]
    fn a_rule_can_be_a_built_in_strategy(steps in any_steps(), budget in 50..2500u64) {
        let sketch = session(&steps);
        for (field, strategy) in [("tokens", LargestFirst), ("idle", LeastRecentlyUsed)] {
            let options = &Options { rule: format!("fn score(block) {{ -block.{field} }}"), ..Options::default() };
            assert_eq!(run(&sketch, Rule, options, budget), run(&sketch, strategy, options, budget));
        }
    }

    #[test]
    fn what_is_left_out_is_in_no_call_and_no_size(steps in any_steps(), budget in 50..2500u64, without in prop::collection::vec(0..60u32, 0..12)) {
        let sketch = session(&steps);
        let options = &Options { without: without.into_iter().map(BlockId).collect(), ..Options::default() };
        for strategy in StrategyName::ALL {
            let (simulation, sent) = run(&sketch, strategy, options, budget);
            assert!(simulation.removals.iter().all(|it| !options.without.contains(&it.block)));
            for (call, items) in simulation.calls.iter().zip(&sent) {
                assert!(items.iter().filter_map(stood_for).all(|id| !options.without.contains(&id)));
                assert_eq!(call.tokens, size_of(&sketch, &simulation, items), "{strategy:?}");
            }
        }
    }

    #[test]
    fn a_plain_strategy_fits_unless_what_must_stay_does_not(steps in any_steps(), budget in 50..2500u64) {
        let sketch = session(&steps);
        let options = &Options::default();
        for strategy in [SlidingWindow, KeepRecent, Summarise, ClearToolResults, LargestFirst, LeastRecentlyUsed, Hindsight] {
            // With no room at all, a strategy keeps just what it must.
            let least = run(&sketch, strategy, options, 1).0.calls;
            for (call, least) in run(&sketch, strategy, options, budget).0.calls.iter().zip(least) {
                assert_eq!(call.fits, least.tokens <= Tokens(budget), "{strategy:?}");
            }
        }
    }

    #[test]
    fn only_hindsight_looks_ahead(steps in any_steps(), budget in 50..2500u64, cut in 0..30usize) {
        let (whole, start) = (session(&steps), session(&steps[..cut.min(steps.len())]));
        for strategy in StrategyName::ALL.into_iter().filter(|strategy| *strategy != Hindsight) {
            let sent = |sketch| run(sketch, strategy, &Options::default(), budget).1;
            assert!(sent(&whole).starts_with(&sent(&start)), "{strategy:?}");
        }
    }

    #[test]
    fn nothing_is_dropped_when_no_rule_fires(steps in any_steps()) {
        let sketch = session(&steps.iter().map(|step| step.replace("COMPACT", "")).collect::<Vec<_>>());
        let peak = run(&sketch, SlidingWindow, &Options::default(), u64::MAX).0.calls.iter().map(|call| call.tokens).max();
        for strategy in StrategyName::ALL {
            // Presets fire well below their budget; the others only above it.
            let is_preset = strategy.info(Tokens(1), &Options::default()).source.is_some();
            let (simulation, sent) = run(&sketch, strategy, &Options::default(), if is_preset { u64::MAX } else { peak.unwrap().0 });
            assert!(simulation.misses.is_empty());
            for (index, items) in sent.into_iter().enumerate() {
                let real: Vec<_> = sketch.thread.sequences().at(index).into_iter().map(Item::Block).collect();
                assert_eq!(items, real, "{strategy:?}");
            }
        }
    }
}

fn assert_shared_rules(sketch: &Sketch, strategy: StrategyName, options: &Options, budget: u64) {
    let block = |id: &BlockId| sketch.thread.block(*id);
    let simulator = Simulator::new(&sketch.analysis());
    let (simulation, sent) = run(sketch, strategy, options, budget);
    assert_eq!(
        run(sketch, strategy, options, budget),
        (simulation.clone(), sent.clone()),
        "it is deterministic"
    );

    let mut gone = HashSet::new();
    for (index, (call, items)) in simulation.calls.iter().zip(&sent).enumerate() {
        let whole = simulator.replayed().at(index);
        let kept: Vec<_> = items.iter().filter_map(stood_for).collect();
        let is_whole = |id: &BlockId| items.contains(&Item::Block(*id));
        assert!(
            whole.iter().filter(|id| kept.contains(id)).eq(&kept),
            "{strategy:?} keeps the order"
        );
        assert!(
            is_whole(&whole[0]) && is_whole(whole.last().unwrap()),
            "{strategy:?} keeps the fixed and the newest"
        );

        let ids = |category| {
            kept.iter()
                .map(block)
                .filter(move |b| b.category == category)
                .map(|b| &b.tool_call_id)
        };
        assert_eq!(
            ids(Category::ToolCalls).collect::<HashSet<_>>(),
            ids(Category::ToolResults).collect(),
            "{strategy:?}"
        );
        let is_pinned = |id: &&BlockId| {
            options.pinned_blocks.contains(id)
                || options.pinned_categories.contains(&block(id).category)
        };
        assert!(
            whole.iter().filter(is_pinned).all(is_whole),
            "{strategy:?} keeps the pins"
        );

        assert_eq!(
            call.tokens,
            size_of(sketch, &simulation, items),
            "{strategy:?}"
        );
        assert_eq!(call.fits, call.tokens <= Tokens(budget));
        let earlier = index
            .checked_sub(1)
            .map_or(&[][..], |earlier| &sent[earlier]);
        let shared = items
            .iter()
            .zip(earlier)
            .take_while(|(a, b)| a == b)
            .count();
        assert_eq!(
            call.unchanged,
            size_of(sketch, &simulation, &items[..shared]),
            "{strategy:?}"
        );

        assert!(
            !gone.iter().any(is_whole),
            "what {strategy:?} removed stays removed"
        );
        gone.extend(whole.iter().copied().filter(|id| !is_whole(id)));
    }
}
