//! What was sent most: each block's tokens, times the calls that carried it, added up by group.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::ops::Range;

use ctxview_core::account::Account;
use ctxview_core::mask::MaskedText;
use ctxview_core::model::{Block, BlockId, Category, Content, Tokens};
use ctxview_core::text::{count, join_with_and};
use ctxview_core::{Analysis, masked_format};
use ctxview_evict::{Identity, is_unchanged_note};

use super::owners::{Owners, Source};
use super::prompts::{typed_among, words_of};
use super::{CallRange, GroupRow, Grouped, Grouping, RowKind};
use crate::file_text::FileText;
use crate::helpers::{may_lack_anywhere, numbered};
use crate::tool_uses::{name_and_server, names_defined_by, server_in, uses_by_name};
use crate::{RemainderView, label};

/// The rest become one row.
const MOST_ROWS: usize = 300;

impl Grouped {
    pub fn of(analysis: &Analysis, by: Grouping, range: Option<CallRange>) -> Self {
        Self::within(analysis, by, CallRange::indexes(range, analysis), MOST_ROWS)
    }

    pub fn within(analysis: &Analysis, by: Grouping, calls: Range<usize>, most: usize) -> Self {
        let grouper = Grouper { analysis, calls };
        let (mut rows, others) = grouper.groups(by, most);
        let facts = grouper.facts(by, &rows);
        if rows.len() > most {
            let smaller = rows.split_off(most);
            let name = masked_format!("{} more", count(smaller.len(), by.noun()));
            let blocks = smaller.into_iter().flat_map(|row| row.blocks).collect();
            rows.push(grouper.lump(name, RowKind::Smaller, blocks));
        }
        if !others.is_empty() {
            let name = masked_format!("Of no {}", by.noun());
            rows.push(grouper.lump(name, RowKind::Other, others));
        }
        rows.extend(grouper.parts_without_blocks());
        Self {
            by,
            rows,
            sent: grouper
                .accounts()
                .iter()
                .map(|account| account.tokens)
                .sum(),
            facts,
            unlogged_note: grouper.unlogged_note(),
        }
    }
}

struct Grouper<'a> {
    analysis: &'a Analysis,
    calls: Range<usize>,
}

