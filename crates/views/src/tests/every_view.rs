//! What holds for all the views: their numbers come from the thread, and their words from its twin.

use std::any::{TypeId, type_name};
use std::collections::HashSet;

use ctxview_core::Analysis;
use ctxview_core::mask::MaskedText;
use ctxview_core::mask::{Mask, Privacy};
use ctxview_core::model::{Block, Category, Lesson, Origin, Problem, Role};
use serde_json::{Value, json};
use ts_rs::{Config, TS, TypeVisitor};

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
        Agents::of(&analysis.with_sub_agents(vec![("child".into(), story("zebra").analysis())]))
    ])
}

/// Every number but the depths, as stand-ins may give the tree another shape.
fn numbers(value: &Value) -> Vec<u64> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        Value::Object(fields) => {
            let counted = fields
                .iter()
                .filter(|(key, _)| !["depth", "more"].contains(&key.as_str()));
            counted.flat_map(|(_, value)| numbers(value)).collect()
        }
        other => other.as_u64().into_iter().collect(),
    }
}

#[test]
fn every_word_comes_from_the_twin() {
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
    assert_eq!(Agents::of(&Story::default().analysis()), None);
}

/// Collects the types that carry text which no mask has seen.
#[derive(Default)]
struct BareText {
    seen: HashSet<TypeId>,
    path: Vec<&'static str>,
    found: Vec<String>,
}

impl TypeVisitor for BareText {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let allowed = [
            TypeId::of::<MaskedText>(),
            TypeId::of::<&'static str>(),
            // Visited as what `&'static str` points to. An `Arc<str>` is found by itself.
            TypeId::of::<str>(),
            TypeId::of::<ThreadReference>(),
        ];
        if allowed.contains(&TypeId::of::<T>()) {
            return;
        }
        self.path.push(type_name::<T>());
        if T::name(&Config::new()) == "string" {
            self.found.push(self.path.join(" > "));
        } else if self.seen.insert(TypeId::of::<T>()) {
            T::visit_dependencies(self);
            T::visit_generics(self);
        }
        self.path.pop();
    }
}

fn bare_text_in<T: TS + 'static>() -> Vec<String> {
    let mut visitor = BareText::default();
    visitor.visit::<T>();
    visitor.found
}

#[test]
fn no_answer_has_a_bare_string() {
    type Answers = (
        (PanelAnswer, Finding, Comparison, Agents, ToolFlags),
        (
            BlockDetail,
            TokenPage,
            ByteView,
            BlockView,
            CallView,
            TenantView,
            ProblemView,
        ),
    );
    assert_eq!(bare_text_in::<Answers>(), [""; 0]);
    assert!(!bare_text_in::<Tail<Option<Problem>>>().is_empty());
}
