//! Where to tell a person to look for a harness's logs, if ctxview cannot look by itself.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum OperatingSystem {
    Linux,
    Macos,
    Windows,
}

/// The most usual of a format's usual places.
pub struct ShownPlace {
    pub harness: &'static str,
    pub base: Base,
    /// Below the base, with `/` between folders.
    pub folder: &'static str,
    /// The database in that folder, where that is the log.
    pub database: Option<&'static str>,
}

pub enum Base {
    Home,
    /// The system's folder for programs' settings.
    Settings,
    /// A folder whose name starts with a dot in the home folder, or a local one without on Windows.
    DottedOrLocal,
}

#[derive(Debug, PartialEq, Serialize, TS)]
pub struct LogPlace {
    pub harness: &'static str,
    /// As the system's file dialog takes it.
    pub folder: String,
    pub database: Option<&'static str>,
}

impl ShownPlace {
    pub(crate) const fn in_home(harness: &'static str, folder: &'static str) -> Self {
        Self {
            harness,
            base: Base::Home,
            folder,
            database: None,
        }
    }

    pub(crate) const fn in_settings(harness: &'static str, folder: &'static str) -> Self {
        Self {
            base: Base::Settings,
            ..Self::in_home(harness, folder)
        }
    }

    fn below_home(&self, system: OperatingSystem) -> String {
        let start = match (&self.base, system) {
            (Base::Home, _) => "",
            (Base::Settings, OperatingSystem::Linux) => ".config/",
            (Base::Settings, OperatingSystem::Macos) => "Library/Application Support/",
            (Base::Settings, OperatingSystem::Windows) => "AppData/Roaming/",
            (Base::DottedOrLocal, OperatingSystem::Windows) => "AppData/Local/",
            (Base::DottedOrLocal, _) => ".",
        };
        format!("{start}{}", self.folder)
    }

    fn on(&self, system: OperatingSystem) -> LogPlace {
        let below = self.below_home(system);
        LogPlace {
            harness: self.harness,
            folder: match system {
                OperatingSystem::Windows => format!("%USERPROFILE%/{below}").replace('/', "\\"),
                _ => format!("~/{below}"),
            },
            database: self.database,
        }
    }
}

impl LogPlace {
    /// By the harness's name.
    pub(crate) fn all<'a>(
        shown: impl Iterator<Item = &'a ShownPlace>,
        system: OperatingSystem,
    ) -> Vec<Self> {
        let mut places: Vec<_> = shown.map(|place| place.on(system)).collect();
        places.sort_by_key(|place| place.harness.to_lowercase());
        places
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::OperatingSystem::{Linux, Macos, Windows};
    use crate::{FORMATS, LogLocation, Places, log_places};

    #[test]
    fn every_shown_place_is_one_that_the_app_looks_in() {
        let home = Path::new("/home/student");
        for format in FORMATS {
            for (shown, system) in (format.shown_places.iter())
                .flat_map(|shown| [Linux, Macos, Windows].map(|system| (shown, system)))
            {
                let mut place = home.join(shown.below_home(system));
                place.extend(shown.database);
                let log = LogLocation::in_memory("", [(place.clone(), Vec::new())]);
                let usual = (format.usual_places)(&Places {
                    home,
                    variable: &|_| None,
                    files: &*log.files,
                });
                assert!(usual.contains(&place), "{place:?}");
            }
        }
    }

    #[test]
    fn a_path_is_spelt_for_its_system() {
        let first = |system| log_places(system).remove(0).folder;
        assert_eq!(first(Macos), "~/.claude/projects");
        assert_eq!(first(Windows), r"%USERPROFILE%\.claude\projects");
    }
}
