use ctxview_core::model::{Block, Category, Missing, Origin, Role, Tokens, Usage};
use ctxview_core::sketch::Sketch;

use super::story::Story;
use crate::{Comparison, FilePairing};

#[test]
fn files_pair_by_path_then_by_text_or_name() {
    let (mut left, mut right) = (Story::default(), Story::default());
    left.rules("CLAUDE.md", "Contents of /lab/CLAUDE.md:\n\nBe brief.");
    left.rules("docs/style.md", "Tabs.");
    left.rules("a/notes.md", "One.");
    left.file(
        Category::Memory,
        Origin::Start,
        "MEMORY.md",
        "Kim likes tea.",
    );
    left.call();
    right.add(Block::new(Role::System, Category::Instructions, "Be brief.").named("AGENTS.md"));
    right.rules("b/notes.md", "Two.");
    right.call();
    right.file(
        Category::Instructions,
        Origin::Injected,
        "docs/style.md",
        "Spaces.",
    );
    right.call();

    let files = Comparison::of(&left.analysis(), 0, &right.analysis(), 1)
        .unwrap()
        .files;
    let rows = files.iter().map(|pair| {
        (
            pair.paired_by,
            [pair.same_role, pair.same_load, pair.same_content],
        )
    });
    assert_eq!(
        rows.collect::<Vec<_>>(),
        [
            (Some(FilePairing::Text), [false, true, true]),
            (Some(FilePairing::Path), [true, false, false]),
            (Some(FilePairing::FileName), [true, true, false]),
            (None, [false; 3]),
        ]
    );
    let diff = files[1].diff.as_ref().unwrap();
    assert_eq!(
        [&diff.lines[0].text, &diff.lines[1].text],
        ["Tabs.", "Spaces."]
    );
}

#[test]
fn of_two_versions_the_equal_one_is_paired() {
    let (mut edited, mut fresh) = (Story::default(), Story::default());
    edited.rules("CLAUDE.md", "Tabs.");
    edited.call();
    edited.rules("CLAUDE.md", "Spaces.");
    edited.call();
    fresh.rules("CLAUDE.md", "Spaces.");
    fresh.call();
    let files = Comparison::of(&edited.analysis(), 1, &fresh.analysis(), 0)
        .unwrap()
        .files;
    let rows = files
        .iter()
        .map(|pair| (pair.right.is_some(), pair.same_content));
    assert_eq!(rows.collect::<Vec<_>>(), [(false, false), (true, true)]);
}

#[test]
fn a_bar_starts_with_what_the_log_lacks_and_adds_up_however_long() {
    let mut sketch = Sketch::of(&format!(
        "rules:50 prompt:10 | {}",
        "call:20 result:30 | ".repeat(400)
    ));
    let first = sketch.thread.call_mut(0);
    first.missing = vec![Missing::SystemPrompt];
    first.usage = Some(Usage::of_input(Tokens(1000)));
    let analysis = &sketch.analysis();
    let Comparison {
        left,
        right,
        scale,
        categories,
        ..
    } = Comparison::of(analysis, 0, analysis, 400).unwrap();

    let runs = left.bar.runs.iter().map(|run| (run.category, run.tokens.0));
    assert_eq!(
        runs.collect::<Vec<_>>(),
        [
            (None, 936),
            (Some(Category::Instructions), 54),
            (Some(Category::User), 10)
        ]
    );
    assert!(right.bar.runs.len() <= 400);
    assert_eq!(
        right.bar.runs.iter().map(|run| run.tokens).sum::<Tokens>(),
        scale
    );
    assert_eq!(scale, Tokens(64 + 400 * 58));
    let results = categories.last().unwrap();
    assert_eq!(
        (results.category, results.left, results.right),
        (Category::ToolResults, Tokens(0), Tokens(12_000))
    );
}
