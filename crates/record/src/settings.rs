//! Reads the settings in which an agent may have its model's address.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use ctxview_disk::{start_of, user_folders};
use serde_json::Value;

use crate::error::Error;

const LARGEST_FILE: u64 = 16 << 20;

/// A blank variable counts as unset.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|it| !it.trim().is_empty())
}

/// The folder that a variable names, or else the one at `in_home`.
pub fn folder(name: &str, in_home: &str) -> PathBuf {
    let usual = || user_folders::home().unwrap_or_default().join(in_home);
    variable(name).map_or_else(usual, PathBuf::from)
}

/// The working folder, and each one above it.
pub fn folders_upwards() -> Vec<PathBuf> {
    let folder = std::env::current_dir().unwrap_or_default();
    folder.ancestors().map(Path::to_owned).collect()
}

pub fn unreadable(path: &Path, cause: impl Display) -> Error {
    Error::Settings {
        place: path.display().to_string(),
        cause: cause.to_string(),
    }
}

/// Empty where there is no such file, or none that the agent could read either.
pub fn text(path: &Path) -> Result<String, Error> {
    if !path.is_file() {
        return Ok(String::new());
    }
    match start_of(path, LARGEST_FILE) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => Ok(String::new()),
        read => read.map_err(|error| unreadable(path, error)),
    }
}

/// JSON that may have comments. `place` names it in an error.
pub fn parse_json(text: &str, place: &Path) -> Result<Value, Error> {
    jsonc_parser::parse_to_serde_value(text, &Default::default())
        .map_err(|error| unreadable(place, error))
}

/// Null where there is no such file.
pub fn json(path: &Path) -> Result<Value, Error> {
    parse_json(&text(path)?, path)
}

/// The settings of several files as one. Later files win.
pub fn merged_json(paths: impl IntoIterator<Item = PathBuf>) -> Result<Value, Error> {
    let mut all = Value::Null;
    for path in paths {
        merge(&mut all, json(&path)?);
    }
    Ok(all)
}

pub fn merge(into: &mut Value, later: Value) {
    match (into, later) {
        (_, Value::Null) => {}
        (Value::Object(fields), Value::Object(later)) => {
            for (key, value) in later {
                merge(fields.entry(key).or_insert(Value::Null), value);
            }
        }
        (into, later) => *into = later,
    }
}

pub fn string(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.trim().is_empty())
}

/// The variables of `.env` files. An agent loads those only where the variable is unset, so one that
/// is set for the proxy must take its upstream from there: else the file's key would go to the wrong host.
#[derive(Default)]
pub struct DotEnv(HashMap<String, String>);

impl DotEnv {
    /// Earlier files win.
    pub fn of(paths: impl IntoIterator<Item = PathBuf>) -> Result<Self, Error> {
        let mut variables = HashMap::new();
        for path in paths {
            // Line by line, so that a fault in one costs no other.
            let text = text(&path)?;
            let lines = text.lines().rev();
            let pairs = lines.flat_map(|line| dotenvy::from_read_iter(line.as_bytes()).flatten());
            for (name, value) in pairs {
                variables.entry(name).or_insert(value);
            }
        }
        Ok(Self(variables))
    }

    /// The files that Gemini CLI and its forks load. `own` is their folder in a project.
    pub fn nearest(own: &str, home: &Path) -> Result<Self, Error> {
        let folders = folders_upwards()
            .into_iter()
            .flat_map(|it| [it.join(own), it]);
        let folders = folders.chain([home.to_owned()]).chain(user_folders::home());
        Self::of(folders.map(|folder| folder.join(".env")))
    }

    pub fn in_file(&self, name: &str) -> Option<String> {
        self.0.get(name).filter(|it| !it.is_empty()).cloned()
    }

    pub fn variable(&self, name: &str) -> Option<String> {
        variable(name).or_else(|| self.in_file(name))
    }
}
