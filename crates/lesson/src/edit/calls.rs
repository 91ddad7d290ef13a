//! Puts blocks into a session's calls and takes them out, as the file spells those.

use std::collections::HashSet;

use ctxview_core::model::{Fidelity, Role};

use crate::file::{BlockEntry, CallEntry, LessonFile};

/// A session's id, which is None for the first, and its calls.
pub type SessionCalls<'a> = (Option<&'a str>, &'a mut Vec<CallEntry>);

/// The blocks that a session owns, and all sessions that draw on them.
pub fn parts_of<'a>(
    file: &'a mut LessonFile,
    owner: &Option<String>,
) -> (&'a mut Vec<BlockEntry>, Vec<SessionCalls<'a>>) {
    let mut sharing = vec![(None, &mut file.calls)];
    for session in &mut file.sessions {
        let calls = (Some(session.id.as_str()), &mut session.calls);
        match &mut session.blocks {
            Some(blocks) if calls.0 == owner.as_deref() => return (blocks, vec![calls]),
            Some(_) => {}
            None => sharing.push(calls),
        }
    }
    (&mut file.blocks, sharing)
}

pub fn of_session<'a>(
    all: Vec<SessionCalls<'a>>,
    id: Option<&str>,
) -> Option<&'a mut Vec<CallEntry>> {
    let own = all.into_iter().find(|(other, _)| *other == id);
    own.map(|(_, calls)| calls)
}

pub fn insert(calls: &mut Vec<CallEntry>, block: &BlockEntry, after: Option<&str>) {
    let (id, is_models) = (&block.id, block.role == Role::Assistant);
    let Some(after) = after else {
        for (index, call) in calls.iter_mut().enumerate() {
            let start = call
                .blocks
                .as_mut()
                .or((index == 0).then_some(&mut call.add));
            start
                .into_iter()
                .for_each(|list| list.insert(0, id.clone()));
        }
        return;
    };
    let put_after = |list: &mut Vec<String>| {
        if let Some(at) = list.iter().position(|other| other == after) {
            list.insert(at + 1, id.clone());
        }
    };
    let has_anchor = |list: &[String]| list.iter().any(|other| other == after);
    if !is_models && calls.last().is_some_and(|call| has_anchor(&call.reply)) {
        calls.push(CallEntry::default());
    }
    let mut follows_reply = false;
    for call in calls {
        call.blocks.iter_mut().for_each(put_after);
        put_after(&mut call.remove);
        match call.add.last() {
            Some(last) if is_models && last == after => call.reply.insert(0, id.clone()),
            _ => put_after(&mut call.add),
        }
        if follows_reply && call.blocks.is_none() && !call.add.contains(id) {
            call.add.insert(0, id.clone());
        }
        follows_reply = !is_models && has_anchor(&call.reply);
        if is_models {
            put_after(&mut call.reply);
        }
    }
}

pub fn remove(calls: &mut [CallEntry], goes: impl Fn(&str) -> bool) {
    for call in calls {
        let lists = [&mut call.add, &mut call.remove, &mut call.reply].into_iter();
        let swept = call.frozen.as_mut().map(|it| &mut it.swept);
        for list in lists.chain(&mut call.blocks).chain(swept) {
            list.retain(|id| !goes(id));
        }
    }
}

/// From the first call that has a changed block, the provider's numbers are those of another session.
pub fn forget_records(calls: &mut [CallEntry], is_changed: impl Fn(&str) -> bool) {
    let has_change = |call: &CallEntry| {
        let lists = call.blocks.iter().chain([&call.add, &call.reply]);
        lists.flatten().any(|id| is_changed(id))
    };
    for call in calls.iter_mut().skip_while(|call| !has_change(call)) {
        call.reported_tokens = None;
        if let Some(frozen) = &mut call.frozen {
            (frozen.usage, frozen.output_only) = (None, None);
            frozen.fidelity = Fidelity::Authored;
        }
    }
}

/// Empty if there is no call at `index`.
pub fn sequence_and_reply(calls: &[CallEntry], index: usize) -> Vec<&str> {
    let mut sequence = Vec::new();
    for call in calls.get(..=index).unwrap_or_default() {
        if let Some(blocks) = &call.blocks {
            sequence = blocks.iter().map(String::as_str).collect();
        }
        if !call.remove.is_empty() {
            let removed: HashSet<_> = call.remove.iter().map(String::as_str).collect();
            sequence.retain(|id| !removed.contains(id));
        }
        sequence.extend(call.add.iter().chain(&call.reply).map(String::as_str));
    }
    sequence
}
