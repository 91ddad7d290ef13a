use std::sync::Arc;

use super::fake_key;
use crate::mask::{Mask, MaskedCopy, Privacy};
use crate::model::{
    Block, BlockId, Call, Category, Content, Family, FileAccess, Lesson, Role, Thread, Tokens,
};

fn masked_copy_of(thread: &Thread, privacy: Privacy) -> Thread {
    let mut copy = MaskedCopy::default();
    copy.update(thread, &Mask::new(privacy, &[]));
    copy.thread().clone()
}

fn thread_of(blocks: impl IntoIterator<Item = Block>) -> Thread {
    let mut thread = Thread::default();
    let ids: Vec<_> = blocks
        .into_iter()
        .map(|block| thread.add_block(block, Family::Gpt))
        .collect();
    thread.add_call(Call::default(), &ids);
    thread
}

fn prompt(text: &str) -> Block {
    Block::new(Role::User, Category::User, text)
}

fn tool_call(tool: &str, subject: &str, id: &str) -> Block {
    Block {
        subject: Some(subject.into()),
        tool_call_id: Some(id.into()),
        ..Block::new(Role::Assistant, Category::ToolCalls, "{}").named(tool)
    }
}

/// A thread with `words` in every place where a log can put any.
fn planted(words: &str) -> Thread {
    let some = || Some(words.to_owned());
    let block = |category| Block {
        name: some(),
        subject: some(),
        cause: some(),
        tool_call_id: some(),
        file_access: FileAccess::of("read", &serde_json::json!({"path": words}), None),
        ..Block::new(Role::User, category, words)
    };
    let mut thread = thread_of(Category::ALL.map(block));
    thread.set_unsent(vec![block(Category::User)]);
    (thread.title, thread.project) = (some(), some());
    (thread.call_mut(0).model, thread.call_mut(0).response_id) = (some(), some());
    thread.recorded_windows.insert(words.into(), Tokens(9));
    thread.lesson = Some(Lesson {
        description: some(),
        name: some(),
        unsent_files: vec![words.into()],
        log: vec![words.into()],
        id: some(),
        file: words.into(),
        ..Lesson::default()
    });
    thread
}

#[test]
fn no_planted_secret_is_left_anywhere() {
    let mut thread = planted(&format!("merger {} /home/nadia/x", fake_key("ghp_")));
    let masked = format!("{:?}", masked_copy_of(&thread, Privacy::Masked));
    assert!(masked.contains("merger [key] /home/[user]/x"));
    assert!(!masked.contains("Zq7X") && !masked.contains("nadia"));

    // With nothing to hide, a masked copy lacks only a lesson's id and file.
    let unmasked = masked_copy_of(&thread, Privacy::Full);
    let lesson = thread.lesson.as_mut().unwrap();
    (lesson.id, lesson.file) = Default::default();
    assert_eq!(unmasked, thread);
}

#[test]
fn structure_leaves_no_word_and_the_same_calls() {
    for words in [
        "the merger",
        "merger/merger.md",
        "mcp__merger__merger",
        "gpt-4o-merger",
    ] {
        let thread = planted(words);
        let copy = masked_copy_of(&thread, Privacy::Structure);
        assert!(!format!("{copy:?}").contains("merger"), "{words}");
        assert_eq!(copy.sequences(), thread.sequences());
        assert_eq!(copy.blocks().len(), thread.blocks().len());
    }
}

#[test]
fn stand_ins_still_teach() {
    let rules = |path| Block::new(Role::User, Category::Instructions, "Be brief.").named(path);
    let thread = thread_of([
        rules("~/.claude/CLAUDE.md"),
        rules("billing/CLAUDE.md"),
        tool_call("Read", "billing/tax.py", "a"),
        tool_call("mcp__crm__find", "Nadia Kim", "b"),
        tool_call("deploy", "billing/tax.py", "c"),
        Block {
            tool_call_id: Some("a".into()),
            ..Block::new(Role::User, Category::ToolResults, "rate = 7")
        },
    ]);
    let copy = masked_copy_of(&thread, Privacy::Structure);
    let label = |block: &Block| {
        let words = [block.name.as_deref(), block.subject.as_deref()];
        words.into_iter().flatten().collect::<Vec<_>>().join(": ")
    };
    let expected = [
        "~/.claude/CLAUDE.md",
        "folder 1/CLAUDE.md",
        "Read: folder 1/file 1",
        "mcp__server 1__tool 1: request 1",
        "tool 2: folder 1/file 1",
        "Read: folder 1/file 1",
    ];
    assert_eq!(
        copy.blocks().iter().map(label).collect::<Vec<_>>(),
        expected
    );
    let id = copy.block(BlockId(5)).tool_call_id.as_ref().unwrap();
    assert_eq!(copy.tool_call(id), Some(copy.block(BlockId(2))));
}

#[test]
fn images_go() {
    let thread = thread_of([Block {
        content: Content::Image(None),
        ..prompt("pixels")
    }]);
    for privacy in [Privacy::Masked, Privacy::Structure] {
        let copy = masked_copy_of(&thread, privacy);
        assert_eq!(&*copy.blocks()[0].text, "");
    }
}

#[test]
fn an_update_masks_only_what_is_new_or_changed() {
    let mask = Mask::new(Privacy::Masked, &[]);
    let first = || prompt("nadia@example.org");
    let mut copy = MaskedCopy::default();
    copy.update(&thread_of([first(), prompt("old")]), &mask);
    let masked_once = copy.thread().blocks()[0].text.clone();

    let rewritten = thread_of([first(), prompt("new"), prompt("/home/nadia")]);
    copy.keep_first(1);
    copy.update(&rewritten, &mask);
    assert!(Arc::ptr_eq(&masked_once, &copy.thread().blocks()[0].text));
    assert_eq!(*copy.thread(), masked_copy_of(&rewritten, Privacy::Masked));

    copy.update(&rewritten, &Mask::new(Privacy::Structure, &[]));
    assert_eq!(
        *copy.thread(),
        masked_copy_of(&rewritten, Privacy::Structure)
    );
}
