//! Masks each part of a thread. No struct is matched with `..`, so a new field cannot slip through.

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;

use super::stand_ins::StandIns;
use super::{Mask, Privacy};
use crate::model::{Block, Call, Category, Content, FileAccess, Form, Lesson, Provenance};

#[derive(Debug, Default)]
pub(crate) struct Censor {
    pub(super) mask: Mask,
    stand_ins: StandIns,
}

impl Censor {
    pub(super) fn new(mask: Mask) -> Self {
        Self {
            mask,
            stand_ins: StandIns::default(),
        }
    }

    pub fn title(&mut self, title: &str) -> String {
        self.name(title, |_| "Session".into())
    }

    pub fn folder(&mut self, path: &str) -> String {
        self.name(path, |stand_ins| stand_ins.folder(path))
    }

    pub fn model(&mut self, model: &str) -> String {
        self.name(model, |stand_ins| stand_ins.model(model))
    }

    pub fn blocks(&mut self, blocks: &[Block]) -> Vec<Block> {
        let texts: Vec<_> = blocks.par_iter().map(|block| self.text(block)).collect();
        let blocks = blocks.iter().zip(texts);
        blocks
            .map(|(block, text)| self.block(block, text))
            .collect()
    }

    pub fn call(&mut self, call: &Call) -> Call {
        let Call {
            model,
            response_id,
            form: None | Some(Form { bytes: _, parts: _ }),
            prompt: _,
            kind: _,
            line: _,
            time: _,
            usage: _,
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

    pub fn lesson(&mut self, lesson: &Lesson) -> Lesson {
        let Lesson {
            description,
            name,
            is_sub_agent,
            window,
            unsent_files,
            log,
            id: _,
            file: _,
        } = lesson;
        Lesson {
            description: self.remark(description),
            name: self.remark(name),
            is_sub_agent: *is_sub_agent,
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
            line: _,
            stored_tokens: _,
            keys: _,
            provenance,
        } = block;
        Block {
            text,
            name: name.as_deref().map(|name| self.block_name(*category, name)),
            subject: subject.as_deref().map(|subject| self.subject(subject)),
            cause: self.remark(cause),
            tool_call_id: tool_call_id.as_deref().map(|id| self.id("id", id)),
            file_access: file_access
                .as_deref()
                .map(|access| self.file_access(access)),
            // They name files, and a twin is never simulated.
            keys: None,
            provenance: provenance.as_deref().map(|Provenance { source, owner }| {
                Box::new(Provenance {
                    source: self.remark(source),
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

    /// Words that can be done without.
    fn remark(&self, words: &Option<String>) -> Option<String> {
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
