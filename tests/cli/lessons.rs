use serde_json::{Value, json};

use crate::home::{Home, assert_says, column, items, strings};

fn lesson() -> Value {
    json!({
        "ctxview_lesson": 1, "title": "Tea", "model": "gpt-4o", "window": 1000,
        "blocks": [
            {"id": "rules", "role": "user", "category": "instructions", "text": ["Be", "brief"]},
            {"id": "ask", "role": "user", "category": "user", "text": "Tea?", "tokens": 77},
            {"id": "answer", "role": "assistant", "category": "assistant", "text": "Yes"},
            {"id": "again", "role": "user", "category": "user", "text": "Milk?"},
            {"id": "summary", "role": "user", "category": "summary", "text": "Tea it is"},
        ],
        "calls": [
            {"add": ["rules", "ask"], "reply": ["answer"], "reported_tokens": 500},
            {"remove": ["rules"], "add": ["again"]},
            {"blocks": ["rules", "summary"], "compaction": true},
        ],
        "steps": [{"call": 1, "caption": "A question", "highlight": ["ask"]}],
    })
}

#[test]
fn calls_add_remove_and_replace_blocks() {
    let home = Home::with(format!("{:#}", lesson()));

    assert_eq!(home.texts(1), ["Be\nbrief", "Tea?"]);
    assert_eq!(home.texts(2), ["Tea?", "Yes", "Milk?"]);
    assert_eq!(home.texts(3), ["Be\nbrief", "Tea it is"]);
    assert_eq!(home.calls("prompt"), json!([1, 2, 2]));
    assert_eq!(home.calls("compacted"), json!([false, false, true]));
    assert_eq!(
        column(&home.blocks(1), "evidence"),
        json!(["declared", "declared"])
    );
}

#[test]
fn stored_counts_replace_ours() {
    let home = Home::with(lesson());

    assert_eq!(column(&home.blocks(1), "tokens"), json!([3, 77]));
    assert_eq!(home.calls("tokens")[0], 500);
    assert_eq!(home.calls("limit")[0]["window"], 1000);
}

#[test]
fn a_damaged_or_newer_lesson_says_what_is_wrong() {
    let faults = [
        ("/ctxview_lesson", json!(3), "install a newer ctxview"),
        ("/blocks/1/category", json!("gossip"), "blocks[1].category"),
        (
            "/blocks/1/id",
            json!("rules"),
            "two blocks have the id `rules`",
        ),
        ("/calls/1/add", json!(["nothing"]), "call 2 names `nothing`"),
        ("/calls/1/add", json!(["ask"]), "call 2 holds a block twice"),
        ("/steps/0/call", json!(4), "step 1 is at call 4"),
    ];
    for (place, value, cause) in faults {
        let mut lesson = lesson();
        *lesson.pointer_mut(place).unwrap() = value;
        let run = Home::with(format!("{lesson:#}")).run("report log.jsonl");
        assert_eq!(run.status, 1);
        assert_says(&run.stderr, cause);
    }
}

#[test]
fn a_syntax_error_is_reported_with_its_line() {
    let text = format!("{:#}", lesson()).replace("\"Tea\",", "\"Tea\"");
    let run = Home::with(text).run("report log.jsonl");

    assert_eq!(run.status, 1);
    assert_says(&run.stderr, "line 4: not valid JSON");
}

#[test]
fn the_bundled_lesson_needs_no_file() {
    let report = Home::empty().json("report lesson:fix-the-bug");

    assert_eq!(report["format"], "lesson");
    assert_eq!(report["problems"], json!([]));
    assert!(!items(&report["calls"]).is_empty());
}

