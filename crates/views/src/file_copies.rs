//! The blocks that hold a file, and how each got into the window.

use std::collections::HashMap;

use ctxview_core::Analysis;
use ctxview_core::mask::MaskedText;
use ctxview_core::model::{Block, BlockId, Category, Content, Origin, Role, Tokens};
use ctxview_core::paths::short_path;
use ctxview_core::presence::Presence;
use serde::Serialize;
use ts_rs::TS;

use crate::file_text::FileText;
use crate::helpers::{LONGEST_NAME, answered_calls, numbered};
use crate::label;

const SKILL_FILE: &str = "SKILL.md";

/// One copy of an instruction, memory or skill file, and how it got into the window.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct LoadedFile {
    pub block: BlockId,
    /// Instructions, memory or skills, even where the block is a tool result.
    pub category: Category,
    pub role: Role,
    pub tokens: Tokens,
    /// The first call that carries it.
    pub call: usize,
    pub reason: LoadReason,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum LoadReason {
    Start,
    /// A tool call read it, or made the harness attach it. `label` is the tool with its subject.
    ToolCall {
        block: BlockId,
        name: MaskedText,
        label: MaskedText,
    },
    /// Attached again after a compaction.
    Reattached,
    /// Put in along the way for any other reason.
    Injected {
        cause: Option<MaskedText>,
    },
}

#[derive(Clone)]
pub(crate) struct FileCopy {
    pub block: BlockId,
    /// Instructions, memory or skills; tool results for any other file.
    pub category: Category,
    /// From the unmasked thread, so for matching only. It may be a title, such as "Skill list".
    pub key: String,
    pub first_call: usize,
}

impl FileCopy {
    pub fn file_name(&self) -> &str {
        self.key.rsplit('/').next().unwrap_or_default()
    }

    /// Several different files may go by one title, but not by one path.
    pub fn has_path(&self) -> bool {
        self.key.contains(['.', '/'])
    }
}

pub(crate) struct Copies<'a> {
    analysis: &'a Analysis,
    pub presence: &'a Presence,
    answered: HashMap<BlockId, BlockId>,
}

impl<'a> Copies<'a> {
    pub fn of(analysis: &'a Analysis) -> Self {
        Self {
            analysis,
            presence: analysis.presence(),
            answered: answered_calls(numbered(analysis.thread())),
        }
    }

    /// Every instruction, memory and skill file that some call carries, oldest first.
    pub fn guidance(&self) -> Vec<FileCopy> {
        let may_hold = |block: &Block| {
            let names_skill = |subject: &String| subject.ends_with(SKILL_FILE);
            block.category.is_guidance()
                || block.mark.is_some()
                || block.subject.as_ref().is_some_and(names_skill)
        };
        let blocks = numbered(self.analysis.thread()).filter(|(_, block)| may_hold(block));
        let mut copies: Vec<_> = blocks.filter_map(|(id, _)| self.in_block(id)).collect();
        copies.retain(|copy| copy.category.is_guidance());
        copies.sort_by_key(|copy| copy.first_call);
        copies
    }

    /// The whole file that a block holds, if it holds one and is ever sent.
    pub fn in_block(&self, id: BlockId) -> Option<FileCopy> {
        let thread = self.analysis.thread();
        let block = thread.block(id);
        let (category, key) = match block.category {
            _ if block.replaces.is_some() || block.content != Content::Text => return None,
            Category::ToolResults => self.in_result(id)?,
            category if category.is_guidance() => {
                let name = block.name.as_deref().unwrap_or(category.noun());
                (category, short_path(name, thread.project.as_deref()))
            }
            _ => return None,
        };
        Some(FileCopy {
            block: id,
            category,
            key,
            first_call: self.presence.first_call(id)?,
        })
    }

    fn in_result(&self, id: BlockId) -> Option<(Category, String)> {
        let thread = self.analysis.thread();
        let (result, call) = (thread.block(id), thread.block(*self.answered.get(&id)?));
        let Some(path) = file_read_by(call) else {
            let tool = call.name.as_deref()?;
            let loads_skill = call.mark == Some(Category::Skills) && is_skill_tool(call);
            let skill = call.subject.as_deref().unwrap_or(tool);
            return loads_skill.then(|| (Category::Skills, skill.to_owned()));
        };
        let category = call
            .mark
            .or(path.ends_with(SKILL_FILE).then_some(Category::Skills));
        is_whole(call, &FileText::of(result))
            .then(|| (category.unwrap_or(Category::ToolResults), path.to_owned()))
    }

