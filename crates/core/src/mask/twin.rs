//! A thread's masked twin, and the words that views take from it.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Censor, Mask, MaskedText};
use crate::model::{Block, BlockId, Thread};
use crate::paths::short_path;

/// A masked copy of a thread, with the same block ids, calls and sequences. It is for words only:
/// every count comes from the original.
#[derive(Debug, Default)]
pub struct Twin {
    thread: Thread,
    censor: Censor,
    /// How many of its blocks, from the first, still mirror the original's.
    current_blocks: usize,
}

impl Twin {
    pub fn of(thread: &Thread, mask: &Mask) -> Self {
        let mut twin = Self::default();
        twin.update(thread, mask);
        twin
    }

    /// Catches up with `thread`. Only new blocks are masked, unless the mask has changed.
    pub fn update(&mut self, thread: &Thread, mask: &Mask) {
        if self.censor.mask != *mask {
            self.censor = Censor::new(mask.clone());
            self.current_blocks = 0;
        }
        self.keep_first(thread.blocks().len());
        mirror(
            &mut self.thread,
            thread,
            self.current_blocks,
            &mut self.censor,
        );
        self.current_blocks = thread.blocks().len();
    }

    /// Invalidates the masked blocks from this one on.
    pub fn keep_first(&mut self, unchanged_blocks: usize) {
        self.current_blocks = self.current_blocks.min(unchanged_blocks);
    }

    pub fn mask(&self) -> &Mask {
        &self.censor.mask
    }

    /// For writing a masked file. Views take their words from a [`MaskedThread`].
    pub fn thread(&self) -> &Thread {
        &self.thread
    }
}

/// Makes `twin` a masked copy of `original`. Its first `kept` blocks are masked already.
fn mirror(twin: &mut Thread, original: &Thread, kept: usize, censor: &mut Censor) {
    let Thread {
        title,
        project,
        recorded_windows,
        lesson,
        blocks,
        families,
        calls,
        sequences,
        tool_calls,
        unsent,
    } = original;
    Arc::make_mut(&mut twin.blocks).truncate(kept);
    Arc::make_mut(&mut twin.blocks).extend(censor.blocks(&blocks[kept..]));
    twin.unsent = censor.blocks(unsent);
    twin.families.clone_from(families);
    // Earlier calls may have been revised, so all are copied.
    twin.calls = Arc::new(calls.iter().map(|call| censor.call(call)).collect());
    twin.sequences.clone_from(sequences);
    let masked_id = |id: &BlockId| Some((twin.block(*id).tool_call_id.clone()?, *id));
    twin.tool_calls = Arc::new(tool_calls.values().filter_map(masked_id).collect());
    twin.title = title.as_deref().map(|title| censor.title(title));
    twin.project = project.as_deref().map(|path| censor.folder(path));
    twin.recorded_windows = recorded_windows
        .iter()
        .map(|(model, window)| (censor.model(model), *window))
        .collect();
    twin.lesson = lesson.as_ref().map(|lesson| censor.lesson(lesson));
}

/// The words of a twin.
#[derive(Clone, Copy)]
pub struct MaskedThread<'a>(pub(crate) &'a Thread);

impl<'a> MaskedThread<'a> {
    pub fn title(self) -> Option<MaskedText> {
        masked(&self.0.title)
    }

    /// What a lesson calls the session, or else its title.
    pub fn name(self) -> Option<MaskedText> {
        let lesson = self.0.lesson.as_ref();
        lesson.and_then(|it| masked(&it.name)).or(self.title())
    }

    pub fn project(self) -> Option<MaskedText> {
        masked(&self.0.project)
    }

    pub fn model(self, call: usize) -> Option<MaskedText> {
        masked(&self.0.calls()[call].model)
    }

    pub fn response_id(self, call: usize) -> Option<MaskedText> {
        masked(&self.0.calls()[call].response_id)
    }

    /// The instruction files that a lesson's project has and no call carries.
    pub fn unsent_files(self) -> impl Iterator<Item = MaskedText> {
        let paths = self.0.lesson.iter().flat_map(|it| &it.unsent_files);
        paths.map(|path| MaskedText::new(path.as_str()))
    }

    /// Panics unless the thread has a stored or an unsent block with this id.
    pub fn block(self, id: BlockId) -> MaskedBlock<'a> {
        MaskedBlock {
            block: self.0.stored_or_unsent(id).expect("the block exists"),
            project: self.0.project.as_deref(),
        }
    }
}

/// The words of one block of a twin. Its methods take plain functions, which cannot capture
/// unmasked text.
#[derive(Clone, Copy)]
pub struct MaskedBlock<'a> {
    block: &'a Block,
    project: Option<&'a str>,
}

impl MaskedBlock<'_> {
    pub fn text(self) -> MaskedText {
        MaskedText::new(self.block.text.clone())
    }

    /// The text as `decode` reads it. A text that needs no decoding is not copied.
    pub fn decoded(self, decode: fn(&Block) -> Cow<str>) -> MaskedText {
        match decode(self.block) {
            Cow::Borrowed(text) if std::ptr::eq(text, &*self.block.text) => self.text(),
            decoded => MaskedText::new(decoded),
        }
    }

    /// One of the block's short texts, such as its name.
    pub fn field(self, pick: fn(&Block) -> &Option<String>) -> Option<MaskedText> {
        masked(pick(self.block))
    }

    pub fn describe(self, describe: fn(&Block) -> String) -> MaskedText {
        MaskedText::new(describe(self.block))
    }

    /// The name, spelled from the project's folder or the home folder.
    pub fn name_as_path(self) -> Option<MaskedText> {
        let path = short_path(self.block.name.as_deref()?, self.project);
        Some(MaskedText::new(path))
    }
}

fn masked(words: &Option<String>) -> Option<MaskedText> {
    words.as_deref().map(MaskedText::new)
}
