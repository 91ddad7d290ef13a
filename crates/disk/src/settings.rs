//! `settings.json`, which ctxview keeps from one visit to the next, and the user's `models.json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ctxview_core::model::Tokens;
use ctxview_core::model_table::ModelTable;
use ctxview_session::ThreadRef;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::own_files::{config_file, invalid, lock, read_if_present, read_versioned, write_json};
use crate::{Error, absolute_ref};

const VERSION: u64 = 1;
const MOST_RECENT_FILES: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
    Contrast,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Preferences {
    pub theme: Theme,
    /// In percent.
    pub text_size: u16,
    /// Even where the system does not ask for it.
    pub reduced_motion: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            theme: Theme::System,
            text_size: 100,
            reduced_motion: false,
        }
    }
}

/// One choice. The others stay as they are on the disk, where another running copy may have changed them.
#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Preference {
    Theme(Theme),
    TextSize(u16),
    ReducedMotion(bool),
}

impl Preferences {
    pub fn set(&mut self, preference: Preference) {
        match preference {
            Preference::Theme(theme) => self.theme = theme,
            Preference::TextSize(size) => self.text_size = size,
            Preference::ReducedMotion(is_reduced) => self.reduced_motion = is_reduced,
        }
    }
}

/// An OpenAI-compatible server that the user set up. Its key is never stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Endpoint {
    /// Up to `/chat/completions`.
    pub url: String,
    pub model: String,
    /// The environment variable that holds the key. Empty for none.
    pub key_variable: String,
    pub timeout_seconds: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u64,
    pub folders: Vec<PathBuf>,
    /// The windows that the user declared, by ref.
    windows: BTreeMap<String, Tokens>,
    pub preferences: Preferences,
    /// Refs, newest first.
    pub recent: Vec<String>,
    pub endpoint: Option<Endpoint>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            folders: Vec::new(),
            windows: BTreeMap::new(),
            preferences: Preferences::default(),
            recent: Vec::new(),
            endpoint: None,
        }
    }
}

impl Settings {
    pub fn load() -> Result<Self, Error> {
        Self::load_from(&config_file("settings.json"))
    }

    /// Loads, edits and saves. A file that cannot be understood is left as it is.
    pub fn change(edit: impl FnOnce(&mut Self)) -> Result<(), Error> {
        Self::change_at(&config_file("settings.json"), edit)
    }

    pub fn window_of(&self, reference: &ThreadRef) -> Option<Tokens> {
        self.windows
            .get(&absolute_ref(reference).to_string())
            .copied()
    }

    pub fn declare_window(&mut self, reference: &ThreadRef, window: Option<Tokens>) {
        let key = absolute_ref(reference).to_string();
        match window {
            Some(window) => self.windows.insert(key, window),
            None => self.windows.remove(&key),
        };
    }

    pub fn note_opened(&mut self, reference: &ThreadRef) {
        let reference = absolute_ref(reference).to_string();
        self.recent.retain(|known| *known != reference);
        self.recent.insert(0, reference);
        self.recent.truncate(MOST_RECENT_FILES);
    }

    fn load_from(path: &Path) -> Result<Self, Error> {
        Ok(read_versioned(path, "version", VERSION)?.unwrap_or_default())
    }

    fn change_at(path: &Path, edit: impl FnOnce(&mut Self)) -> Result<(), Error> {
        let _lock = lock(path)?;
        let mut settings = Self::load_from(path)?;
        edit(&mut settings);
        write_json(path, &settings)
    }
}

/// The bundled table with the user's `models.json` laid over it, and what was wrong with that file, if anything.
pub fn model_table() -> (ModelTable, Option<Error>) {
    let path = config_file("models.json");
    let mut table = ModelTable::bundled();
    let invalid = |error| invalid(&path, error);
    let outcome = read_if_present(&path)
        .and_then(|own| own.map_or(Ok(()), |own| table.override_with(&own).map_err(invalid)));
    (table, outcome.err())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_one_opens_and_survives_a_change() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        std::fs::write(
            &path,
            r#"{"version": 1, "folders": ["/logs"], "windows": {"a.jsonl": 8000}}"#,
        )
        .unwrap();
        Settings::change_at(&path, |settings| settings.folders.push("/more".into())).unwrap();

        let settings = Settings::load_from(&path).unwrap();
        assert_eq!(settings.folders, [Path::new("/logs"), Path::new("/more")]);
        assert_eq!(settings.windows["a.jsonl"], Tokens(8000));
        assert_eq!(settings.preferences, Preferences::default());
    }

    #[test]
    fn no_change_is_lost_among_many_at_once() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("settings.json");
        std::thread::scope(|scope| {
            for number in 0..16 {
                let add = move |settings: &mut Settings| {
                    settings.folders.push(format!("/{number}").into())
                };
                scope.spawn(move || Settings::change_at(path, add).unwrap());
            }
        });
        assert_eq!(Settings::load_from(path).unwrap().folders.len(), 16);
    }

    #[test]
    fn recent_files_are_the_newest_ten_and_stand_once() {
        let mut settings = Settings::default();
        for number in (0..12).chain([5]) {
            settings.note_opened(&crate::parse_ref(&number.to_string()));
        }
        assert_eq!(settings.recent.join(" "), "5 11 10 9 8 7 6 4 3 2");
    }

    #[test]
    fn a_damaged_or_newer_file_is_reported_and_never_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        for (text, cause) in [
            ("{\"folders\": [", "line 1"),
            (r#"{"version": 2, "folders": {}}"#, "update ctxview"),
        ] {
            std::fs::write(&path, text).unwrap();
            let error = Settings::change_at(&path, |_| {}).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
            assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
        }
    }
}
