//! What each recorded call needed from its history. A strategy that had removed it has a miss.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;
use ts_rs::TS;

use super::access::{Access, Action, access_of, attached_file};
use super::keys::{Identity, is_unchanged_note};
use super::replay::{Place, Replay};
use ctxview_core::model::{Block, BlockId, Category, Sequences, Thread};
use ctxview_core::text::excerpt;

/// A recorded call needed something that the strategy had removed.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Miss {
    /// An index.
    pub call: usize,
    /// The newest block that would have served.
    pub block: BlockId,
    /// The tool call, in that call's reply, that needs it.
    pub needed_by: BlockId,
    pub sentence: Arc<str>,
}

struct Need {
    /// Any one of these will do.
    sources: Vec<BlockId>,
    /// Whether the real call had it.
    was_met: bool,
    miss: Miss,
}

#[derive(Default)]
pub struct Needs {
    /// In the order of the calls.
    all: Vec<Need>,
    /// For each unit, the calls whose newest source is in it.
    needed_at: Vec<Vec<usize>>,
    /// For each unit, its files, as indexes into `touched_at`.
    files_of: Vec<Vec<usize>>,
    touched_at: Vec<Vec<usize>>,
}

impl Needs {
    pub fn of(thread: &Thread, replay: &Replay) -> Self {
        let mut finder = Finder::new(thread, replay);
        (0..thread.calls().len()).for_each(|call| finder.enter(call));
        finder.needs
    }

    /// The misses at `call` of a window that `holds` some blocks.
    pub fn misses(
        &self,
        call: usize,
        holds: impl Fn(BlockId) -> bool,
    ) -> impl Iterator<Item = Miss> {
        let from_here = &self.all[self.all.partition_point(|need| need.miss.call < call)..];
        let own = from_here
            .iter()
            .take_while(move |need| need.miss.call == call);
        own.filter(move |need| !need.sources.iter().any(|id| holds(*id)))
            .map(|need| need.miss.clone())
    }

    pub fn real_misses(&self) -> Vec<Miss> {
        let unmet = self.all.iter().filter(|need| !need.was_met);
        unmet.map(|need| need.miss.clone()).collect()
    }

    /// The first call from `now` on that needs this unit. Only hindsight may ask.
    pub fn next_need(&self, place: Place, now: usize) -> Option<usize> {
        let calls = &self.needed_at[place.unit as usize];
        calls
            .get(calls.partition_point(|call| *call < now))
            .copied()
    }

    /// The last call before `now` at which this unit arrived or one of its files was touched.
    pub fn last_use(&self, place: Place, now: usize) -> usize {
        let last_touch = |file: &usize| {
            let calls = &self.touched_at[*file];
            calls[..calls.partition_point(|call| *call < now)]
                .last()
                .map(|call| call + 1)
        };
        self.files_of[place.unit as usize]
            .iter()
            .filter_map(last_touch)
            .fold(place.call as usize, usize::max)
    }
}

/// Which blocks a call of some sequences holds, as the calls go by.
struct Presence<'a>(&'a Sequences, Vec<bool>);

impl Presence<'_> {
    fn advance_to(&mut self, call: usize) {
        let changes = &self.0.changes()[call];
        changes
            .iter()
            .flat_map(|splice| &splice.remove)
            .for_each(|id| self.1[id.index()] = false);
        changes
            .iter()
            .flat_map(|splice| &splice.insert)
            .for_each(|id| self.1[id.index()] = true);
    }

    fn holds(&self, id: &BlockId) -> bool {
        self.1[id.index()]
    }
}

struct Finder<'a> {
    thread: &'a Thread,
    replay: &'a Replay,
    real: Presence<'a>,
    replayed: Presence<'a>,
    results: HashMap<BlockId, Vec<BlockId>>,
    files: HashMap<String, usize>,
    /// For each file, the blocks that hold its content.
    holders: Vec<Vec<BlockId>>,
    /// The results of each read so far, by tool and arguments.
    reads: HashMap<Identity<'a>, Vec<BlockId>>,
    needs: Needs,
}

