//! The gauge's limit: recorded, declared or assumed.

use rustc_hash::FxHashMap;
use serde::Serialize;
use strum::IntoStaticStr;
use ts_rs::TS;

use crate::account::Account;
use crate::model::{Call, Fidelity, Thread, Tokens};
use crate::model_table::{ModelFacts, ModelTable};

/// Harnesses rarely keep more than this for a reply, whatever the model could write.
const USUAL_REPLY_RESERVE: Tokens = Tokens(32_000);
/// Some models come with either window under one name, and logs often do not say which.
const STANDARD_WINDOW: Tokens = Tokens(200_000);
const LARGE_WINDOW: Tokens = Tokens(1_000_000);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum LimitSource {
    Recorded,
    Declared,
    Assumed,
}

impl LimitSource {
    pub fn key(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Limit {
    pub window: Tokens,
    pub source: LimitSource,
    /// Room kept for the reply, less any of that room which the call itself takes.
    pub reserve: Tokens,
    pub free: Tokens,
    /// By how much the call exceeds a declared window.
    pub over: Tokens,
}

/// A model's name, and its window in the table on a call's day.
type Edition<'a> = (&'a str, Option<Tokens>);

/// The limit of each call, where one is known. `declared` is the user's window for this thread.
pub fn limits(
    thread: &Thread,
    accounts: &[Account],
    table: &ModelTable,
    declared: Option<Tokens>,
) -> Vec<Option<Limit>> {
    let mut facts_by_model = FxHashMap::default();
    let mut editions = Vec::new();
    let mut peaks: FxHashMap<Edition, Tokens> = FxHashMap::default();
    for (call, account) in thread.calls().iter().zip(accounts) {
        let model = call.model.as_deref().unwrap_or_default();
        let find = || table.find(model).or_else(|| table.predecessor(model));
        let facts = *facts_by_model.entry(model).or_insert_with(find);
        let edition = (model, facts.map(|facts| facts.window_at(call.time)));
        let peak = peaks.entry(edition).or_default();
        *peak = account.tokens.max(*peak);
        editions.push(edition);
    }
    let declared = declared.or(thread.lesson.as_ref().and_then(|lesson| lesson.window));
    let mut windows = FxHashMap::default();
    for (edition, peak) in peaks {
        let (model, listed) = edition;
        let facts = facts_by_model[model];
        let recorded = thread.recorded_windows.get(model).copied();
        let mut window = choose_window(declared, recorded, facts.zip(listed), peak);
        if let Some((assumed, LimitSource::Assumed)) = &mut window
            && *assumed >= LARGE_WINDOW
            && filled_a_standard_window(thread, accounts, peak)
        {
            *assumed = STANDARD_WINDOW;
        }
        windows.insert(edition, (window, facts));
    }
    let limit = |((call, account), edition): ((&Call, &Account), Edition)| {
        let (window, facts) = windows[&edition];
        let is_text = call.fidelity == Fidelity::Text;
        let (window, source) = window.filter(|_| !is_text || declared.is_some())?;
        let room = window - account.tokens;
        let reserve = reply_reserve(call, facts, window).min(room);
        Some(Limit {
            window,
            source,
            reserve,
            free: room - reserve,
            over: account.tokens - window,
        })
    };
    let calls = thread.calls().iter().zip(accounts);
    calls.zip(editions).map(limit).collect()
}

/// A harness that compacts by itself just below the standard window did not have the large window.
fn filled_a_standard_window(thread: &Thread, accounts: &[Account], peak: Tokens) -> bool {
    let before_automatic_compaction = |call: &Call| {
        let compaction = call.compaction.as_ref()?;
        call.follows.filter(|_| compaction.automatic)
    };
    let mut compacted = thread
        .calls()
        .iter()
        .filter_map(before_automatic_compaction);
    peak <= STANDARD_WINDOW
        && compacted.any(|call| accounts[call].tokens >= STANDARD_WINDOW.scaled(0.7))
}

/// `listed` is the table's entry and its window on the day. `peak` is the model's largest call.
fn choose_window(
    declared: Option<Tokens>,
    recorded: Option<Tokens>,
    listed: Option<(&ModelFacts, Tokens)>,
    peak: Tokens,
) -> Option<(Tokens, LimitSource)> {
    if let Some(window) = declared {
        return Some((window, LimitSource::Declared));
    }
    if let Some(window) = recorded.filter(|window| *window >= peak) {
        return Some((window, LimitSource::Recorded));
    }
    match listed? {
        (facts, window) if facts.declared => Some((window, LimitSource::Declared)),
        (_, window) if window >= peak => Some((window, LimitSource::Assumed)),
        _ => Some((peak.max(LARGE_WINDOW), LimitSource::Assumed)),
    }
}

fn reply_reserve(call: &Call, facts: Option<&ModelFacts>, window: Tokens) -> Tokens {
    let recorded = call
        .reply_reserve
        .filter(|reserve| *reserve <= window.scaled(0.5));
    let by_input_limit = facts
        .filter(|facts| facts.window == window)
        .and_then(|facts| facts.max_input)
        .map(|max_input| window - max_input)
        .filter(|reserve| *reserve > Tokens::ZERO);
    recorded.or(by_input_limit).unwrap_or_else(|| {
        let longest_reply = facts.and_then(|facts| facts.max_output);
        let usual = USUAL_REPLY_RESERVE.min(window.scaled(0.16));
        longest_reply.map_or(usual, |longest| longest.min(usual))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::account::accounts;
    use crate::model::Usage;
    use crate::sketch::Sketch;

    fn limit(model: &str, tokens: u64, table: &ModelTable, declared: Option<u64>) -> Option<Limit> {
        let mut sketch = Sketch::of("prompt:1 |");
        sketch
            .thread
            .recorded_windows
            .insert("logged".into(), Tokens(50_000));
        sketch.thread.call_mut(0).model = Some(model.into());
        sketch.thread.call_mut(0).usage = Some(Usage::of_input(Tokens(tokens)));
        let accounts = accounts(&sketch.thread, &sketch.counts());
        limits(&sketch.thread, &accounts, table, declared.map(Tokens))[0]
    }

    #[test]
    fn the_limit_says_where_it_comes_from() {
        let table = ModelTable::bundled();
        let source =
            |model, declared| limit(model, 9000, &table, declared).map(|limit| limit.source);
        assert_eq!(source("logged", None), Some(LimitSource::Recorded));
        assert_eq!(source("logged", Some(8000)), Some(LimitSource::Declared));
        assert_eq!(source("gpt-5", None), Some(LimitSource::Assumed));
        assert_eq!(source("home-made", None), None);
        assert_eq!(
            limit("logged", 9000, &table, Some(8000)).unwrap().over,
            Tokens(1000)
        );
    }

    #[test]
    fn an_input_limit_sets_the_room_for_the_reply() {
        let limit = limit("gpt-5", 72_000, &ModelTable::bundled(), None).unwrap();
        assert_eq!(
            (limit.reserve, limit.free),
            (Tokens(128_000), Tokens(200_000))
        );
    }

    #[test]
    fn an_assumed_window_is_never_below_the_largest_call() {
        let limit = limit("claude-haiku-4-5", 350_000, &ModelTable::bundled(), None).unwrap();
        assert_eq!(
            (limit.window, limit.over),
            (Tokens(1_000_000), Tokens::ZERO)
        );
    }

    #[test]
    fn an_automatic_compaction_near_200k_rules_out_the_large_window() {
        let window = |notation| {
            let mut sketch = Sketch::of(notation);
            (0..2).for_each(|call| {
                sketch.thread.call_mut(call).model = Some("claude-opus-4-6".into())
            });
            let accounts = accounts(&sketch.thread, &sketch.counts());
            limits(&sketch.thread, &accounts, &ModelTable::bundled(), None)[0]
                .unwrap()
                .window
        };
        assert_eq!(
            window("prompt:167000 | reply:1 COMPACT summary:9 |"),
            Tokens(200_000)
        );
        assert_eq!(
            window("prompt:167000 | reply:1 prompt:9 |"),
            Tokens(1_000_000)
        );
    }

    #[test]
    fn a_window_is_the_one_of_the_calls_day() {
        let window = |model: &str, day: &str, tokens: u64| {
            let mut sketch = Sketch::of(&format!("prompt:{tokens} |"));
            let time: jiff::Timestamp = format!("{day}T00:00Z").parse().unwrap();
            let call = sketch.thread.call_mut(0);
            (call.model, call.time) = (Some(model.into()), Some(time.as_second()));
            sketch.analysis().limits()[0].unwrap().window.0
        };
        assert_eq!(window("claude-sonnet-4.6", "2026-03-12", 9), 200_000);
        assert_eq!(window("claude-sonnet-4.6", "2026-03-13", 9), 1_000_000);
        assert_eq!(window("claude-opus-4-6", "2026-02-10", 250_000), 1_000_000);
        assert_eq!(window("deepseek-chat", "2025-05-01", 9), 64_000);
        assert_eq!(window("deepseek-chat", "2026-01-01", 9), 128_000);
        assert_eq!(window("deepseek-chat", "2026-05-01", 9), 1_000_000);
    }

    #[test]
    fn the_users_table_wins() {
        let mut table = ModelTable::bundled();
        table
            .override_with(r#"{"models": {"claude-haiku-4-5": {"window": 64000}}}"#)
            .unwrap();
        let limit = limit("claude-haiku-4-5-20251001", 10, &table, None).unwrap();
        assert_eq!(
            (limit.window, limit.source),
            (Tokens(64_000), LimitSource::Declared)
        );
    }
}
