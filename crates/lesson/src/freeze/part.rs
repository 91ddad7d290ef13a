//! One session's part of a frozen lesson.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use ctxview_core::Analysis;
use ctxview_core::cost::PriceList;
use ctxview_core::mask::{Mask, MaskedText, Privacy};
use ctxview_core::masked_format;
use ctxview_core::model::{Block, BlockId, Family, Thread};
use ctxview_core::model_table::ModelTable;
use ctxview_core::text::SavedText;
use ctxview_evict::keys_of;

use super::Error;
use crate::file::{
    BlockEntry, CallEntry, FrozenBlock, FrozenCall, FrozenUsage, LessonFile, SavedValue,
};
use crate::read::id_of;

/// Of a sub-agent, which is named by its task.
const LONGEST_NAME: usize = 60;

pub struct Part {
    /// The thread's id in the source, and in the lesson.
    pub id: Option<String>,
    pub key: Option<MaskedText>,
    /// Indexes into the source's calls.
    pub calls: Range<usize>,
    pub file: LessonFile,
    is_kept: Vec<bool>,
}

impl Part {
    /// `place` is the session's place in the lesson, from 0.
    /// Where sessions share their blocks, each keeps only those that it uses. `written` has the
    /// blocks that the author added, whose words stay.
    pub fn of(
        session: &Analysis,
        place: usize,
        range: Option<(usize, usize)>,
        shares_blocks: bool,
        written: &HashSet<BlockId>,
    ) -> Result<Self, Error> {
        let (thread, shown) = (session.thread(), session.shown());
        let count = thread.calls().len();
        let calls = match range.unwrap_or((1, count)) {
            _ if count == 0 => return Err(Error::NoCalls),
            (first, last) if 1 <= first && first <= last && last <= count => first - 1..last,
            (first, last) => return Err(Error::NoSuchCalls { first, last, count }),
        };
        let key = (place > 0).then(|| masked_format!("session{}", place + 1));
        let lesson = thread.lesson.as_ref();
        let keeps_log = range.is_none() && session.mask().privacy() != Privacy::Structure;
        let log = shown.lesson_list(|it| &it.log).filter(|_| keeps_log);
        let mut part = Self {
            id: id_of(thread).map(str::to_owned),
            key,
            is_kept: match calls.len() == count && !shares_blocks {
                true => vec![true; thread.blocks().len()],
                false => blocks_used(thread, &calls),
            },
            file: LessonFile {
                title: shown.title().unwrap_or("Untitled session".into()).into(),
                description: shown.lesson_field(|it| &it.description).map(Into::into),
                name: match lesson {
                    None if place > 0 => session
                        .mask()
                        .quote(thread.title.as_deref().unwrap_or_default())
                        .excerpt(LONGEST_NAME)
                        .into(),
                    _ => SavedText::from(shown.lesson_field(|it| &it.name).unwrap_or_default()),
                }
                .trimmed(),
                sub_agent: thread.is_sub_agent || (lesson.is_none() && place > 0),
                model: model_of(session, calls.start),
                window: lesson.and_then(|it| it.window),
                simulated_usage: session.simulates_usage(),
                unsent_files: shown
                    .lesson_list(|it| &it.unsent_files)
                    .map(Into::into)
                    .collect(),
                log: log.map(SavedValue::of).collect(),
                ..LessonFile::default()
            },
            calls,
        };
        part.add_blocks(session, written);
        part.add_calls(session);
        Ok(part)
    }

    /// None for a block that is left out.
    pub fn name(&self, id: BlockId) -> Option<String> {
        self.is_kept.get(id.index())?.then(|| id.to_string())
    }

    pub fn names(&self, ids: &[BlockId]) -> Vec<String> {
        ids.iter().filter_map(|id| self.name(*id)).collect()
    }

    /// The title and the kept blocks' texts, as they are before masking.
    pub fn originals(&self, thread: &Thread) -> Vec<Arc<str>> {
        let blocks = thread.blocks().iter().zip(&self.is_kept);
        let kept = blocks.filter(|(_, is_kept)| **is_kept);
        let title = thread.title.as_deref().map(Arc::from);
        kept.map(|(block, _)| block.text.clone())
            .chain(title)
            .collect()
    }

