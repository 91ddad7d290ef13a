//! Paths as they arrive from `cmd` and PowerShell, which expand neither `~` nor wildcards.

use crate::claude_log::Log;
use crate::home::{Home, assert_says, native, strings};

fn home_with(names: &[&str]) -> Home {
    let home = Home::empty();
    for name in names {
        home.write(name, Log::new().user("Hello").reply(100, "Hi"));
    }
    home
}

fn listed(home: &Home, path: &str) -> Vec<String> {
    let mut references = strings(&home.json(&format!("list {path}"))["sessions"], "ref");
    references.sort();
    references
}

#[test]
fn a_tilde_is_the_home_folder_in_every_path() {
    let home = home_with(&["logs/a.jsonl"]);
    for arguments in [
        "report ~/logs/a.jsonl",
        "report ~/logs/*.jsonl",
        "list ~/logs",
        "budget ~",
        "collect ~/logs --csv ~/class.csv",
        "export ~/logs/a.jsonl --format html -o ~/page.html",
    ] {
        home.json(&native(arguments));
    }
    assert!(home.path("class.csv").exists() && home.path("page.html").exists());
    let run = home.run(&native("report ~/logs/a.jsonl#x"));
    assert_says(&run.stderr, "has no thread `x`");
}

#[test]
fn list_takes_every_match_of_a_wildcard() {
    let home = home_with(&["[1]/a.jsonl", "[1]/b.jsonl", "[1]/c.log", "1/d.jsonl"]);
    let expected = ["[1]/a.jsonl", "[1]/b.jsonl"].map(native);
    assert_eq!(listed(&home, "[1]/*.jsonl"), expected);
    assert_eq!(listed(&home, "?"), [native("1/d.jsonl")]);
}

#[test]
fn a_wildcard_in_a_ref_must_match_one_file() {
    let home = home_with(&["a.jsonl", "b.jsonl"]);
    assert_eq!(home.json("report a*"), home.json("report a.jsonl"));
    for (arguments, status, words) in [
        ("report *.jsonl", 2, "matches 2 files"),
        ("report *.zst", 1, "*.zst does not exist"),
        ("list *.zst", 1, "*.zst does not exist"),
    ] {
        let run = home.run(arguments);
        assert_eq!(run.status, status, "{arguments}");
        assert_says(&run.stderr, words);
    }
}

#[test]
fn a_ref_has_one_kind_of_separator() {
    let home = home_with(&["logs/old/a.jsonl"]);
    assert_eq!(listed(&home, "logs//old/"), [native("logs/old/a.jsonl")]);
}

#[test]
fn a_database_opens_by_its_canonical_path() {
    let home = Home::empty();
    home.database("other.db", "create table recipes (name)");
    // On Windows it starts with `\\?\`.
    let path = home.path("other.db").canonicalize().unwrap();
    let output = home.command("report").arg(path).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_says(&message, "in no format that ctxview reads");
}