/// Stored counts make every placeholder easy to work out. A role label costs 4.
/// The calls come to 1,118, 1,546, 1,614 and 1,058 tokens.
fn counted_lesson(step: Value) -> Value {
    let block = |id: &str, role: &str, category: &str, tokens: u32| {
        let text = format!("The {id} block");
        json!({"id": id, "role": role, "category": category, "text": text, "tokens": tokens})
    };
    json!({
        "ctxview_lesson": 1, "title": "Sums", "window": 4000, "reply_reserve": 500,
        "blocks": [
            block("head", "system", "system", 1000),
            block("rules", "user", "instructions", 100),
            block("ask", "user", "user", 10),
            {"id": "read", "role": "assistant", "category": "tool_calls", "name": "Read",
                "tool_call_id": "1", "text": {"path": "a.py"}, "tokens": 20},
            {"id": "file", "role": "user", "category": "tool_results", "tool_call_id": "1",
                "text": "a = 1", "tokens": 400},
            block("answer", "assistant", "assistant", 30),
            block("again", "user", "user", 30),
            block("gist", "user", "summary", 50),
            block("task", "user", "user", 7),
        ],
        "calls": [
            {"add": ["head", "rules", "ask"], "reply": ["read"]},
            {"add": ["file"], "reply": ["answer"]},
            {"add": ["again"]},
            {"blocks": ["head", "gist"], "compaction": true},
        ],
        "sessions": [{"id": "child", "name": "Helper", "sub_agent": true, "window": 3000, "calls": [
            {"add": ["head", "task"], "reply": ["answer"], "reported_tokens": 1200},
            {"add": ["again"], "reported_tokens": 1300},
        ]}],
        "steps": [step],
    })
}

/// A step at call 2, with `changes`.
fn home_with_step(changes: Value) -> Home {
    let mut step = json!({"call": 2, "caption": "Look"});
    for (key, value) in changes.as_object().unwrap() {
        step[key] = value.clone();
    }
    Home::with(counted_lesson(step))
}

fn filled(step: Value) -> Value {
    home_with_step(step).json("steps log.jsonl")["steps"][0].take()
}

#[test]
fn each_placeholder_has_its_value() {
    let placeholders = [
        ("{tokens} {new} {sent_again}", "≈1,546 ≈428 ≈1,118"),
        ("{removed@4} {free}", "≈606 ≈1,954"),
        ("{sent_so_far} {cached} {cached@4}", "≈2,664 ≈1,118 ≈1,004"),
        ("{typed} {typed_share} {typed_share@3}", "≈10 <1% ≈2%"),
        ("{messages} {labels} {calls} {peak}", "4 ≈16 4 ≈1,614"),
        ("{size rules file} {size user@3}", "≈500 ≈40"),
        ("{size ask user} {size task}", "≈10 ≈7"),
        ("{share tool_results} {share summary}", "≈26% ≈0%"),
        ("{position rules} {to_frontier rules}", "≈1,008 ≈438"),
        ("{leaves file} {overflow 1,546}", "4 3"),
        ("{paid file rules} {always_on file}", "≈1,100 ≈1,600"),
        ("{tokens@main} {tokens@child:1}", "≈1,058 1,200"),
        ("{new@child} {sent_so_far@child}", "100 2,500"),
        ("{peak@child} {free@child}", "1,300 1,200"),
        ("{{tokens}} {{{calls}}}", "{tokens} {4}"),
    ];
    let notes = placeholders.map(|(text, _)| text).join("\n");
    let step = filled(json!({"notes": notes}));
    let values: Vec<_> = step["notes"].as_str().unwrap().lines().collect();
    assert_eq!(values, placeholders.map(|(_, value)| value));
}

#[test]
fn eviction_placeholders_are_the_simulators() {
    let mut lesson = counted_lesson(json!({
        "call": 1, "budget": 1500, "find": ["the rules block"],
        "caption": "{goes sliding-window} {misses sliding-window}",
    }));
    // An edit of the file, after the budget has pushed it out.
    lesson["calls"][2]["reply"] = json!(["edit"]);
    lesson["blocks"].as_array_mut().unwrap().push(json!({
        "id": "edit", "role": "assistant", "category": "tool_calls", "name": "Edit",
        "tool_call_id": "2", "text": {"path": "a.py"},
    }));
    lesson["blocks"][6]["tokens"] = json!(200);
    let home = Home::with(lesson);
    let simulation =
        home.json("simulate log.jsonl --strategy sliding-window --budget 1500 --follow rules");

    assert_eq!(simulation["fact"]["goes_at"], 2);
    assert_eq!(simulation["scorecard"]["misses"], 1);
    assert_eq!(home.json("steps log.jsonl")["steps"][0]["caption"], "2 1");
}

