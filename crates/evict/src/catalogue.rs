//! Every strategy, by name.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::presets::{self, Preset, Sizes};
use super::strategies::{
    ClearToolResults, Hindsight, KeepRecent, LargestFirst, LeastRecentlyUsed, SlidingWindow,
    Summarise,
};
use super::{Options, Strategy};
use ctxview_core::model::Tokens;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum StrategyName {
    SlidingWindow,
    KeepRecent,
    Summarise,
    ClearToolResults,
    LargestFirst,
    LeastRecentlyUsed,
    Hindsight,
    ClaudeCode,
    Codex,
    Pi,
    Opencode,
    GeminiCli,
    Hermes,
    AnthropicContextEditing,
    LangchainTrim,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct StrategyInfo {
    pub name: StrategyName,
    pub title: &'static str,
    /// In a few words.
    pub rule: &'static str,
    /// A preset's whole rule, with its sizes at this budget.
    pub details: Option<String>,
    /// What a preset is modelled on, and how sure that is.
    pub source: Option<&'static str>,
}

impl StrategyName {
    pub const BASIC: [Self; 3] = [Self::SlidingWindow, Self::KeepRecent, Self::Summarise];

    pub const ALL: [Self; 15] = [
        Self::SlidingWindow,
        Self::KeepRecent,
        Self::Summarise,
        Self::ClearToolResults,
        Self::LargestFirst,
        Self::LeastRecentlyUsed,
        Self::Hindsight,
        Self::ClaudeCode,
        Self::Codex,
        Self::Pi,
        Self::Opencode,
        Self::GeminiCli,
        Self::Hermes,
        Self::AnthropicContextEditing,
        Self::LangchainTrim,
    ];

    pub fn key(self) -> &'static str {
        self.words().0
    }

    pub fn rule(self) -> &'static str {
        self.words().2
    }

    pub fn info(self, budget: Tokens, options: &Options) -> StrategyInfo {
        let preset = self.preset(budget, options);
        StrategyInfo {
            name: self,
            title: self.words().1,
            rule: self.rule(),
            details: preset.as_ref().map(|preset| preset.details()),
            source: preset.map(|preset| preset.source()),
        }
    }

    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::SlidingWindow => (
                "sliding-window",
                "Sliding window",
                "drops the oldest messages",
            ),
            Self::KeepRecent => (
                "keep-recent",
                "Keep recent",
                "the head stays, the middle goes",
            ),
            Self::Summarise => ("summarise", "Summarise", "a digest replaces older turns"),
            Self::ClearToolResults => (
                "clear-tool-results",
                "Clear tool results",
                "results become placeholders",
            ),
            Self::LargestFirst => ("largest-first", "Largest first", "drops the largest step"),
            Self::LeastRecentlyUsed => (
                "least-recently-used",
                "Least recently used",
                "drops what lay idle longest",
            ),
            Self::Hindsight => ("hindsight", "With hindsight", "drops what is needed last"),
            Self::ClaudeCode => (
                "claude-code",
                "Like Claude Code",
                "clears, then summarises all",
            ),
            Self::Codex => ("codex", "Like Codex", "keeps prompts and a summary"),
            Self::Pi => ("pi", "Like pi", "a summary and a recent tail"),
            Self::Opencode => ("opencode", "Like OpenCode", "prunes, then summarises"),
            Self::GeminiCli => (
                "gemini-cli",
                "Like Gemini CLI",
                "summarises at half the window",
            ),
            Self::Hermes => ("hermes", "Like Hermes", "summarises the middle"),
            Self::AnthropicContextEditing => (
                "anthropic-context-editing",
                "Anthropic’s editing",
                "the server clears old results",
            ),
            Self::LangchainTrim => (
                "langchain-trim",
                "LangChain’s trim",
                "a suffix from a human message",
            ),
        }
    }

    fn preset(self, budget: Tokens, options: &Options) -> Option<Box<dyn Preset>> {
        let sizes = Sizes::new(budget, options.scale_presets);
        Some(match self {
            Self::ClaudeCode => Box::new(presets::claude_code::ClaudeCode::new(sizes)),
            Self::Codex => Box::new(presets::codex::Codex::new(sizes)),
            Self::Pi => Box::new(presets::pi::Pi::new(sizes)),
            Self::Opencode => Box::new(presets::opencode::OpenCode::new(sizes)),
            Self::GeminiCli => Box::new(presets::gemini::Gemini::new(sizes)),
            Self::Hermes => Box::new(presets::hermes::Hermes::new(sizes)),
            Self::AnthropicContextEditing => Box::new(presets::anthropic::ContextEditing::new(
                sizes,
                options.keep_results,
            )),
            Self::LangchainTrim => Box::new(presets::langchain::Trim),
            _ => return None,
        })
    }

    pub(super) fn start(self, budget: Tokens, options: &Options) -> Box<dyn Strategy> {
        match (self.preset(budget, options), self) {
            (Some(preset), _) => preset,
            (_, Self::KeepRecent) => Box::new(KeepRecent {
                turns: options.keep_turns,
            }),
            (_, Self::Summarise) => Box::new(Summarise {
                digest_tokens: options.digest_tokens,
            }),
            (_, Self::ClearToolResults) => Box::new(ClearToolResults {
                keep: options.keep_results,
            }),
            (_, Self::LargestFirst) => Box::new(LargestFirst),
            (_, Self::LeastRecentlyUsed) => Box::new(LeastRecentlyUsed),
            (_, Self::Hindsight) => Box::new(Hindsight),
            _ => Box::new(SlidingWindow),
        }
    }
}