impl Grouper<'_> {
    fn accounts(&self) -> &[Account] {
        &self.analysis.accounts()[self.calls.clone()]
    }

    fn runs(&self, id: BlockId) -> impl Iterator<Item = Range<usize>> {
        self.analysis.presence().runs_within(id, &self.calls)
    }

    fn sent(&self, id: BlockId) -> Tokens {
        self.analysis.tokens(id) * self.runs(id).map(|run| run.len()).sum()
    }

    /// The groups, the largest first, and the blocks that are in none. Only `most` blocks get a name.
    fn groups(&self, by: Grouping, most: usize) -> (Vec<GroupRow>, Vec<BlockId>) {
        let (analysis, thread) = (self.analysis, self.analysis.thread());
        let owners = || Owners::of(analysis);
        match by {
            Grouping::File => {
                let owners = owners();
                let read_again = read_again(analysis, &owners);
                self.group(
                    |id| owners.file(id),
                    |row, _| {
                        row.name = owners.shown_file(row.blocks[0]);
                        let reads = row.blocks.iter().filter_map(|id| owners.read(*id));
                        row.uses = Some(reads.collect::<HashSet<_>>().len());
                        row.read_again = row
                            .blocks
                            .iter()
                            .copied()
                            .filter(|id| read_again.contains(id))
                            .collect();
                        let times = Some(row.read_again.len()).filter(|times| *times > 0);
                        row.remark =
                            times.map(|times| masked_format!("read again unchanged {}×", times));
                    },
                )
            }
            Grouping::Block => {
                let (mut rows, others) = self.group(Some, |_, _| {});
                for row in rows.iter_mut().take(most) {
                    row.name = label(analysis, row.blocks[0]);
                }
                (rows, others)
            }
            Grouping::Tool | Grouping::Server => {
                let (owners, is_by_server) = (owners(), by == Grouping::Server);
                let key = |id| match is_by_server {
                    true => server_in(owners.tool(id)?),
                    false => owners.tool(id),
                };
                let called: HashSet<_> = uses_by_name(analysis, 0).into_keys().collect();
                self.group(key, |row, _| {
                    let (tool, server) = name_and_server(analysis, row.blocks[0]);
                    row.name = server.filter(|_| is_by_server).unwrap_or(tool);
                    self.add_uses(row, &called);
                })
            }
            Grouping::Kind => self.group(
                |id| Some(thread.block(id).category),
                |row, category| row.name = category.noun().into(),
            ),
            Grouping::Prompt => {
                let sources = owners().sources();
                self.group(
                    |id| sources[id.index()],
                    |row, source| self.name_source(row, source),
                )
            }
        }
    }

    fn group<Key: Eq + Hash>(
        &self,
        key_of: impl Fn(BlockId) -> Option<Key>,
        describe: impl Fn(&mut GroupRow, Key),
    ) -> (Vec<GroupRow>, Vec<BlockId>) {
        let (mut groups, mut others) = (HashMap::<Key, Vec<_>>::new(), Vec::new());
        let blocks = numbered(self.analysis.thread());
        // A deferred tool travels in the request, and is not sent to the model.
        let sent = blocks
            .filter(|(id, it)| it.content != Content::Deferred && self.runs(*id).next().is_some());
        for (id, _) in sent {
            match key_of(id) {
                Some(key) => groups.entry(key).or_default().push(id),
                None => others.push(id),
            }
        }
        let row = |(key, mut blocks): (Key, Vec<BlockId>)| {
            blocks.sort_by_cached_key(|id| Reverse(self.sent(*id)));
            let sums = self.lump(MaskedText::default(), RowKind::Group, blocks.clone());
            let mut row = GroupRow {
                category: Some(self.analysis.thread().block(blocks[0]).category),
                blocks,
                ..sums
            };
            describe(&mut row, key);
            row
        };
        let mut rows: Vec<_> = groups.into_iter().map(row).collect();
        rows.sort_by_key(|row| (Reverse(row.sent), row.blocks[0]));
        (rows, others)
    }

    /// A row with the blocks' sums, and without the blocks.
    fn lump(&self, name: MaskedText, kind: RowKind, blocks: Vec<BlockId>) -> GroupRow {
        let mut runs: Vec<_> = blocks.iter().flat_map(|id| self.runs(*id)).collect();
        runs.sort_by_key(|run| run.start);
        let (mut calls, mut reached) = (0, 0);
        for run in runs {
            calls += run.end.saturating_sub(run.start.max(reached));
            reached = reached.max(run.end);
        }
        let sent: Tokens = blocks.iter().map(|id| self.sent(*id)).sum();
        GroupRow {
            tokens: Some(blocks.iter().map(|id| self.analysis.tokens(*id)).sum()),
            calls,
            sent: sent.signed_difference(Tokens::ZERO),
            ..GroupRow::empty(name, kind)
        }
    }

    /// `called` has the tools that the whole session calls.
    fn add_uses(&self, row: &mut GroupRow, called: &HashSet<&str>) {
        let blocks = || {
            row.blocks
                .iter()
                .map(|id| (id, self.analysis.thread().block(*id)))
        };
        let tool_calls = blocks().filter(|(_, block)| block.category == Category::ToolCalls);
        // A call that a harness shortened or sent anew is still one call.
        let uses: HashSet<_> = tool_calls
            .map(|(id, block)| block.tool_call_id.as_ref().ok_or(id))
            .collect();
        let is_unused = |(_, block): (_, &Block)| {
            let is_called = |name: &String| called.contains(name.as_str());
            block.category == Category::ToolDefinitions
                && !names_defined_by(block).iter().any(is_called)
        };
        let never_called =
            blocks().all(is_unused) && !may_lack_anywhere(self.analysis, Category::ToolCalls);
        (row.uses, row.never_called) = (Some(uses.len()), never_called);
        row.remark = never_called.then(|| "never called".into());
    }

    fn name_source(&self, row: &mut GroupRow, source: Source) {
        row.name = match source {
            Source::Start => "Loaded at the start".into(),
            Source::Compaction => "Put in by compactions".into(),
            Source::Prompt(number) => {
                row.prompt = Some(number);
                match words_of(self.analysis, typed_among(self.analysis, &row.blocks)) {
                    words if words.is_empty() => masked_format!("Prompt {}", number),
                    words => masked_format!("Prompt {}: {}", number, words),
                }
            }
        };
    }

    fn parts_without_blocks(&self) -> impl Iterator<Item = GroupRow> {
        let part = |name: &'static str, kind, size: fn(&Account) -> i64| {
            let sizes = || self.accounts().iter().map(size);
            GroupRow {
                calls: sizes().filter(|size| *size != 0).count(),
                sent: sizes().fold(0, i64::saturating_add),
                ..GroupRow::empty(name.into(), kind)
            }
        };
        let parts = [
            part("Role labels", RowKind::RoleLabels, |it| {
                it.tally.role_labels.signed_difference(Tokens::ZERO)
            }),
            part(RemainderView::UNLOGGED, RowKind::Unlogged, |it| {
                it.remainder.unlogged.signed_difference(Tokens::ZERO)
            }),
            part(
                RemainderView::DIFFERENCE,
                RowKind::CountingDifference,
                |it| it.remainder.difference,
            ),
        ];
        parts.into_iter().filter(|row| row.sent != 0)
    }

    fn facts(&self, by: Grouping, rows: &[GroupRow]) -> Option<MaskedText> {
        let read_again: Vec<_> = rows.iter().flat_map(|row| &row.read_again).collect();
        if !read_again.is_empty() {
            return Some(masked_format!(
                "{} read again unchanged: {} tokens sent in all.",
                count(
                    rows.iter().filter(|row| !row.read_again.is_empty()).count(),
                    "file"
                ),
                self.analysis
                    .size(read_again.into_iter().map(|id| self.sent(*id)).sum())
            ));
        }
        let unused: Vec<_> = rows.iter().filter(|row| row.never_called).collect();
        let sent = unused
            .iter()
            .map(|row| Tokens(row.sent.unsigned_abs()))
            .sum();
        (!unused.is_empty()).then(|| {
            let sent = self.analysis.size(sent);
            masked_format!(
                "{} defined and never called: {} tokens sent in all.",
                count(unused.len(), by.noun()),
                sent
            )
        })
    }

    fn unlogged_note(&self) -> Option<MaskedText> {
        let mut nouns = Vec::new();
        for call in &self.analysis.thread().calls()[self.calls.clone()] {
            for noun in call.missing.iter().map(|part| part.noun()) {
                nouns.extend((!nouns.contains(&noun)).then_some(noun));
            }
        }
        let is_sized = self
            .accounts()
            .iter()
            .any(|it| it.remainder.unlogged > Tokens::ZERO);
        (!nouns.is_empty()).then(|| {
            let size = if is_sized { "" } else { ", of unknown size" };
            masked_format!(
                "{}{}: {}.",
                RemainderView::UNLOGGED,
                size,
                join_with_and(&nouns)
            )
        })
    }
}

/// The results that say what an earlier read of their file said, or that the file is unchanged.
fn read_again(analysis: &Analysis, owners: &Owners) -> HashSet<BlockId> {
    let (mut reads, mut again) = (HashSet::new(), HashSet::new());
    // Only results of one size can be equal, so few texts are compared.
    let mut earlier: HashMap<_, Vec<Identity>> = HashMap::new();
    for (id, block) in numbered(analysis.thread()) {
        if block.content != Content::Text || !owners.read(id).is_some_and(|read| reads.insert(read))
        {
            continue;
        }
        let alike = earlier
            .entry((owners.file(id), analysis.tokens(id)))
            .or_default();
        let is_repeated = alike.contains(&Identity::of(block));
        // A frozen block may have no text to judge by.
        let is_error = || !block.text.is_empty() && FileText::of(block).is_notice();
        if is_unchanged_note(block) || (is_repeated && !is_error()) {
            again.insert(id);
        } else if !is_repeated {
            alike.push(Identity::of(block));
        }
    }
    again
}
