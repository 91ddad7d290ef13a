//! The figure of a call, read back from its SVG.

use serde_json::{Value, json};

use crate::claude_log::Log;
use crate::home::{Home, assert_says};

/// The height of a label in a margin, which the tops of two must differ by.
const LABEL_HEIGHT: f64 = 36.0;

fn svg(home: &Home, arguments: &str) -> String {
    home.json(&format!(
        "export log.jsonl --format svg -o out.svg {arguments}"
    ));
    std::fs::read_to_string(home.path("out.svg")).unwrap()
}

fn attribute<'a>(element: &'a str, name: &str) -> &'a str {
    let (_, rest) = element.split_once(&format!(" {name}=\"")).unwrap();
    rest.split_once('"').unwrap().0
}

fn number(element: &str, name: &str) -> f64 {
    attribute(element, name).parse().unwrap()
}

/// The boxes of the shape with this name, each as left, top, width and height.
fn boxes(svg: &str, name: &str) -> Vec<Vec<f64>> {
    let shapes = svg
        .lines()
        .filter(|it| it.starts_with(&format!("<path class=\"{name}\"")));
    let paths = shapes.flat_map(|shape| attribute(shape, "d").split('M').skip(1));
    let numbers = |path: &str| {
        path.split([' ', 'h', 'v'])
            .take(4)
            .map(|it| it.parse().unwrap())
            .collect()
    };
    paths.map(numbers).collect()
}

fn area(svg: &str, name: &str) -> f64 {
    boxes(svg, name).iter().map(|it| it[2] * it[3]).sum()
}

/// The text in the areas, with its lines joined.
fn lettering(svg: &str) -> String {
    let lines = svg.lines().filter(|line| line.contains("xml:space"));
    lines
        .filter_map(|line| line.split(['>', '<']).nth(2))
        .collect()
}

