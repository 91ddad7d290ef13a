//! The gauge, the tenants, the panels, eviction, exports and the command line's rows give the same
//! number for the same thing, on generated sessions.

mod logs;

use ctxview_core::mask::Privacy;
use ctxview_core::model::Tokens;
use ctxview_evict::{Fact, Options, StrategyName};
use ctxview_export::{Assets, Export, ExportFormat, ExportRequest, ExportView};
use ctxview_session::{OtherSide, Session, request};
use ctxview_views::{EvictionQuery, Grouping, Panel};
use proptest::prelude::{ProptestConfig, proptest};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use self::logs::{Step, any_steps, log_of, open, phrase};

fn export(session: &Session, format: ExportFormat, view: ExportView, call: usize) -> String {
    let request = ExportRequest {
        format,
        view,
        privacy: Privacy::Structure,
        call: Some(call + 1),
        range: None,
        by: Grouping::File,
        budget: None,
        strategies: Vec::new(),
        options: Options::default(),
    };
    let assets = Assets {
        script: "",
        style: "",
        fonts: [&[], &[]],
    };
    let bytes = Export::of(session, &request).unwrap().into_bytes(&assets);
    String::from_utf8(bytes.unwrap()).unwrap()
}

fn table(session: &Session, view: ExportView, call: usize) -> Value {
    serde_json::from_str(&export(session, ExportFormat::Json, view, call)).unwrap()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn sum(list: &Value, field: &str) -> i64 {
    items(list).map(|item| number(&item[field])).sum()
}

/// 0 for null.
fn number(value: &Value) -> i64 {
    value.as_i64().unwrap_or_default()
}

/// What the app draws for each call.
fn calls_on_screen(session: &mut Session) -> Value {
    json!(session.whole_update().session.calls.items)
}

/// A row's numbers, without the words that masking changes.
fn numbers_of(mut row: Value) -> Value {
    for field in ["model", "response_id", "time"] {
        row[field] = Value::Null;
    }
    row
}

fn assert_call_agrees(session: &mut Session, shown: &Value, call: usize) {
    let (total, counted) = (number(&shown["tokens"]), number(&shown["counted"]));
    let tenants: i64 = items(&shown["tenants"]).map(number).sum();
    assert_eq!(tenants, counted);
    assert_eq!(counted + sum(&shown["remainders"], "tokens"), total);
    let growth = &shown["growth"];
    assert_eq!(
        number(&growth["new"]) + number(&growth["sent_again"]),
        total
    );

    let row = json!(session.ask(request::CallRow { call }).unwrap());
    let categories = row["categories"].as_object().unwrap().values();
    assert_eq!(categories.map(number).sum::<i64>(), counted);
    assert_eq!(number(&row["tokens"]), total);
    assert_eq!(number(&row["remainder"]), total - counted);
    assert_eq!(row["unlogged"], shown["remainders"][0]["tokens"]);
    assert_eq!(row["limit"]["window"], shown["limit"]["window"]);

    let blocks = json!(session.ask(request::BlockRows { call }).unwrap());
    let labels = number(&row["categories"]["role_labels"]);
    assert_eq!(sum(&blocks, "tokens") + labels, counted);
    let exported = table(session, ExportView::Call, call);
    assert_eq!(sum(&exported["blocks"], "tokens"), sum(&blocks, "tokens"));
    assert_eq!(
        numbers_of(exported["call"].clone()),
        numbers_of(row.clone())
    );

    let comparing = request::Compare {
        call,
        other: OtherSide::Thread(None),
        other_call: 0,
    };
    let comparison = json!(session.ask(comparing).unwrap());
    let bar = &comparison["left"]["bar"];
    assert_eq!(number(&bar["tokens"]), total);
    assert_eq!(
        sum(&bar["runs"], "tokens"),
        counted + number(&row["unlogged"])
    );
    assert_eq!(sum(&comparison["categories"], "left") + labels, counted);

    let sheet = export(session, ExportFormat::Worksheet, ExportView::Call, call);
    assert!(sheet.contains(&format!("Total<td><td>{}\n", Tokens(total as u64))));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_view_of_a_call_has_the_same_numbers(steps in any_steps()) {
        let mut session = open(&log_of(&steps));
        for (call, shown) in items(&calls_on_screen(&mut session)).enumerate() {
            assert_call_agrees(&mut session, shown, call);
        }
    }

    #[test]
    fn every_view_of_a_session_has_the_same_peak_and_sum(steps in any_steps()) {
        let mut session = open(&log_of(&steps));
        let calls = calls_on_screen(&mut session);
        let sizes: Value = items(&calls).map(|call| call["tokens"].clone()).collect();
        let (peak, sent) = (items(&sizes).map(number).max().unwrap(), sum(&calls, "tokens"));
        assert_eq!(number(&items(&calls).last().unwrap()["sent_so_far"]), sent);

        let panel = json!(session.ask(request::Panel { panel: Panel::Sizes, call: 0 }).unwrap());
        assert_eq!(number(&panel["value"]["peak"]), peak);
        let agent = &json!(session.ask(request::Agents {}).unwrap())["parent"];
        assert_eq!((number(&agent["peak"]["tokens"]), number(&agent["totals"]["sent"])), (peak, sent));
        let profile = table(&session, ExportView::Profile, 0);
        assert_eq!((number(&profile["totals"]["peak"]), number(&profile["totals"]["sent"])), (peak, sent));
        for by in Grouping::ALL {
            let rows = session.ask(request::Grouped { by, range: None }).unwrap().rows;
            assert_eq!(rows.iter().map(|row| row.sent).sum::<i64>(), sent, "{by:?}");
        }
        assert_eq!(sum(&table(&session, ExportView::Timeline, 0)["calls"], "tokens"), sent);
        let happened = &table(&session, ExportView::Eviction, 0)["strategies"][0];
        assert_eq!((number(&happened["peak"]), number(&happened["sent"])), (peak, sent));
        assert_eq!(happened["sizes"], sizes);
    }

    #[test]
    fn a_frozen_copy_has_its_sources_numbers_and_claims_no_more(steps in any_steps()) {
        let session = open(&log_of(&steps));
        let mut frozen = open(&export(&session, ExportFormat::Lesson, ExportView::Call, 0));
        let rows = |session| {
            let calls = table(session, ExportView::Timeline, 0)["calls"].take();
            items(&calls).cloned().map(numbers_of).collect::<Vec<_>>()
        };
        assert_eq!(rows(&frozen), rows(&session));
        let finding = json!(frozen.ask(request::Find { phrase: phrase(0), call: 0 }).unwrap());
        let missing = &finding["answer"]["missing"];
        assert!(items(missing).any(|part| part == "words that were hidden when it was saved"));
    }

    #[test]
    fn search_and_eviction_agree_with_the_blocks_on_where_a_phrase_is(steps in any_steps()) {
        let mut session = open(&log_of(&steps));
        let calls = session.thread().calls().len();
        for number in 0..steps.len() {
            let mut is_held = Vec::new();
            for call in 0..calls {
                let blocks = session.ask(request::BlockRows { call }).unwrap();
                is_held.push(blocks.iter().any(|it| it.text.contains(&format!("pear{number}x"))));
                let finding = json!(session.ask(request::Find { phrase: phrase(number), call }).unwrap());
                assert_eq!(finding["answer"]["kind"] == "present", is_held[call]);
            }
            let query = EvictionQuery {
                budget: Some(Tokens(1_000_000)),
                strategies: vec![StrategyName::SlidingWindow],
                options: Options::default(),
                fact: Some(Fact::Phrase(phrase(number))),
            };
            let reply = json!(session.ask(request::Simulate { query, known: None }).unwrap());
            let goes_at = (1..calls).find(|call| is_held[call - 1] && !is_held[*call]);
            assert_eq!(reply["view"]["real_fate"]["goes_at"], json!(goes_at));
        }

        let finding = json!(session.ask(request::Find { phrase: "quince".into(), call: 0 }).unwrap());
        let names_damage = items(&finding["answer"]["missing"]).any(|it| it == "parts that could not be read");
        assert_eq!(names_damage, steps.iter().any(|(step, _)| matches!(step, Step::DamagedLine)));
    }
}
