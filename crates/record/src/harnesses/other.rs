//! Any other program, by the variables that the providers' libraries read.

use std::path::{Path, PathBuf};

use super::{ANTHROPIC, GEMINI, OPENAI};
use crate::error::Error;
use crate::plan::Plan;
use crate::settings::{self, DotEnv};

const OLLAMA: &str = "http://127.0.0.1:11434";

/// Each provider's usual address, and the variables by which libraries take another.
const PROVIDERS: [(&str, &[&str]); 4] = [
    (OPENAI, &["OPENAI_BASE_URL", "OPENAI_API_BASE"]),
    (
        ANTHROPIC,
        &[
            "ANTHROPIC_BASE_URL",
            "ANTHROPIC_API_BASE",
            "ANTHROPIC_API_URL",
        ],
    ),
    (GEMINI, &["GOOGLE_GEMINI_BASE_URL"]),
    (OLLAMA, &["OLLAMA_HOST", "OLLAMA_API_BASE"]),
];
/// These would beat an address in a program's own settings, so they are changed only if they are set.
const ONLY_IF_SET: [&str; 5] = [
    "OPENAI_HOST",
    "ANTHROPIC_HOST",
    "OPENROUTER_BASE_URL",
    "OPENROUTER_API_BASE",
    "AZURE_OPENAI_ENDPOINT",
];

pub fn redirect(plan: &mut Plan) -> Result<(), Error> {
    plan.likely_cause = "An address in the program's code or settings beats the environment; have it use OPENAI_BASE_URL, ANTHROPIC_BASE_URL, GOOGLE_GEMINI_BASE_URL or OLLAMA_HOST";
    let files = plan.read(DotEnv::of(dot_env_files(plan)))?;
    for (usual, names) in PROVIDERS {
        let any = names.iter().find_map(|name| files.variable(name));
        for name in names {
            let found = files.variable(name).or(any.clone());
            let found = found.map(|it| {
                if usual == OLLAMA {
                    ollama_address(&it)
                } else {
                    it
                }
            });
            plan.redirect(name, found.as_deref(), usual)?;
        }
    }
    for name in ONLY_IF_SET {
        if let Some(found) = files.variable(name) {
            plan.redirect(name, Some(&found), &found)?;
        }
    }
    Ok(())
}

/// Libraries look for the file from the program's folder upwards, or from the working folder.
fn dot_env_files(plan: &Plan) -> Vec<PathBuf> {
    let script = plan.arguments.iter().map(Path::new).find(|it| it.is_file());
    let script = script
        .and_then(|it| std::path::absolute(it).ok())
        .unwrap_or_default();
    let folders = script.ancestors().skip(1).map(Path::to_owned);
    let mut files = folders
        .chain(settings::folders_upwards())
        .map(|it| it.join(".env"));
    Vec::from_iter(files.find(|file| file.is_file()))
}

/// Ollama's may be a bare host, or a host and a port.
fn ollama_address(host: &str) -> String {
    if host.contains("://") {
        return host.to_owned();
    }
    let (host, path) = host.split_at(host.find('/').unwrap_or(host.len()));
    let (host, port) = match host.rsplit_once(':') {
        Some((host, port)) if !port.ends_with(']') => (host, port),
        _ => (host, "11434"),
    };
    let host = if matches!(host, "" | "0.0.0.0") {
        "127.0.0.1"
    } else {
        host
    };
    format!("http://{host}:{port}{path}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ollamas_short_addresses_are_completed() {
        for (host, right) in [
            ("0.0.0.0", OLLAMA),
            (":8", "http://127.0.0.1:8"),
            ("[::1]/a", "http://[::1]:11434/a"),
            ("https://a.test", "https://a.test"),
        ] {
            assert_eq!(ollama_address(host), right);
        }
    }
}