    /// The copy's path or title, fit to be shown.
    pub fn shown_path(&self, copy: &FileCopy) -> MaskedText {
        let shown = self.analysis.shown();
        let is_result = self.analysis.thread().block(copy.block).category == Category::ToolResults;
        let call = self.answered.get(&copy.block).filter(|_| is_result);
        let read = |call: &Block| {
            file_read_by(call)
                .or(call.subject.as_deref())
                .unwrap_or_default()
                .to_owned()
        };
        let name = || shown.block(copy.block).name_as_path();
        let path = call
            .map(|call| shown.block(*call).describe(read))
            .filter(|path| !path.is_empty())
            .or_else(name)
            .unwrap_or(copy.category.noun().into());
        path.excerpt(LONGEST_NAME)
    }

    pub fn loaded(&self, copy: &FileCopy) -> LoadedFile {
        LoadedFile {
            block: copy.block,
            category: copy.category,
            role: self.analysis.thread().block(copy.block).role,
            tokens: self.analysis.tokens(copy.block),
            call: copy.first_call,
            reason: self.reason(copy),
        }
    }

    fn reason(&self, copy: &FileCopy) -> LoadReason {
        let (thread, shown) = (self.analysis.thread(), self.analysis.shown());
        let block = thread.block(copy.block);
        let short = |text: Option<MaskedText>| text.unwrap_or_default().excerpt(LONGEST_NAME);
        match (block.origin, self.causing_call(copy)) {
            (Origin::Reloaded, _) => LoadReason::Reattached,
            (Origin::Start, _) => LoadReason::Start,
            (_, Some(call)) => LoadReason::ToolCall {
                block: call,
                name: short(shown.block(call).field(|call| &call.name)),
                label: label(self.analysis, call),
            },
            _ if copy.first_call == 0 && block.cause.is_none() => LoadReason::Start,
            _ => {
                let cause = short(shown.block(copy.block).field(|block| &block.cause));
                LoadReason::Injected {
                    cause: Some(cause).filter(|cause| !cause.is_empty()),
                }
            }
        }
    }

    /// The tool call that brought the file in. Without a shared id, that is the call in the last reply which
    /// the file's cause names, or which worked in the file's folder.
    fn causing_call(&self, copy: &FileCopy) -> Option<BlockId> {
        if let Some(call) = self.answered.get(&copy.block) {
            return Some(*call);
        }
        let thread = self.analysis.thread();
        let reply = &thread.calls()[thread.calls()[copy.first_call].follows?].reply;
        let find = |fits: &dyn Fn(&Block) -> bool| {
            let fits = |block: &Block| block.category == Category::ToolCalls && fits(block);
            reply.iter().copied().find(|id| fits(thread.block(*id)))
        };
        let about =
            |fits: &dyn Fn(&str) -> bool| find(&|call| call.subject.as_deref().is_some_and(fits));
        let cause = thread
            .block(copy.block)
            .cause
            .as_deref()
            .unwrap_or_default();
        let folder = &copy.key[..copy.key.len() - copy.file_name().len()];
        about(&|subject| cause.contains(subject))
            .or_else(|| about(&|subject| !folder.is_empty() && subject.contains(folder)))
            .or_else(|| find(&|call| copy.category == Category::Skills && is_skill_tool(call)))
    }
}

fn is_skill_tool(call: &Block) -> bool {
    let name = call.name.as_deref().unwrap_or_default();
    name.to_ascii_lowercase().contains("skill")
}

fn file_read_by(call: &Block) -> Option<&str> {
    call.file_access.as_ref()?.file_read()
}

/// Whether `result` is all of the file. Asking for the first 200 lines of 50 gets all of it too.
fn is_whole(call: &Block, result: &FileText) -> bool {
    let asked = call
        .file_access
        .as_ref()
        .and_then(|access| access.lines_from_top);
    let is_cut = result.is_notice() || result.is_partial();
    !is_cut && asked.is_some_and(|lines| (result.length() as u64) < lines)
}

/// Blocks that arrive together under one title are different files.
pub(crate) fn by_file(copies: Vec<FileCopy>) -> Vec<Vec<FileCopy>> {
    let mut files: Vec<Vec<FileCopy>> = Vec::new();
    let (mut places, mut arrivals) = (HashMap::new(), HashMap::new());
    for copy in copies {
        let namesakes = arrivals
            .entry((copy.key.clone(), copy.first_call))
            .or_insert(0);
        *namesakes += usize::from(!copy.has_path());
        let place = *places
            .entry((copy.key.clone(), *namesakes))
            .or_insert_with(|| {
                files.push(Vec::new());
                files.len() - 1
            });
        files[place].push(copy);
    }
    files
}
