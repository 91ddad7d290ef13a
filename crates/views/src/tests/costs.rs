use ctxview_core::model::{Block, Category, Content, Origin, Role, Tokens, Usage};
use ctxview_core::sketch::Sketch;
use serde_json::json;

use super::story::Story;
use crate::panels::files::FileState;
use crate::panels::sizes::WindowSizes;
use crate::panels::skills::SkillCosts;
use crate::panels::tools::ToolList;

fn definition(name: &str, tokens: u64) -> Block {
    Block {
        stored_tokens: Some(Tokens(tokens)),
        ..Block::new(Role::System, Category::ToolDefinitions, "{}").named(name)
    }
}

#[test]
fn tools_are_listed_by_size_with_their_uses() {
    let mut story = Story::default();
    story.add(definition("Read", 10));
    story.add(definition("mcp__shop__stock", 30));
    story.add(Block {
        text: json!({"tools": [{"name": "spawn"}]}).to_string().into(),
        ..definition("team", 20)
    });
    story.add(Block {
        content: Content::Deferred,
        ..Block::new(Role::System, Category::ToolDefinitions, "one two three").named("Later")
    });
    for tool in ["Read", "spawn", "Read", "mcp_mail_send"] {
        story.run(tool, json!({}), "ok");
    }
    let list = ToolList::of(&story.analysis(), 0).unwrap();

    let rows = list.tools.iter().map(|tool| {
        (
            &*tool.name,
            tool.server.as_deref(),
            tool.uses_so_far,
            tool.uses,
        )
    });
    assert_eq!(
        rows.collect::<Vec<_>>(),
        [
            ("mcp__shop__stock", Some("shop"), 0, 0),
            ("team", None, 0, 1),
            ("Read", None, 1, 2),
            ("Later", None, 0, 0)
        ]
    );
    let totals = [list.used, list.unused, list.deferred].map(|total| (total.tools, total.tokens.0));
    assert_eq!(totals, [(2, 30), (1, 30), (1, 3)]);
    let undefined = list
        .undefined
        .iter()
        .map(|tool| (&*tool.name, tool.server.as_deref()));
    assert_eq!(
        undefined.collect::<Vec<_>>(),
        [("mcp_mail_send", Some("mail"))]
    );
}

#[test]
fn a_skill_is_paid_for_only_while_it_is_loaded() {
    let mut story = Story::default();
    let listing = story.file(Category::Skills, Origin::Start, "Skill list", "notes helps");
    story.call();
    story.file(
        Category::Skills,
        Origin::Injected,
        "Skill: notes",
        "one two three",
    );
    story.read("skills/charts/SKILL.md", "draw it");
    story.call();
    story.compact();
    story.file(
        Category::Skills,
        Origin::Reloaded,
        "Skill: notes",
        "one two three",
    );
    story.call();

    let costs = SkillCosts::of(&story.analysis(), 1).unwrap();
    assert_eq!(
        (costs.listing, costs.listing_tokens),
        (vec![listing], Tokens(2))
    );
    let bodies = costs.bodies.iter().map(|body| {
        (
            &*body.name,
            body.state,
            body.loaded_at,
            body.paid.0,
            body.always_on.0,
        )
    });
    assert_eq!(
        bodies.collect::<Vec<_>>(),
        [
            ("notes", FileState::Present, 1, 9, 12),
            ("charts", FileState::NotYet, 2, 2, 8)
        ]
    );
    assert_eq!((costs.paid, costs.always_on), (Tokens(11), Tokens(20)));
}

#[test]
fn a_window_overflows_at_the_first_call_that_is_larger() {
    let mut sketch = Sketch::of("prompt:996 | call:1 result:1500 | reply:5 COMPACT summary:1200 |");
    sketch.thread.call_mut(1).usage = Some(Usage::of_input(Tokens(9000)));
    let sizes = WindowSizes::of(&sketch.analysis(), 0).unwrap();
    let overflows: Vec<_> = sizes
        .sizes
        .iter()
        .map(|size| (size.first_overflow, size.overflows))
        .collect();
    assert_eq!(
        overflows[..4],
        [(Some(1), 2), (Some(1), 1), (Some(1), 1), (None, 0)]
    );
    assert_eq!(
        (sizes.peak, sizes.peak_call, sizes.peak_reported),
        (Tokens(9000), 1, true)
    );
    assert_eq!(WindowSizes::of(&Story::default().analysis(), 0), None);
}
