//! Hermes Agent, which has one variable for each provider. Its own `.env` beats the environment.

use std::path::Path;

use yaml_rust2::{Yaml, YamlLoader};

use super::{ANTHROPIC, OPENAI, OPENROUTER};
use crate::error::Error;
use crate::plan::Plan;
use crate::settings::{self, DotEnv, variable};

const CUSTOM: &str = "CUSTOM_BASE_URL";
const DUMPS: &str =
    "HERMES_DUMP_REQUESTS=1 has Hermes save its requests without a proxy, and ctxview opens those";

pub fn redirect(plan: &mut Plan) -> Result<(), Error> {
    plan.likely_cause = "Hermes may use a provider that takes no address from the environment, or its .env file may set one; HERMES_DUMP_REQUESTS=1 has it save its requests without a proxy";
    let usual_home = if cfg!(windows) {
        "AppData/Local/hermes"
    } else {
        ".hermes"
    };
    let mut home = settings::folder("HERMES_HOME", usual_home);
    let active = plan.read(settings::text(&home.join("active_profile")))?;
    let profile = plan
        .option(&["-p", "--profile"])
        .unwrap_or(active.trim().to_owned());
    if !matches!(profile.as_str(), "" | "default") {
        home = home.join("profiles").join(profile);
    }
    let config = plan
        .read(yaml_in(&home.join("config.yaml")))?
        .unwrap_or(Yaml::Null);
    let setting = |key: &str| config["model"][key].as_str().filter(|it| !it.is_empty());
    let provider = plan.option(&["--provider"]);
    let is_configured = provider.is_none() || provider.as_deref() == setting("provider");
    let configured = setting("base_url").filter(|_| is_configured);

    let is_custom =
        configured.is_some_and(|it| !it.contains("openrouter.ai")) || variable(CUSTOM).is_some();
    let (name, usual, change) = match provider
        .as_deref()
        .or(setting("provider"))
        .unwrap_or("auto")
    {
        "custom" | "ollama" | "vllm" | "llamacpp" => (CUSTOM, OPENAI, None),
        "auto" if is_custom => (CUSTOM, OPENAI, None),
        "auto" | "openrouter" => (
            "OPENROUTER_BASE_URL",
            OPENROUTER,
            Some(
                "leaves out the cache marks for Claude, which makes calls dearer, and its titles are not recorded",
            ),
        ),
        "openai-api" => (
            "OPENAI_BASE_URL",
            OPENAI,
            Some("uses OpenAI's Chat API in place of Responses"),
        ),
        "anthropic" => (
            "ANTHROPIC_BASE_URL",
            ANTHROPIC,
            Some("treats Anthropic as a gateway, and may leave out some of its features"),
        ),
        _ => return Ok(()),
    };
    let file = home.join(".env");
    if plan
        .read(DotEnv::of([file.clone()]))?
        .in_file(name)
        .is_some()
    {
        let file = file.display();
        let note = format!(
            "{file} sets {name}, so Hermes will pass the proxy by. Move that line to your shell's environment to record it."
        );
        plan.notes.push(note);
        return Ok(());
    }
    plan.redirect(name, variable(name).as_deref().or(configured), usual)?;
    plan.notes
        .extend(change.map(|change| format!("Behind a proxy, Hermes {change}. {DUMPS}.")));
    Ok(())
}

fn yaml_in(path: &Path) -> Result<Option<Yaml>, Error> {
    let documents = YamlLoader::load_from_str(&settings::text(path)?);
    Ok(documents
        .map_err(|error| settings::unreadable(path, error))?
        .pop())
}
