//! What holds for all the views: their numbers come from the thread, and their words from its masked copy.

use ctxview_core::Analysis;
use ctxview_core::mask::{Mask, Privacy};
use ctxview_core::model::{Block, Category, Lesson, Origin, Role};
use serde_json::{Value, json};

use super::story::Story;
use crate::*;

/// Has `word` in every place from which a view takes words.
fn story(word: &str) -> Story {
    let mut story = Story::default();
    story.thread.title = Some(word.into());
    story.thread.project = Some(format!("/srv/{word}"));
    story.thread.lesson = Some(Lesson {
        name: Some(word.into()),
        unsent_files: vec![format!("{word}/AGENTS.md")],
        ..Lesson::default()
    });
    let path = format!("{word}/{word}.md");
    story.add(
        Block::new(Role::System, Category::ToolDefinitions, word)
            .named(format!("mcp__{word}__{word}")),
    );
    story.rules(&format!("~/{word}.md"), word);
    story.rules(&path, &format!("Top\nOld {word} rule"));
    story.prompt(&format!("Look for {word}"));
    for _ in 0..2 {
        story.read(&path, &format!("1\tTop\n2\tNew {word} rule"));
    }
    story.run(
        word,
        json!({"path": word, "prompt": format!("Look for {word}")}),
        &format!("Saw {word}"),
    );
    story.file(
        Category::Instructions,
        Origin::Injected,
        &format!("{word}/more.md"),
        word,
    );
    story.file(
        Category::Skills,
        Origin::Injected,
        &format!("Skill: {word}"),
        word,
    );
    story.add(Block {
        cause: Some(format!("a hook of {word}")),
        ..Block::new(Role::User, Category::Memory, word).named("MEMORY.md")
    });
    story.call();
    story.thread.call_mut(3).model = Some(word.into());
    story.reply(&format!("Saw {word}"));
    story
}

fn views(analysis: &Analysis, call: usize) -> Value {
    let panels = Panel::ALL
        .iter()
        .filter_map(|panel| answer(*panel, analysis, call));
    json!({
        "hidden phrase": Finding::of(analysis, "zebra", call),
        "plain phrase": Finding::of(analysis, "rule", call),
        "panels": panels.collect::<Vec<_>>(),
        "flags": ToolFlags::of(analysis, call),
        "compare": Comparison::of(analysis, 0, analysis, call),
    })
}

fn all(analysis: &Analysis) -> Value {
    json!([
        views(analysis, 3),
        Agents::of(
            &analysis.with_sub_agents(vec![("child".into(), story("zebra").analysis())]),
            0
        ),
        Profile::of(analysis, None),
        Grouping::ALL.map(|by| Grouped::of(analysis, by, None)),
        ProfileReport::of(analysis, None),
        PromptMatch::all_in(analysis, "zebra"),
    ])
}

/// Every number but the depths and ranges, as stand-ins give the tree another shape and a text another length.
fn numbers(value: &Value) -> Vec<u64> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        Value::Object(fields) => {
            let counted = fields
                .iter()
                .filter(|(key, _)| !["depth", "more", "ranges"].contains(&key.as_str()));
            counted.flat_map(|(_, value)| numbers(value)).collect()
        }
        other => other.as_u64().into_iter().collect(),
    }
}

#[test]
fn every_word_comes_from_the_copy() {
    let own = story("zebra");
    let plain = all(&own.analysis());
    let masked = all(&own
        .analysis()
        .masked(&Mask::new(Privacy::Full, &["zebra".into()])));
    let text = masked.to_string();
    assert!(!text.contains("zebra"), "{text}");
    assert!(
        text.contains("New [hidden] rule") && text.contains("Saw [hidden]"),
        "{text}"
    );
    assert_eq!(numbers(&masked), numbers(&plain));
    let excerpt = json!({"before": "", "matched": "", "after": "Old [hidden] rule"});
    assert_eq!(masked[0]["hidden phrase"]["matches"][2]["excerpt"], excerpt);
}

#[test]
fn structure_alone_keeps_the_numbers_and_counts_changed_lines() {
    let own = story("zebra");
    let bare = all(&own.analysis().masked(&Mask::new(Privacy::Structure, &[])));
    let text = bare.to_string();
    assert!(!text.contains("zebra") && !text.contains("rule"), "{text}");
    let sorted = |views: &Value| {
        let mut numbers = numbers(views);
        numbers.sort();
        numbers
    };
    assert_eq!(sorted(&bare), sorted(&all(&own.analysis())));
    let diff = json!({"added": 1, "removed": 1, "lines": [], "more": 2});
    assert_eq!(
        bare[0]["panels"][1]["value"]["files"][0]["versions"][1]["diff"],
        diff
    );
}

#[test]
fn a_call_out_of_range_has_no_view() {
    let analysis = story("zebra").analysis();
    for call in [4, usize::MAX] {
        let nothing = json!({"hidden phrase": null, "plain phrase": null, "panels": [], "flags": null, "compare": null});
        assert_eq!(views(&analysis, call), nothing);
    }
    assert_eq!(Agents::of(&Story::default().analysis(), 0), None);
    assert_eq!(Profile::of(&Story::default().analysis(), None), None);
}
