use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What a block is, whichever role it travels under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    System,
    ToolDefinitions,
    Instructions,
    Memory,
    Skills,
    Environment,
    Reminders,
    Retrieval,
    User,
    Assistant,
    Thinking,
    ToolCalls,
    ToolResults,
    Summary,
    Other,
}

impl Category {
    pub const ALL: [Self; 15] = [
        Self::System,
        Self::ToolDefinitions,
        Self::Instructions,
        Self::Memory,
        Self::Skills,
        Self::Environment,
        Self::Reminders,
        Self::Retrieval,
        Self::User,
        Self::Assistant,
        Self::Thinking,
        Self::ToolCalls,
        Self::ToolResults,
        Self::Summary,
        Self::Other,
    ];

    /// The stable name in JSON output and lesson files.
    pub fn key(self) -> &'static str {
        self.names().0
    }

    /// What one block of this category is called on screen.
    pub fn noun(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::System => ("system", "system prompt"),
            Self::ToolDefinitions => ("tool_definitions", "tool definition"),
            Self::Instructions => ("instructions", "instruction file"),
            Self::Memory => ("memory", "memory"),
            Self::Skills => ("skills", "skill"),
            Self::Environment => ("environment", "environment"),
            Self::Reminders => ("reminders", "reminder"),
            Self::Retrieval => ("retrieval", "retrieved text"),
            Self::User => ("user", "prompt"),
            Self::Assistant => ("assistant", "reply"),
            Self::Thinking => ("thinking", "thinking"),
            Self::ToolCalls => ("tool_calls", "tool call"),
            Self::ToolResults => ("tool_results", "tool result"),
            Self::Summary => ("summary", "summary"),
            Self::Other => ("other", "other"),
        }
    }

    /// The system prompt and the tools: sent with every call, and never evicted.
    pub fn is_fixed(self) -> bool {
        matches!(self, Self::System | Self::ToolDefinitions)
    }

    /// Instruction files, memory and skills.
    pub fn is_guidance(self) -> bool {
        matches!(self, Self::Instructions | Self::Memory | Self::Skills)
    }
}
