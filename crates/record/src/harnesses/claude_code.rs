//! Claude Code. Its settings beat the environment, so where they name an address it gets settings that beat those.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::ANTHROPIC;
use crate::error::Error;
use crate::plan::Plan;
use crate::settings::{self, merge, string, variable};

const ADDRESS: &str = "ANTHROPIC_BASE_URL";
/// Behind a proxy, Claude Code would leave out a cache block, some betas and, in older versions, tool search.
const AS_IF_DIRECT: [(&str, &str); 2] = [
    ("_CLAUDE_CODE_ASSUME_FIRST_PARTY_BASE_URL", "1"),
    ("ENABLE_TOOL_SEARCH", "true"),
];

pub fn redirect(plan: &mut Plan) -> Result<(), Error> {
    plan.likely_cause = "Your organisation's managed settings may name another address, or Claude Code may use Bedrock, Vertex or Foundry, which are not recorded";
    let mut own = match plan.option(&["--settings"]) {
        Some(text) if text.trim_start().starts_with('{') => {
            settings::parse_json(&text, Path::new("--settings"))?
        }
        Some(path) if !Path::new(&path).is_file() => {
            return Err(settings::unreadable(path.as_ref(), "there is no such file"));
        }
        Some(path) => settings::json(path.as_ref())?,
        None => Value::Null,
    };
    let mut all = plan.read(settings::merged_json(files(plan)))?;
    merge(&mut all, own.clone());
    let value_of = |name: &str| {
        string(&all["env"][name])
            .map(str::to_owned)
            .or(variable(name))
    };

    let upstream = plan.upstream(ADDRESS, value_of(ADDRESS).as_deref(), ANTHROPIC)?;
    let address = plan.routes.add(&upstream);
    plan.set(ADDRESS, &address);
    // Only where it must be, as Claude Code repeats this option in the command that resumes a session.
    if !all["env"][ADDRESS].is_null() {
        merge(&mut own, json!({"env": {ADDRESS: address}}));
        let file = plan.private_file("settings.json", &own.to_string())?;
        plan.set_option("--settings", file);
        let note = "To resume this session later, leave out the --settings that Claude Code prints, or run `ctxview record -- claude --resume`.";
        plan.notes.push(note.into());
    }

    if upstream.host_str() == Some("api.anthropic.com") {
        for (name, value) in AS_IF_DIRECT {
            if value_of(name).is_none() {
                plan.set(name, value);
            }
        }
        let note = "Behind a proxy, Claude Code leaves out two beta flags. If a login's window falls to 200,000 tokens, choose a model that ends in [1m].";
        plan.notes.push(note.into());
    }
    Ok(())
}

/// The files that it loads, the strongest last.
fn files(plan: &Plan) -> Vec<PathBuf> {
    let user = settings::folder("CLAUDE_CONFIG_DIR", ".claude").join("settings.json");
    let sources = plan.option(&["--setting-sources"]);
    let files = [
        ("user", user),
        ("project", ".claude/settings.json".into()),
        ("local", ".claude/settings.local.json".into()),
    ];
    let is_loaded = |name: &str| {
        sources
            .as_ref()
            .is_none_or(|sources| sources.contains(name))
    };
    let loaded = files.into_iter().filter(|(name, _)| is_loaded(name));
    loaded.map(|(_, path)| path).collect()
}
