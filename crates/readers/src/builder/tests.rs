use ctxview_core::model::{BlockId, Call, Category, Family, Role};

use super::*;
use crate::wire::{text_block, tools};

impl ThreadBuilder {
    fn prompt(&mut self, text: &str) -> Key {
        self.add_message(vec![text_block(Role::User, text)])[0]
    }

    fn result(&mut self, text: &str) -> Key {
        let output = vec![text_block(Role::Tool, text)];
        self.add_message(tools::result(Some("t"), Role::Tool, output))[0]
    }

    fn summary(&mut self) -> Key {
        self.draft(Block::new(Role::User, Category::Summary, "summary"))
    }

    fn reply(&mut self, text: &str) -> Call {
        let reply = self.draft(text_block(Role::Assistant, text));
        let index = self.add_call(Call::default(), &[reply]);
        self.thread.calls()[index].clone()
    }

    fn texts(&self, ids: &[BlockId]) -> Vec<&str> {
        ids.iter().map(|id| &*self.thread.block(*id).text).collect()
    }

    fn last_sent(&self) -> Vec<&str> {
        self.texts(self.thread.sequences().last())
    }
}

#[test]
fn a_block_takes_its_id_and_family_from_the_first_call_that_sends_it() {
    let mut builder = ThreadBuilder::default();
    builder.prompt("hello");
    builder.pause(Vec::new());
    assert_eq!(builder.thread.blocks(), []);
    assert_eq!(&*builder.thread.unsent()[0].text, "hello");

    for model in ["gpt-5", "gemini-3"] {
        let call = Call {
            model: Some(model.into()),
            ..Call::default()
        };
        builder.add_call(call, &[]);
    }
    builder.pause(Vec::new());
    assert_eq!(builder.thread.unsent(), []);
    assert_eq!(builder.thread.family_of(BlockId(0)), Family::Gpt5);
}

#[test]
fn prompts_are_numbered_as_they_lead_to_calls() {
    let mut builder = ThreadBuilder::default();
    builder.prompt("interrupted");
    builder.prompt("first");
    assert_eq!(builder.reply("a").prompt, 1);
    builder.result("output");
    assert_eq!(builder.reply("b").prompt, 1);
    builder.prompt("second");
    let before_reply = builder.checkpoint();
    assert_eq!(builder.reply("c").prompt, 2);
    builder.rewind(before_reply);
    assert_eq!(builder.reply("c again").prompt, 2);
    builder.prompt("third, which is compacted at once");
    let summary = builder.summary();
    builder.compact(vec![summary], true);
    assert_eq!(builder.reply("d").prompt, 3);
}

#[test]
fn a_compaction_sweeps_what_no_call_carried_and_it_did_not_keep() {
    let mut builder = ThreadBuilder::default();
    builder.prompt("carried");
    builder.reply("reply");
    builder.result("lost");
    let shortened = builder.result("long");
    let kept = builder.prompt("kept");
    let short = builder.draft_replacement(shortened, "short");
    for _ in 0..2 {
        let summary = builder.summary();
        builder.compact(vec![summary, short, kept], true);
    }
    let compaction = builder.reply("next").compaction.unwrap();
    assert_eq!(builder.texts(&compaction.swept), ["lost"]);
    assert_eq!(builder.last_sent(), ["summary", "short", "kept"]);
    assert_eq!(builder.reply("later").compaction, None);
}

#[test]
fn a_compaction_before_the_first_call_is_not_marked() {
    let mut builder = ThreadBuilder::default();
    let summary = builder.summary();
    builder.compact(vec![summary], true);
    assert_eq!(builder.reply("first").compaction, None);
    assert_eq!(builder.reply("second").compaction, None);
}

#[test]
fn no_call_follows_a_request_for_a_summary() {
    let mut builder = ThreadBuilder::default();
    let prompt = builder.prompt("one");
    builder.reply("a");
    builder.add_summary_call(Call::default(), &[prompt], &[]);
    assert_eq!(builder.reply("b").follows, Some(0));
    assert_eq!(builder.last_sent(), ["one", "a"]);
}

#[test]
fn a_rewind_undoes_a_compaction() {
    let mut builder = ThreadBuilder::default();
    builder.prompt("one");
    builder.reply("a");
    let checkpoint = builder.checkpoint();
    builder.prompt("two");
    let summary = builder.summary();
    builder.compact(vec![summary], false);
    builder.reply("b");
    builder.rewind(checkpoint);
    builder.prompt("three");
    let call = builder.reply("c");
    assert_eq!((call.follows, call.compaction), (Some(0), None));
    assert_eq!(builder.last_sent(), ["one", "a", "three"]);
}

#[test]
fn a_part_of_the_head_is_stored_once_and_a_repeated_part_twice() {
    let mut builder = ThreadBuilder::default();
    for parts in [["rule", "rule"], ["date", "rule"], ["rule", "rule"]] {
        let head = builder.intern(parts.map(|text| text_block(Role::System, text)).into());
        builder.set_head(head);
        builder.add_call(Call::default(), &[]);
        assert_eq!(builder.last_sent(), parts);
    }
    assert_eq!(builder.thread.blocks().len(), 3);
}
