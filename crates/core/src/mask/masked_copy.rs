//! A thread's masked copy.

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;

use super::stand_ins::StandIns;
use super::{Mask, Privacy};
use crate::model::{
    Block, BlockId, Call, Category, Content, FileAccess, Form, Lesson, Provenance, Thread,
};

/// A masked copy of a thread, with the same block ids, calls and sequences. It is for words only:
/// every count comes from the original.
#[derive(Debug, Default)]
pub struct MaskedCopy {
    thread: Thread,
    masker: Masker,
    /// How many of its blocks, from the first, still mirror the original's.
    current_blocks: usize,
}

impl MaskedCopy {
    pub fn of(thread: &Thread, mask: &Mask) -> Self {
        let mut copy = Self::default();
        copy.update(thread, mask);
        copy
    }

    /// Catches up with `thread`. Only new blocks are masked, unless the mask has changed.
    pub fn update(&mut self, thread: &Thread, mask: &Mask) {
        if self.masker.mask != *mask {
            self.masker = Masker {
                mask: mask.clone(),
                stand_ins: StandIns::default(),
            };
            self.current_blocks = 0;
        }
        self.keep_first(thread.blocks().len());
        self.masker
            .thread(&mut self.thread, thread, self.current_blocks);
        self.current_blocks = thread.blocks().len();
    }

    /// Invalidates the masked blocks from this one on.
    pub fn keep_first(&mut self, unchanged_blocks: usize) {
        self.current_blocks = self.current_blocks.min(unchanged_blocks);
    }

    pub fn mask(&self) -> &Mask {
        &self.masker.mask
    }

    /// This copy under a second mask as well.
    pub fn masked_again(&self, mask: &Mask) -> Self {
        Self::of(&self.thread, mask)
    }

    pub(crate) fn thread(&self) -> &Thread {
        &self.thread
    }
}

/// Masks each part of a thread. No struct is matched with `..`, so a new field cannot slip through.
#[derive(Debug, Default)]
struct Masker {
    mask: Mask,
    stand_ins: StandIns,
}

impl Masker {
    /// Makes `copy` a masked copy of `original`. Its first `kept` blocks are masked already.
    fn thread(&mut self, copy: &mut Thread, original: &Thread, kept: usize) {
        let Thread {
            title,
            project,
            is_sub_agent,
            recorded_windows,
            lesson,
            warnings: _,
            blocks,
            families,
            calls,
            sequences,
            requests,
            tool_calls,
            unsent,
        } = original;
        Arc::make_mut(&mut copy.blocks).truncate(kept);
        Arc::make_mut(&mut copy.blocks).extend(self.blocks(&blocks[kept..]));
        copy.unsent = self.blocks(unsent);
        copy.families.clone_from(families);
        // Earlier calls may have been revised, so all are copied.
        copy.calls = Arc::new(calls.iter().map(|call| self.call(call)).collect());
        copy.sequences.clone_from(sequences);
        copy.requests.clone_from(requests);
        let masked_id = |id: &BlockId| Some((copy.block(*id).tool_call_id.clone()?, *id));
        copy.tool_calls = Arc::new(tool_calls.values().filter_map(masked_id).collect());
        copy.title = title
            .as_deref()
            .map(|title| self.name(title, |_| "Session".into()));
        copy.project = project
            .as_deref()
            .map(|path| self.name(path, |stand_ins| stand_ins.folder(path)));
        copy.is_sub_agent = *is_sub_agent;
        copy.recorded_windows = recorded_windows
            .iter()
            .map(|(model, window)| (self.model(model), *window))
            .collect();
        copy.lesson = lesson.as_ref().map(|lesson| self.lesson(lesson));
    }

    fn model(&mut self, model: &str) -> String {
        self.name(model, |stand_ins| stand_ins.model(model))
    }

    fn blocks(&mut self, blocks: &[Block]) -> Vec<Block> {
        let texts: Vec<_> = blocks.par_iter().map(|block| self.text(block)).collect();
        let blocks = blocks.iter().zip(texts);
        blocks
            .map(|(block, text)| self.block(block, text))
            .collect()
    }

    fn call(&mut self, call: &Call) -> Call {
        let Call {
            model,
            response_id,
            form: None | Some(Form { bytes: _, parts: _ }),
            prompt: _,
            kind: _,
            line: _,
            time: _,
            pause: _,
            usage: _,
            output_only: _,
            reply_reserve: _,
            inherited: _,
            follows: _,
            compaction: _,
            fidelity: _,
            missing: _,
            reply: _,
        } = call;
        Call {
            model: model.as_deref().map(|model| self.model(model)),
            response_id: response_id.as_deref().map(|id| self.id("response", id)),
            ..call.clone()
        }
    }

