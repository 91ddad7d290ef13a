use std::fs::File;
use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::claude_log::Log;
use crate::home::{Home, assert_says, column, items, strings};

const HAND_IN: &str = include_str!("../fixtures/saved/hand-in.v1.json");
const LOG: &str = include_str!("../fixtures/samples/workshop.jsonl");

fn hand_in(student: &str, peak: u64) -> String {
    HAND_IN
        .replace("seat 1", student)
        .replace("9000.0", &peak.to_string())
}

#[test]
fn version_one_of_a_hand_in_opens_whole() {
    let home = Home::empty();
    home.write("class/a.json", HAND_IN);
    let saved: Value = serde_json::from_str(HAND_IN).unwrap();
    let group = &home.json("collect class")["groups"][0];

    assert_eq!(strings(&group["columns"], "key"), ["calls", "peak"]);
    assert_eq!(group["rows"][0]["values"], json!([12.0, 9000.0]));
    for field in ["student", "tables", "method", "answers"] {
        assert_eq!(group["rows"][0][field], saved[field]);
    }
}

#[test]
fn hand_ins_and_sessions_are_gathered_and_the_rest_is_listed() {
    let home = Home::empty();
    home.write("class/a.json", hand_in("seat 1", 1000));
    let mailed = format!("\u{feff}{}", hand_in("seat 2", 4000).replace('\n', "\r\n"));
    let utf_16: Vec<_> = mailed.encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(home.path("class/late/b (1).txt"), utf_16).unwrap();
    home.write("class/cut.json", &HAND_IN[..120]);
    home.write("class/newer.json", HAND_IN.replacen(": 1,", ": 7,", 1));
    home.write("class/essay.pdf", "%PDF-1.7");
    home.write("class/.DS_Store", "noise");
    home.write("class/log.jsonl", LOG);
    home.write("class/log/tool-results/long.txt", "a side file");
    let class = home.json("collect class");

    assert_eq!(column(&class["groups"], "lab"), json!(["budget", null]));
    assert_eq!(
        strings(&class["groups"][0]["rows"], "student"),
        ["seat 1", "seat 2"]
    );
    assert_eq!(
        class["groups"][0]["columns"][1]["histogram"]["median"],
        2500.0
    );
    let problems = strings(&class["problems"], "message");
    assert_eq!(problems.len(), 3, "{problems:?}");
    assert_says(&problems[0], "cut.json: it is a damaged hand-in");
    assert_says(&problems[1], "newer.json: a newer ctxview wrote it");
    assert_says(&problems[2], "essay.pdf is in no format");

    let sessions = &class["groups"][1];
    let at = strings(&sessions["columns"], "key")
        .iter()
        .position(|key| key == "peak")
        .unwrap();
    let calls = home.json("report class/log.jsonl")["calls"].take();
    let peak = items(&calls)
        .iter()
        .filter_map(|call| call["tokens"].as_u64())
        .max();
    assert_eq!(sessions["rows"][0]["values"][at], peak.unwrap() as f64);
}

#[test]
fn the_times_of_files_choose_between_versions_but_not_between_copies() {
    let standing = |second: String, times: [u64; 2]| {
        let home = Home::empty();
        home.write("class/a.json", hand_in("seat 1", 1000));
        home.write("class/b.json", second);
        for (name, time) in ["class/a.json", "class/b.json"].into_iter().zip(times) {
            let file = File::options().write(true).open(home.path(name)).unwrap();
            file.set_modified(UNIX_EPOCH + Duration::from_secs(1_800_000_000 + time))
                .unwrap();
        }
        strings(&home.json("collect class")["groups"][0]["rows"], "file")
    };
    for (times, version) in [([0, 0], "a.json"), ([9, 0], "a.json"), ([0, 9], "b.json")] {
        assert_eq!(standing(hand_in("seat 1", 1000), times), ["a.json"]);
        assert_eq!(standing(hand_in("seat 1", 2000), times), [version]);
    }
}

#[test]
fn a_hostile_name_is_inert_in_the_terminal_and_in_the_csv() {
    let home = Home::empty();
    home.write("class/a.json", hand_in("=SUM(A1)\\u001b[2J", 1000));
    let run = home.run("collect class --csv class.csv");

    assert!(run.stdout.contains("=SUM(A1)") && !run.stdout.contains('\u{1b}'));
    assert_eq!(
        std::fs::read_to_string(home.path("class.csv")).unwrap(),
        "student,file,lab,calls,peak,Which limit broke first?\n\
         '=SUM(A1) [2J,a.json,budget,12,1000,Tool results.\n"
    );
}

#[test]
fn a_folder_with_nothing_to_read_says_so() {
    let home = Home::empty();
    home.write("class/all.zip", "PK");
    for (folder, words) in [
        ("class", "all.zip: it is no zip archive"),
        ("gone", "is not a folder"),
    ] {
        let run = home.run(&format!("collect {folder}"));
        assert_eq!(run.status, 1);
        assert_says(&run.stderr, words);
    }
}

#[test]
fn what_a_log_leaves_out_is_not_counted_as_zero() {
    let home = Home::empty();
    home.write(
        "class/log.jsonl",
        Log::new().user("Hello").reply(9000, "Hi").to_string(),
    );
    let group = &home.json("collect class")["groups"][0];
    let keys = strings(&group["columns"], "key");
    let value = |key| Some(&group["rows"][0]["values"][keys.iter().position(|it| it == key)?]);

    assert_eq!((value("system"), value("instructions")), (None, None));
    assert_eq!(value("results"), Some(&json!(0.0)));
    let remainder = home.json("report class/log.jsonl")["calls"][0]["remainder"].as_f64();
    assert_eq!(value("unlogged").unwrap().as_f64(), remainder);
}

#[test]
fn a_huge_hand_in_is_left_out_but_a_huge_transcript_is_not() {
    let home = Home::empty();
    let rows = "[1],".repeat(1_100_000);
    let start = r#"{"ctxview_hand_in": 1, "lab": "budget""#;
    home.write(
        "class/a.json",
        format!(r#"{start}, "transcript": [{rows}[1]]}}"#),
    );
    home.write(
        "class/b.json",
        format!(r#"{start}, "tables": [{rows}[1]]}}"#),
    );
    let class = home.json("collect class");
    assert_eq!(
        column(&class["groups"][0]["rows"], "file"),
        json!(["a.json"])
    );
    assert_says(&class["problems"].to_string(), "larger than 4 MB");
}

#[test]
fn each_conversation_of_a_capture_has_its_own_row() {
    let home = Home::empty();
    let request = |words: usize| {
        let message =
            json!({"role": "user", "content": format!("{words}{}", " word".repeat(words))});
        json!({"model": "gpt-5", "messages": [message]}).to_string() + "\n"
    };
    home.write("class/a.jsonl", [10, 200, 30].map(request).concat());
    let class = home.json("collect class");
    let rows = items(&class["groups"][0]["rows"]);
    assert_eq!(rows.len(), 3);
    for row in rows {
        let report = home.json(&format!("report class/{}", row["file"].as_str().unwrap()));
        assert_eq!(
            row["values"][0].as_f64(),
            report["calls"][0]["tokens"].as_f64()
        );
    }
}