#[test]
fn a_step_keeps_all_its_fields() {
    let mut step = json!({
        "session": "child", "call": 1, "view": "compare", "zoom": "tokens", "span": 500,
        "place": {"block": "task", "token": 3}, "beat": "arrived", "filter": "tool_use",
        "template": "chatml", "panel": "loop", "loop": "permit", "find": ["task"], "budget": 900,
        "tab": "chart", "strategies": ["pi"], "table": "bill", "range": {"first": 1, "last": 2},
        "against": {"session": "main", "call": 4},
        "highlight": ["task"], "select": "head",
        "caption": "{tokens}", "detail": "{calls}", "question": "{typed}?", "notes": "{messages}",
    });
    let printed = home_with_step(step.clone()).run("steps log.jsonl").stdout;
    assert_says(
        &printed,
        "call 1 of child\n  Question  ≈7?\n  Caption   1,200",
    );

    let result = filled(step.clone());
    step["against"]["session"] = Value::Null;
    step["place"]["block"] = json!("b9");
    (step["highlight"], step["select"]) = (json!(["b9"]), json!("b1"));
    (step["caption"], step["detail"]) = (json!("1,200"), json!("2"));
    (step["question"], step["notes"]) = (json!("≈7?"), json!("2"));
    assert_eq!(result, step);
}

#[test]
fn a_further_session_is_a_thread_with_the_same_ids() {
    let home = home_with_step(json!({}));
    let blocks = &home.json("show log.jsonl#child --call 1")["blocks"];
    assert_eq!(strings(blocks, "id"), ["b1", "b9"]);

    let sessions = &home.json("list log.jsonl")["sessions"];
    assert_eq!(strings(sessions, "title"), ["Sums", "Sums: Helper"]);
    assert_eq!(
        column(sessions, "parent"),
        json!([null, sessions[0]["ref"]])
    );

    let bundled = home.json("report lesson:memory#two");
    assert_ne!(bundled["calls"], home.json("report lesson:memory")["calls"]);
    assert_says(&home.run("report lesson:memory#x").stderr, "no thread `x`");
}

#[test]
fn a_block_may_be_deferred_and_have_a_line_of_the_log() {
    let mut lesson = lesson();
    lesson["log"] = json!([{"type": "start"}, "Tea?"]);
    lesson["blocks"][0]["deferred"] = json!(true);
    lesson["blocks"][1]["line"] = json!(2);
    let blocks = Home::with(&lesson).blocks(1);
    assert_eq!(column(&blocks, "tokens"), json!([0, 77]));
    assert_eq!(column(&blocks, "line"), json!([null, 2]));

    lesson["blocks"][1]["line"] = json!(3);
    let run = Home::with(lesson).run("report log.jsonl");
    assert_says(&run.stderr, "give a line from 1 to 2");
}

#[test]
fn a_damaged_step_is_refused_with_its_place_and_the_remedy() {
    let caption = |text: &str| json!({"caption": text});
    let faults = [
        (json!({"lens": "x-ray"}), "steps[0].lens: unknown variant"),
        (
            json!({"session": "x"}),
            "no session's id; use main or child",
        ),
        (json!({"session": "child", "call": 3}), "a call from 1 to 2"),
        (
            json!({"against": {"call": 9}}),
            "other side of step 1 is at",
        ),
        (
            json!({"view": "compare"}),
            "step 1 compares with nothing; give",
        ),
        (json!({"select": "x"}), "step 1 names `x`"),
        (json!({"zoom": "near"}), "steps[0].zoom: unknown variant"),
        (json!({"beat": "late"}), "expected one of `leaving`"),
        (json!({"filter": "chat"}), "expected one of `all`"),
        (json!({"panel": "pie"}), "expected one of `categories`"),
        (json!({"span": 0}), "a span of 0; give 1 or more"),
        (json!({"span": -1}), "steps[0].span: invalid value"),
        (json!({"place": "x"}), "the place of step 1 names `x`"),
        (json!({"place": "task"}), "a block of another session"),
        (json!({"place": 40}), "place: expected a block's id, or"),
        (json!({"place": {"at": 4}}), "expected a block's id, or"),
        (json!({"place": {"token": -4}}), "a whole number as `token`"),
        (json!({"layer": 5}), "give one from 1 to 4"),
        (json!({"find": ["a", "b", "c", "d"]}), "keep 3 at most"),
        (
            json!({"notes": "{tokens"}),
            "in step 1, a brace has no partner",
        ),
        (caption("a } b"), "double a plain brace"),
        (caption("{price}"), "in step 1, `{price}` is no placeholder"),
        (json!({"range": {"first": 2, "last": 99}}), "range"),
        (caption("{tokens 3}"), "write {tokens}"),
        (
            caption("{tokens@}"),
            "write @call, @session or @session:call",
        ),
        (caption("{tokens@child:3}"), "is at call 3 of `child`"),
        (caption("{size}"), "put an id after `size`"),
        (caption("{size x}"), "`{size x}` names `x`"),
        (caption("{overflow 1.500k}"), "such as 8000"),
        (caption("{misses luck}"), "use one of sliding-window"),
        (caption("{goes summarise}"), "give one in `find`"),
    ];
    for (step, words) in faults {
        let run = home_with_step(step).run("report log.jsonl#child");
        assert_eq!(run.status, 1);
        assert_says(&run.stderr, words);
    }
}

