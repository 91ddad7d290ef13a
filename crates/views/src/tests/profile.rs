use ctxview_core::model::{Category, Origin};
use serde_json::json;

use super::story::Story;
use crate::{Agents, CallRange, Grouped, Grouping, SessionFigures};

fn words(word: &str) -> String {
    format!(" {word}").repeat(100)
}

#[test]
fn a_file_is_sent_as_often_as_calls_carry_it_and_an_equal_read_is_named() {
    let mut story = Story::default();
    story.prompt("Look");
    let first = story.read("a.py", &words("one"));
    story.read("a.py", &words("two"));
    let again = story.read("a.py", &words("one"));
    story.call();
    let analysis = story.analysis();
    let size = analysis.tokens(first).0 as i64;

    let row = Grouped::of(&analysis, Grouping::File, None).rows.remove(0);
    assert_eq!((&*row.name, row.uses, row.calls), ("a.py", Some(3), 3));
    assert_eq!(
        (row.sent, row.read_again),
        ((3 + 2 + 1) * size, vec![again])
    );

    let range = Some(CallRange { first: 2, last: 3 });
    let row = Grouped::of(&analysis, Grouping::File, range).rows.remove(0);
    assert_eq!((row.sent, row.remark), ((2 + 1) * size, None));
}

#[test]
fn a_tool_and_a_server_that_no_call_uses_are_never_called() {
    let mut story = Story::default();
    for name in ["mcp__maps__route", "mcp__maps__find", "mcp__mail__send"] {
        story.file(
            Category::ToolDefinitions,
            Origin::Start,
            name,
            &json!({"name": name}).to_string(),
        );
    }
    story.prompt("Go");
    story.run("mcp__maps__route", json!({}), "North");
    story.call();
    let unused = |by| {
        let rows = Grouped::of(&story.analysis(), by, None).rows.into_iter();
        let mut names: Vec<_> = rows
            .filter(|row| row.never_called)
            .map(|row| row.name.to_string())
            .collect();
        names.sort();
        names
    };
    assert_eq!(
        unused(Grouping::Tool),
        ["mcp__mail__send", "mcp__maps__find"]
    );
    assert_eq!(unused(Grouping::Server), ["mail"]);
}

#[test]
fn the_sum_has_sub_agents_at_every_depth_and_a_forks_copied_calls_once() {
    let story = |calls: usize| {
        let mut story = Story::default();
        story.prompt("Go");
        (0..calls).for_each(|_| story.call());
        story
    };
    let mut fork = story(3);
    (0..2).for_each(|call| fork.thread.call_mut(call).inherited = true);
    assert_eq!(
        SessionFigures::of(&fork.analysis()).own_bill.unknown_calls,
        1
    );

    let fork = fork
        .analysis()
        .with_sub_agents(vec![("deep".into(), story(4).analysis())]);
    let parent = story(2)
        .analysis()
        .with_sub_agents(vec![("fork".into(), fork)]);
    let agents = Agents::of(&parent, 0).unwrap();
    assert_eq!(
        (agents.together.calls, agents.children[0].agent.calls),
        (7, 5)
    );
}