impl<'a> Finder<'a> {
    fn new(thread: &'a Thread, replay: &'a Replay) -> Self {
        let presence = |sequences| Presence(sequences, vec![false; thread.blocks().len()]);
        let by_unit = vec![Vec::new(); replay.units()];
        let mut finder = Self {
            thread,
            replay,
            real: presence(thread.sequences()),
            replayed: presence(&replay.sequences),
            results: HashMap::new(),
            files: HashMap::new(),
            holders: Vec::new(),
            reads: HashMap::new(),
            needs: Needs {
                needed_at: by_unit.clone(),
                files_of: by_unit,
                ..Needs::default()
            },
        };
        let mut calls = HashMap::new();
        for (id, block) in (0..).map(BlockId).zip(thread.blocks()) {
            match (block.category, &block.tool_call_id) {
                (Category::ToolCalls, Some(call)) => _ = calls.insert(call, id),
                (Category::ToolResults, Some(call)) if block.replaces.is_none() => {
                    calls
                        .get(call)
                        .into_iter()
                        .for_each(|call| finder.results.entry(*call).or_default().push(id));
                }
                _ => finder.note_attached_file(id, block),
            }
        }
        finder
    }

    fn note_attached_file(&mut self, id: BlockId, block: &Block) {
        if let Some(name) = attached_file(block, self.thread.project.as_deref()) {
            let file = self.file(name);
            self.holders[file].push(id);
        }
    }

    fn file(&mut self, name: String) -> usize {
        let index = *self.files.entry(name).or_insert(self.holders.len());
        if index == self.holders.len() {
            self.holders.push(Vec::new());
            self.needs.touched_at.push(Vec::new());
        }
        index
    }

    fn enter(&mut self, call: usize) {
        self.real.advance_to(call);
        self.replayed.advance_to(call);
        let thread = self.thread;
        for &id in thread.calls()[call]
            .reply
            .iter()
            .filter(|id| thread.block(**id).category == Category::ToolCalls)
        {
            let Some(Access { action, files }) =
                access_of(thread.block(id), thread.project.as_deref())
            else {
                continue;
            };
            let results = self.results.get(&id).cloned().unwrap_or_default();
            let is_note = results
                .first()
                .is_some_and(|result| is_unchanged_note(thread.block(*result)));
            if let (Action::Read | Action::Look, Some(&result)) = (action, results.first()) {
                self.note_read(call, id, result, is_note);
            }
            for name in files {
                let file = self.file(name.clone());
                self.needs.touched_at[file].push(call);
                self.needs.files_of[self.replay.place(id).unit as usize].push(file);
                match action {
                    Action::Read if !is_note => self.holders[file].extend(&results),
                    Action::Write => self.holders[file].push(id),
                    Action::Edit if self.holders[file].iter().any(|id| self.real.holds(id)) => {
                        let sentence = format!(
                            "Call {} edits {}, which it can no longer see.",
                            call + 1,
                            excerpt(&name, 80)
                        );
                        self.add(call, id, self.holders[file].clone(), sentence);
                    }
                    _ => {}
                }
            }
        }
    }

    fn note_read(&mut self, call: usize, id: BlockId, result: BlockId, is_note: bool) {
        let thread = self.thread;
        let read = thread.block(id);
        let earlier = self.reads.entry(Identity::of(read)).or_default();
        let text = if is_note {
            earlier.last()
        } else {
            Some(&result)
        }
        .map(|id| Identity::of(thread.block(*id)));
        let same = earlier
            .iter()
            .copied()
            .filter(|id| Some(Identity::of(thread.block(*id))) == text)
            .collect();
        earlier.extend((!is_note).then_some(result));
        let subject = excerpt(
            read.subject
                .as_deref()
                .or(read.name.as_deref())
                .unwrap_or_default(),
            80,
        );
        self.add(
            call,
            id,
            same,
            format!(
                "Call {} reads {subject} again: its unchanged result is gone.",
                call + 1
            ),
        );
    }

    fn add(
        &mut self,
        call: usize,
        needed_by: BlockId,
        mut sources: Vec<BlockId>,
        sentence: String,
    ) {
        let was_met = sources.iter().any(|id| self.real.holds(id));
        sources.retain(|id| self.replayed.holds(id));
        let Some(&block) = sources.iter().max() else {
            return;
        };
        // Several edits of one file in one reply are one need.
        let mut same_call = self
            .needs
            .all
            .iter()
            .rev()
            .take_while(|need| need.miss.call == call);
        if !same_call.any(|need| need.miss.block == block) {
            self.needs.needed_at[self.replay.place(block).unit as usize].push(call);
            self.needs.all.push(Need {
                was_met,
                sources,
                miss: Miss {
                    call,
                    block,
                    needed_by,
                    sentence: sentence.into(),
                },
            });
        }
    }
}
