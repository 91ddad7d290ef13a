//! Misses, costs, facts and compactions, on cases that are small enough to work by hand.

use super::StrategyName::*;
use super::*;
use ctxview_core::model::{CallKind, Usage};

fn misses(notation: &str, budget: u64) -> Vec<String> {
    let (simulation, _) = run(
        &Sketch::of(notation),
        SlidingWindow,
        &Options::default(),
        budget,
    );
    simulation
        .misses
        .iter()
        .map(|miss| miss.sentence.to_string())
        .collect()
}

#[test]
fn editing_a_file_that_is_gone_is_a_miss() {
    let notation = "prompt:1 | read:1=a result:500 | read:1=b result:501 | edit:1=a edit:2=a edit:1=b edit:1=new";
    assert_eq!(misses(notation, 2000), [""; 0]);
    assert_eq!(
        misses(notation, 600),
        ["Call 3 edits a, which it can no longer see."]
    );

    let miss = &run(
        &Sketch::of(notation),
        ClearToolResults,
        &Options::default(),
        600,
    )
    .0
    .misses[0];
    assert_eq!(
        (miss.call, miss.block, miss.needed_by),
        (2, BlockId(2), BlockId(5))
    );
}

#[test]
fn an_edit_is_no_miss_if_a_later_read_is_there_or_the_real_call_lacked_the_file_too() {
    assert_eq!(
        misses(
            "prompt:1 | read:1=a result:500 | read:1=a result:501 | edit:1=a",
            600
        ),
        [""; 0]
    );
    let compacted =
        "prompt:1 | read:1=a result:500 | reply:1 COMPACT summary:9 prompt:501 | edit:1=a";
    assert_eq!(misses(compacted, 600), [""; 0]);
}

#[test]
fn repeating_a_read_is_a_miss_only_if_its_result_was_unchanged() {
    let repeat = |first, again| {
        misses(
            &format!("prompt:1 | {first} result:500 | call:1 result:450 | {first} {again} |"),
            600,
        )
    };
    assert_eq!(
        repeat("read:1=a", "result:500"),
        ["Call 3 reads a again: its unchanged result is gone."]
    );
    assert_eq!(repeat("read:1=a", "result:499"), [""; 0]);
    assert_eq!(repeat("run:1", "result:500"), [""; 0]);
}

#[test]
fn the_real_session_misses_too_when_it_reads_again_what_it_compacted() {
    let sketch = Sketch::of(
        "prompt:1 | read:1=a result:500 | reply:1 COMPACT summary:9 | read:1=a result:500 |",
    );
    let real = Simulator::new(&sketch.analysis()).as_it_happened(Tokens(9000), None);
    assert_eq!((real.misses.len(), real.misses[0].call), (1, 2));
}

#[test]
fn a_logged_request_for_a_summary_is_not_paid_for_by_a_strategy() {
    let mut sketch = Sketch::of("prompt:96 | reply:96 prompt:96 | REWIND:1 prompt:96 |");
    sketch.thread.call_mut(1).kind = CallKind::Compaction;
    assert_eq!(
        score_of(&sketch, SlidingWindow, 9000).sent,
        Tokens(100 + 300)
    );
}

fn score(notation: &str, strategy: StrategyName, budget: u64) -> Scorecard {
    score_of(&Sketch::of(notation), strategy, budget)
}

fn score_of(sketch: &Sketch, strategy: StrategyName, budget: u64) -> Scorecard {
    let (simulation, _) = run(sketch, strategy, &Options::default(), budget);
    Simulator::new(&sketch.analysis()).score(&simulation)
}

#[track_caller]
fn assert_dollars(dollars: Option<f64>, millionths: f64) {
    let dollars = dollars.unwrap();
    assert!(
        (dollars * 1e6 - millionths).abs() < 1e-6,
        "{} is not {millionths}",
        dollars * 1e6
    );
}

/// With role labels: 2,000 fixed, a prompt of 100, and steps of 1,000.
fn steps(count: usize) -> String {
    format!(
        "system:1996 prompt:96 | {}",
        "call:92 result:900 | ".repeat(count)
    )
}

#[test]
fn keeping_everything_reads_each_call_from_the_cache() {
    // 2,100, 3,100 and 4,100 are sent, at $3 a million; or $0.30 when cached and $3.75 when not yet.
    // Two replies of 92 cost $15 a million.
    let score = score(&steps(2), SlidingWindow, 9000);
    assert_eq!(
        (score.peak, score.sent, score.lost.len()),
        (Tokens(4100), Tokens(9300), 0)
    );
    assert_eq!(score.cached_share, Some(5200.0 / 9300.0));
    assert_dollars(score.cost_without_cache, 9300.0 * 3.0 + 184.0 * 15.0);
    assert_dollars(
        score.cost_with_cache,
        5200.0 * 0.3 + 4100.0 * 3.75 + 184.0 * 15.0,
    );
}

