use std::collections::HashSet;

use proptest::prelude::{Just, ProptestConfig, Strategy as _, prop, prop_oneof, proptest};

use super::StrategyName::{KeepRecent, SlidingWindow, Summarise};
use super::*;
use crate::model::{BlockId, Category};
use crate::sketch::Sketch;

const THREE_TURNS: &str = "system:100 rules:50 prompt:1 | call:10 result:1000 | reply:11 \
     prompt:2 | call:20 result:200 | reply:22 prompt:3 | call:30 result:900 |";

fn run(
    sketch: &Sketch,
    name: StrategyName,
    options: Options,
    budget: u64,
) -> (Simulation, Vec<Vec<Item>>) {
    let (thread, counts) = (&sketch.thread, &sketch.counts());
    let mut sent = Vec::new();
    let simulator = Simulator::new(thread, counts);
    let watch = |window: &Window| sent.push(window.items().to_vec());
    let simulation =
        simulator.run_and_watch(thread, counts, (name, options), Tokens(budget), watch);
    (simulation, sent)
}

fn last_call(notation: &str, name: StrategyName, options: Options, budget: u64) -> String {
    let sketch = Sketch::of(notation);
    let (_, sent) = run(&sketch, name, options, budget);
    let word = |item: &Item| match item {
        Item::Block(id) => sketch.write([*id]),
        Item::Digest(_) => "digest".into(),
    };
    sent.last()
        .unwrap()
        .iter()
        .map(word)
        .collect::<Vec<_>>()
        .join(" ")
}

fn replayed(notation: &str) -> String {
    last_call(notation, SlidingWindow, Options::default(), u64::MAX)
}

#[test]
fn sliding_window_drops_the_instruction_file_first() {
    assert_eq!(
        last_call(THREE_TURNS, SlidingWindow, Options::default(), 2000),
        "system:100 reply:11 prompt:2 call:20 result:200 reply:22 prompt:3 call:30 result:900"
    );
}

#[test]
fn keep_recent_pins_the_head_and_keeps_whole_turns() {
    let keep = |keep_turns| {
        last_call(
            THREE_TURNS,
            KeepRecent,
            Options {
                keep_turns,
                ..Options::default()
            },
            2000,
        )
    };
    assert_eq!(
        keep(2),
        "system:100 rules:50 prompt:2 call:20 result:200 reply:22 prompt:3 call:30 result:900"
    );
    assert_eq!(keep(0), "system:100 rules:50 prompt:3 call:30 result:900");
}

#[test]
fn keep_recent_falls_back_to_tool_steps_within_one_prompt() {
    let one_turn = "system:100 rules:50 prompt:1 | call:1 result:500 | call:2 result:501 | call:3 result:502 |";
    assert_eq!(
        last_call(one_turn, KeepRecent, Options::default(), 1300),
        "system:100 rules:50 prompt:1 call:2 result:501 call:3 result:502"
    );
}

#[test]
fn summarise_replaces_older_turns_by_a_readable_digest() {
    assert_eq!(
        last_call(THREE_TURNS, Summarise, Options::default(), 2000),
        "system:100 rules:50 digest prompt:3 call:30 result:900"
    );
    let (simulation, _) = run(
        &Sketch::of(THREE_TURNS),
        Summarise,
        Options::default(),
        2000,
    );
    assert_eq!(
        &*simulation.digests[0].block.text,
        "[Digest extracted by rule: a stand-in for a model's summary]\n\
         Prompts:\n- prompt:1\n- prompt:2\n\
         Files and commands:\n- Read t3.py\n- Read t7.py\n\
         Last results:\n- Read t3.py: result:1000\n- Read t7.py: result:200\n"
    );
}

#[test]
fn the_newest_message_stays_and_the_call_says_that_it_does_not_fit() {
    for name in StrategyName::BASIC {
        let (simulation, _) = run(&Sketch::of(THREE_TURNS), name, Options::default(), 600);
        let fits: Vec<_> = simulation.calls.iter().map(|call| call.fits).collect();
        assert_eq!(fits, [true, false, true, true, true, false], "{name:?}");
    }
}

#[test]
fn what_the_log_lacks_is_a_fixed_cost() {
    let mut sketch = Sketch::of("prompt:10 | reply:10 prompt:10 |");
    sketch.thread.call_mut(0).reported_tokens = Some(Tokens(5014));
    let (simulation, _) = run(&sketch, SlidingWindow, Options::default(), 9000);
    assert_eq!(simulation.calls[1].tokens, Tokens(5000 + 30 + 3 * 4));
}

