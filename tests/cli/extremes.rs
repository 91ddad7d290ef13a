//! Input at and past the limits. It is refused by name or read, and never hides other files.

use std::fs::File;
use std::io::Write;

use serde_json::json;

use crate::claude_log::{Log, text};
use crate::home::{Home, assert_says, column, native};

fn one_call() -> Log {
    let mut log = Log::new();
    log.user("Hello").reply(900, "Hi");
    log
}

/// A log followed by zeros, which take no room on disk.
fn padded_to(home: &Home, name: &str, length: u64) {
    home.write(name, one_call());
    File::options()
        .write(true)
        .open(home.path(name))
        .unwrap()
        .set_len(length)
        .unwrap();
}

fn assert_refused(home: &Home, name: &str, limit: &str) {
    let run = home.run(&format!("report {name}"));
    assert_eq!(run.status, 1);
    assert_says(&run.stderr, limit);
}

#[test]
fn an_oversized_line_or_file_is_refused_by_name_and_the_list_goes_on() {
    let home = Home::with(one_call());
    padded_to(&home, "line.jsonl", 260 << 20);
    padded_to(&home, "file.jsonl", 3 << 30);
    assert_refused(&home, "line.jsonl", "more than 256 MB on line 3");
    assert_refused(&home, "file.jsonl", "more than 2 GB");

    let list = home.json("list .");
    assert_eq!(
        column(&list["sessions"], "ref"),
        json!([native("./log.jsonl")])
    );
    assert_eq!(
        column(&list["problems"], "path"),
        json!([native("./file.jsonl"), native("./line.jsonl")])
    );
}

#[test]
fn a_small_file_that_unpacks_past_the_limit_is_refused() {
    let home = Home::empty();
    let mut file = File::create(home.path("bomb.zst")).unwrap();
    let pack = |bytes: &[u8]| zstd::encode_all(bytes, 1).unwrap();
    file.write_all(&pack(one_call().to_string().as_bytes()))
        .unwrap();
    file.write_all(&pack(&vec![b'\n'; 16 << 20]).repeat(130))
        .unwrap();
    assert_refused(&home, "bomb.zst", "more than 2 GB");
}

#[test]
fn deep_nesting_costs_its_line_and_names_the_limit() {
    let lists = "[".repeat(100_000) + "]".repeat(100_000).as_str();
    let deep = format!(r#"{{"type": "user", "message": {{"content": {lists}}}}}"#);
    let report = Home::with(format!("{}{deep}\n", one_call())).report();
    assert_eq!(column(&report["calls"], "call"), json!([1]));
    assert_says(
        report["problems"][0]["message"].as_str().unwrap(),
        "more than 128 levels",
    );
}

#[test]
fn parents_that_form_a_cycle_are_read_in_file_order() {
    let mut log = Log::new();
    log.user("Hello")
        .set(json!({"uuid": "a", "parentUuid": "b"}));
    log.reply(900, "Hi")
        .set(json!({"uuid": "b", "parentUuid": "a"}));
    assert_eq!(Home::with(log).texts(1), ["Hello"]);
}

#[test]
fn a_huge_count_and_a_megabyte_of_spaces_are_read() {
    let mut log = Log::new();
    log.user(format!("a{}b", " ".repeat(1 << 20)))
        .reply_line("m", u64::MAX, text("Hi"));
    let home = Home::with(log);
    assert_eq!(home.calls("reported_tokens"), json!([u64::MAX]));
    assert!(home.blocks(1)[0]["tokens"].as_u64().unwrap() > 1000);
    assert_eq!(home.simulate("summarise", 1000)[0]["fits"], false);
}

#[test]
fn an_image_of_megabytes_reaches_neither_the_text_nor_the_tokenizer() {
    let image =
        json!({"type": "image", "source": {"type": "base64", "data": "QUJD".repeat(2 << 20)}});
    let mut log = Log::new();
    log.user(json!([image])).reply(900, "A picture");
    let block = &Home::with(log).blocks(1)[0];
    assert_eq!(
        (&block["text"], &block["tokens"]),
        (&json!(""), &json!(37 * 37))
    );
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_and_a_pipe_do_not_hold_up_the_list() {
    let home = Home::with(one_call());
    std::os::unix::fs::symlink(home.path("a"), home.path("a/loop")).unwrap();
    std::os::unix::fs::symlink(home.path("self.jsonl"), home.path("self.jsonl")).unwrap();
    assert!(
        std::process::Command::new("mkfifo")
            .arg(home.path("pipe.jsonl"))
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(
        column(&home.json("list .")["sessions"], "ref"),
        json!([native("./log.jsonl")])
    );
    assert_refused(&home, "pipe.jsonl", "not a session file");
}

#[test]
fn a_windows_project_is_named_by_its_records_and_not_by_its_folder() {
    let home = Home::empty();
    let mut log = one_call();
    log.set_on_all(json!({"cwd": r"C:\Users\me\seed-list"}));
    home.write("C--Users-me-seed-list/a.jsonl", log);
    assert_eq!(
        column(&home.json("list .")["sessions"], "project"),
        json!([r"C:\Users\me\seed-list"])
    );
}

#[test]
fn a_torn_record_that_shares_its_line_with_a_whole_one_is_reported() {
    let mut log = one_call();
    log.user("Lost").user("Also lost").reply(950, "Still here");
    let mut lines: Vec<_> = log
        .to_string()
        .lines()
        .map(|line| format!("{line}\n"))
        .collect();
    lines[2].truncate(30);
    let report = Home::with(lines.concat()).report();
    assert_eq!(
        column(&report["calls"], "reported_tokens"),
        json!([900, 950])
    );
    assert_eq!(column(&report["problems"], "line"), json!([3]));
}

#[test]
fn a_damaged_or_foreign_database_says_so() {
    let home = Home::empty();
    home.database("other.db", "create table recipes (name)");
    assert_refused(&home, "other.db", "in no format that ctxview reads");
    home.write("torn.db", "SQLite format 3\0 and no more");
    assert_refused(&home, "torn.db", "cannot be read as a database");
}
