//! Each harness's loading rules, on projects in `app`. Tokens are counted as for GPT, which is exact.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::home::{Home, assert_says, items, strings};

/// A text of this many tokens.
fn words(tokens: usize) -> String {
    " word".repeat(tokens)
}

fn project(files: &[(&str, &str)]) -> Home {
    let home = Home::empty();
    home.write("app/.git/HEAD", "");
    for (path, text) in files {
        match path.strip_prefix("~/") {
            Some(in_home) => home.write(in_home, text),
            None => home.write(format!("app/{path}"), text),
        }
    }
    home
}

fn measure(home: &Home, arguments: &str) -> Value {
    home.json(&format!("budget {arguments} --model gpt-5"))
}

/// The tokens of each file that has some in this field.
fn sizes(measured: &Value, field: &str) -> BTreeMap<String, u64> {
    let mut sizes = BTreeMap::new();
    for file in items(&measured["files"])
        .iter()
        .filter(|file| file[field] != 0)
    {
        let path = file["path"].as_str().unwrap();
        *sizes.entry(path.into()).or_default() += file[field].as_u64().unwrap();
    }
    sizes
}

fn at_start(harness: &str, files: &[(&str, &str)]) -> BTreeMap<String, u64> {
    let measured = measure(&project(files), &format!("app --harness {harness}"));
    assert_eq!(measured["problems"], serde_json::json!([]));
    sizes(&measured, "at_start")
}

/// The sorted paths of the files that are in every call.
fn loaded(harness: &str, files: &[(&str, &str)]) -> String {
    Vec::from_iter(at_start(harness, files).into_keys()).join(" ")
}

fn skill(fields: &str) -> String {
    format!("---\nname: prune\n{fields}\n---\nCut.\n")
}

#[test]
fn each_harness_picks_its_own_names() {
    let files = [
        ("AGENTS.override.md", "One"),
        ("AGENTS.md", "Two"),
        ("CLAUDE.md", "Three"),
        ("GEMINI.md", "Four"),
        (".github/copilot-instructions.md", "Three"),
        ("~/.claude/CLAUDE.md", "Five"),
    ];
    for (harness, paths) in [
        ("claude-code", "CLAUDE.md ~/.claude/CLAUDE.md"),
        ("codex", "AGENTS.override.md"),
        ("gemini-cli", "GEMINI.md"),
        (
            "copilot",
            ".github/copilot-instructions.md AGENTS.md GEMINI.md",
        ),
        ("opencode", "AGENTS.md ~/.claude/CLAUDE.md"),
        ("pi", "AGENTS.override.md"),
        ("hermes", "AGENTS.override.md"),
    ] {
        assert_eq!(loaded(harness, &files), paths, "{harness}");
    }
}

#[test]
fn claude_code_takes_agents_md_only_in_a_project_without_its_own_files() {
    let mut files = vec![
        ("AGENTS.md", "A"),
        (".claude/rules/a.md", "B"),
        ("~/.claude/CLAUDE.md", "C"),
    ];
    let with_agents = ".claude/rules/a.md AGENTS.md ~/.claude/CLAUDE.md";
    assert_eq!(loaded("claude-code", &files), with_agents);
    files.push(("CLAUDE.local.md", "D"));
    assert!(!loaded("claude-code", &files).contains("AGENTS.md"));
    let both = r#"{"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "claude-md-and-agents-md"}}}}"#;
    files.push(("~/.claude/settings.json", both));
    assert!(loaded("claude-code", &files).contains("AGENTS.md"));
}

#[test]
fn a_fallback_is_for_the_whole_path_in_opencode_and_for_each_folder_in_pi() {
    let home = project(&[("AGENTS.md", "A"), ("web/CLAUDE.md", "B")]);
    let count = |harness| {
        sizes(
            &measure(&home, &format!("app/web --harness {harness}")),
            "at_start",
        )
        .len()
    };
    assert_eq!((count("opencode"), count("pi"), count("hermes")), (1, 2, 1));
}

