//! Model families, as told by a model's name.

/// Models that are counted alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    ClaudeTo46,
    ClaudeFrom47,
    /// GPT-4o and later, the o series and gpt-oss.
    Gpt,
    /// GPT-3.5 and GPT-4.
    EarlyGpt,
    /// Gemini and Gemma.
    Gemini,
    Qwen,
    Mistral,
    /// Any other. Llama is counted like this too, as its tokenizers come out level with o200k.
    Unknown,
}

impl Family {
    pub fn of(model: Option<&str>) -> Self {
        let model = model.unwrap_or_default().to_ascii_lowercase();
        let name = model.rsplit('/').next().unwrap_or_default();
        let is_o_series = name
            .strip_prefix('o')
            .is_some_and(|rest| rest.starts_with(char::is_numeric));
        if name.contains("claude") {
            match claude_version(name) {
                Some(version) if version >= (4, 7) => Self::ClaudeFrom47,
                _ => Self::ClaudeTo46,
            }
        } else if name == "gpt-4" || name.starts_with("gpt-4-") || name.starts_with("gpt-3") {
            Self::EarlyGpt
        } else if name.contains("gpt-") || name.starts_with("codex") || is_o_series {
            Self::Gpt
        } else if name.contains("gemini") || name.contains("gemma") {
            Self::Gemini
        } else if name.contains("qwen") {
            Self::Qwen
        } else if name.contains("stral") || name.contains("mixtral") {
            Self::Mistral
        } else {
            Self::Unknown
        }
    }

    /// A public name that is counted as this family is.
    pub fn example(self) -> &'static str {
        match self {
            Self::ClaudeTo46 => "claude",
            Self::ClaudeFrom47 => "claude-4-7",
            Self::Gpt => "gpt-family",
            Self::EarlyGpt => "gpt-4-family",
            Self::Gemini => "gemini",
            Self::Qwen => "qwen",
            Self::Mistral => "mistral",
            Self::Unknown => "unknown",
        }
    }
}

/// The major and minor version in a Claude model's name, wherever they stand in it.
pub fn claude_version(model: &str) -> Option<(u32, u32)> {
    let (_, name) = model.split_once("claude")?;
    let mut numbers = name
        .split(['-', '.', '@', '[', ':'])
        .filter(|part| part.len() <= 2) // Longer numbers are dates.
        .filter_map(|part| part.parse().ok());
    Some((numbers.next()?, numbers.next().unwrap_or(0)))
}

/// Whether the provider drops the thinking of earlier turns before the model sees the request.
pub fn drops_earlier_thinking(model: &str) -> bool {
    let keeps_from = if model.contains("opus") {
        (4, 5)
    } else {
        (4, 6)
    };
    claude_version(model).is_some_and(|version| version < keeps_from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn model_names_find_their_family() {
        for (model, family) in [
            ("claude-3-5-sonnet-20241022", Family::ClaudeTo46),
            ("claude-sonnet-4-20250514", Family::ClaudeTo46),
            ("us.anthropic.claude-opus-4-6-v1:0", Family::ClaudeTo46),
            ("anthropic/claude-opus-4.7", Family::ClaudeFrom47),
            ("claude-opus-5[1m]", Family::ClaudeFrom47),
            ("gpt-4o-mini", Family::Gpt),
            ("gpt-4.1", Family::Gpt),
            ("o3", Family::Gpt),
            ("gpt-4-turbo", Family::EarlyGpt),
            ("gemini-2.5-pro", Family::Gemini),
            ("qwen3:0.6b", Family::Qwen),
            ("mistralai/Devstral-Small", Family::Mistral),
            ("olmo-2", Family::Unknown),
        ] {
            assert_eq!(Family::of(Some(model)), family, "{model}");
        }
    }

    #[test]
    fn only_earlier_models_drop_old_thinking() {
        assert!(drops_earlier_thinking("claude-sonnet-4-5-20250929"));
        assert!(!drops_earlier_thinking("claude-opus-4-5"));
        assert!(!drops_earlier_thinking("claude-sonnet-4-6"));
    }
}
