use ctxview_core::model::{Category, Tokens};
use serde_json::json;

use super::story::Story;
use crate::DiffLineKind;
use crate::panels::versions::{VersionedFile, Versions};

fn files(story: &mut Story) -> Vec<VersionedFile> {
    story.call();
    let last = story.thread.calls().len() - 1;
    Versions::of(&story.analysis(), last).unwrap().files
}

#[test]
fn an_edited_instruction_file_comes_first_with_its_diff() {
    let mut story = Story::default();
    story.thread.project = Some("/lab".into());
    let first = story.rules(
        "CLAUDE.md",
        "Contents of /lab/CLAUDE.md (project):\n\n# Lab\nTabs.\n</system-reminder>",
    );
    story.read("a.py", "x = 1");
    story.read("a.py", "x = 2");
    let second = story.read("/lab/CLAUDE.md", "     1→# Lab\n     2→Spaces.\n     3→");
    let files = files(&mut story);

    let kinds: Vec<_> = files
        .iter()
        .map(|file| (&*file.path, file.category))
        .collect();
    assert_eq!(
        kinds,
        [
            ("CLAUDE.md", Category::Instructions),
            ("a.py", Category::ToolResults)
        ]
    );
    let [old, new] = &files[0].versions[..] else {
        panic!("{files:?}")
    };
    assert_eq!(
        (old.block, old.position, &old.diff),
        (first, Tokens(4), &None)
    );
    assert_eq!((new.block, new.first_call), (second, 3));
    let lines = new.diff.iter().flat_map(|diff| &diff.lines);
    assert_eq!(
        lines
            .map(|line| (line.kind, &*line.text))
            .collect::<Vec<_>>(),
        [
            (DiffLineKind::Same, "# Lab"),
            (DiffLineKind::Removed, "Tabs."),
            (DiffLineKind::Added, "Spaces.")
        ]
    );
}

#[test]
fn wrappers_numbers_and_errors_make_no_version() {
    let mut story = Story::default();
    story.rules(
        "AGENTS.md",
        "# AGENTS.md instructions for /lab\n\n<INSTRUCTIONS>\none\n\n  two\n\n</INSTRUCTIONS>",
    );
    for result in [
        "one\n\n  two\n",
        "1\tone\n2\t\n3\t  two\n4\t",
        "1. one\n2. \n3.   two",
        "<path>AGENTS.md</path>\n<content>\n1: one\n2: \n3:   two\n\n(End of file - total 3 lines)\n</content>",
        r#"{"content": "1|one\n2|\n3|  two", "total_lines": 3}"#,
        "Exit code: 0\nWall time: 1 seconds\nOutput:\none\n\n  two",
        "one\n\n[Showing lines 1-1 of 3]",
        "File not found: AGENTS.md",
        "",
    ] {
        story.read("AGENTS.md", result);
        assert_eq!(files(&mut story), [], "{result}");
    }
}

#[test]
fn a_range_is_a_version_only_if_it_takes_in_the_whole_file() {
    let mut story = Story::default();
    story.read("a.py", "a\nb\nc");
    story.run("Read", json!({"path": "a.py", "offset": 2}), "b\nc");
    story.run("Read", json!({"path": "a.py", "limit": 2}), "a\nb");
    story.run("Bash", json!({"command": "sed -n '1,2p' a.py"}), "a\nb");
    story.run("Bash", json!({"command": "tail a.py"}), "c");
    assert_eq!(files(&mut story), []);

    story.run(
        "Bash",
        json!({"command": "sed -n '1,200p' a.py"}),
        "a\nb\nc\nd",
    );
    assert_eq!(files(&mut story)[0].versions.len(), 2);
}

#[test]
fn of_many_versions_the_first_and_the_newest_are_listed() {
    let mut story = Story::default();
    for version in 0..8 {
        story.read("a.py", &format!("x = {version}\n").repeat(30));
    }
    let versions = &files(&mut story)[0].versions;
    assert_eq!(
        versions
            .iter()
            .map(|version| version.number)
            .collect::<Vec<_>>(),
        [1, 5, 6, 7, 8]
    );
    let diff = versions[1].diff.as_ref().unwrap();
    assert_eq!(
        (diff.removed, diff.added, diff.lines.len(), diff.more),
        (30, 30, 40, 20)
    );
}
