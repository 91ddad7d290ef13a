use serde_json::{Value, json};

use crate::home::{Home, assert_says, items};

const POLICY: &str = include_str!("../fixtures/saved/policy.v1.json");

/// A text of this many o200k tokens.
fn words(tokens: usize) -> String {
    " word".repeat(tokens)
}

/// Each file's path, and whether any of it is loaded at the start and later.
fn files(measured: &Value) -> Vec<(&str, bool, bool)> {
    let files = items(&measured["files"]).iter();
    files
        .map(|file| {
            (
                file["path"].as_str().unwrap(),
                file["at_start"] != 0,
                file["later"] != 0,
            )
        })
        .collect()
}

#[test]
fn claude_codes_files_are_found_in_the_order_in_which_it_loads_them() {
    let home = Home::empty();
    let project = home
        .path("repo/app/x")
        .parent()
        .unwrap()
        .canonicalize()
        .unwrap();
    let slug = project
        .parent()
        .unwrap()
        .to_string_lossy()
        .trim_start_matches(r"\\?\")
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    home.write(
        format!(".claude/projects/{slug}/memory/MEMORY.md"),
        "note\n".repeat(250),
    );
    for (path, text) in [
        (".claude/CLAUDE.md", "Mine"),
        ("repo/.git/HEAD", ""),
        ("repo/CLAUDE.md", "Above"),
        (
            "repo/app/CLAUDE.md",
            "See @docs/style.md and `@docs/unused.md`",
        ),
        ("repo/app/AGENTS.md", "Not beside a CLAUDE.md"),
        ("repo/app/docs/style.md", "A loop: @../CLAUDE.md"),
        ("repo/app/docs/unused.md", "Never"),
        ("repo/app/.claude/rules/always.md", "Always"),
        (
            "repo/app/.claude/rules/sql.md",
            "---\npaths:\n  - '*.sql'\n---\nLater",
        ),
        (
            "repo/app/.claude/skills/prune/SKILL.md",
            "---\ndescription: Prunes\n---\nCut.",
        ),
        ("repo/app/tests/CLAUDE.md", "Nested"),
        ("repo/app/node_modules/x/CLAUDE.md", "Not ours"),
    ] {
        home.write(path, text);
    }
    let measured = home.json("budget repo/app");

    assert_says(
        measured["label"].as_str().unwrap(),
        "Today's files, by the loading rules of claude-code",
    );
    let own = [
        ("../CLAUDE.md", true, false),
        ("CLAUDE.md", true, false),
        ("docs/style.md", true, false),
        (".claude/rules/always.md", true, false),
        (".claude/rules/sql.md", false, true),
        ("tests/CLAUDE.md", false, true),
        (".claude/skills/prune/SKILL.md", true, true),
    ];
    assert_eq!(files(&home.json("budget repo/app --project-only")), own);
    let personal: Vec<_> = files(&measured)
        .into_iter()
        .filter(|file| !own.contains(file))
        .collect();
    assert_eq!(
        personal,
        [
            ("~/.claude/CLAUDE.md", true, false),
            ("memory/MEMORY.md", true, true)
        ]
    );
}

#[test]
fn codex_prefers_an_override_and_cuts_at_32_kib() {
    let home = Home::empty();
    home.write("app/AGENTS.md", "Overridden");
    home.write("app/AGENTS.override.md", words(10_000));
    let measured = home.json("budget app");

    assert_eq!(measured["harness"], "codex");
    assert_eq!(files(&measured), [("AGENTS.override.md", true, false)]);
    assert_eq!(
        measured["files"][0]["at_start"],
        (32 * 1024_u32).div_ceil(5)
    );
}

#[test]
fn version_one_of_a_policy_fails_a_build_only_when_it_is_exceeded() {
    let home = Home::empty();
    home.write("app/ctxview-policy.json", format!("\u{feff}{POLICY}"));
    home.write("app/AGENTS.md", words(100));
    let check = json!({"tenant": "instructions", "tokens": 100, "limit": 100, "exceeded": false});
    assert_eq!(home.json("budget app")["checks"][0], check);

    home.write("app/AGENTS.md", words(101));
    let run = home.run("budget app");
    assert_eq!(run.status, 3);
    assert_says(&run.stdout, "exceeded");
    assert_says(&run.stderr, "instructions has ≈101 of 100");
    assert_eq!(home.run("budget app --limit instructions=200").status, 0);
}

#[test]
fn a_bad_policy_or_folder_is_named_with_its_remedy() {
    let home = Home::empty();
    home.write("typo.json", POLICY.replace("instructions", "instruction"));
    home.write("newer.json", POLICY.replacen(": 1,", ": 2,", 1));
    home.write("minus.json", POLICY.replace("100", "-1"));
    for (arguments, status, words) in [
        (
            ". --policy typo.json",
            1,
            "`instruction` is no category; use one of system",
        ),
        (". --policy newer.json", 1, "update ctxview"),
        (". --policy minus.json", 1, "limits.instructions"),
        (". --policy gone.json", 1, "is no file"),
        (". --limit history=5", 2, "such as instructions=2000"),
        ("gone", 1, "is not a folder"),
    ] {
        let run = home.run(&format!("budget {arguments}"));
        assert_eq!(run.status, status);
        assert_says(&run.stderr, words);
    }
}

fn assert_does_not_pass(home: &Home, file: &str) {
    let run = home.run("budget project --harness claude-code --project-only");
    assert_eq!(run.status, 1, "{file}");
    assert_says(&run.stderr, file);
}

#[test]
fn a_file_that_is_too_large_to_read_never_passes() {
    let home = Home::empty();
    home.write(
        "project/CLAUDE.md",
        "Always run the tests.\n".repeat(800_000),
    );
    assert_does_not_pass(&home, "CLAUDE.md");
}

#[cfg(unix)]
#[test]
fn a_broken_link_never_passes() {
    for file in [
        "CLAUDE.md",
        ".claude/rules/style.md",
        ".claude/skills/release",
        "ctxview-policy.json",
    ] {
        let home = Home::empty();
        std::os::unix::fs::symlink("gone", home.path(format!("project/{file}"))).unwrap();
        assert_does_not_pass(&home, file);
    }
}