/// One call of these blocks, each with a category and a size.
fn lesson(window: u64, blocks: impl IntoIterator<Item = (&'static str, u64)>) -> Home {
    let block = |(index, (category, tokens))| {
        let role = if category == "tool_calls" {
            "assistant"
        } else {
            "user"
        };
        json!({"id": format!("b{index}"), "role": role, "category": category, "name": format!("src/{index}.py"),
            "tokens": tokens, "text": "Pears and plums."})
    };
    let blocks: Vec<Value> = (0..).zip(blocks).map(block).collect();
    let ids: Vec<_> = blocks.iter().map(|block| &block["id"]).collect();
    Home::with(
        json!({"ctxview_lesson": 1, "title": "Fruit", "model": "gpt-4o", "window": window,
        "reply_reserve": window / 10, "blocks": blocks, "calls": [{"add": ids}]}),
    )
}

#[track_caller]
fn assert_areas(svg: &str, sizes: &[(&str, u64)]) {
    let (first, tokens) = sizes[0];
    let per_token = area(svg, first) / tokens as f64;
    assert!(per_token > 0.0);
    for (name, tokens) in sizes {
        let drawn = area(svg, name) / per_token;
        assert!(
            (drawn / *tokens as f64 - 1.0).abs() < 0.005,
            "{name}: {drawn}"
        );
    }
}

#[test]
fn area_is_tokens_with_words_and_without() {
    let blocks = [("instructions", 700), ("user", 14), ("tool_results", 3100)];
    let home = lesson(6000, blocks);
    let (worded, bare) = (svg(&home, ""), svg(&home, "--text none"));
    let sizes = [&blocks[..], &[("role_labels", 4), ("reserve", 600)]].concat();
    assert_areas(&worded, &sizes);
    for (name, _) in sizes {
        assert_eq!(boxes(&worded, name), boxes(&bare, name));
    }
    assert_says(&lettering(&worded), "Pears and plums.");
    assert_eq!(lettering(&bare), "");
}

#[test]
fn the_unlogged_part_has_its_true_size_and_old_blocks_stay_put() {
    let mut log = Log::new();
    log.user("pears ".repeat(2000)).read(30_000, "t1", "a.txt");
    let home = Home::with(log.result("t1", "plums").reply(30_050, "Done."));
    let call = &home.report()["calls"][0];
    let size = |value: &Value| value.as_u64().unwrap();
    let (first, second) = (svg(&home, "--call 1"), svg(&home, "--call 2"));
    assert_areas(
        &first,
        &[
            ("remainder", size(&call["unlogged"])),
            ("user", size(&call["categories"]["user"])),
        ],
    );
    assert_eq!(boxes(&first, "user"), boxes(&second, "user"));
    assert!(!first.contains("class=\"new\"") && second.contains("class=\"new\""));
    for words in [
        "Not in this log",
        "You typed",
        "Sent up to here",
        "For the reply",
    ] {
        assert_says(&second, words);
    }
}

#[test]
fn a_sub_agents_task_is_from_its_parent_also_once_it_is_frozen_alone() {
    let mut log = Log::new();
    log.user("Look for pears").reply(900, "None.");
    log.set_on_all(json!({"isSidechain": true, "agentId": "a1"}));
    let home = Home::with(log);
    assert_says(&svg(&home, ""), "From its parent");
    home.json("export log.jsonl --format lesson -o frozen.ctxlesson");
    let frozen = std::fs::read_to_string(home.path("frozen.ctxlesson")).unwrap();
    assert_says(&svg(&Home::with(frozen), ""), "From its parent");
}

#[test]
fn a_million_tokens_in_small_blocks_stay_small_and_true() {
    let uses = [("tool_calls", 31), ("tool_results", 61)].repeat(10_000);
    let svg = svg(&lesson(1_200_000, uses), "");
    assert!(svg.len() < 150_000, "{}", svg.len());
    assert_areas(
        &svg,
        &[
            ("tool_calls", 310_000),
            ("tool_results", 610_000),
            ("role_labels", 80_000),
        ],
    );
    assert_eq!(lettering(&svg), "");
    assert_says(&svg, " tool uses<");
}

#[test]
fn names_cover_neither_the_areas_nor_each_other() {
    let blocks = (0..90).map(|at| {
        (
            ["user", "tool_calls", "tool_results"][at % 3],
            5 + (at as u64 * 37) % 150,
        )
    });
    let svg = svg(&lesson(9000, blocks), "");
    let is_title = |it: &&str| {
        it.contains(r#"font-size="25" font-weight="700""#)
            && !it.contains(">new<")
            && !it.contains(">cont.<")
    };
    let titles = svg.lines().filter(is_title);
    let places: Vec<_> = titles
        .map(|it| (number(it, "x"), number(it, "y")))
        .collect();
    assert!(places.len() > 15, "{places:?}");
    for (at, (x, y)) in places.iter().enumerate() {
        let is_apart = |(left, top): &(f64, f64)| left != x || (top - y).abs() > LABEL_HEIGHT - 0.2;
        assert!(places[..at].iter().all(is_apart));
        let is_beside = |area: &Vec<f64>| area[0] + area[2] < *x || area[0] > x + 364.0;
        assert!(boxes(&svg, "tool_results").iter().all(is_beside));
    }
}

#[test]
fn a_figure_holds_words_only_on_request_and_its_review_has_them() {
    let file = "Ask Mary Jones about the quince.\nDB_PW=swordfish\nThen use swordfish.";
    let home = Home::with(json!([
        {"role": "user", "content": "Look"},
        {"role": "assistant", "content": "At what?"},
        // A block's label is its start, which the margin would show too.
        {"role": "user", "content": format!("{}{file}", "Read on. ".repeat(20))},
        {"role": "assistant", "content": "Done."},
    ]));
    assert_eq!(lettering(&svg(&home, "")), "");
    assert_says(&lettering(&svg(&home, "--text full")), "swordfish");

    let review = &home.json("export log.jsonl --format png --text masked --review")["review"];
    assert_says(&review["passages"].to_string(), "Then use [secret].");
    assert_eq!(review["hidden"][0]["text"], "swordfish");
    assert_eq!(review["suspects"][0]["text"], "Mary Jones");

    let masked = svg(&home, "--text masked --mask quince");
    let words = lettering(&masked);
    assert_says(
        &words,
        "about the [hidden].↵DB_PW=[secret]↵Then use [secret].",
    );
    for word in ["swordfish", "quince"] {
        assert!(!masked.contains(word) && !words.contains(word));
    }
}

#[test]
fn a_call_past_its_window_shows_where_that_ends() {
    let svg = svg(&lesson(1000, [("user", 96), ("tool_results", 1400)]), "");
    assert_areas(&svg, &[("user", 96), ("tool_results", 1400)]);
    assert_says(&svg, "class=\"limit\"");
    assert_says(&svg, "500 over");
}

#[test]
fn every_label_keeps_its_width_in_a_viewer_that_lacks_the_font() {
    let home = lesson(8000, [("system", 500), ("user", 300)]);
    let svg = svg(&home, "");
    let labels: Vec<_> = svg.lines().filter(|it| it.starts_with("<text")).collect();
    assert!(labels.len() > 5);
    for label in labels {
        assert!(label.contains("textLength"), "{label}");
    }
}
