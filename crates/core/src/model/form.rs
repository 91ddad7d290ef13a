use serde::Serialize;
use ts_rs::TS;

/// What a part of a request is by its captured form alone. An instruction file that travels as user
/// text is `User` here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FormClass {
    System,
    User,
    Assistant,
    ToolDefinitions,
    ToolCalls,
    ToolResults,
    Other,
    /// Keys, punctuation and options: every byte that is in no part.
    Framing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FormPart {
    pub class: FormClass,
    /// From 1. None for the system prompt and the tools, where they stand outside the messages.
    pub message: Option<u32>,
    /// From 1, within its message or its list.
    pub part: u32,
    pub bytes: u64,
}

/// A request measured in UTF-8 bytes of canonical JSON.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Form {
    pub bytes: u64,
    pub parts: Vec<FormPart>,
}
