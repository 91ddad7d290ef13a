use ctxview_core::model::{Category, Lesson, Missing, Origin};

use super::story::Story;
use crate::LoadReason;
use crate::panels::files::FileTree;

fn drawn(story: &Story, call: usize) -> Vec<String> {
    let rows = FileTree::of(&story.analysis(), call)
        .unwrap()
        .rows
        .into_iter();
    rows.map(|row| {
        let state = row.file.map(|file| format!(" {:?}", file.state));
        format!(
            "{}{}{}",
            "  ".repeat(row.depth),
            row.label,
            state.unwrap_or_default()
        )
    })
    .collect()
}

fn project() -> Story {
    let mut story = Story::default();
    story.thread.project = Some("/home/kim/lab".into());
    story.rules("~/.claude/CLAUDE.md", "Mine");
    story.rules("~/lab/CLAUDE.md", "Ours");
    story.read("src/tests/a.py", "pass");
    story.file(
        Category::Instructions,
        Origin::Injected,
        "src/tests/CLAUDE.md",
        "Tests",
    );
    story.call();
    story.compact();
    story.file(
        Category::Instructions,
        Origin::Reloaded,
        "CLAUDE.md",
        "Ours",
    );
    story.call();
    story
}

#[test]
fn the_tree_keeps_its_shape_while_files_come_and_go() {
    let mut story = project();
    story.thread.lesson = Some(Lesson {
        unsent_files: vec!["docs/CLAUDE.md".into()],
        ..Lesson::default()
    });
    let tree = |home: &str, nested: &str| {
        [
            "~/",
            "  .claude/",
            &format!("    CLAUDE.md {home}"),
            "  lab/",
            "    CLAUDE.md Present",
            "    src/tests/",
            &format!("      CLAUDE.md {nested}"),
            "    docs/",
            "      CLAUDE.md Never",
        ]
        .map(str::to_owned)
    };
    assert_eq!(drawn(&story, 0), tree("Present", "NotYet"));
    assert_eq!(drawn(&story, 1), tree("Present", "Present"));
    assert_eq!(drawn(&story, 2), tree("Removed", "Removed"));
}

#[test]
fn each_file_tells_when_and_why_it_loaded() {
    let mut story = project();
    story.thread.call_mut(2).missing = vec![Missing::InstructionFiles];
    let tree = FileTree::of(&story.analysis(), 2).unwrap();
    let files = tree.rows.into_iter().filter_map(|row| row.file?.loaded);
    let read = LoadReason::ToolCall {
        block: story.thread.calls()[0].reply[0],
        name: "Read".into(),
        label: "Read src/tests/a.py".into(),
    };
    assert_eq!(
        files
            .map(|file| (file.call, file.reason))
            .collect::<Vec<_>>(),
        [
            (0, LoadReason::Start),
            (2, LoadReason::Reattached),
            (1, read)
        ]
    );
    assert!(tree.log_lacks_files);
}

#[test]
fn files_that_share_a_title_stay_apart() {
    let mut story = Story::default();
    story.rules("Custom instructions", "Mine");
    story.rules("Custom instructions", "Ours");
    story.call();
    assert_eq!(drawn(&story, 0), ["Custom instructions Present"; 2]);
}
