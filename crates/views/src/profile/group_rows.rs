//! The table of what was sent most.

use ctxview_core::mask::MaskedText;
use ctxview_core::model::{BlockId, Category, Tokens};
use ctxview_core::text::share;
use ctxview_core::{Analysis, masked_format};
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[derive(EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Grouping {
    File,
    Block,
    Tool,
    /// The MCP server, where a tool's name tells it.
    Server,
    Kind,
    Prompt,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Grouped {
    pub by: Grouping,
    /// The groups, the largest first, and then what is in none. Together they make `sent`.
    pub rows: Vec<GroupRow>,
    pub sent: Tokens,
    /// Sums up the rows that have a `remark`.
    pub facts: Option<MaskedText>,
    /// Names what the log lacks.
    pub unlogged_note: Option<MaskedText>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct GroupRow {
    pub name: MaskedText,
    pub kind: RowKind,
    /// That of the block that was sent most.
    pub category: Option<Category>,
    /// Those that were sent most come first. Empty unless it is a group.
    pub blocks: Vec<BlockId>,
    /// The size of its blocks, each once. Null for what is no block.
    pub tokens: Option<Tokens>,
    /// How many calls carried any of it.
    pub calls: usize,
    /// Negative only for a counting difference.
    pub sent: i64,
    /// How often a file was read, or a tool or a server called.
    pub uses: Option<usize>,
    /// The results of reads that brought what an earlier read had.
    pub read_again: Vec<BlockId>,
    pub never_called: bool,
    /// One of those two, in words.
    pub remark: Option<MaskedText>,
    pub prompt: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RowKind {
    Group,
    /// The groups that have no row of their own.
    Smaller,
    /// The blocks that are in no group.
    Other,
    RoleLabels,
    Unlogged,
    CountingDifference,
}

impl Grouping {
    pub const ALL: [Self; 6] = [
        Self::File,
        Self::Block,
        Self::Tool,
        Self::Server,
        Self::Kind,
        Self::Prompt,
    ];

    pub fn noun(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Block => "block",
            Self::Tool => "tool",
            Self::Server => "MCP server",
            Self::Kind => "kind",
            Self::Prompt => "prompt",
        }
    }
}

impl GroupRow {
    pub fn sent_text(&self, analysis: &Analysis) -> MaskedText {
        let size = Tokens(self.sent.unsigned_abs());
        match self.sent {
            ..0 => masked_format!("≈−{}", size),
            _ => analysis.size(size),
        }
    }

    pub fn share_of(&self, whole: Tokens) -> MaskedText {
        let sign = if self.sent < 0 { "−" } else { "" };
        masked_format!("{}{}", sign, share(Tokens(self.sent.unsigned_abs()), whole))
    }

    pub(super) fn empty(name: MaskedText, kind: RowKind) -> Self {
        Self {
            name,
            kind,
            category: None,
            blocks: Vec::new(),
            tokens: None,
            calls: 0,
            sent: 0,
            uses: None,
            read_again: Vec::new(),
            never_called: false,
            remark: None,
            prompt: None,
        }
    }
}
