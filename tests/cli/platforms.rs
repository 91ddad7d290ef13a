//! The zips that Moodle and Canvas give, and the gradebook.

use std::io::{Cursor, Read, Write};

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::home::{Home, assert_says, column, items, strings};

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    for (name, bytes) in files {
        archive.start_file(*name, options).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn home_with(files: &[(&str, &[u8])]) -> Home {
    let home = Home::empty();
    std::fs::write(home.path("class.zip"), zipped(files)).unwrap();
    home
}

/// For the bundled eviction lab, in which 14 is the right call and earns 1 point.
fn hand_in(student: &str, saved: u64, call: &str) -> Vec<u8> {
    let answers = [json!({"task": "first_drop", "question": "When?", "answer": call})];
    let file = json!({"ctxview_hand_in": 2, "lab": "eviction", "student": student, "saved": saved, "answers": answers});
    file.to_string().into()
}

fn totals(class: &Value) -> Value {
    let students = items(&class["students"]).iter();
    students
        .map(|it| json!([it["name"], it["total"]]))
        .collect()
}

#[test]
fn moodles_zip_gives_each_student_one_row() {
    let home = home_with(&[
        ("Ana A_1_assignsubmission_file/z.json", &hand_in("", 5, "3")),
        (
            "Ana A_1_assignsubmission_file/a.json",
            &hand_in("", 9, "14"),
        ),
        (
            "Ana A_1_assignsubmission_file/a (1).json",
            &hand_in("", 9, "14"),
        ),
        (
            "Bo Mu\u{308}ller_2_assignsubmission_file/all.zip",
            &zipped(&[("lab/b.json", &hand_in("", 1, "14"))]),
        ),
        (
            "Cy C_3_assignsubmission_file/screen.png",
            b"\x89PNG\r\n\x1a\n",
        ),
        (
            "Di D_4_assignsubmission_file/cut.json",
            br#"{"ctxview_hand_in": 2,"#,
        ),
        ("__MACOSX/Ana A_1_assignsubmission_file/._a.json", b"\0\x05"),
    ]);
    let class = home.json("collect class.zip");

    let expected = json!([
        ["Ana A", 1.0],
        ["Bo Müller", 1.0],
        ["Cy C", null],
        ["Di D", null]
    ]);
    assert_eq!(totals(&class), expected);
    let notes = |student: usize| class["students"][student]["notes"].to_string();
    assert_eq!(notes(0).matches("An earlier version").count(), 1);
    assert_says(&notes(0), "z.json");
    assert_says(
        &notes(2),
        "No hand-in that can be read. Sent instead: screen.png.",
    );
    assert_says(
        &class["problems"].to_string(),
        "cut.json: it is a damaged hand-in",
    );
    let left = std::fs::read_dir(home.path("")).unwrap();
    assert_eq!(left.count(), 1, "nothing is unpacked");
}

#[test]
fn a_typed_name_cannot_replace_another_students_work() {
    let home = home_with(&[
        ("aana_11_900_a.json", &hand_in("Ana A", 1, "14")),
        ("bbo_LATE_12_901_a.json", &hand_in("Ana A", 9, "3")),
        ("ccy_13_902_a.json", &hand_in("", 1, "14")),
        ("ccy_14_903_a.json", &hand_in("", 1, "3")),
    ]);
    let class = home.json("collect class.zip");
    assert_eq!(
        totals(&class),
        json!([
            ["Ana A (aana)", 1.0],
            ["Ana A (bbo)", 0.0],
            ["ccy", 1.0],
            ["ccy", 0.0]
        ])
    );
    assert_eq!(strings(&class["students"], "id"), ["11", "12", "13", "14"]);
    assert_says(&class["students"][1]["notes"].to_string(), "Late");
    assert_says(
        &class["students"][0]["notes"].to_string(),
        "Another student gave this name too",
    );
}

#[test]
fn a_file_that_two_students_sent_is_pointed_out() {
    let home = home_with(&[
        ("aana_11_900_a.json", &hand_in("", 5, "14")),
        ("bbo_12_901_a.json", &hand_in("", 5, "14")),
        ("ccy_13_902_a.json", &hand_in("", 6, "14")),
    ]);
    let same = json!(["Another student sent the very same file."]);
    assert_eq!(
        column(&home.json("collect class.zip")["students"], "notes"),
        json!([same, same, []])
    );
}

#[test]
fn a_file_that_came_late_by_mail_joins_its_student() {
    let home = Home::empty();
    home.write(
        "class/late.json",
        String::from_utf8(hand_in("ana  a", 9, "14")).unwrap(),
    );
    let download = zipped(&[("aana_11_900_a.json", &hand_in("Ana A", 1, "3"))]);
    std::fs::write(home.path("class/submissions.zip"), download).unwrap();
    assert_eq!(
        totals(&home.json("collect class")),
        json!([["ana  a", 1.0]])
    );
}

#[test]
fn an_entry_is_held_to_the_size_that_the_archive_states() {
    let mut bytes = zipped(&[("A_1_assignsubmission_file/a.json", &[b' '; 5000])]);
    let directory = bytes
        .windows(4)
        .rposition(|it| it == b"PK\x01\x02")
        .unwrap();
    let home = Home::empty();
    for (size, words) in [
        (10_u32, "cannot be unpacked"),
        (1 << 30, "larger than 256 MB"),
    ] {
        bytes[directory + 24..directory + 28].copy_from_slice(&size.to_le_bytes());
        std::fs::write(home.path("class.zip"), &bytes).unwrap();
        assert_says(
            &home.json("collect class.zip")["problems"].to_string(),
            words,
        );
    }
}

#[test]
fn an_archive_with_too_many_files_is_refused() {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    (0..=20_000).for_each(|number| archive.start_file(number.to_string(), options).unwrap());
    let home = Home::empty();
    std::fs::write(
        home.path("class.zip"),
        archive.finish().unwrap().into_inner(),
    )
    .unwrap();
    let run = home.run("collect class.zip");
    assert_eq!(run.status, 1);
    assert_says(&run.stderr, "over 20000 files");
}

#[test]
fn a_raw_session_in_a_zip_has_the_numbers_that_it_has_on_disk() {
    let log = include_str!("../fixtures/samples/workshop.jsonl");
    let home = home_with(&[("Ana A_1_assignsubmission_file/log.jsonl", log.as_bytes())]);
    home.write("class/log.jsonl", log);
    let rows = |source| home.json(&format!("collect {source}"))["groups"][0]["rows"].take();
    assert_eq!(
        column(&rows("class.zip"), "values"),
        column(&rows("class"), "values")
    );
    assert_eq!(strings(&rows("class.zip"), "student"), ["Ana A"]);
}

#[test]
fn a_students_text_stays_text_in_both_gradebooks() {
    let home = Home::empty();
    home.write(
        "class/a.json",
        String::from_utf8(hand_in("=1+1, Ü", 1, "14")).unwrap(),
    );
    for _again in 0..2 {
        for file in ["class/grades.csv", "class/grades.xlsx"] {
            let run = home.run(&format!("collect class --gradebook {file}"));
            assert_eq!((run.status, run.stderr.as_str()), (0, ""));
        }
    }
    let csv = std::fs::read_to_string(home.path("class/grades.csv")).unwrap();
    assert!(csv.starts_with("Student,Total,Out of,"));
    assert_eq!(csv.lines().nth(1), Some("\"'=1+1, Ü\",1,10,0,1,0,0,,,,"));

    let mut workbook =
        ZipArchive::new(std::fs::File::open(home.path("class/grades.xlsx")).unwrap()).unwrap();
    let mut part = |name| {
        let mut text = String::new();
        workbook
            .by_name(name)
            .unwrap()
            .read_to_string(&mut text)
            .unwrap();
        text
    };
    assert_says(&part("xl/sharedStrings.xml"), "<t>=1+1, Ü</t>");
    let sheet = part("xl/worksheets/sheet1.xml");
    assert_says(&sheet, r#"<c r="C2"><v>10</v></c>"#);
    assert!(!sheet.contains("<f>"));
}

#[test]
fn the_gradebook_never_replaces_the_zip() {
    let home = home_with(&[("a.json", &hand_in("Ana", 1, "14"))]);
    let run = home.run("collect class.zip --gradebook class.zip --force");
    assert_eq!(run.status, 1);
    assert_says(&run.stderr, "never replaces");
}
