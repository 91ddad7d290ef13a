//! Marks come from the instructor's copy and the evidence, and from nothing else in a hand-in.

use serde_json::{Value, json};

use crate::claude_log::{Log, reminder, text};
use crate::home::{Home, assert_says, column, items, strings};

const WINNING_RULE: &str = "fn score(block) { 10 * block.uses - block.idle - if block.tool != \"\" && block.file == \"\" { 1000 } else { 0 } }";

fn assignment(tasks: Value) -> Value {
    let block = |id: &str, category: &str, tokens: u64| json!({"id": id, "role": "user", "category": category, "tokens": tokens});
    json!({
        "ctxview_lesson": 2, "title": "Tea", "assignment": {"id": "tea", "own_session": true},
        "blocks": [block("rules", "instructions", 300), block("ask", "user", 20), block("more", "user", 900)],
        "calls": [{"add": ["rules", "ask"], "reported_tokens": 1000}, {"add": ["more"], "reported_tokens": 2000}],
        "steps": [{"call": 2, "caption": "Look", "tasks": tasks}],
    })
}

fn hand_in(lab: &str, answers: Value) -> Value {
    let answer = |(task, answer): (&String, &Value)| match answer {
        Value::String(text) => json!({"task": task, "question": "?", "answer": text}),
        evidence => json!({"task": task, "question": "?", "answer": "", "evidence": evidence}),
    };
    let answers: Vec<_> = answers.as_object().unwrap().iter().map(answer).collect();
    json!({"ctxview_hand_in": 2, "lab": lab, "student": "Ana", "answers": answers})
}

/// The one row that this hand-in gives.
fn graded(home: &Home, hand_in: &Value, options: &str) -> Value {
    home.write("class/a.json", hand_in);
    home.json(&format!("collect class {options}"))["groups"][0]["rows"][0].take()
}

fn with_copy(tasks: Value) -> Home {
    let home = Home::empty();
    home.write("tea.ctxlesson", assignment(tasks));
    home
}

const COPY: &str = "--assignment tea.ctxlesson";

#[test]
fn each_kind_of_question_is_marked_by_its_key() {
    let cases = [
        (
            json!({"kind": "number", "answer": "{tokens}", "tolerance": "5%"}),
            "2,100|1.9k|≈2000 tokens",
            "2101|1899",
        ),
        (
            json!({"kind": "number", "answer": "2,5", "tolerance": "0.5"}),
            "2|3,0|2.75",
            "3.01",
        ),
        (
            json!({"kind": "number", "answer": "{share instructions}"}),
            "15|15%",
            "0.15",
        ),
        (
            json!({"kind": "call", "answer": "{overflow 1500}"}),
            "2|call 2",
            "1",
        ),
        (
            json!({"kind": "choice", "choices": ["A", "B"], "answer": "2"}),
            "2",
            "1|B|7",
        ),
        (
            json!({"kind": "block", "answer": "largest"}),
            "more",
            "rules|largest",
        ),
        (
            json!({"kind": "block", "answer": "ask instructions"}),
            "ask|rules",
            "more",
        ),
        (
            json!({"kind": "number", "prediction": true, "answer": "{tokens}"}),
            "1|9k",
            "",
        ),
        (
            json!({"kind": "number", "prediction": true, "answer": "50", "tolerance": "1"}),
            "49",
            "48",
        ),
    ];
    for (mut task, right, wrong) in cases {
        (task["id"], task["text"], task["points"]) = ("q".into(), "Well?".into(), 2.into());
        let home = with_copy(json!([task]));
        for (answers, points) in [(right, 2.0), (wrong, 0.0)] {
            for answer in answers.split('|') {
                let row = graded(&home, &hand_in("tea", json!({"q": answer})), COPY);
                assert_eq!(row["marks"][0]["points"], points, "{answer} to {task}");
            }
        }
    }
}

#[test]
fn what_a_key_cannot_judge_waits_for_a_person() {
    let home = with_copy(json!([
        {"id": "why", "kind": "text", "text": "Why?"},
        {"id": "size", "kind": "number", "text": "How large?", "answer": "7"},
    ]));
    let row = graded(
        &home,
        &hand_in("tea", json!({"why": "Because", "size": "about seven"})),
        COPY,
    );
    assert_eq!(column(&row["marks"], "points"), json!([null, null]));
    assert_says(
        &home.run(&format!("collect class {COPY}")).stdout,
        "Still to mark: Q1, Q2.",
    );
}

