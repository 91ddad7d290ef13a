//! What each recorded call needed from its history. A strategy that had removed it has a miss.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ctxview_core::model::{Action, BlockId, Category, FileAccess, Thread};
use ctxview_core::presence::Presence;
use ctxview_core::text::excerpt;

use crate::entry::Place;
use crate::keys::{Identity, attached_file, is_unchanged_note};
use crate::replay::Replay;

const LONGEST_NAME: usize = 80;

/// A recorded call needed something that the strategy had removed.
#[derive(Clone, Debug, PartialEq)]
pub struct Miss {
    /// An index.
    pub call: usize,
    /// The newest block that would have served.
    pub block: BlockId,
    /// The tool call, in that call's reply, that needs it.
    pub needed_by: BlockId,
    /// Not masked.
    pub sentence: Arc<str>,
}

/// The content of one file, or one result of a repeated read.
#[derive(Default)]
struct Content {
    /// The blocks that hold the content.
    holders: Vec<BlockId>,
    /// The calls whose replies touch the file.
    touched_at: Vec<usize>,
}

struct Need {
    /// An index into the contents.
    content: usize,
    /// How many holders the content had at that call. Any one of them will do.
    holders: usize,
    real_call_had_it: bool,
    miss: Miss,
}

#[derive(Default)]
pub struct Needs {
    /// In the order of the calls.
    all: Vec<Need>,
    contents: Vec<Content>,
    /// For each unit, the calls for which it holds the newest copy of something that they need.
    needed_at: Vec<Vec<usize>>,
    /// For each unit, the files that it touches, as indexes into the contents.
    files_of: Vec<Vec<usize>>,
}

impl Needs {
    /// `real` tells which blocks the recorded calls carried.
    pub fn of(thread: &Thread, real: &Presence, replay: &Replay) -> Self {
        let by_unit = vec![Vec::new(); replay.unit_count()];
        let mut finder = Finder {
            thread,
            real,
            replay,
            results: HashMap::new(),
            files: HashMap::new(),
            reads: HashMap::new(),
            needs: Self {
                needed_at: by_unit.clone(),
                files_of: by_unit,
                ..Self::default()
            },
        };
        finder.index_blocks();
        for (index, call) in thread.calls().iter().enumerate() {
            for &id in &call.reply {
                if let Some(access) = &thread.block(id).file_access {
                    finder.add_tool_call(index, id, access);
                }
            }
        }
        finder.needs
    }

    /// The misses at `call` of a context that `holds` some blocks.
    pub fn misses(
        &self,
        call: usize,
        holds: impl Fn(BlockId) -> bool,
    ) -> impl Iterator<Item = Miss> {
        let is_missed = move |need: &&Need| {
            let holders = &self.contents[need.content].holders[..need.holders];
            !holders.iter().rev().any(|id| holds(*id))
        };
        let needs = self.at(call).iter();
        needs.filter(is_missed).map(|need| need.miss.clone())
    }

    pub fn real_misses(&self) -> Vec<Miss> {
        let unmet = self.all.iter().filter(|need| !need.real_call_had_it);
        unmet.map(|need| need.miss.clone()).collect()
    }

    /// The first call from `now` on that needs this unit. Only hindsight may ask.
    pub fn next_need(&self, place: Place, now: usize) -> Option<usize> {
        let calls = &self.needed_at[place.unit as usize];
        let past = calls.partition_point(|call| *call < now);
        calls.get(past).copied()
    }

    /// The last call up to `now` that brought this unit, or that followed a touch of one of its files.
    pub fn last_use(&self, place: Place, now: usize) -> usize {
        let last_touch = |file: &usize| {
            let calls = &self.contents[*file].touched_at;
            let past = calls.partition_point(|call| *call < now);
            calls[..past].last().map(|call| call + 1)
        };
        let touches = self.files_of[place.unit as usize]
            .iter()
            .filter_map(last_touch);
        touches.fold(place.call as usize, usize::max)
    }

    /// How many tool calls before `now` touched this unit's files.
    pub fn uses(&self, place: Place, now: usize) -> usize {
        let files: HashSet<_> = self.files_of[place.unit as usize].iter().collect();
        let touches = |file: &usize| {
            self.contents[*file]
                .touched_at
                .partition_point(|call| *call < now)
        };
        files.into_iter().map(touches).sum()
    }

    fn at(&self, call: usize) -> &[Need] {
        let later = &self.all[self.all.partition_point(|need| need.miss.call < call)..];
        &later[..later.partition_point(|need| need.miss.call == call)]
    }

    fn add_content(&mut self) -> usize {
        self.contents.push(Content::default());
        self.contents.len() - 1
    }
}

