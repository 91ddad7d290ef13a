use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{BlockId, Category, Form, Tokens};

/// One request to the model. Its blocks are in the thread's [`Sequences`](super::Sequences).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Call {
    /// The person's prompt that led to it, from 1.
    pub prompt: u32,
    pub kind: CallKind,
    pub model: Option<String>,
    pub response_id: Option<String>,
    pub line: Option<u32>,
    /// When the log recorded the call, in seconds since 1970.
    pub time: Option<i64>,
    /// The seconds since the call that this one follows, in a lesson, whose times do not tell.
    pub pause: Option<u32>,
    pub usage: Option<Usage>,
    /// The reply's size, from a log that records nothing else of the usage.
    pub output_only: Option<Tokens>,
    /// The room that the request kept for the reply, where it is recorded.
    pub reply_reserve: Option<Tokens>,
    /// Copied from another thread by a fork.
    pub inherited: bool,
    /// The index of the call that this one continues: the previous main one, unless the session was rewound.
    pub follows: Option<usize>,
    /// Set when the harness compacted the history between the call that this one follows and this one.
    pub compaction: Option<Compaction>,
    pub fidelity: Fidelity,
    /// What the provider received and the log does not hold.
    pub missing: Vec<Missing>,
    pub reply: Vec<BlockId>,
    /// The request body's measure, where the body itself was captured.
    pub form: Option<Form>,
}

impl Call {
    /// The provider's count of this request's input, cached tokens included once.
    pub fn reported_tokens(&self) -> Option<Tokens> {
        let usage = self.usage.filter(|usage| !usage.is_sum)?;
        Some(usage.input)
    }

    /// The provider's count of the reply, reasoning included.
    pub fn reported_output(&self) -> Option<Tokens> {
        self.usage
            .and_then(|usage| usage.output)
            .or(self.output_only)
    }

    /// Whether the request may have held more of `category` than the log does, so that 0 is not known.
    pub fn may_lack(&self, category: Category) -> bool {
        self.missing.iter().any(|part| part.may_hold(category))
    }

    /// How much of this request's input the provider says that its cache served.
    pub fn reported_cache_read(&self) -> Option<Tokens> {
        self.usage.filter(|usage| !usage.is_sum)?.cache_read
    }
}

/// What the provider counted for a call. `None` means "not recorded", which differs from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    /// The whole input, cache reads and writes included.
    pub input: Tokens,
    pub cache_read: Option<Tokens>,
    /// All that was written to the cache, `cache_write_1h` included.
    pub cache_write: Option<Tokens>,
    /// What was written to the cache for an hour, which costs more.
    pub cache_write_1h: Option<Tokens>,
    /// The whole output, `reasoning` included.
    pub output: Option<Tokens>,
    pub reasoning: Option<Tokens>,
    /// In US dollars, as the harness recorded it.
    pub cost: Option<f64>,
    /// The log adds up several requests here, so `input` was billed but is the size of none.
    pub is_sum: bool,
    pub earlier_passes: Passes,
    /// Why the cache did not serve the prefix, where the provider says so.
    pub miss_cause: Option<CacheMissCause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CacheMissCause {
    /// The pause before the call was longer than the cache's life.
    Expired,
    ModelChanged,
    ToolsChanged,
    SystemChanged,
    MessagesChanged,
    /// The part that the log lacks changed its size.
    UnloggedChanged,
    /// The call before was too short to be cached.
    TooShort,
    /// More blocks came at once than the provider looks back over.
    ManyBlocks,
    Unexplained,
}

/// The input of the server's passes before its last, as with its own tools. It is billed, and is no
/// part of the call's size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Passes {
    /// Cache reads and writes included.
    pub input: Tokens,
    pub cache_read: Tokens,
    pub cache_write: Tokens,
}

impl Usage {
    /// The usage of a call of which only the input is known.
    pub fn of_input(input: Tokens) -> Self {
        Self {
            input,
            ..Self::default()
        }
    }

    /// All that was billed, as if it were one pass.
    pub fn with_earlier_passes(self) -> Self {
        let passes = self.earlier_passes;
        let plus = |own: Option<Tokens>, more: Tokens| match more {
            Tokens::ZERO => own,
            _ => Some(own.unwrap_or_default() + more),
        };
        Self {
            input: self.input + passes.input,
            cache_read: plus(self.cache_read, passes.cache_read),
            cache_write: plus(self.cache_write, passes.cache_write),
            earlier_passes: Passes::default(),
            ..self
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Compaction {
    /// The harness did it by itself, because the window was nearly full.
    pub automatic: bool,
    /// Blocks that arrived after the last reply and were compacted before any call carried them.
    pub swept: Vec<BlockId>,
}

/// Only main calls are part of the conversation: no later call follows one of the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CallKind {
    #[default]
    Main,
    /// The request for a summary.
    Compaction,
    /// Any other request beside the conversation, such as for a title.
    Side,
}

/// How a call's sequence is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Fidelity {
    /// The log holds the request itself.
    Exact,
    /// Put together from the log's records by the harness's known rules.
    #[default]
    Rebuilt,
    /// Written by a lesson's author.
    Authored,
    /// A text by itself, which was never sent. It has no role label, and no window unless one is declared.
    Text,
}

/// A part of a request that a log is known to leave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Missing {
    SystemPrompt,
    ToolDefinitions,
    InstructionFiles,
    Memory,
    SkillList,
    Environment,
    Reminders,
    /// Dialogue from before the log starts, or that only the server holds.
    EarlierMessages,
    ToolResults,
    /// What the provider's own tools add on its side: their definitions, and what they found.
    HostedTools,
    /// Whatever a damaged line held, or a part that ctxview does not understand.
    UnreadParts,
}

impl Missing {
    /// Whether this part can hold blocks of `category`.
    pub fn may_hold(self, category: Category) -> bool {
        match self {
            Self::SystemPrompt => category == Category::System,
            Self::ToolDefinitions => category == Category::ToolDefinitions,
            Self::InstructionFiles => category == Category::Instructions,
            Self::Memory => category == Category::Memory,
            Self::SkillList => category == Category::Skills,
            Self::Environment => category == Category::Environment,
            Self::Reminders => category == Category::Reminders,
            Self::EarlierMessages => !category.is_fixed(),
            Self::UnreadParts => true,
            Self::ToolResults => category == Category::ToolResults,
            Self::HostedTools => {
                matches!(category, Category::ToolDefinitions | Category::ToolResults)
            }
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::SystemPrompt => "system prompt",
            Self::ToolDefinitions => "tool definitions",
            Self::InstructionFiles => "instruction files",
            Self::Memory => "memory",
            Self::SkillList => "skill list",
            Self::Environment => "environment",
            Self::Reminders => "reminders",
            Self::EarlierMessages => "earlier messages",
            Self::ToolResults => "tool results",
            Self::HostedTools => "text of the provider’s own tools",
            Self::UnreadParts => "parts that could not be read",
        }
    }
}