#[test]
fn a_session_needs_a_usable_id() {
    for (id, words) in [
        ("main", "two sessions have the id"),
        ("2", "give it a word"),
    ] {
        let mut lesson = counted_lesson(json!({"call": 1, "caption": "Look"}));
        lesson["sessions"][0]["id"] = json!(id);
        assert_says(&Home::with(lesson).run("report log.jsonl").stderr, words);
    }
}

#[test]
fn a_placeholder_without_a_value_says_why() {
    let faults = [
        ("{position gist}", "call 2 does not carry the block"),
        ("{leaves head}", "the block never leaves"),
        ("{overflow 9000}", "no call is that large"),
        ("{goes summarise}", "the phrase or block never goes"),
    ];
    for (placeholder, why) in faults {
        let step = json!({"caption": placeholder, "find": ["head"], "budget": 9000});
        let run = home_with_step(step).run("steps log.jsonl");
        assert_eq!(run.status, 1);
        assert_says(
            &run.stderr,
            &format!("in step 1, `{placeholder}` has no value: {why}"),
        );
    }
}

#[test]
fn only_a_lesson_has_steps() {
    let run = Home::with(json!({"type": "user_msg", "content": "Hi"})).run("steps log.jsonl");
    assert_eq!(run.status, 2);
    assert_says(&run.stderr, "is no lesson");
}

#[test]
fn every_bundled_lessons_words_fit_the_smallest_projector() {
    let home = Home::empty();
    let mut too_long = Vec::new();
    for lesson in ctxview_lesson::bundled::all() {
        let steps = &home.json(&format!("steps {}", lesson.reference))["steps"];
        assert!(!items(steps).is_empty(), "{}", lesson.reference);
        for (field, longest) in [("caption", 60), ("detail", 80)] {
            let texts = items(steps).iter().filter_map(|step| step[field].as_str());
            let over = texts.filter(|text| text.chars().count() > longest);
            too_long.extend(over.map(|text| format!("{}: {text}", lesson.reference)));
        }
    }
    assert_eq!(too_long, [""; 0]);
}

#[test]
fn the_eviction_figures_follow_the_steps_budget_and_selected_block() {
    let mut lesson: serde_json::Value =
        serde_json::from_str(include_str!("../../captures/out-of-room.json")).unwrap();
    let caption = "{overflow} {goes sliding-window} {lost sliding-window}";
    lesson["steps"] = serde_json::json!([{"call": 20, "view": "eviction", "budget": 12000, "select": "claude-md", "caption": caption}]);
    let home = Home::with(lesson);
    let run = home.json("simulate log.jsonl --strategy sliding-window --budget 12000");
    let carries =
        |call: &serde_json::Value| items(&call["blocks"]).iter().any(|it| it["id"] == "b6");
    let goes = items(&run["calls"])
        .iter()
        .position(|call| !carries(call))
        .unwrap()
        + 1;
    let steps = home.json("steps log.jsonl");
    let words: Vec<_> = steps["steps"][0]["caption"]
        .as_str()
        .unwrap()
        .split(' ')
        .collect();
    assert_eq!(words[..2], ["14", &goes.to_string()]);
    let lost: u64 = words[2].replace(['≈', ','], "").parse().unwrap();
    let kept = run["calls"][19]["tokens"].as_u64().unwrap();
    // The role labels that went with the blocks are not among the lost tokens.
    assert!(
        (19_000..=19_253).contains(&(lost + kept)),
        "{lost} and {kept}"
    );
}
