//! The words that views take from a thread's masked copy.

use std::borrow::Cow;

use super::MaskedText;
use crate::count::text_as_seen;
use crate::model::{Block, BlockId, Family, Lesson, Thread};
use crate::paths::short_path;

/// A masked copy that hands out only masked text.
#[derive(Clone, Copy)]
pub struct MaskedThread<'a>(pub(crate) &'a Thread);

impl<'a> MaskedThread<'a> {
    pub fn title(self) -> Option<MaskedText> {
        masked(&self.0.title)
    }

    /// What a lesson calls the session, or else its title.
    pub fn name(self) -> Option<MaskedText> {
        self.lesson_field(|lesson| &lesson.name).or(self.title())
    }

    pub fn lesson_field(self, pick: fn(&Lesson) -> &Option<String>) -> Option<MaskedText> {
        masked(pick(self.0.lesson.as_ref()?))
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

    /// Empty unless the thread is a lesson's.
    pub fn lesson_list(self, pick: fn(&Lesson) -> &[String]) -> impl Iterator<Item = MaskedText> {
        let texts = self.0.lesson.iter().flat_map(pick);
        texts.map(|text| MaskedText::new(text.as_str()))
    }

    /// Panics unless the thread has a stored or an unsent block with this id.
    pub fn block(self, id: BlockId) -> MaskedBlock<'a> {
        MaskedBlock {
            block: self.0.stored_or_unsent(id).expect("the block exists"),
            project: self.0.project.as_deref(),
        }
    }
}

/// The words of one block of a masked copy. Its methods take plain functions, which cannot capture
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
        self.shared_or_new(decode(self.block))
    }

    /// The text as a model of this family gets it.
    pub fn text_as_seen(self, family: Family) -> MaskedText {
        self.shared_or_new(text_as_seen(self.block, family))
    }

    fn shared_or_new(self, text: Cow<str>) -> MaskedText {
        match text {
            Cow::Borrowed(text) if std::ptr::eq(text, &*self.block.text) => self.text(),
            decoded => MaskedText::new(decoded),
        }
    }

    /// One of the block's short texts, such as its name.
    pub fn field(self, pick: fn(&Block) -> &Option<String>) -> Option<MaskedText> {
        masked(pick(self.block))
    }

    pub fn source(self) -> Option<MaskedText> {
        masked(&self.block.provenance.as_ref()?.source)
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