#[test]
fn evicting_on_every_call_sends_less_and_costs_more() {
    // From the fourth call on, only the fixed 2,000 stay cached, and two steps are written anew.
    let (sliding, everything) = (
        score(&steps(5), SlidingWindow, 4100),
        score(&steps(5), SlidingWindow, 9000),
    );
    assert_eq!(
        (sliding.sent, everything.sent),
        (Tokens(9300 + 3 * 4000), Tokens(27_600))
    );
    assert_dollars(
        sliding.cost_with_cache,
        (5200.0 + 6000.0) * 0.3 + (4100.0 + 6000.0) * 3.75 + 460.0 * 15.0,
    );
    assert_dollars(
        everything.cost_with_cache,
        20_500.0 * 0.3 + 7100.0 * 3.75 + 460.0 * 15.0,
    );
    assert!(sliding.cost_with_cache > everything.cost_with_cache);

    let lost: Vec<_> = sliding
        .lost
        .iter()
        .map(|loss| (loss.category, loss.tokens.0))
        .collect();
    assert_eq!(
        lost,
        [
            (Category::User, 96),
            (Category::ToolCalls, 276),
            (Category::ToolResults, 2700)
        ]
    );
}

#[test]
fn a_digest_pays_for_what_it_reads_and_writes() {
    let notation = format!("{} reply:96 prompt:96 |", steps(1));
    let digest = run(&Sketch::of(&notation), Summarise, &Options::default(), 3200)
        .0
        .digests
        .remove(0);
    assert_eq!(digest.read, Tokens(100 + 1000 + 100));
    let (score, written) = (score(&notation, Summarise, 3200), digest.tokens.0 as f64);
    assert_eq!(score.summary_calls, 1);
    assert_dollars(
        score.cost_without_cache,
        (2100.0 + 3100.0 + 2100.0 + written + 1200.0) * 3.0 + (92.0 + 96.0 + written) * 15.0,
    );
}

#[test]
fn each_call_is_priced_by_its_own_model() {
    let mut sketch = Sketch::of("prompt:97 | reply:97 prompt:97 |");
    sketch.thread.call_mut(0).model = Some("claude-haiku-4-5".into());
    sketch.thread.call_mut(1).model = Some("claude-opus-4-5".into());
    let score = score_of(&sketch, SlidingWindow, 9000);
    assert_dollars(
        score.cost_without_cache,
        100.0 * 1.0 + 97.0 * 5.0 + 300.0 * 5.0,
    );
}

#[test]
fn a_prefix_below_the_providers_minimum_is_not_cached() {
    let score = score("prompt:96 | reply:96 prompt:96 |", SlidingWindow, 9000);
    assert_eq!(score.cached_share, Some(0.0));
    assert_dollars(score.cost_with_cache, 400.0 * 3.0 + 96.0 * 15.0);
}

#[test]
fn a_simulated_call_is_priced_at_the_tier_of_its_own_size() {
    let mut sketch = Sketch::of("prompt:150000 | reply:0 prompt:150000 |");
    for call in 0..2 {
        sketch.thread.call_mut(call).model = Some("claude-sonnet-4-5".into());
    }
    let first = sketch.analysis().accounts()[0].tokens;
    let whole = score_of(&sketch, SlidingWindow, 900_000);
    let second = (whole.sent - first).0 as f64;
    assert_dollars(
        whole.cost_without_cache,
        first.0 as f64 * 3.0 + second * 6.0,
    );
    let cut = score_of(&sketch, SlidingWindow, 190_000);
    assert_dollars(cut.cost_without_cache, cut.sent.0 as f64 * 3.0);
}

/// As it happened, and keeping everything.
fn baselines(sketch: &Sketch) -> [ScoreText; 2] {
    let simulator = Simulator::new(&sketch.analysis());
    let real = simulator.real_score(&simulator.as_it_happened(Tokens(9000), None));
    let everything = simulator.score(&simulator.keeping_everything());
    [&real, &everything].map(|score| ScoreText::of(score, &everything))
}

fn reporting(notation: &str, totals: &[u64]) -> Sketch {
    let mut sketch = Sketch::of(notation);
    for (call, total) in totals.iter().enumerate() {
        sketch.thread.call_mut(call).usage = Some(Usage::of_input(Tokens(*total)));
    }
    sketch
}

#[test]
fn as_it_happened_has_the_logs_totals_cache_reads_and_bill() {
    let mut sketch = reporting(COMPACTED, &[1000, 2000, 1200, 2200]);
    for call in 0..4 {
        let usage = sketch.thread.call_mut(call).usage.as_mut().unwrap();
        (usage.cache_read, usage.cost) = (Some(Tokens(400)), Some(0.5));
    }
    let [real, _] = baselines(&sketch);
    assert_eq!([real.peak, real.sent], ["2,200", "6,400"]);
    assert_eq!(
        [real.cached_share, real.cost_with_cache],
        ["25%", "$2.0000"]
    );
    assert_eq!(real.summary_calls, "not recorded");
    assert_eq!(real.cost_without_cache, "not known");
}

