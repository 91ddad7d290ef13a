use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;
use ts_rs::TS;

use super::{Category, FileAccess, Keys, Provenance, Tokens};

/// A block's place in its thread's store. It never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct BlockId(pub u32);

impl BlockId {
    pub fn at(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for BlockId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "b{}", self.0 + 1)
    }
}

/// The label that a block travels under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    System,
    Developer,
    User,
    Assistant,
    Tool,
}

impl Role {
    pub fn key(self) -> &'static str {
        self.into()
    }
}

/// Why a block is in the sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// Loaded by the harness before the first call.
    Start,
    Typed,
    Model,
    Tool,
    /// Put in by the harness along the way.
    Injected,
    /// Written by a compaction.
    Compaction,
    /// A fresh copy, attached again after a compaction.
    Reloaded,
}

impl Origin {
    /// The origin that a category has unless the log says otherwise.
    pub fn usual_for(category: Category) -> Self {
        match category {
            Category::User => Self::Typed,
            Category::Assistant | Category::Thinking | Category::ToolCalls => Self::Model,
            Category::ToolResults => Self::Tool,
            Category::Summary => Self::Compaction,
            Category::System | Category::ToolDefinitions => Self::Start,
            _ => Self::Injected,
        }
    }
}

/// How a block's category is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    Recorded,
    Marker,
    Declared,
}

/// What a block carries, where that decides how it is counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    #[default]
    Text,
    /// Width and height in pixels, where the log holds enough of the image to tell.
    Image(Option<(u32, u32)>),
    /// Encrypted reasoning or a binary document, with its size where the provider reported one.
    Opaque(Option<Tokens>),
    /// Encrypted text, with the bytes that the length of its cipher implies. The block's text is at most a summary.
    Sealed(u32),
    /// A PDF of this many pages.
    Pages(u32),
    /// A tool definition that travels in the request but is not shown to the model until loaded.
    Deferred,
}

/// How finely a request asks the model to see an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ImageDetail {
    #[default]
    Auto,
    Low,
    High,
    Original,
}

/// What a block is in Harmony, the chat template of gpt-oss, where its neighbours decide that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HarmonyPart {
    Content,
    /// The model's words before a tool call, which have another channel than an answer.
    Preamble,
    /// The first and the last of a list of tools hold the start and the end of its namespace.
    Definition {
        is_first: bool,
        is_last: bool,
    },
}

/// One piece of a sequence, stored once.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub role: Role,
    pub category: Category,
    pub origin: Origin,
    pub evidence: Evidence,
    pub content: Content,
    pub image_detail: ImageDetail,
    /// Only what was sent, never a placeholder of ours.
    pub text: Arc<str>,
    /// A file's path, a tool's name or a short title.
    pub name: Option<String>,
    /// What a tool call, and so its result, is about: a path, a command, a pattern.
    pub subject: Option<String>,
    /// What made the harness inject it.
    pub cause: Option<String>,
    pub tool_call_id: Option<String>,
    /// Set on a tool call that reads, searches or changes files.
    pub file_access: Option<Box<FileAccess>>,
    /// Set on a tool call and its result when the file is an instruction, memory or skill file.
    pub mark: Option<Category>,
    /// Lists the skills that can be loaded, and is no skill's body.
    pub is_skill_list: bool,
    /// Set on the placeholder or shortened copy that the harness sent after clearing that block.
    pub replaces: Option<BlockId>,
    /// Starts a message even after a block of the same role.
    pub opens_message: bool,
    /// Set where the thread is counted by that template, and not by its family's estimates.
    pub harmony: Option<HarmonyPart>,
    /// The log line that holds it.
    pub line: Option<u32>,
    /// A count that was stored with the block, and so replaces ours.
    pub stored_tokens: Option<Tokens>,
    pub keys: Option<Box<Keys>>,
    pub provenance: Option<Box<Provenance>>,
}

impl Block {
    pub fn new(role: Role, category: Category, text: impl Into<Arc<str>>) -> Self {
        Self {
            role,
            category,
            origin: Origin::usual_for(category),
            evidence: Evidence::Recorded,
            content: Content::Text,
            image_detail: ImageDetail::Auto,
            text: text.into(),
            name: None,
            subject: None,
            cause: None,
            tool_call_id: None,
            file_access: None,
            mark: None,
            is_skill_list: false,
            replaces: None,
            opens_message: false,
            harmony: None,
            line: None,
            stored_tokens: None,
            keys: None,
            provenance: None,
        }
    }

    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Whether a role label stands between `previous` and this block.
    pub fn starts_message_after(&self, previous: Option<&Block>) -> bool {
        self.opens_message || previous.is_none_or(|previous| previous.role != self.role)
    }
}
