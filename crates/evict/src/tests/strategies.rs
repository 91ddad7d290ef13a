use ctxview_core::model::Usage;

use super::StrategyName::*;
use super::*;

const THREE_TURNS: &str = "system:100 rules:50 prompt:1 | call:10 result:1000 | reply:11 \
     prompt:2 | call:20 result:200 | reply:22 prompt:3 | call:30 result:900 |";

fn replayed(notation: &str) -> String {
    last_call(notation, SlidingWindow, &Options::default(), u64::MAX)
}

#[test]
fn a_models_digest_takes_the_place_of_the_extracted_one_and_is_cut_to_fit() {
    let sketch =
        Sketch::of("prompt:10 | call:20 result:900 | reply:5 prompt:10 | call:20 result:500 |");
    let digests = |options: &Options| {
        let run = Run {
            strategy: Summarise,
            budget: Tokens(1000),
            options,
            fact: None,
        };
        Simulator::new(&sketch.analysis()).run(run).digests
    };
    let extracted = digests(&Options::default()).remove(0);
    let written = WrittenDigest {
        call: extracted.call,
        replaced: extracted.replaced,
        model: "tiny".into(),
        text: "pears ".repeat(500),
    };
    let digest = digests(&Options {
        written_digests: vec![written],
        ..Options::default()
    })
    .remove(0);

    assert!(
        digest
            .block
            .text
            .starts_with("[Digest written by tiny]\npears pears")
    );
    assert!((90..=100).contains(&digest.tokens.0));
}

#[test]
fn sliding_window_drops_the_instruction_file_first() {
    assert_eq!(
        last_call(THREE_TURNS, SlidingWindow, &Options::default(), 2000),
        "system:100 reply:11 prompt:2 call:20 result:200 reply:22 prompt:3 call:30 result:900"
    );
}

#[test]
fn keep_recent_pins_the_head_and_keeps_whole_turns() {
    let keep = |keep_turns| {
        last_call(
            THREE_TURNS,
            KeepRecent,
            &Options {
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
        last_call(one_turn, KeepRecent, &Options::default(), 1300),
        "system:100 rules:50 prompt:1 call:2 result:501 call:3 result:502"
    );
}

#[test]
fn summarise_replaces_older_turns_by_a_readable_digest() {
    assert_eq!(
        last_call(THREE_TURNS, Summarise, &Options::default(), 2000),
        "system:100 rules:50 digest prompt:3 call:30 result:900"
    );
    let (simulation, _) = run(
        &Sketch::of(THREE_TURNS),
        Summarise,
        &Options::default(),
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
        let (simulation, _) = run(&Sketch::of(THREE_TURNS), name, &Options::default(), 600);
        let fits: Vec<_> = simulation.calls.iter().map(|call| call.fits).collect();
        assert_eq!(fits, [true, false, true, true, true, false], "{name:?}");
    }
}

#[test]
fn what_the_log_lacks_is_a_fixed_cost() {
    let mut sketch = Sketch::of("prompt:10 | reply:10 prompt:10 |");
    sketch.thread.call_mut(0).usage = Some(Usage::of_input(Tokens(5014)));
    let (simulation, _) = run(&sketch, SlidingWindow, &Options::default(), 9000);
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

#[test]
fn the_harnesss_own_clearing_is_undone() {
    assert_eq!(
        replayed("prompt:1 | call:2 result:300 | reply:4 CLEAR prompt:5 |"),
        "prompt:1 call:2 result:300 reply:4 prompt:5"
    );
}

#[test]
fn clearing_leaves_each_call_with_a_placeholder() {
    let keep = |keep_results| {
        last_call(
            THREE_TURNS,
            ClearToolResults,
            &Options {
                keep_results,
                ..Options::default()
            },
            2000,
        )
    };
    assert!(keep(3).contains("call:10 cleared reply:11 prompt:2 call:20 result:200"));
    assert!(keep(1).contains("call:20 cleared reply:22 prompt:3 call:30 result:900"));
}

/// Three reads, of which the oldest is edited on the way and the second at the end.
const READS: &str = "prompt:1 | read:1=a result:500 | read:2=b result:400 | read:3=c result:600 | edit:4=a result:5 \
     | call:6 result:450 | edit:7=b";

#[test]
fn each_ranking_drops_another_step() {
    let gone = |strategy| {
        let sent = last_call(READS, strategy, &Options::default(), 1700);
        ["read:1", "read:2", "read:3"]
            .into_iter()
            .filter(|read| !sent.contains(read))
            .collect::<Vec<_>>()
    };
    assert_eq!(gone(LargestFirst), ["read:3"]);
    assert_eq!(gone(LeastRecentlyUsed), ["read:2"]);
    assert_eq!(gone(Hindsight), ["read:1"]);
}

#[test]
fn a_pinned_block_keeps_its_step_and_a_pinned_category_all_of_its_blocks() {
    let options = Options {
        pinned_blocks: vec![BlockId(4)],
        pinned_categories: vec![Category::Instructions],
        ..Options::default()
    };
    assert_eq!(
        last_call(THREE_TURNS, SlidingWindow, &options, 2150),
        "system:100 rules:50 call:10 result:1000 reply:22 prompt:3 call:30 result:900"
    );
}
