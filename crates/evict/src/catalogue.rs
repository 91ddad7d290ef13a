//! Every strategy, by name.

use ctxview_core::mask::MaskedText;
use ctxview_core::model::Tokens;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};
use ts_rs::TS;

use crate::context::{Context, Options, Rule};
use crate::misses::Needs;
use crate::presets::{self, Preset, Sizes};
use crate::{own_rule, strategies};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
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
    /// The script in the options.
    Rule,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct StrategyInfo {
    pub name: StrategyName,
    pub title: &'static str,
    /// In one sentence.
    pub rule: &'static str,
    /// A preset's whole rule, with its sizes at this budget.
    pub details: Option<MaskedText>,
    /// What a preset is modelled on, and how sure that is.
    pub source: Option<&'static str>,
}

impl StrategyName {
    pub const BASIC: [Self; 3] = [Self::SlidingWindow, Self::KeepRecent, Self::Summarise];

    /// All that are built in.
    pub const ALL: [Self; 15] = *Self::VARIANTS.first_chunk().unwrap();

    pub fn key(self) -> &'static str {
        self.into()
    }

    pub fn rule(self) -> &'static str {
        self.words().1
    }

    pub fn info(self, budget: Tokens, options: &Options) -> StrategyInfo {
        let preset = self.preset(budget, options);
        StrategyInfo {
            name: self,
            title: self.words().0,
            rule: self.rule(),
            source: preset.as_ref().map(|preset| preset.source),
            details: preset.map(|preset| preset.details),
        }
    }

    /// The title and the rule.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::SlidingWindow => (
                "Sliding window",
                "When the call is too large, drop the oldest messages.",
            ),
            Self::KeepRecent => (
                "Keep recent",
                "Keep instruction files and the last turns only.",
            ),
            Self::Summarise => ("Summarise", "Swap the old turns for a short summary."),
            Self::ClearToolResults => (
                "Clear tool results",
                "Swap old tool results for a short placeholder.",
            ),
            Self::LargestFirst => (
                "Largest first",
                "Drop the largest steps until the call fits.",
            ),
            Self::LeastRecentlyUsed => (
                "Least recently used",
                "Drop what has lain idle the longest.",
            ),
            Self::Hindsight => (
                "With hindsight",
                "Look ahead, and drop what is needed last.",
            ),
            Self::ClaudeCode => (
                "Like Claude Code",
                "Clear old results, and then summarise everything.",
            ),
            Self::Codex => ("Like Codex", "Keep the prompts, and summarise the rest."),
            Self::Pi => ("Like pi", "Keep a recent tail, and summarise the rest."),
            Self::Opencode => (
                "Like OpenCode",
                "Clear old results after each turn, and summarise when full.",
            ),
            Self::GeminiCli => (
                "Like Gemini CLI",
                "Summarise once half of the window is used.",
            ),
            Self::Hermes => (
                "Like Hermes",
                "Keep the start and the end, and summarise the middle.",
            ),
            Self::AnthropicContextEditing => {
                ("Anthropic’s editing", "The server clears old results.")
            }
            Self::LangchainTrim => (
                "LangChain’s trim",
                "Keep the longest end that fits and starts with a prompt.",
            ),
            Self::Rule => ("Your rule", "Drop what your rule scores lowest."),
        }
    }

    fn preset(self, budget: Tokens, options: &Options) -> Option<Preset> {
        let sizes = Sizes::new(budget, options.scale_presets);
        Some(match self {
            Self::ClaudeCode => presets::claude_code(sizes),
            Self::Codex => presets::codex(sizes),
            Self::Pi => presets::pi(sizes),
            Self::Opencode => presets::opencode(sizes),
            Self::GeminiCli => presets::gemini_cli(sizes),
            Self::Hermes => presets::hermes(sizes),
            Self::AnthropicContextEditing => {
                presets::anthropic_context_editing(sizes, options.keep_results)
            }
            Self::LangchainTrim => presets::langchain_trim(),
            _ => return None,
        })
    }

    pub(crate) fn start<'a>(
        self,
        budget: Tokens,
        options: &'a Options,
        needs: &'a Needs,
    ) -> Rule<'a> {
        if let Some(preset) = self.preset(budget, options) {
            return preset.rule;
        }
        if self == Self::Rule {
            return own_rule::start(&options.rule, needs);
        }
        Box::new(move |context: &mut Context| match self {
            _ if context.fits() => {}
            Self::SlidingWindow => strategies::sliding_window(context),
            Self::KeepRecent => strategies::keep_recent(context, options.keep_turns),
            Self::Summarise => strategies::summarise(context, options.digest_tokens),
            Self::ClearToolResults => strategies::clear_tool_results(context, options.keep_results),
            Self::LargestFirst => strategies::largest_first(context),
            Self::LeastRecentlyUsed => strategies::least_recently_used(context, needs),
            Self::Hindsight => strategies::hindsight(context, needs),
            _ => unreachable!("{self:?} is neither a preset nor a plain strategy"),
        })
    }
}
