use serde_json::json;

use crate::claude_log::Log;
use crate::home::{Home, assert_says};

const HAND_IN: &str = include_str!("../fixtures/saved/hand-in.v1.json");
const POLICY: &str = include_str!("../fixtures/saved/policy.v1.json");

fn home() -> Home {
    let mut log = Log::new();
    log.user("Look").reply(1000, "Done.");
    let home = Home::with(log);
    home.json("export lesson:memory --format lesson -o steps.ctxlesson");
    home
}

/// The command fails, names the file, and leaves it as it was.
fn assert_spared(home: &Home, file: &str, arguments: &str, words: &str) {
    let before = std::fs::read(home.path(file)).ok();
    let run = home.run(arguments);
    assert_eq!(std::fs::read(home.path(file)).ok(), before, "{arguments}");
    assert_eq!(run.status, 1, "{arguments}");
    assert_says(&run.stderr, words);
}

#[test]
fn no_spelling_of_an_input_is_replaced_even_by_force() {
    let home = home();
    std::fs::hard_link(home.path("steps.ctxlesson"), home.path("hard")).unwrap();
    let spellings = [
        "steps.ctxlesson",
        "./steps.ctxlesson",
        "~/steps.ctxlesson",
        "new/../steps.ctxlesson",
        "hard",
    ];
    #[cfg(unix)]
    let spellings = {
        std::os::unix::fs::symlink("steps.ctxlesson", home.path("soft")).unwrap();
        std::os::unix::fs::symlink(".", home.path("here")).unwrap();
        [&spellings[..], &["soft", "here/steps.ctxlesson"]].concat()
    };
    for spelling in spellings {
        let arguments = format!("export steps.ctxlesson --format html --force -o {spelling}");
        assert_spared(&home, "steps.ctxlesson", &arguments, "never replaces");
    }
}

#[test]
fn no_side_file_and_no_part_of_a_database_is_written() {
    let home = home();
    home.write("log/tool-results/a.txt", "A long result");
    home.write("log/subagents/agent-a.meta.json", "{}");
    home.database("state.db", "CREATE TABLE notes (text)");
    home.write("state.db-shm", "");
    for file in [
        "log/tool-results/a.txt",
        "log/subagents/agent-a.meta.json",
        "state.db-shm",
        "state.db-wal",
        "state.db-journal",
    ] {
        let arguments = format!("export log.jsonl --format csv --force -o {file}");
        assert_spared(&home, file, &arguments, "never replaces");
    }
}

#[test]
fn other_work_is_replaced_only_by_force() {
    let home = home();
    let written = json!({"ctxview_lesson": 1, "title": "Tea", "calls": [{"add": ["a"]}], "blocks": [{"id": "a", "role": "user", "category": "user"}]});
    home.write("written.json", written);
    home.write(
        "damaged.json",
        r#"{"ctxview_lesson": 1, "title": "Tea", "steps": ["#,
    );
    home.write("hand-in.json", HAND_IN);
    home.write("policy.json", POLICY);
    for file in [
        "steps.ctxlesson",
        "written.json",
        "damaged.json",
        "hand-in.json",
        "policy.json",
    ] {
        let arguments = format!("export log.jsonl --format lesson -o {file}");
        assert_spared(&home, file, &arguments, "--force");
        home.json(&format!("{arguments} --force"));
        assert_eq!(
            home.json(&format!("report {file}"))["calls"][0]["tokens"],
            1000
        );
    }
}

#[test]
fn a_class_table_replaces_only_an_earlier_one_in_its_folder() {
    let home = home();
    home.write("class/a.json", HAND_IN);
    home.json("export log.jsonl --format lesson -o class/b.ctxlesson");
    for file in ["class/a.json", "class/b.ctxlesson"] {
        assert_spared(
            &home,
            file,
            &format!("collect class --force --csv {file}"),
            "made from",
        );
    }
    home.json("collect class --csv class/table.csv");
    home.write("class/c.json", HAND_IN.replace("seat 1", "seat 2"));
    home.json("collect class --csv class/table.csv");
    let table = std::fs::read_to_string(home.path("class/table.csv")).unwrap();
    assert_says(&table, "c.json");
}

#[cfg(unix)]
#[test]
fn an_earlier_export_is_replaced_and_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;

    let home = home();
    // In the log's own folder, only what is known to be an export may be replaced.
    let path = home.path("log/out");
    let mut before = Vec::new();
    for format in "html png svg csv json worksheet answers lesson html".split(' ') {
        home.json(&format!("export log.jsonl --format {format} -o log/out"));
        if before.is_empty() {
            std::fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
        }
        assert_ne!(std::fs::read(&path).unwrap(), before, "{format}");
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
        before = std::fs::read(&path).unwrap();
    }
}