struct Finder<'a> {
    thread: &'a Thread,
    real: &'a Presence,
    replay: &'a Replay,
    /// The results of each tool call.
    results: HashMap<BlockId, Vec<BlockId>>,
    /// The content of each file, by its path.
    files: HashMap<String, usize>,
    /// By tool and arguments, each different result so far with its content. The latest is last.
    reads: HashMap<Identity<'a>, Vec<(Identity<'a>, usize)>>,
    needs: Needs,
}

impl Finder<'_> {
    /// Finds each tool call's results, and the files that the harness attached.
    fn index_blocks(&mut self) {
        let mut tool_calls = HashMap::new();
        for (id, block) in (0..).map(BlockId).zip(self.thread.blocks()) {
            match (block.category, &block.tool_call_id) {
                (Category::ToolCalls, Some(call_id)) => _ = tool_calls.insert(call_id, id),
                (Category::ToolResults, Some(call_id)) if block.replaces.is_none() => {
                    if let Some(call) = tool_calls.get(call_id) {
                        self.results.entry(*call).or_default().push(id);
                    }
                }
                _ => {
                    if let Some(path) = attached_file(block, self.thread) {
                        let file = self.content_of(&path);
                        self.needs.contents[file].holders.push(id);
                    }
                }
            }
        }
    }

    fn content_of(&mut self, path: &str) -> usize {
        let entry = self.files.entry(path.to_owned());
        *entry.or_insert_with(|| self.needs.add_content())
    }

    fn add_tool_call(&mut self, call: usize, id: BlockId, access: &FileAccess) {
        let results = self.results.get(&id).cloned().unwrap_or_default();
        let first = results.first().copied();
        let is_note = first.is_some_and(|result| is_unchanged_note(self.thread.block(result)));
        if let (Action::Read | Action::Look, Some(result)) = (access.action, first) {
            self.add_read(call, id, (!is_note).then_some(result));
        }
        for path in &access.files {
            let file = self.content_of(path);
            self.needs.files_of[self.replay.place(id).unit as usize].push(file);
            let content = &mut self.needs.contents[file];
            content.touched_at.push(call);
            match access.action {
                Action::Read if !is_note => content.holders.extend(&results),
                Action::Write => content.holders.push(id),
                Action::Edit if self.real_call_has(call, file) => {
                    let path = excerpt(path, LONGEST_NAME);
                    let deed = format!("edits {path}, which it can no longer see");
                    self.add_need(call, id, file, &deed);
                }
                _ => {}
            }
        }
    }

    /// `result` is None where the harness answered only that the file is unchanged.
    fn add_read(&mut self, call: usize, id: BlockId, result: Option<BlockId>) {
        let read = self.thread.block(id);
        let versions = self.reads.entry(Identity::of(read)).or_default();
        if let Some(result) = result {
            let text = Identity::of(self.thread.block(result));
            let version = match versions.iter().rposition(|(other, _)| *other == text) {
                Some(at) => versions.remove(at),
                None => (text, self.needs.add_content()),
            };
            versions.push(version);
        }
        let Some(&(_, content)) = versions.last() else {
            return;
        };
        if !self.needs.contents[content].holders.is_empty() {
            let subject = read.subject.as_deref().or(read.name.as_deref());
            let subject = excerpt(subject.unwrap_or_default(), LONGEST_NAME);
            let deed = format!("reads {subject} again: its unchanged result is gone");
            self.add_need(call, id, content, &deed);
        }
        self.needs.contents[content].holders.extend(result);
    }

    fn real_call_has(&self, call: usize, content: usize) -> bool {
        let mut holders = self.needs.contents[content].holders.iter().rev();
        holders.any(|id| self.real.carries(*id, call))
    }

    fn add_need(&mut self, call: usize, needed_by: BlockId, content: usize, deed: &str) {
        let holders = &self.needs.contents[content].holders;
        let mut newest = None;
        for &id in holders.iter().rev() {
            if Some(id) > newest && self.replay.presence.carries(id, call) {
                newest = Some(id);
            }
        }
        // Several edits of one file in one reply are one need.
        let is_new = |id: &BlockId| {
            self.needs
                .at(call)
                .iter()
                .all(|need| need.miss.block != *id)
        };
        let Some(block) = newest.filter(is_new) else {
            return;
        };
        let need = Need {
            content,
            holders: holders.len(),
            real_call_had_it: self.real_call_has(call, content),
            miss: Miss {
                call,
                block,
                needed_by,
                sentence: format!("Call {} {deed}.", call + 1).into(),
            },
        };
        self.needs.all.push(need);
        self.needs.needed_at[self.replay.place(block).unit as usize].push(call);
    }
}
