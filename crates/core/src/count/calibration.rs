//! The calibration table. `docs/counting.md` gives the method and the measured error.

use super::image::ImageRule;
use super::tokenizer::Encoding;
use crate::model::{Family, Tokens};

pub struct Calibration {
    pub encoding: Encoding,
    /// Whether `encoding` is the model's own tokenizer. If not, single tokens are an illustration.
    pub own_tokenizer: bool,
    /// The model's tokens for each token of `encoding`.
    pub factor: f64,
    /// The role label and boundaries of one message.
    pub per_message: Tokens,
    /// The framing of one tool call and of its result.
    pub per_tool_call: Tokens,
    pub per_parameter: Tokens,
    pub images: ImageRule,
}

const CLAUDE_TO_46: Calibration = Calibration {
    encoding: Encoding::O200k,
    own_tokenizer: false,
    factor: 1.23,
    per_message: Tokens(3),
    per_tool_call: Tokens(42),
    per_parameter: Tokens(13),
    images: ImageRule::Patches {
        side: 28,
        longest_edge: 1568,
        most: 1568,
    },
};

const CLAUDE_FROM_47: Calibration = Calibration {
    factor: 1.57,
    per_tool_call: Tokens(70),
    images: ImageRule::Patches {
        side: 28,
        longest_edge: 2576,
        most: 4784,
    },
    ..CLAUDE_TO_46
};

const GPT: Calibration = Calibration {
    encoding: Encoding::O200k,
    own_tokenizer: true,
    factor: 1.0,
    per_message: Tokens(4),
    per_tool_call: Tokens(16),
    per_parameter: Tokens(2),
    images: ImageRule::Tiles,
};

const EARLY_GPT: Calibration = Calibration {
    encoding: Encoding::Cl100k,
    ..GPT
};

const UNKNOWN: Calibration = Calibration {
    own_tokenizer: false,
    ..GPT
};

const GEMINI: Calibration = Calibration {
    factor: 1.14,
    per_tool_call: Tokens(5),
    per_parameter: Tokens(1),
    images: ImageRule::Flat(Tokens(1120)),
    ..UNKNOWN
};

const QWEN: Calibration = Calibration {
    factor: 1.01,
    per_message: Tokens(5),
    ..UNKNOWN
};

const MISTRAL: Calibration = Calibration {
    factor: 1.06,
    ..UNKNOWN
};

impl Family {
    pub fn calibration(self) -> &'static Calibration {
        match self {
            Self::ClaudeTo46 => &CLAUDE_TO_46,
            Self::ClaudeFrom47 => &CLAUDE_FROM_47,
            Self::Gpt => &GPT,
            Self::EarlyGpt => &EARLY_GPT,
            Self::Gemini => &GEMINI,
            Self::Qwen => &QWEN,
            Self::Mistral => &MISTRAL,
            Self::Unknown => &UNKNOWN,
        }
    }
}