#[test]
fn only_claude_code_strips_comments_and_front_matter() {
    let text = format!("---\nowner: me\n---\n<!--\n{} @a.md\n-->\nword", words(100));
    let files = [("AGENTS.md", &*text), ("a.md", "A")];
    assert_eq!(
        at_start("claude-code", &files),
        [("AGENTS.md".into(), 1)].into()
    );
    assert!(at_start("codex", &files)["AGENTS.md"] > 100);
}

#[test]
fn imports_end_at_each_harnesss_depth_and_border() {
    let mut files = vec![
        ("1", "@2"),
        ("2", "@3"),
        ("3", "@4"),
        ("4", "@5"),
        ("5", "@6"),
        ("6", "A"),
    ];
    files.extend([("CLAUDE.md", "@1 @../up.md"), ("~/up.md", "B")]);
    assert_eq!(loaded("claude-code", &files), "../up.md 1 2 3 4 CLAUDE.md");
    files.push(("GEMINI.md", "@./1 @../up.md"));
    assert_eq!(loaded("gemini-cli", &files), "1 2 3 4 5 GEMINI.md");

    let twice = [("GEMINI.md", "@a.md and @a.md"), ("a.md", "word")];
    assert_eq!(at_start("gemini-cli", &twice)["a.md"], 2);
    assert_eq!(loaded("copilot", &twice), "GEMINI.md");
}

#[test]
fn a_rule_waits_only_if_it_names_some_paths() {
    let files = [
        (".claude/rules/all.md", "---\npaths: ['**']\n---\nA"),
        (".claude/rules/none.md", "---\npaths:\n---\nB"),
        (".claude/rules/some.md", "---\npaths: **/*.rs\n---\nC"),
        (
            ".github/instructions/all.instructions.md",
            "---\napplyTo: '**'\n---\nA",
        ),
        (
            ".github/instructions/some.instructions.md",
            "---\napplyTo: '*.rs'\n---\nB",
        ),
        (".github/instructions/other.md", "C"),
    ];
    assert_eq!(
        loaded("claude-code", &files),
        ".claude/rules/all.md .claude/rules/none.md"
    );
    assert_eq!(
        loaded("copilot", &files),
        ".github/instructions/all.instructions.md"
    );
}

#[test]
fn settings_add_rename_and_exclude_files() {
    let files = [
        (
            "opencode.jsonc",
            "{ // Ours\n\"instructions\": [\"docs/**/*.{md,txt}\", \"./TEAM.md\",],}",
        ),
        (
            ".gemini/settings.json",
            r#"{"context": {"fileName": "TEAM.md"}}"#,
        ),
        (
            ".codex/config.toml",
            "project_doc_fallback_filenames = ['TEAM.md']",
        ),
        (
            ".claude/settings.local.json",
            r#"{"claudeMdExcludes": ["**/rules/b.md"]}"#,
        ),
        (".claude/rules/a.md", "A"),
        (".claude/rules/b.md", "B"),
        ("docs/deep/a.txt", "C"),
        ("TEAM.md", "D"),
        ("GEMINI.md", "E"),
    ];
    assert_eq!(loaded("opencode", &files), "TEAM.md docs/deep/a.txt");
    assert_eq!(loaded("gemini-cli", &files), "GEMINI.md TEAM.md");
    assert_eq!(loaded("codex", &files), "TEAM.md");
    assert_eq!(loaded("claude-code", &files), ".claude/rules/a.md");
}

#[test]
fn a_variable_moves_the_users_own_files() {
    let home = project(&[("~/moved/AGENTS.md", "A"), ("~/.codex/AGENTS.md", "B")]);
    let run = home.run_with(
        "budget app --harness codex --json",
        &[("CODEX_HOME", "moved")],
    );
    let measured: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(
        strings(&measured["files"], "path"),
        ["$CODEX_HOME/AGENTS.md"]
    );
}

#[test]
fn settings_move_the_size_limits() {
    let files = [
        ("AGENTS.md", &*words(1000)),
        ("~/.codex/config.toml", "project_doc_max_bytes = 500"),
        ("~/.hermes/config.yaml", "context_file_max_chars: 1000"),
    ];
    assert_eq!(at_start("codex", &files)["AGENTS.md"], 100);
    assert_eq!(at_start("hermes", &files)["AGENTS.md"], 140 + 40);
}