    fn lesson(&mut self, lesson: &Lesson) -> Lesson {
        let Lesson {
            description,
            name,
            window,
            unsent_files,
            log,
            delegation: _,
            simulates_usage: _,
            id: _,
            file: _,
        } = lesson;
        Lesson {
            description: self.optional_words(description),
            name: self.optional_words(name),
            window: *window,
            unsent_files: unsent_files
                .iter()
                .map(|path| self.name(path, |stand_ins| stand_ins.file(path)))
                .collect(),
            log: log
                .iter()
                .map(|line| self.mask.prose(line).into_owned())
                .collect(),
            ..Lesson::default()
        }
    }

    /// A text with nothing to hide is shared with the original.
    fn text(&self, block: &Block) -> Arc<str> {
        if self.mask.privacy != Privacy::Full && matches!(block.content, Content::Image(_)) {
            return Arc::default();
        }
        match self.mask.prose(&block.text) {
            Cow::Borrowed(text) if text.len() == block.text.len() => block.text.clone(),
            masked => masked.into(),
        }
    }

    fn block(&mut self, block: &Block, text: Arc<str>) -> Block {
        let Block {
            text: _,
            name,
            subject,
            cause,
            tool_call_id,
            file_access,
            category,
            role: _,
            origin: _,
            evidence: _,
            content: _,
            mark: _,
            replaces: _,
            is_skill_list: _,
            opens_message: _,
            harmony: _,
            line: _,
            image_detail: _,
            stored_tokens: _,
            keys: _,
            provenance,
        } = block;
        Block {
            text,
            name: name.as_deref().map(|name| self.block_name(*category, name)),
            subject: subject.as_deref().map(|subject| self.subject(subject)),
            cause: self.optional_words(cause),
            tool_call_id: tool_call_id.as_deref().map(|id| self.id("id", id)),
            file_access: file_access
                .as_deref()
                .map(|access| self.file_access(access)),
            // Keys name files, and a masked copy is never simulated.
            keys: None,
            provenance: provenance.as_deref().map(|Provenance { source, owner }| {
                Box::new(Provenance {
                    source: self.optional_words(source),
                    owner: *owner,
                })
            }),
            ..*block
        }
    }

    fn file_access(&mut self, access: &FileAccess) -> Box<FileAccess> {
        let FileAccess {
            files,
            action: _,
            lines_from_top: _,
        } = access;
        let masked = |path: &String| self.name(path, |stand_ins| stand_ins.file(path));
        Box::new(FileAccess {
            files: files.iter().map(masked).collect(),
            ..*access
        })
    }

    fn block_name(&mut self, category: Category, name: &str) -> String {
        self.name(name, |stand_ins| match category {
            Category::ToolDefinitions | Category::ToolCalls | Category::ToolResults => {
                stand_ins.tool(name)
            }
            _ if name.eq_ignore_ascii_case(category.noun()) => name.to_owned(),
            _ if is_path(name) || (category.is_guidance() && name.ends_with(".md")) => {
                stand_ins.file(name)
            }
            _ => stand_ins.numbered(category.noun(), name),
        })
    }

    fn subject(&mut self, subject: &str) -> String {
        self.name(subject, |stand_ins| {
            if is_path(subject) {
                stand_ins.file(subject)
            } else {
                stand_ins.numbered("request", subject)
            }
        })
    }

    /// Two ids never become one, so calls and results still pair up.
    fn id(&mut self, noun: &'static str, id: &str) -> String {
        if self.mask.allows_id(id) {
            id.to_owned()
        } else {
            self.stand_ins.numbered(noun, id)
        }
    }

    /// Optional words, which `Structure` drops.
    fn optional_words(&self, words: &Option<String>) -> Option<String> {
        let words = words.as_deref()?;
        (self.mask.privacy != Privacy::Structure).then(|| self.mask.text(words).into_owned())
    }

    fn name(&mut self, name: &str, stand_in: impl FnOnce(&mut StandIns) -> String) -> String {
        match self.mask.privacy {
            Privacy::Structure => stand_in(&mut self.stand_ins),
            Privacy::Full | Privacy::Masked => self.mask.text(name).into_owned(),
        }
    }
}

fn is_path(name: &str) -> bool {
    name.contains(['/', '\\', '.']) && !name.contains([' ', '*', '|']) && !name.contains("://")
}
