//! The tokens that three public chat templates put around a message.

use ctxview_core::count::Encoding;
use ctxview_core::model::Role;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::TokenView;

const HARMONY_IDS: [(&str, u32); 4] = [
    ("<|start|>", 200_006),
    ("<|end|>", 200_007),
    ("<|message|>", 200_008),
    ("<|call|>", 200_012),
];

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
    pub fn opening(self, role: Role) -> Vec<TokenView> {
        let words = match (self, role) {
            (Self::Harmony, _) => vec!["<|start|>", role.key(), "<|message|>"],
            (Self::Chatml, _) => vec!["<|im_start|>", role.key()],
            (Self::Llama3, Role::Tool) => {
                vec!["<|start_header_id|>", "ipython", "<|end_header_id|>"]
            }
            (Self::Llama3, _) => vec!["<|start_header_id|>", role.key(), "<|end_header_id|>"],
        };
        words.into_iter().map(|word| self.token(word)).collect()
    }

    /// The token after a message's text.
    pub fn closing(self, calls_tool: bool) -> TokenView {
        self.token(match self {
            Self::Harmony if calls_tool => "<|call|>",
            Self::Harmony => "<|end|>",
            Self::Chatml => "<|im_end|>",
            Self::Llama3 => "<|eot_id|>",
        })
    }

    /// Only Harmony's tokenizer is bundled, so only its tokens have ids.
    fn token(self, word: &'static str) -> TokenView {
        let special = HARMONY_IDS.into_iter().find(|(text, _)| *text == word);
        let id = match (self, special) {
            (Self::Harmony, Some((_, id))) => Some(id),
            (Self::Harmony, None) => Encoding::O200k.tokens(word).next().and_then(|it| it.id),
            _ => None,
        };
        let text = word.into();
        TokenView { id, text }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_harmonys_tokens_have_ids_and_they_are_its_tokenizers() {
        let harmony = tiktoken_rs::o200k_harmony_singleton();
        for template in Template::ALL {
            use Role::*;
            let openings =
                [System, Developer, User, Assistant, Tool].map(|it| template.opening(it));
            let closings = [false, true].map(|calls_tool| template.closing(calls_tool));
            for token in openings.into_iter().flatten().chain(closings) {
                let expected = match template {
                    Template::Harmony => harmony.encode_with_special_tokens(&token.text),
                    _ => Vec::new(),
                };
                assert_eq!(Vec::from_iter(token.id), expected, "{}", token.text);
            }
        }
    }
}