    fn add_blocks(&mut self, session: &Analysis, written: &HashSet<BlockId>) {
        let (thread, shown, mask) = (session.thread(), session.shown(), session.mask());
        let usual_family = Family::of(self.file.model.as_deref());
        let mut file_names = FileNames::default();
        let stays_exact = stays_exact(session);
        for (id, keys) in (0..).map(BlockId).zip(keys_of(thread)) {
            let Some(name) = self.name(id) else { continue };
            let (block, words, family) = (thread.block(id), shown.block(id), thread.family_of(id));
            let field = |pick| words.field(pick).map(SavedText::from);
            let frozen = FrozenBlock {
                evidence: block.evidence,
                content: block.content,
                subject: field(|it| &it.subject),
                mark: block.mark,
                replaces: block.replaces.and_then(|id| self.name(id)),
                counted_as: (family != usual_family).then(|| family.example().into()),
                keys: keys.with_files(|file| file_names.of(file, mask).into()),
            };
            let as_written = |text: &str| SavedText::from(mask.show(text));
            let source = block
                .provenance
                .as_ref()
                .and_then(|it| it.source.as_deref());
            let (label, source, text) = match written.contains(&id) {
                true => (
                    block.name.as_deref().map(as_written),
                    source.map(as_written),
                    as_written(&block.text),
                ),
                false => (
                    field(|it| &it.name),
                    words.source().map(Into::into),
                    words.text().into(),
                ),
            };
            self.file.blocks.push(BlockEntry {
                name: label,
                origin: Some(block.origin),
                opens_message: block.opens_message,
                cause: field(|it| &it.cause),
                tool_call_id: field(|it| &it.tool_call_id),
                line: block.line.filter(|_| !self.file.log.is_empty()),
                tokens: (!stays_exact).then(|| session.tokens(id)),
                source,
                owner: block.provenance.as_ref().and_then(|it| it.owner),
                frozen: Some(frozen),
                ..BlockEntry::new(name, block.role, block.category, &text)
            });
        }
    }

    fn add_calls(&mut self, session: &Analysis) {
        let thread = session.thread();
        let mut sequence = thread.sequences().at(self.calls.start);
        let mut prices = PriceList::new(session.models());
        for index in self.calls.clone() {
            let call = &thread.calls()[index];
            let (mut unchanged, mut rest_before) = (0, Vec::new());
            if index > self.calls.start {
                let changes = &thread.sequences().changes()[index];
                unchanged = changes.first().map_or(sequence.len(), |splice| splice.at);
                // The lesson's reader appends each reply to the sequence.
                rest_before = [&sequence[unchanged..], &thread.calls()[index - 1].reply].concat();
                changes
                    .iter()
                    .for_each(|splice| splice.apply(&mut sequence));
            }
            let follows = call
                .follows
                .and_then(|call| call.checked_sub(self.calls.start));
            let is_cut_off = call.follows.is_some() && follows.is_none();
            let compaction = call.compaction.as_ref().filter(|_| !is_cut_off);
            let model = model_of(session, index);
            let window = call
                .model
                .as_ref()
                .and_then(|own| thread.recorded_windows.get(own));
            self.file
                .recorded_windows
                .extend(model.clone().zip(window.copied()));
            self.file.calls.push(CallEntry {
                reply: self.names(&call.reply),
                compaction: compaction.is_some(),
                // The times may lose their hours, and a cache miss must keep its cause.
                pause: session.cache_misses()[index].map_or(call.pause, |miss| miss.pause),
                reported_tokens: call.reported_tokens(),
                missing: call.missing.clone(),
                frozen: Some(FrozenCall {
                    prompt: call.prompt,
                    fidelity: call.fidelity,
                    follows: follows.map(|index| index as u32 + 1),
                    kind: call.kind,
                    model,
                    reply_reserve: call.reply_reserve,
                    inherited: call.inherited,
                    automatic: compaction.is_some_and(|it| it.automatic),
                    swept: compaction
                        .map(|it| self.names(&it.swept))
                        .unwrap_or_default(),
                    time: match session.mask().privacy() {
                        Privacy::Structure => prices.time_without_hour(call),
                        _ => call.time,
                    },
                    usage: call.usage.and_then(FrozenUsage::of),
                    output_only: call.output_only,
                }),
                ..self.change(unchanged, &rest_before, &sequence)
            });
        }
    }