#[test]
fn a_students_own_session_gives_the_key_and_the_table_says_whose_word_that_is() {
    let home = with_copy(json!([
        {"id": "size", "kind": "number", "text": "How large?", "answer": "{tokens}"},
        {"id": "system", "kind": "number", "text": "The system prompt?", "answer": "{size system}"},
        {"id": "rules", "kind": "block", "text": "The rules?", "answer": "rules"},
    ]));
    let mut log = Log::new();
    log.user("One")
        .reply(5000, "A")
        .user("Two")
        .reply(6000, "B")
        .user("Three")
        .reply(7000, "C");
    home.write("log.jsonl", log);
    home.json("export log.jsonl --format lesson -o own.json");
    let mut file = hand_in("tea", json!({"size": "7000", "system": "0", "rules": "b1"}));
    file["transcript"] =
        serde_json::from_slice(&std::fs::read(home.path("own.json")).unwrap()).unwrap();

    let row = graded(&home, &file, COPY);
    assert_eq!(column(&row["marks"], "points"), json!([1.0, null, null]));
    assert_eq!(row["marks"][0]["is_on_word"], true);

    let mut fixed =
        assignment(json!([{"id": "size", "kind": "number", "text": "?", "answer": "{tokens}"}]));
    fixed["assignment"]["own_session"] = false.into();
    home.write("tea.ctxlesson", fixed);
    assert_eq!(graded(&home, &file, COPY)["marks"][0]["points"], 0.0);
}

#[test]
fn numbers_and_marks_that_were_edited_in_count_for_nothing() {
    let home = Home::empty();
    let work = json!({"call": null, "policy": {"limits": {"total": 12000}}, "folder": null});
    let mut file = hand_in(
        "budget",
        json!({"policy": {"kind": "budget", "work": work}, "sent_in_all": "5"}),
    );
    let claim = |key| json!({"key": key, "label": key, "value": 1});
    file["numbers"] = json!([claim("first_break"), claim("folder_total")]);
    (file["total"], file["answers"][1]["points"]) = (9.into(), 1.into());
    home.write("class/a.json", file);

    let class = home.json("collect class");
    let (group, row) = (&class["groups"][0], &class["groups"][0]["rows"][0]);
    let cell = |key| {
        let at = strings(&group["columns"], "key")
            .iter()
            .position(|it| it == key)
            .unwrap();
        json!([row["values"][at], row["on_word"][at]])
    };
    assert_eq!(cell("first_break"), json!([14.0, false]));
    assert_eq!(cell("folder_total"), json!([1.0, true]));
    assert_eq!(class["students"][0]["total"], 3.0);
}

#[test]
fn a_policy_says_which_categories_the_log_holds_only_in_part() {
    let home = Home::empty();
    let mut log = Log::new();
    let prompt = json!([text(&reminder("Mind the frost")), text("Look")]);
    home.write("log.jsonl", log.user(prompt).reply(9000, "Seen"));
    home.json("export log.jsonl --format lesson -o own.ctxlesson");
    let transcript = std::fs::read_to_string(home.path("own.ctxlesson")).unwrap();
    let limits = json!({"harness": 500, "history": 500});
    let work = json!({"call": null, "policy": {"limits": limits}, "folder": null});
    let mut file = hand_in(
        "budget",
        json!({"policy": {"kind": "budget", "work": work}}),
    );
    file["transcript"] = serde_json::from_str(&transcript).unwrap();

    let row = graded(&home, &file, "");
    let verdict_and_note = |name: &str| {
        let mut rows = items(&row["tables"][0]["rows"]).iter();
        let cells = rows.find(|cells| cells[0] == name).unwrap();
        json!([cells[4], cells[6]])
    };
    assert_eq!(
        verdict_and_note("Harness notes"),
        json!(["the log cannot tell", "the log may hold only a part"])
    );
    assert_eq!(verdict_and_note("History"), json!(["", ""]));
}

#[test]
fn only_a_copy_that_the_instructor_names_is_a_key() {
    let tasks = json!([{"id": "q", "kind": "number", "text": "?", "answer": "7"}]);
    let home = Home::empty();
    home.write("class/forged.ctxlesson", assignment(tasks.clone()));
    home.write("class/a.json", hand_in("tea", json!({"q": "7"})));
    assert_eq!(
        home.json("collect class")["students"][0]["total"],
        Value::Null
    );
    assert_says(
        &home.run("collect class").stderr,
        "Name your copy of it with --assignment",
    );

    let mut keyless = assignment(tasks);
    keyless["assignment"]["for_students"] = true.into();
    home.write("tea.ctxlesson", keyless);
    assert_says(
        &home.run(&format!("collect class {COPY}")).stderr,
        "is the students' copy",
    );
}

#[test]
fn a_page_and_the_steps_of_an_assignment_hold_no_key() {
    let home = with_copy(json!([{"id": "q", "kind": "text", "text": "Why?", "answer": "Oolong"}]));
    home.json("export tea.ctxlesson --format html -o page.html");
    assert!(
        !std::fs::read_to_string(home.path("page.html"))
            .unwrap()
            .contains("Oolong")
    );
    assert!(
        !home
            .json("steps tea.ctxlesson")
            .to_string()
            .contains("Oolong")
    );
}

#[test]
fn a_frozen_copy_keeps_its_keys_under_the_new_names_of_its_blocks() {
    let home = with_copy(json!([
        {"id": "a", "kind": "block", "text": "Which?", "answer": "more"},
        {"id": "b", "kind": "number", "text": "How large?", "answer": "{size rules@main:1}"},
    ]));
    home.json("export tea.ctxlesson --format lesson -o copy.ctxlesson");
    let row = graded(
        &home,
        &hand_in("tea", json!({"a": "b3", "b": "300"})),
        "--assignment copy.ctxlesson",
    );
    assert_eq!(column(&row["marks"], "points"), json!([1.0, 1.0]));
}

