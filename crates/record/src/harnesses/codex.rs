//! Codex. It ignores the usual variables, and takes an address only from its settings or its arguments.

use std::path::Path;

use serde_json::{Value, json};

use super::OPENAI;
use crate::error::Error;
use crate::plan::Plan;
use crate::settings::{self, merge, string};

const CHATGPT: &str = "https://chatgpt.com/backend-api/codex";
/// Only a ChatGPT login sends this header, so the login's file need not be opened.
const LOGIN_HEADER: &str = "chatgpt-account-id";
const OVERRIDE: [&str; 2] = ["-c", "--config"];

pub fn redirect(plan: &mut Plan) -> Result<(), Error> {
    plan.likely_cause = "Codex may use a provider that is not in its config.toml, as with --oss, which is not recorded";
    plan.routes.refuses_sockets = true;
    let all = plan.read(config(plan))?;
    let provider = string(&all["model_provider"]).unwrap_or("openai");
    let (key, found) = match provider {
        "openai" => ("openai_base_url".into(), &all["openai_base_url"]),
        _ if all["model_providers"][provider].is_null() => return Ok(()),
        _ => (
            format!("model_providers.{provider}.base_url"),
            &all["model_providers"][provider]["base_url"],
        ),
    };
    let address = plan.route(&key, string(found), OPENAI)?;
    if string(found).is_none() && plan.routes.chosen.is_none() {
        let with_login = plan.upstream(&key, None, CHATGPT)?;
        plan.routes.divert_last(LOGIN_HEADER, with_login);
        let note = "Behind a proxy, Codex uses HTTP in place of a WebSocket, and with an API key it does not fetch its list of models.";
        plan.notes.push(note.into());
    }
    // The last override wins, and those after a subcommand replace those before it.
    let last = plan.option_places(&OVERRIDE).pop();
    let at = last.map_or(0, |(at, _)| at + 1);
    let setting = format!("{key}=\"{address}\"");
    plan.arguments.splice(at..at, ["-c".into(), setting.into()]);
    Ok(())
}

fn toml_in(path: &Path) -> Result<Value, Error> {
    toml::from_str(&settings::text(path)?)
        .map_err(|error| settings::unreadable(path, error.message()))
}

/// The settings, with a profile's and the arguments' over them. A project's own cannot name a provider.
fn config(plan: &Plan) -> Result<Value, Error> {
    let home = settings::folder("CODEX_HOME", ".codex");
    let mut all = toml_in(Path::new("/etc/codex/config.toml"))?;
    if !plan
        .arguments
        .iter()
        .any(|word| word == "--ignore-user-config")
    {
        merge(&mut all, toml_in(&home.join("config.toml"))?);
    }
    let profile = plan.option(&["-p", "--profile"]);
    if let Some(profile) = profile.or(string(&all["profile"]).map(str::to_owned)) {
        let in_same_file = all["profiles"][&profile].clone();
        merge(&mut all, in_same_file);
        merge(
            &mut all,
            toml_in(&home.join(format!("{profile}.config.toml")))?,
        );
    }
    for (_, setting) in plan.option_places(&OVERRIDE) {
        // A value that is no TOML is taken as a string.
        let as_string = || {
            let (key, value) = setting.split_once('=')?;
            toml::from_str(&format!("{key}={}", json!(value.trim()))).ok()
        };
        merge(
            &mut all,
            toml::from_str(&setting)
                .ok()
                .or_else(as_string)
                .unwrap_or_default(),
        );
    }
    Ok(all)
}
