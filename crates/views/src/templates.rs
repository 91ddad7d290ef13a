//! The tokens that three public chat templates put around a message.

use ctxview_core::model::Role;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Template {
    #[default]
    Harmony,
    Chatml,
    Llama3,
}

impl Template {
    pub const ALL: [Self; 3] = [Self::Harmony, Self::Chatml, Self::Llama3];

    pub fn name(self) -> &'static str {
        match self {
            Self::Harmony => "Harmony",
            Self::Chatml => "ChatML",
            Self::Llama3 => "Llama 3",
        }
    }

    /// The tokens before a message's text, without line breaks.
    pub fn opening(self, role: Role) -> Vec<&'static str> {
        match (self, role) {
            (Self::Harmony, _) => vec!["<|start|>", role.key(), "<|message|>"],
            (Self::Chatml, _) => vec!["<|im_start|>", role.key()],
            (Self::Llama3, Role::Tool) => {
                vec!["<|start_header_id|>", "ipython", "<|end_header_id|>"]
            }
            (Self::Llama3, _) => vec!["<|start_header_id|>", role.key(), "<|end_header_id|>"],
        }
    }

    /// The token after a message's text.
    pub fn closing(self, calls_tool: bool) -> &'static str {
        match self {
            Self::Harmony if calls_tool => "<|call|>",
            Self::Harmony => "<|end|>",
            Self::Chatml => "<|im_end|>",
            Self::Llama3 => "<|eot_id|>",
        }
    }

    /// The tokens that end the sequence, from which the model goes on.
    pub fn cue(self) -> Vec<&'static str> {
        let mut tokens = self.opening(Role::Assistant);
        // Under Harmony the model writes the rest of the header, which names a channel.
        if self == Self::Harmony {
            tokens.pop();
        }
        tokens
    }
}
