//! How each harness is sent to the proxy, and where it would have sent its requests.

mod claude_code;
mod codex;
mod gemini;
mod hermes;
mod opencode;
mod other;
mod pi;
mod qwen;

use std::ffi::OsString;
use std::path::Path;

use crate::error::Error;
use crate::plan::Plan;
use crate::routes::Routes;
use crate::settings::variable;

const ANTHROPIC: &str = "https://api.anthropic.com";
const OPENAI: &str = "https://api.openai.com/v1";
const GEMINI: &str = "https://generativelanguage.googleapis.com";
const OPENROUTER: &str = "https://openrouter.ai/api/v1";

type Redirect = fn(&mut Plan) -> Result<(), Error>;

/// Each harness's command, and the last part of its package's name.
const HARNESSES: [(&str, &str, Redirect); 8] = [
    ("claude", "claude-code", claude_code::redirect),
    ("codex", "codex", codex::redirect),
    ("pi", "pi-coding-agent", pi::redirect),
    ("gemini", "gemini-cli", gemini::redirect),
    ("opencode", "opencode-ai", opencode::redirect),
    ("copilot", "copilot", redirect_copilot),
    ("hermes", "hermes-agent", hermes::redirect),
    ("qwen", "qwen-code", qwen::redirect),
];
/// Programs that run the package that their first argument names.
const LAUNCHERS: [&str; 4] = ["npx", "bunx", "pnpx", "uvx"];

/// A program's or a package's name without its folder, its extension and its version.
fn short_name(word: &OsString) -> String {
    let name = Path::new(word).file_name().unwrap_or_default();
    let name = name.to_string_lossy().to_lowercase();
    name.split(['.', '@']).next().unwrap_or_default().to_owned()
}

pub fn plan(command: &[OsString], routes: Routes) -> Result<Plan, Error> {
    let program = command.first().cloned().unwrap_or_default();
    let is_launcher = LAUNCHERS.contains(&short_name(&program).as_str());
    let is_name = |at: &usize| !command[*at].to_string_lossy().starts_with('-');
    let package = (1..command.len()).find(is_name).filter(|_| is_launcher);
    // On Windows this also finds the `.cmd` files that npm installs.
    let found = which::which(&program).map_err(|_| {
        let name = program.to_string_lossy().into();
        match Path::new(&program).is_file() {
            true => Error::NotAProgram(name),
            false => Error::NotFound(name),
        }
    })?;

    let (launcher, arguments) = command.split_at(package.unwrap_or(0) + 1);
    let name = short_name(&launcher[launcher.len() - 1]);
    let mut known = HARNESSES.into_iter();
    let known = known.find(|(command, package, _)| name == *command || name == *package);
    let (name, _, redirect) = known.unwrap_or((&name, "", other::redirect));
    let mut plan = Plan::new(name, launcher, arguments, routes);
    plan.launcher[0] = found.into();
    redirect(&mut plan)?;
    Ok(plan)
}

fn redirect_copilot(plan: &mut Plan) -> Result<(), Error> {
    const OWN_KEY: &str = "COPILOT_PROVIDER_BASE_URL";
    const LOGIN: &str = "COPILOT_API_URL";
    plan.likely_cause = "With a GitHub login, Copilot CLI may use an address of its own; with your own key, set COPILOT_PROVIDER_BASE_URL";
    let has_own_key =
        variable("COPILOT_PROVIDER_API_KEY").is_some() && plan.routes.chosen.is_some();
    let usual = match variable("COPILOT_PROVIDER_TYPE").as_deref() {
        Some("anthropic") => ANTHROPIC,
        _ => OPENAI,
    };
    match variable(OWN_KEY) {
        found if found.is_some() || has_own_key => plan.redirect(OWN_KEY, found.as_deref(), usual),
        _ => plan.redirect(
            LOGIN,
            variable(LOGIN).as_deref(),
            "https://api.githubcopilot.com",
        ),
    }?;
    Ok(())
}