#[test]
fn rules_are_run_again_and_ranked_without_names() {
    let home = Home::empty();
    let rules = [
        WINNING_RULE,
        "fn score(block) { -block.age }",
        "fn score(block) { loop {} }",
        WINNING_RULE,
    ];
    for (seat, rule) in rules.iter().enumerate() {
        let mut file = hand_in("eviction", json!({"rule": rule}));
        file["student"] = format!("seat {seat}").into();
        home.write(format!("class/{seat}.json"), file);
    }
    let class = home.json("collect class");
    assert_eq!(
        column(&class["students"], "total"),
        json!([6.0, 0.0, 0.0, 6.0])
    );
    let ranking = &class["groups"][0]["rankings"][0];
    assert_eq!(column(&ranking["places"], "rules"), json!([2, 0, 1]));
    assert_eq!(ranking["failing"], 1);
    assert_says(&home.run("collect class").stderr, "--kept-back");
    assert!(!ranking.to_string().contains("seat"));

    home.write("rule.rhai", WINNING_RULE);
    let class = home.json("collect class --kept-back lesson:fix-the-bug");
    let outcomes = &class["groups"][0]["rows"][0]["marks"][2]["outcomes"];
    for (outcome, session) in items(outcomes).iter().zip(["out-of-room", "fix-the-bug"]) {
        let budget = &outcome["budget"];
        let run = home.json(&format!(
            "simulate lesson:{session} --rule rule.rhai --budget {budget}"
        ));
        assert_eq!(outcome["score"]["misses"], run["scorecard"]["misses"]);
    }
    assert_eq!(items(outcomes).len(), 2);
}

#[test]
fn every_key_of_a_bundled_lab_has_a_value() {
    let home = Home::empty();
    for lab in ["budget", "buried", "redesign", "window", "eviction"] {
        home.json(&format!(
            "export lab:{lab} --format lesson -o {lab}.ctxlesson"
        ));
        home.write(format!("class/{lab}.json"), hand_in(lab, json!({})));
    }
    let class = home.json("collect class");
    assert_eq!(items(&class["groups"]).len(), 5);
    for task in items(&class["groups"])
        .iter()
        .flat_map(|it| items(&it["tasks"]))
    {
        let has_key = ["number", "call", "block"]
            .iter()
            .any(|kind| task["kind"] == *kind);
        assert_eq!(task["right_answer"] != "", has_key, "{task}");
    }
}

#[test]
fn a_damaged_assignment_names_the_fault() {
    let task = |fields: Value| {
        let mut task = json!({"id": "q", "kind": "number", "text": "?"});
        task.as_object_mut()
            .unwrap()
            .extend(fields.as_object().unwrap().clone());
        task
    };
    for (tasks, words) in [
        (
            json!([task(json!({})), task(json!({}))]),
            "two tasks have the id `q`",
        ),
        (json!([task(json!({"kind": "choice"}))]), "too few choices"),
        (
            json!([task(json!({"answer": "{size gone}"}))]),
            "`gone`, which is no block's id",
        ),
        (json!([task(json!({"points": -1}))]), "give from 0 to 1000"),
    ] {
        assert_says(&with_copy(tasks).run("report tea.ctxlesson").stderr, words);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_mark_by_hand_counts_until_the_answer_changes() {
    let home = with_copy(json!([{"id": "why", "kind": "text", "text": "Why?", "points": 3}]));
    let row = graded(&home, &hand_in("tea", json!({"why": "Because"})), COPY);
    let mark = json!({"points": 1.5, "comment": "", "fingerprint": row["marks"][0]["fingerprint"]});
    let work = json!({"marks": {row["owner"].as_str().unwrap(): {"why": mark}}});
    home.write(
        format!(
            ".local/share/ctxview/drafts/{}.json",
            ctxview_disk::stable_hash("marks tea")
        ),
        json!({"ctxview_draft": 2, "name": "marks tea", "work": work}),
    );
    let student = || home.json(&format!("collect class {COPY}"))["students"][0].take();
    assert_eq!(student()["total"], 1.5);

    home.write("class/a.json", hand_in("tea", json!({"why": "No idea"})));
    assert_eq!(student()["total"], 0.0);
    assert_says(
        &student()["notes"].to_string(),
        "Changed since you marked it: Q1.",
    );
}

#[test]
fn a_copy_that_kept_a_bundled_labs_title_is_told_from_it() {
    let home = Home::empty();
    let mut copy = assignment(json!([{"id": "q", "kind": "text", "text": "Why?"}]));
    copy["title"] = "Budget".into();
    home.write("tea.ctxlesson", copy);
    let mut other = hand_in("budget", json!({}));
    other["student"] = "Bo".into();
    home.write("class/b.json", other);
    home.write("class/a.json", hand_in("tea", json!({})));
    let students = home.json(&format!("collect class {COPY}"))["students"].take();
    assert_eq!(
        column(&students, "notes"),
        json!([
            ["(budget) Budget: No hand-in."],
            ["(tea) Budget: No hand-in."]
        ])
    );
}
