//! Plain texts and Markdown files, which open as a session of one block.

use serde_json::{Value, json};

use crate::home::{Home, assert_says, column, json_lines};

/// Five tokens in o200k.
const TEXT: &str = "Always run the tests.";

fn gpt_count(report: &Value) -> &Value {
    assert_eq!(report["text_counts"][2]["tokenizer"], "gpt");
    &report["text_counts"][2]["tokens"]
}

fn messages() -> String {
    json_lines(&[
        json!({"role": "user", "content": "Hi"}),
        json!({"role": "assistant", "content": "Hello"}),
    ])
}

#[test]
fn a_text_has_its_own_count_with_no_role_label_and_no_window() {
    let home = Home::empty();
    home.write("CLAUDE.md", TEXT);
    let report = home.json("report CLAUDE.md");
    let (call, counts) = (&report["calls"][0], &report["text_counts"]);
    assert_eq!(report["format"], "text");
    assert_eq!(gpt_count(&report), 5);
    assert_eq!(column(counts, "exact"), json!([false, false, true]));
    assert_eq!(call["tokens"], counts[0]["tokens"]);
    assert_eq!(call["categories"]["instructions"], call["tokens"]);
    assert_eq!(call["limit"], Value::Null);

    let table = home.run("report CLAUDE.md").stdout;
    let row = table.lines().find(|line| line.starts_with("GPT")).unwrap();
    assert!(row.ends_with(" 5"), "{table}");
    assert_says(&table, &format!("≈{}", call["tokens"]));
}

#[test]
fn a_frozen_text_keeps_its_count() {
    let home = Home::empty();
    home.write("notes.txt", TEXT);
    home.json("export notes.txt --format lesson -o frozen");
    let [own, frozen] = ["notes.txt", "frozen"].map(|it| home.json(&format!("report {it}")));
    assert_eq!(frozen["calls"][0]["tokens"], own["calls"][0]["tokens"]);
    assert_eq!(frozen["calls"][0]["limit"], Value::Null);
}

#[test]
fn a_text_is_the_same_however_it_was_saved() {
    let text = "Größe:\r\n- 大\r\n";
    let marked = format!("\u{feff}{text}");
    let utf_16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    let home = Home::empty();
    for bytes in [
        text.as_bytes().to_vec(),
        marked.as_bytes().to_vec(),
        utf_16(u16::to_le_bytes),
        utf_16(u16::to_be_bytes),
    ] {
        for name in ["a.md", "A.TXT"] {
            std::fs::write(home.path(name), &bytes).unwrap();
            assert_eq!(
                home.json(&format!("show {name}"))["blocks"][0]["text"],
                text
            );
        }
    }
}

#[test]
fn markdown_that_quotes_records_is_a_text_and_is_never_listed() {
    let home = Home::empty();
    home.write("a.md", format!("[![CI](ci.svg)](ci)\n\n{}", messages()));
    home.write("b.txt", "[12:00] started\n");
    home.write("empty.md", "");
    for name in ["a.md", "b.txt", "empty.md"] {
        assert_eq!(home.json(&format!("report {name}"))["format"], "text");
    }
    assert_eq!(gpt_count(&home.json("report empty.md")), 0);
    let list = home.json("list .");
    assert_eq!(list["sessions"], json!([]));
    assert_eq!(list["problems"], json!([]));
}

#[test]
fn a_log_stays_a_log_under_a_texts_name() {
    let home = Home::empty();
    for name in ["log.txt", "log.md"] {
        let report = format!("report {name}");
        home.write(name, messages());
        assert_eq!(home.json(&report)["format"], "workshop");
        home.write(name, r#"{"role": "user", "cont"#);
        assert_says(&home.run(&report).stderr, "the first record is unfinished");
        home.write(name, json!({"uuid": "a", "chat_messages": []}));
        assert_says(&home.run(&report).stderr, "a Claude.ai export");
    }
}

#[test]
fn what_cannot_be_counted_is_named() {
    let home = Home::empty();
    home.write("long.md", "a".repeat((4 << 20) + 1));
    home.write("binary.txt", "PK\0\0");
    for (name, cause) in [
        ("long.md", "more than 4 MB of text"),
        ("binary.txt", "holds binary data"),
        ("absent.md", "does not exist"),
    ] {
        let run = home.run(&format!("report {name}"));
        assert_eq!(run.status, 1);
        assert_says(&run.stderr, cause);
    }
    std::fs::write(home.path("latin.txt"), b"Gr\xf6\xdfe").unwrap();
    assert_says(&home.run("report latin.txt").stderr, "not UTF-8");
}

#[test]
fn an_export_never_replaces_the_text_that_it_is_made_from() {
    let home = Home::empty();
    home.write("a.md", TEXT);
    assert_eq!(
        home.run("export a.md --format csv -o a.md --force").status,
        1
    );
    assert_eq!(std::fs::read_to_string(home.path("a.md")).unwrap(), TEXT);
}
