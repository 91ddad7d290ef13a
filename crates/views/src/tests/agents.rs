use ctxview_core::model::{Block, Category, Role, Tokens};
use serde_json::json;

use super::story::Story;
use crate::{Agents, SubAgent};

fn child(task: &str, answer: &str) -> Story {
    let mut story = Story::default();
    story.prompt(task);
    story.read("a.py", &" word".repeat(500));
    story.call();
    story.reply(answer);
    story
}

fn agents(parent: &Story, children: &[Story]) -> Agents {
    let children = children.iter().enumerate();
    let children: Vec<_> = children
        .map(|(index, child)| (index.to_string(), child.analysis()))
        .collect();
    Agents::of(&parent.analysis().with_sub_agents(children), 0).unwrap()
}

fn handovers(child: &SubAgent) -> [Option<&str>; 2] {
    [&child.went_in, &child.came_back].map(|handover| Some(&*handover.as_ref()?.excerpt))
}

#[test]
fn a_child_reads_a_lot_and_returns_a_little() {
    let mut parent = Story::default();
    parent.read("a.py", "pass");
    let result = parent.run(
        "Task",
        json!({"type": "scout", "prompt": "Audit a.py"}),
        "Done.\nAll fine",
    );
    parent.call();
    let agents = agents(
        &parent,
        &[
            child("Warm up on a.py, please", "Ready"),
            child("You help. Audit a.py", "All fine"),
        ],
    );

    let [audit, warm_up] = &agents.children[..] else {
        panic!("{agents:?}")
    };
    assert_eq!((&*audit.reference.0, audit.started_at), ("1", Some(1)));
    assert_eq!(handovers(audit), [Some("Audit a.py"), Some("All fine")]);
    let came_back = audit.came_back.as_ref().unwrap();
    assert_eq!((came_back.block, came_back.first_call), (result, Some(2)));
    assert_eq!(
        (warm_up.started_at, handovers(warm_up)),
        (None, [None, None])
    );

    let own = &audit.agent;
    assert_eq!((own.calls, own.peak.call), (2, 1));
    assert_eq!(own.totals.sent, Tokens(4 + 6) + own.peak.tokens);
    assert_eq!(agents.scale, warm_up.agent.peak.tokens);
}

#[test]
fn a_receipt_is_not_the_answer_and_a_failed_start_is_not_the_start() {
    let mut parent = Story::default();
    let task = json!({"message": "Count the lines"});
    parent.run("spawn_agent", task.clone(), "No such model");
    parent.run("spawn_agent", task, r#"{"agent_id": "a1"}"#);
    parent.call();
    let children = [child("Count the lines", "Six lines")];
    let waiting = &agents(&parent, &children).children[0];
    assert_eq!((waiting.started_at, &waiting.came_back), (Some(1), &None));

    parent.add(Block::new(
        Role::User,
        Category::Reminders,
        "Finished:\nSix lines",
    ));
    parent.call();
    assert_eq!(
        handovers(&agents(&parent, &children).children[0])[1],
        Some("Six lines")
    );
}

#[test]
fn children_with_one_task_are_told_apart_by_their_answers() {
    let mut parent = Story::default();
    for answer in ["Heads", "Tails"] {
        parent.run("Task", json!({"prompt": "Toss a coin"}), answer);
    }
    let agents = agents(
        &parent,
        &[child("Toss a coin", "Tails"), child("Toss a coin", "Heads")],
    );
    let starts = agents
        .children
        .iter()
        .map(|child| (&*child.reference.0, child.started_at));
    assert_eq!(starts.collect::<Vec<_>>(), [("1", Some(0)), ("0", Some(1))]);
}