#[test]
fn without_usage_or_a_price_no_dollars_are_shown() {
    let [real, everything] = baselines(&Sketch::of(&steps(2)));
    assert_eq!(real.sent, "≈9,300");
    assert_eq!(
        [real.cached_share, real.cost_with_cache],
        ["not recorded"; 2]
    );
    assert_eq!(everything.cost_with_cache, "≈100%");
}

#[test]
fn a_call_without_a_price_is_left_out_of_the_cost() {
    let mut sketch = Sketch::of("prompt:96 | reply:0 prompt:96 |");
    sketch.thread.call_mut(1).model = Some("claude-haiku-4-5".into());
    let score = score_of(&sketch, SlidingWindow, 9000);
    assert_eq!(score.calls_without_cost, 1);
    assert_dollars(score.cost_without_cache, score.peak.0 as f64);
    assert!(baselines(&sketch)[1].cost_with_cache.starts_with("≥$"));
}

#[test]
fn a_cache_that_was_warm_at_the_start_is_warm_for_every_strategy() {
    let mut sketch = reporting(&steps(0), &[2100]);
    sketch.thread.call_mut(0).usage.as_mut().unwrap().cache_read = Some(Tokens(2000));
    let score = score_of(&sketch, SlidingWindow, 9000);
    assert_dollars(score.cost_with_cache, 2000.0 * 0.3 + 100.0 * 3.75);
}

fn sizes(sketch: &Sketch, strategy: StrategyName, budget: u64) -> Vec<u64> {
    let (simulation, _) = run(sketch, strategy, &Options::default(), budget);
    simulation.calls.iter().map(|call| call.tokens.0).collect()
}

#[test]
fn what_our_count_misses_is_sent_too_and_leaves_with_the_history() {
    // Our counts are 2,100, 3,100 and 4,100. The log lacks 500 throughout, and 410 more by the end.
    let sketch = reporting(&steps(2), &[2600, 3700, 5010]);
    assert_eq!(sizes(&sketch, SlidingWindow, 5010), [2600, 3700, 5010]);
    assert_eq!(sizes(&sketch, SlidingWindow, 5009)[2], 500 + 4000 + 400);
    assert_eq!(
        score_of(&sketch, SlidingWindow, 9000).cached_share,
        Some((2600.0 + 3700.0) / 11_310.0)
    );
    for strategy in [KeepRecent, Summarise, ClearToolResults, LangchainTrim] {
        assert!(sizes(&sketch, strategy, 4700)[2] <= 4700, "{strategy:?}");
    }
}

#[test]
fn what_our_count_missed_before_a_compaction_stays_when_it_is_undone() {
    let notation = "prompt:96 | reply:96 prompt:96 | reply:96 COMPACT summary:6 prompt:96 |";
    let sketch = reporting(notation, &[100, 330, 106]);
    assert_eq!(sizes(&sketch, SlidingWindow, 9000), [100, 330, 530]);
}

const COMPACTED: &str = "system:100 rules:50 prompt:1 | call:10 result:900 | reply:11 COMPACT reloaded:50 summary:30 prompt:2 \
     | call:20 result:800 |";

#[test]
fn a_fact_is_followed_under_each_strategy_and_as_it_happened() {
    let sketch = Sketch::of(COMPACTED);
    let (thread, simulator) = (&sketch.thread, Simulator::new(&sketch.analysis()));
    let fate = |fact: Fact, strategy: Option<StrategyName>| {
        let (fact, budget) = (Some(&fact.locate(thread)), Tokens(1500));
        let simulation = match strategy {
            Some(strategy) => simulator.run(Run {
                strategy,
                budget,
                options: &Options::default(),
                fact,
            }),
            None => simulator.as_it_happened(budget, fact),
        };
        simulation.fate.unwrap().sentence
    };
    let (rules, prompt) = (
        || Fact::Block(BlockId(1)),
        || Fact::Phrase(" PROMPT:1".into()),
    );
    assert_eq!(
        fate(rules(), Some(SlidingWindow)),
        "The block goes at call 4."
    );
    assert_eq!(
        fate(rules(), Some(KeepRecent)),
        "The block stays to the end."
    );
    assert_eq!(fate(rules(), None), "The block stays to the end.");
    assert_eq!(fate(prompt(), None), "The phrase goes at call 3.");
    assert_eq!(
        fate(prompt(), Some(Summarise)),
        "The phrase stays, though one copy goes at call 4."
    );
    assert!(fate(Fact::Phrase("nowhere".into()), None).starts_with("The phrase is in no call"));
}

#[test]
fn a_real_compaction_says_what_it_dropped_kept_and_loaded_again() {
    let sketch = Sketch::of(COMPACTED);
    let view = CompactionView::of(&sketch.analysis(), 2).unwrap();
    let parts = [view.dropped, view.kept, view.reloaded, view.written]
        .map(|part| sketch.write(part.blocks));
    assert_eq!(
        parts,
        [
            "prompt:1 call:10 result:900 reply:11",
            "system:100",
            "reloaded:50",
            "summary:30"
        ]
    );
    assert_eq!(view.call_before, Some(1));
    assert_eq!(CompactionView::of(&sketch.analysis(), 1), None);
}