#[test]
fn a_memory_index_ends_at_its_byte_limit_and_can_be_turned_off() {
    let index = format!("{}\n", words(1000)).repeat(10);
    let mut files = vec![
        (
            "~/.claude/settings.json",
            r#"{"autoMemoryDirectory": "~/notes"}"#,
        ),
        ("~/notes/MEMORY.md", &*index),
    ];
    assert_eq!(
        at_start("claude-code", &files)["memory/MEMORY.md"],
        4 * 1001
    );
    files.push((".claude/settings.json", r#"{"autoMemoryEnabled": false}"#));
    assert_eq!(loaded("claude-code", &files), "");
}

#[test]
fn gemini_finds_its_memory_through_its_list_of_projects() {
    let home = project(&[("~/.gemini/tmp/app-1/memory/MEMORY.md", &words(7))]);
    let registry = serde_json::json!({"projects": {home.path("app").to_str().unwrap(): "app-1"}});
    home.write(".gemini/projects.json", registry);
    let measured = measure(&home, "app --harness gemini-cli");
    assert_eq!(sizes(&measured, "at_start")["memory/MEMORY.md"], 7);
}

#[test]
fn a_description_is_cut_where_the_harness_cuts_it() {
    let text = skill(&format!(
        "description:{}\nwhen_to_use:{}",
        words(250),
        words(250)
    ));
    // The dash, the name, the colon and the line's end are four tokens.
    for (harness, folder, tokens) in [
        ("claude-code", ".claude", 4 + 308),
        ("codex", ".agents", 4 + 204),
        ("pi", ".pi", 4 + 250),
        ("hermes", "~/.hermes", 4 + 12),
    ] {
        let path = format!("{folder}/skills/prune/SKILL.md");
        let size = at_start(harness, &[(&path, &text)])[&path];
        assert!(size.abs_diff(tokens) <= 1, "{harness}: {size}");
    }
}

#[test]
fn a_full_skill_list_keeps_to_its_share_of_the_window() {
    let home = project(&[]);
    for number in 0..40 {
        let text = skill(&format!("description:{}", words(200)));
        home.write(format!("app/.claude/skills/s{number}/SKILL.md"), text);
    }
    let total: u64 = sizes(&measure(&home, "app"), "at_start").values().sum();
    // A hundredth of 400,000 tokens is taken as 16,000 characters, of which a word has five.
    assert!((3200..3400).contains(&total), "{total}");
}

#[test]
fn a_skill_that_the_model_may_not_invoke_is_not_listed() {
    let manual = skill("description: Prunes\ndisable-model-invocation: Yes");
    let mut files = vec![(".agents/skills/prune/SKILL.md", &*manual)];
    assert_eq!(
        loaded("pi", &files) + loaded("copilot", &files).as_str(),
        ""
    );
    for harness in ["codex", "opencode", "gemini-cli"] {
        assert_eq!(loaded(harness, &files), files[0].0);
    }
    files.extend([
        (
            ".agents/skills/prune/agents/openai.yaml",
            "policy:\n  allow_implicit_invocation: false",
        ),
        (
            "opencode.json",
            r#"{"permission": {"skill": {"*": "allow", "pr*": "deny"}}}"#,
        ),
        (
            ".gemini/settings.json",
            r#"{"skills": {"disabled": ["prune"]}}"#,
        ),
    ]);
    for harness in ["codex", "opencode", "gemini-cli"] {
        assert_eq!(loaded(harness, &files), "");
    }
}

#[test]
fn of_two_skills_with_one_name_the_harness_picks() {
    let text = skill("description: Prunes");
    let files = [
        (".claude/commands/prune.md", &*text),
        (".claude/commands/git/prune.md", "Prunes branches"),
        (".claude/skills/prune/SKILL.md", &text),
        ("~/.claude/skills/prune/SKILL.md", &text),
        (".agents/skills/prune/SKILL.md", &text),
        ("~/.agents/skills/prune/SKILL.md", &text),
        ("web/.claude/skills/later/SKILL.md", &text),
    ];
    let claude = ".claude/commands/git/prune.md ~/.claude/skills/prune/SKILL.md";
    assert_eq!(loaded("claude-code", &files), claude);
    assert_eq!(
        loaded("gemini-cli", &files),
        ".agents/skills/prune/SKILL.md"
    );
    assert_eq!(at_start("codex", &files).len(), 2);
}

/// The problems of a project with one file, and its tokens at the start.
fn problems_with(arguments: &str, path: &str, content: &[u8]) -> (String, u64) {
    let home = project(&[]);
    std::fs::write(home.path(format!("app/{path}")), content).unwrap();
    let measured = measure(&home, &format!("app {arguments}"));
    let problems = items(&measured["problems"]).iter();
    (
        problems.map(|problem| problem.as_str().unwrap()).collect(),
        sizes(&measured, "at_start").values().sum(),
    )
}

#[test]
fn a_name_in_the_wrong_letter_case_is_a_problem() {
    for (path, wanted) in [
        ("claude.md", "CLAUDE.md"),
        ("agents.md", "AGENTS.md"),
        ("Gemini.md", "GEMINI.md"),
        ("web/Claude.md", "CLAUDE.md"),
        (".claude/skills/a/Skill.md", "SKILL.md"),
        (".claude/Rules/a.md", ".claude/rules"),
        (".claude/rules/a.MD", "*.md"),
    ] {
        let (problems, tokens) = problems_with("", path, b"word");
        assert_says(&problems, &format!("looks for {wanted}"));
        assert!(tokens == 0 || !cfg!(target_os = "linux"), "{path}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_spelling_that_the_harness_knows_is_no_problem() {
    for (harness, path) in [
        ("hermes", "agents.md"),
        ("pi", "AGENTS.MD"),
        ("copilot", "Agents.md"),
    ] {
        assert_eq!(loaded(harness, &[(path, "A")]), path);
    }
}

#[test]
fn another_encoding_is_a_problem_and_counts_as_what_arrives() {
    let (problems, tokens) = problems_with("--harness hermes", "AGENTS.md", b"Gr\xf6\xdfe");
    assert_says(
        &problems,
        "is not UTF-8, so hermes skips it. Save it as UTF-8.",
    );
    assert_eq!(tokens, 0);

    let utf16: Vec<_> = words(50)
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for mark in [&b""[..], b"\xff\xfe"] {
        let (problems, tokens) = problems_with("", "CLAUDE.md", &[mark, &utf16].concat());
        assert_says(&problems, "is UTF-16");
        assert!(tokens > 200, "{tokens}");
    }

    let marked = format!("\u{feff}{}", skill("description: Prunes"));
    for (harness, is_listed) in [("codex", false), ("gemini-cli", false), ("pi", true)] {
        let path = ".agents/skills/a/SKILL.md";
        let (problems, tokens) =
            problems_with(&format!("--harness {harness}"), path, marked.as_bytes());
        assert_says(&problems, "without BOM");
        assert_eq!(tokens > 0, is_listed, "{harness}");
    }
    assert_eq!(loaded("codex", &[("AGENTS.md", "\u{feff}A")]), "AGENTS.md");
}

#[test]
fn an_address_and_broken_settings_are_named_but_not_quoted() {
    for (settings, words) in [
        (
            r#"{"instructions": ["https://me:secret@rules.invalid/a?secret"]}"#,
            "rules.invalid serves",
        ),
        (r#"{"key": "secret", ]"#, "cannot be parsed"),
    ] {
        let (problems, _) = problems_with("", "opencode.json", settings.as_bytes());
        assert_says(&problems, words);
        assert!(!problems.contains("secret"));
    }
}

#[test]
fn an_imported_login_is_not_opened_and_does_not_pass() {
    let home = project(&[("CLAUDE.md", "@.env"), (".env", "KEY=1")]);
    let run = home.run("budget app");
    assert_eq!(run.status, 1);
    assert_says(&run.stderr, ".env holds a login");
}
