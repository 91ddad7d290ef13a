use ctxview_core::model::{BlockId, Tokens};
use serde_json::json;

use super::story::Story;
use crate::{ToolFault, ToolFlags};

fn faults(story: &Story, call: usize) -> Vec<(BlockId, ToolFault)> {
    let flags = ToolFlags::of(&story.analysis(), call).unwrap().flags;
    flags.iter().map(|flag| (flag.block, flag.fault)).collect()
}

#[test]
fn a_call_lacks_its_result_only_once_the_conversation_goes_on() {
    let mut story = Story::default();
    story.read("a.py", "pass");
    story.call();
    let call = story.tool_call("t", "Bash", json!({}));
    assert_eq!(faults(&story, 1), []);

    story.prompt("Did that work?");
    story.call();
    assert_eq!(faults(&story, 0), []);
    assert_eq!(faults(&story, 1), [(call, ToolFault::NoResult)]);
    assert_eq!(faults(&story, 2), [(call, ToolFault::NoResult)]);
}

#[test]
fn an_id_is_run_twice_by_a_second_call_or_a_second_result() {
    let mut story = Story::default();
    story.call();
    let first = story.tool_call("t", "Pay", json!({}));
    story.result("t", "paid");
    let second = story.tool_call("t", "Pay", json!({}));
    story.result("t", "paid");
    story.tool_call("t", "Mail", json!({}));
    let earlier = story.result("t", "sent");
    story.result("t", "a second part");
    let again = story.result("t", "sent");
    story.call();

    let call_and_result = ToolFault::RunTwice {
        earlier: first,
        tokens: Tokens(17 + 1),
    };
    let result = ToolFault::RunTwice {
        earlier,
        tokens: Tokens(1),
    };
    assert_eq!(
        faults(&story, 1),
        [(second, call_and_result), (again, result)]
    );
}

#[test]
fn a_read_is_paid_twice_if_it_brings_the_same_text_even_after_a_restart() {
    let mut story = Story::default();
    let earlier = story.read("a.py", "one two three");
    story.read("b.py", "old");
    story.read("b.py", "new");
    for _ in 0..2 {
        story.run("Bash", json!({"command": "pytest"}), "passed");
    }
    story.call();
    assert_eq!(faults(&story, 5), []);

    story.compact();
    let again = story.read("a.py", "one two three");
    story.call();
    let tokens = Tokens(3);
    assert_eq!(
        faults(&story, 7),
        [(again, ToolFault::RepeatedRead { earlier, tokens })]
    );
    assert_eq!(
        ToolFlags::of(&story.analysis(), 7).unwrap().paid_twice,
        tokens
    );
}
