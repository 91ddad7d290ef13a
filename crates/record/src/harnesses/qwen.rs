//! Qwen Code. Its `modelProviders` beat the variable, and a copy of them among the system's settings beats those.

use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::error::Error;
use crate::plan::Plan;
use crate::settings::{self, DotEnv, merge, string, variable};

const ADDRESS: &str = "OPENAI_BASE_URL";
const OPTION: &str = "--openai-base-url";
const SYSTEM_FILE: &str = "QWEN_CODE_SYSTEM_SETTINGS_PATH";
const DEFAULTS_FILE: &str = "QWEN_CODE_SYSTEM_DEFAULTS_PATH";
const DASHSCOPE: &str = "https://dashscope.aliyuncs.com/compatible-mode/v1";

pub fn redirect(plan: &mut Plan) -> Result<(), Error> {
    plan.likely_cause = "Qwen Code may use a Qwen login, whose address cannot be changed, or run in its sandbox, which cannot reach the proxy";
    let home = settings::folder("QWEN_HOME", ".qwen");
    let system_file = system_file();
    let mut system = settings::json(&system_file)?;
    let own = [home.join("settings.json"), ".qwen/settings.json".into()];
    let mut all = plan.read(settings::merged_json(own))?;
    merge(&mut all, system.clone());

    let in_settings = string(&all["env"][ADDRESS]).or(string(&all["security"]["auth"]["baseUrl"]));
    let in_files = plan
        .read(DotEnv::nearest(".qwen", &home))?
        .variable(ADDRESS);
    let found = plan
        .option(&[OPTION])
        .or(in_files)
        .or(in_settings.map(str::to_owned));
    let mut addresses = Addresses::default();
    let address = addresses.of(plan, found.as_deref().unwrap_or(DASHSCOPE))?;
    if plan.option(&[OPTION]).is_some() {
        plan.set_option(OPTION, &address);
    }
    plan.set(ADDRESS, address);

    if all["modelProviders"].is_object() {
        // The chosen model is named by its address too.
        let mut copy = json!({"modelProviders": all["modelProviders"]});
        if let Some(chosen) = string(&all["model"]["baseUrl"]) {
            copy["model"] = json!({"baseUrl": chosen});
        }
        addresses.replace_in(plan, &mut copy)?;
        merge(&mut system, copy);
        let file = plan.private_file("settings.json", &system.to_string())?;
        plan.set(SYSTEM_FILE, file);
        let note = "If you choose a model with /model now, Qwen Code saves the proxy's address with it. Choose it again after the recording.";
        plan.notes.push(note.into());
        let defaults = system_file.with_file_name("system-defaults.json");
        plan.set(
            DEFAULTS_FILE,
            variable(DEFAULTS_FILE).map_or(defaults, PathBuf::from),
        );
    }
    Ok(())
}

fn system_file() -> PathBuf {
    let usual = match std::env::consts::OS {
        "macos" => "/Library/Application Support/QwenCode/settings.json",
        "windows" => r"C:\ProgramData\qwen-code\settings.json",
        _ => "/etc/qwen-code/settings.json",
    };
    variable(SYSTEM_FILE).unwrap_or(usual.into()).into()
}

/// The proxy's address for each upstream.
#[derive(Default)]
struct Addresses(HashMap<String, String>);

impl Addresses {
    fn of(&mut self, plan: &mut Plan, found: &str) -> Result<String, Error> {
        if let Some(known) = self.0.get(found) {
            return Ok(known.clone());
        }
        let upstream = plan.upstream("Qwen Code's base URL", Some(found), DASHSCOPE)?;
        let address = plan.routes.add(&upstream);
        // Qwen Code sets DashScope's cache marks only for the hosts that it knows, and for this one.
        if upstream
            .host_str()
            .is_some_and(|host| host.contains("dashscope"))
        {
            plan.set("DASHSCOPE_PROXY_BASE_URL", &address);
        }
        self.0.insert(found.to_owned(), address.clone());
        Ok(address)
    }

    /// An address that names a variable is left for Qwen Code to work out.
    fn replace_in(&mut self, plan: &mut Plan, settings: &mut Value) -> Result<(), Error> {
        if let Some(found) = string(&settings["baseUrl"]).filter(|it| !it.contains('$')) {
            settings["baseUrl"] = self.of(plan, found)?.into();
        }
        match settings {
            Value::Array(items) => items
                .iter_mut()
                .try_for_each(|it| self.replace_in(plan, it)),
            Value::Object(fields) => fields
                .values_mut()
                .try_for_each(|it| self.replace_in(plan, it)),
            _ => Ok(()),
        }
    }
}
