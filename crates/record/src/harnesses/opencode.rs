//! OpenCode. Its settings beat the usual variables, and one variable holds settings that beat those.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{OPENAI, OPENROUTER};
use crate::error::Error;
use crate::plan::Plan;
use crate::settings::{self, merge, string, variable};

const CONTENT: &str = "OPENCODE_CONFIG_CONTENT";
/// Providers that follow a variable unless they have a setting.
const BY_VARIABLE: [(&str, &str); 2] = [
    ("ANTHROPIC_BASE_URL", "https://api.anthropic.com/v1"),
    ("OPENAI_BASE_URL", OPENAI),
];
/// Other providers whose address is known. A setting would switch one on, so only those in use get one.
const BY_SETTING: [(&str, &str); 6] = [
    ("opencode", "https://opencode.ai/zen/v1"),
    ("openrouter", OPENROUTER),
    ("google", "https://generativelanguage.googleapis.com/v1beta"),
    ("deepseek", "https://api.deepseek.com"),
    ("groq", "https://api.groq.com/openai/v1"),
    ("mistral", "https://api.mistral.ai/v1"),
];

pub fn redirect(plan: &mut Plan) -> Result<(), Error> {
    plan.likely_cause = "OpenCode may use a provider whose address ctxview does not know, or a server that was already running; set the provider's options.baseURL in opencode.json to its usual address";
    for (name, usual) in BY_VARIABLE {
        plan.redirect(name, variable(name).as_deref(), usual)?;
    }
    let mut own = settings::parse_json(&variable(CONTENT).unwrap_or_default(), Path::new(CONTENT))?;
    let mut all = plan.read(settings::merged_json(files()))?;
    merge(&mut all, own.clone());

    let in_use = providers_in_use(plan, &all);
    let known = BY_SETTING
        .into_iter()
        .filter(|(id, _)| in_use.iter().any(|it| it == id));
    let mut upstreams: Vec<_> = known.map(|(id, usual)| (id, None, usual)).collect();
    for (id, provider) in all["provider"].as_object().into_iter().flatten() {
        let Some(setting) = string(&provider["options"]["baseURL"]).or(string(&provider["api"]))
        else {
            continue;
        };
        upstreams.retain(|(known, ..)| known != id);
        // An address that only OpenCode can work out is left as it is.
        let found = with_variables(setting).filter(|it| !it.contains('{'));
        upstreams.extend(found.map(|found| (id.as_str(), Some(found), OPENAI)));
    }
    for (id, found, usual) in upstreams {
        let address = plan.route(&format!("The baseURL of {id}"), found.as_deref(), usual)?;
        merge(
            &mut own,
            json!({"provider": {id: {"options": {"baseURL": address}}}}),
        );
    }
    plan.set(CONTENT, own.to_string());
    Ok(())
}

/// Its settings, the strongest last.
fn files() -> Vec<PathBuf> {
    let in_folder = |folder: PathBuf| ["opencode.json", "opencode.jsonc"].map(|it| folder.join(it));
    let global = settings::folder("XDG_CONFIG_HOME", ".config").join("opencode");
    let mut upwards = settings::folders_upwards();
    let repository = upwards.iter().position(|it| it.join(".git").exists());
    upwards.truncate(repository.map_or(usize::MAX, |at| at + 1));

    let mut files = vec![global.join("config.json")];
    files.extend(in_folder(global));
    files.extend(variable("OPENCODE_CONFIG").map(PathBuf::from));
    files.extend(upwards.iter().rev().cloned().flat_map(in_folder));
    files.extend(
        upwards
            .iter()
            .flat_map(|it| in_folder(it.join(".opencode"))),
    );
    files.extend(in_folder(settings::folder(
        "OPENCODE_CONFIG_DIR",
        ".opencode",
    )));
    files
}

/// Those of the models that are named or were lately used, and OpenCode's own.
fn providers_in_use(plan: &Plan, all: &Value) -> Vec<String> {
    let state = settings::folder("XDG_STATE_HOME", ".local/state").join("opencode/model.json");
    let state = settings::json(&state).unwrap_or_default();
    let recent = state["recent"].as_array().into_iter().flatten();
    let named = plan.option(&["-m", "--model"]);
    let models = [named.as_deref(), string(&all["model"]), Some("opencode")];
    let of_models = models
        .into_iter()
        .flatten()
        .filter_map(|it| it.split('/').next());
    let providers = of_models.chain(recent.filter_map(|it| string(&it["providerID"])));
    providers.map(str::to_owned).collect()
}

/// Fills in each `{env:NAME}`.
fn with_variables(setting: &str) -> Option<String> {
    let Some((before, rest)) = setting.split_once("{env:") else {
        return Some(setting.to_owned());
    };
    let (name, after) = rest.split_once('}')?;
    Some(format!(
        "{before}{}{}",
        variable(name)?,
        with_variables(after)?
    ))
}