#[test]
fn a_compaction_is_undone_with_its_summary_and_copies_left_out() {
    assert_eq!(
        replayed(
            "system:1 rules:2 prompt:3 | call:4 result:5 COMPACT reloaded:2 summary:6 | reply:7 prompt:8 |"
        ),
        "system:1 rules:2 prompt:3 call:4 result:5 reply:7 prompt:8"
    );
}

#[test]
fn a_rewind_stands_even_after_a_compaction() {
    let notation = "prompt:1 | reply:2 COMPACT summary:3 prompt:4 | reply:5 prompt:6 | reply:7 REWIND:2 prompt:8 |";
    assert_eq!(
        replayed(notation),
        "prompt:1 reply:2 prompt:4 reply:5 prompt:8"
    );
}

fn any_session() -> impl proptest::strategy::Strategy<Value = String> {
    let step = prop_oneof![
        6 => (1..400u32).prop_map(|size| format!("call:5 result:{size} |")),
        2 => (1..200u32).prop_map(|size| format!("reply:3 call:5 call:6 result:{size} result:9 rules:20 |")),
        3 => (1..50u32).prop_map(|size| format!("reply:{size} prompt:7 |")),
        1 => Just("reply:4 COMPACT reloaded:40 summary:30 prompt:7 |".to_owned()),
        1 => Just("reply:4 REWIND:2 prompt:7 |".to_owned()),
    ];
    let opening = "system:100 rules:40 prompt:7 | call:5 result:90 | reply:4 prompt:7 |";
    prop::collection::vec(step, 0..30)
        .prop_map(move |steps| format!("{opening} {}", steps.join(" ")))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_strategy_keeps_the_shared_rules(notation in any_session(), budget in 50..2500u64) {
        let sketch = Sketch::of(&notation);
        let block = |id: &BlockId| sketch.thread.block(*id);
        let simulator = Simulator::new(&sketch.thread, &sketch.counts());
        for name in StrategyName::BASIC {
            let (simulation, sent) = run(&sketch, name, Options::default(), budget);
            let mut gone = HashSet::new();
            for (index, (call, items)) in simulation.calls.iter().zip(&sent).enumerate() {
                let whole = simulator.replayed().at(index);
                let kept: Vec<_> = whole.iter().copied().filter(|id| items.contains(&Item::Block(*id))).collect();
                let mut expected: Vec<_> = kept.iter().copied().map(Item::Block).collect();
                if let Some(digest) = call.digest {
                    let last_gone = whole.iter().rposition(|id| !kept.contains(id)).unwrap();
                    expected.insert(kept.len() - (whole.len() - last_gone - 1), Item::Digest(digest));
                }
                assert_eq!(items, &expected, "order is kept, and the digest follows what it replaces");
                assert_eq!(call.fits, call.tokens <= Tokens(budget));
                assert_eq!((kept.first(), kept.last()), (whole.first(), whole.last()));
                let ids = |category| -> HashSet<_> {
                    kept.iter().map(block).filter(|b| b.category == category).map(|b| &b.tool_call_id).collect()
                };
                assert_eq!(ids(Category::ToolCalls), ids(Category::ToolResults));
                assert!(name == SlidingWindow || kept.contains(&whole[1]), "the head is pinned");
                assert!(kept.iter().all(|id| !gone.contains(id)), "what was removed stays removed");
                gone.extend(whole.into_iter().filter(|id| !kept.contains(id)));
            }
        }
    }

    #[test]
    fn summarise_fits_whenever_keep_recent_does(notation in any_session(), budget in 50..2500u64) {
        let sketch = Sketch::of(&notation);
        let fits = |name| -> Vec<_> {
            run(&sketch, name, Options::default(), budget).0.calls.iter().map(|call| call.fits).collect()
        };
        assert_eq!(fits(Summarise), fits(KeepRecent));
    }

    #[test]
    fn with_no_compaction_and_no_limit_the_blocks_are_those_sent(notation in any_session()) {
        let sketch = Sketch::of(&notation.replace("COMPACT", ""));
        for name in StrategyName::BASIC {
            for (index, items) in run(&sketch, name, Options::default(), u64::MAX).1.into_iter().enumerate() {
                let sent: Vec<_> = sketch.thread.sequences().at(index).into_iter().map(Item::Block).collect();
                assert_eq!(items, sent);
            }
        }
    }
}
