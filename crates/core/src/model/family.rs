//! Model families, as told by a model's name.

use std::cell::RefCell;

use strum::EnumIter;

/// Models that are counted alike. The families from `Gpt` to `GptFrom56` differ only in what an image costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumIter)]
pub enum Family {
    ClaudeTo46,
    ClaudeFrom47,
    /// GPT-3.5 and GPT-4.
    EarlyGpt,
    /// GPT-4o, 4.1 and 4.5, and gpt-oss.
    Gpt,
    Gpt4oMini,
    Gpt41Mini,
    Gpt41Nano,
    /// o1 and o3.
    OSeries,
    O4Mini,
    /// GPT-5 and 5.1.
    Gpt5,
    Gpt5Mini,
    Gpt5Nano,
    /// GPT-5.2 and 5.3.
    Gpt52,
    Gpt54,
    Gpt55,
    GptFrom56,
    /// Gemini before 3.
    EarlyGemini,
    Gemini,
    Gemma,
    Qwen,
    Mistral,
    /// Any other. Llama is counted like this too, as its tokenizers come out level with o200k.
    Unknown,
}

impl Family {
    /// The last answer is kept, as every call of a session asks several times.
    pub fn of(model: Option<&str>) -> Self {
        thread_local! {
            static LAST: RefCell<(String, Family)> = const { RefCell::new((String::new(), Family::Unknown)) };
        }
        let model = model.unwrap_or_default();
        LAST.with_borrow_mut(|last| {
            if last.0 != model {
                *last = (model.to_owned(), Self::of_name(model));
            }
            last.1
        })
    }

    fn of_name(model: &str) -> Self {
        let model = model.to_ascii_lowercase();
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
        } else if let Some((_, rest)) = name.split_once("gpt-") {
            Self::of_gpt(rest)
        } else if name.starts_with("o4-mini") || name.starts_with("codex-mini") {
            Self::O4Mini
        } else if is_o_series {
            Self::OSeries
        } else if name.starts_with("codex") {
            Self::Gpt
        } else if name.contains("gemini-1") || name.contains("gemini-2") {
            Self::EarlyGemini
        } else if name.contains("gemini") {
            Self::Gemini
        } else if name.contains("gemma") {
            Self::Gemma
        } else if name.contains("qwen") {
            Self::Qwen
        } else if name.contains("stral") || name.contains("mixtral") {
            Self::Mistral
        } else {
            Self::Unknown
        }
    }

    /// `name` is what follows `gpt-`.
    fn of_gpt(name: &str) -> Self {
        let (is_mini, is_nano) = (name.contains("-mini"), name.contains("-nano"));
        let digit = |at: usize| char::from(*name.as_bytes().get(at)?).to_digit(10);
        let minor = digit(2).filter(|_| name.as_bytes()[1] == b'.');
        match (digit(0).unwrap_or(0), minor.unwrap_or(0)) {
            (4, 1) if is_mini => Self::Gpt41Mini,
            (4, 1) if is_nano => Self::Gpt41Nano,
            (4, 0) if is_mini => Self::Gpt4oMini,
            (..=4, _) => Self::Gpt,
            (5, ..=1) if is_mini => Self::Gpt5Mini,
            (5, ..=1) if is_nano => Self::Gpt5Nano,
            (5, ..=1) => Self::Gpt5,
            (5, 2 | 3) => Self::Gpt52,
            (5, 4) => Self::Gpt54,
            (5, 5) => Self::Gpt55,
            _ => Self::GptFrom56,
        }
    }

    pub fn is_claude(self) -> bool {
        matches!(self, Self::ClaudeTo46 | Self::ClaudeFrom47)
    }

    /// A public name that is counted as this family is.
    pub fn example(self) -> &'static str {
        match self {
            Self::ClaudeTo46 => "claude",
            Self::ClaudeFrom47 => "claude-4-7",
            Self::EarlyGpt => "gpt-4-family",
            Self::Gpt => "gpt-family",
            Self::Gpt4oMini => "gpt-4o-mini-family",
            Self::Gpt41Mini => "gpt-4.1-mini-family",
            Self::Gpt41Nano => "gpt-4.1-nano-family",
            Self::OSeries => "o3-family",
            Self::O4Mini => "o4-mini-family",
            Self::Gpt5 => "gpt-5-family",
            Self::Gpt5Mini => "gpt-5-mini-family",
            Self::Gpt5Nano => "gpt-5-nano-family",
            Self::Gpt52 => "gpt-5.2-family",
            Self::Gpt54 => "gpt-5.4-family",
            Self::Gpt55 => "gpt-5.5-family",
            Self::GptFrom56 => "gpt-5.6-family",
            Self::EarlyGemini => "gemini-2-family",
            Self::Gemini => "gemini",
            Self::Gemma => "gemma",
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

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;

    #[test]
    fn each_example_is_of_its_family() {
        for family in Family::iter() {
            assert_eq!(Family::of(Some(family.example())), family);
        }
    }

    #[test]
    fn model_names_find_their_family() {
        for (model, family) in [
            ("claude-3-5-sonnet-20241022", Family::ClaudeTo46),
            ("claude-sonnet-4-20250514", Family::ClaudeTo46),
            ("us.anthropic.claude-opus-4-6-v1:0", Family::ClaudeTo46),
            ("anthropic/claude-opus-4.7", Family::ClaudeFrom47),
            ("claude-opus-5[1m]", Family::ClaudeFrom47),
            ("gpt-4o-mini", Family::Gpt4oMini),
            ("gpt-4.1", Family::Gpt),
            ("gpt-oss-120b", Family::Gpt),
            ("o3", Family::OSeries),
            ("gpt-5-2025-08-07", Family::Gpt5),
            ("openai/gpt-5.3-codex", Family::Gpt52),
            ("gpt-4-turbo", Family::EarlyGpt),
            ("gemini-2.5-pro", Family::EarlyGemini),
            ("qwen3:0.6b", Family::Qwen),
            ("mistralai/Devstral-Small", Family::Mistral),
            ("olmo-2", Family::Unknown),
        ] {
            assert_eq!(Family::of(Some(model)), family, "{model}");
        }
    }
}