    /// As removals and additions where the order allows it, and else as the whole sequence.
    /// `rest_before` stood after the `unchanged` first blocks, which need no comparing.
    fn change(&self, unchanged: usize, rest_before: &[BlockId], now: &[BlockId]) -> CallEntry {
        let (mut kept, mut removed) = (unchanged, Vec::new());
        for id in rest_before {
            match now.get(kept) == Some(id) {
                true => kept += 1,
                false => removed.push(*id),
            }
        }
        if removed.len() > kept {
            return CallEntry {
                blocks: Some(self.names(now)),
                ..CallEntry::default()
            };
        }
        CallEntry {
            remove: self.names(&removed),
            add: self.names(&now[kept..]),
            ..CallEntry::default()
        }
    }
}

/// Whether an exact session's masked copy gives the same counts, and so needs no stored ones.
fn stays_exact(session: &Analysis) -> bool {
    let is_unmasked = |(index, block): (usize, &Block)| {
        let words = session.shown().block(BlockId::at(index));
        *words.text() == *block.text
            && words.field(|it| &it.name).as_deref() == block.name.as_deref()
    };
    let mut blocks = session.thread().blocks().iter().enumerate();
    session.is_exact() && blocks.all(is_unmasked)
}

/// The public name of a call's model.
fn model_of(session: &Analysis, call: usize) -> Option<SavedText> {
    let own = session.thread().calls()[call].model.as_deref()?;
    Some(public_name(own, session.shown().model(call)?, session.models()).into())
}

/// A name for `model` that tells no more than `shown`, its masked name, and is counted like it.
fn public_name(model: &str, shown: MaskedText, table: &ModelTable) -> MaskedText {
    if shown == model {
        return shown;
    }
    let family = Family::of(Some(model));
    let in_table = table
        .public_name(model)
        .filter(|name| Family::of(Some(name)) == family);
    in_table.unwrap_or_else(|| family.example().into())
}

/// For each block, whether the calls carry or give it, or a compaction between them swept it away.
fn blocks_used(thread: &Thread, calls: &Range<usize>) -> Vec<bool> {
    let first = thread.sequences().at(calls.start);
    let changes = thread.sequences().changes()[calls.start + 1..calls.end]
        .iter()
        .flatten();
    let replies = thread.calls()[calls.clone()]
        .iter()
        .flat_map(|call| &call.reply);
    let later = thread.calls()[calls.start + 1..calls.end].iter();
    let swept = later
        .flat_map(|call| &call.compaction)
        .flat_map(|it| &it.swept);

    let mut is_used = vec![false; thread.blocks().len()];
    for id in first
        .iter()
        .chain(changes.flat_map(|splice| &splice.insert))
        .chain(replies)
        .chain(swept)
    {
        is_used[id.index()] = true;
    }
    is_used
}

/// Masked names, of which two files never share one.
#[derive(Default)]
struct FileNames {
    by_file: HashMap<String, MaskedText>,
    taken: HashSet<String>,
}

impl FileNames {
    fn of(&mut self, file: &str, mask: &Mask) -> MaskedText {
        let number = self.by_file.len() + 1;
        let name = self
            .by_file
            .entry(file.to_owned())
            .or_insert_with(|| match mask.quote(file) {
                name if name.is_empty() => masked_format!("hidden file {}", number),
                name if self.taken.insert(name.to_string()) => name,
                name => masked_format!("{} ({})", name, number),
            });
        name.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_private_name_gives_way_to_a_public_one_of_its_family() {
        let name = |model| public_name(model, "model 1".into(), &ModelTable::bundled());
        assert_eq!(name("orchard/claude-haiku-4-5"), "claude-haiku-4-5");
        assert_eq!(name("orchard/claude-haiku-9"), "claude-haiku-9");
        for model in [
            "x-claude-3",
            "claude-x-9-9",
            "x-gpt-x",
            "gpt-3-x",
            "x-gemma",
            "x-qwen",
            "x-mistral",
            "x",
        ] {
            assert!(!name(model).contains('x'));
            assert_eq!(Family::of(Some(&name(model))), Family::of(Some(model)));
        }
    }
}
