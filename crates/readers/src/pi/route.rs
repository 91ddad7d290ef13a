//! A route is an API, a provider and a model. pi sends messages differently on each.

use ctxview_core::model::Role;
use ctxview_core::model::claude_version;
use serde_json::Value;

use crate::builder::Roles;
use crate::json::Fields;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    api: String,
    provider: String,
    pub model: Option<String>,
}

/// How a change of the system prompt or the tools reaches the model.
#[derive(Clone, Copy, PartialEq)]
pub enum Patching {
    /// Merged into the leading prompt and tool list.
    Folded,
    /// The text as a system message of its own, and the tools merged.
    TextInPlace,
    AllInPlace,
}

impl Route {
    pub fn of(reply: &Value) -> Self {
        Self {
            api: reply.text("api").unwrap_or_default().to_owned(),
            provider: reply.text("provider").unwrap_or_default().to_owned(),
            model: reply.text("model").map(str::to_owned),
        }
    }

    pub fn is_anthropic(&self) -> bool {
        self.api == "anthropic-messages"
    }

    pub fn is_chat(&self) -> bool {
        self.api == "openai-completions"
    }

    pub fn is_responses(&self) -> bool {
        self.api.ends_with("-responses")
    }

    pub fn roles(&self) -> Roles {
        Roles {
            tool: self.result_role(),
            system: self.instruction_role(),
        }
    }

    fn result_role(&self) -> Role {
        if self.is_anthropic() || self.api.starts_with("bedrock") || self.api.starts_with("google")
        {
            Role::User
        } else {
            Role::Tool
        }
    }

    /// OpenAI's reasoning models take instructions from a developer.
    fn instruction_role(&self) -> Role {
        if self.api == "openai-responses" && self.gpt_version() >= Some((5, 0)) {
            Role::Developer
        } else {
            Role::System
        }
    }

    /// Not logged, so taken from pi's catalogue of models, as of version 1.10.
    pub fn patching(&self) -> Patching {
        let model = self.model.as_deref().unwrap_or_default();
        let claude = claude_version(model);
        let is_recent_claude = model.contains("claude-fable")
            || claude >= Some((5, 5))
            || (model.contains("opus") && claude >= Some((4, 8)));
        let gpt = self.gpt_version();
        match self.provider.as_str() {
            "anthropic" | "github-copilot" if is_recent_claude => Patching::AllInPlace,
            "openai" | "openai-codex" | "github-copilot" | "opencode" | "opencode-go"
                if gpt >= Some((5, 6)) =>
            {
                Patching::AllInPlace
            }
            "openai" | "openrouter" | "opencode" if gpt >= Some((5, 4)) => Patching::TextInPlace,
            "opencode" if is_recent_claude => Patching::TextInPlace,
            "moonshotai" | "moonshotai-cn" | "kimi-coding" => Patching::TextInPlace,
            _ => Patching::Folded,
        }
    }

    fn gpt_version(&self) -> Option<(u32, u32)> {
        let (_, name) = self.model.as_deref()?.split_once("gpt-")?;
        let version = name.split('-').next()?;
        let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
        Some((major.parse().ok()?, minor.parse().ok()?))
    }
}
