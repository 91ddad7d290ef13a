//! The user's own folders. They follow `HOME`, or `USERPROFILE` on Windows, so a test can move them
//! for a program that it starts. Inside a test program they always lie in a temporary folder.

use std::path::{Path, PathBuf};

pub fn home() -> Option<PathBuf> {
    redirected_home().or_else(dirs::home_dir)
}

/// The folder for every program's settings.
pub fn config() -> Option<PathBuf> {
    in_redirected_home(&["AppData", "Roaming"]).or_else(dirs::config_dir)
}

/// The folder for every program's data.
pub fn data() -> Option<PathBuf> {
    in_redirected_home(&["AppData", "Roaming"]).or_else(dirs::data_dir)
}

/// The folder for documents, which may not exist.
pub fn documents() -> Option<PathBuf> {
    in_redirected_home(&["Documents"]).or_else(dirs::document_dir)
}

/// The folder in which `ctxview record` keeps recordings.
pub fn recordings() -> PathBuf {
    ctxview_readers::recording::folder_in(&data().unwrap_or_default())
}

/// The path that an environment variable holds. A test program gets none, as it would be the user's.
pub fn from_variable(name: &str) -> Option<PathBuf> {
    let value = std::env::var_os(name).filter(|_| !runs_in_test_program())?;
    (!value.is_empty()).then(|| value.into())
}

/// Whether the folders are not those of the account's real profile.
pub(crate) fn is_redirected() -> bool {
    redirected_home().is_some()
}

/// Replaces a leading `~` by the home folder, which neither `cmd` nor a text field does.
pub fn expand(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), home()) {
        (Ok(rest), Some(home)) => home.components().chain(rest.components()).collect(),
        _ => path.to_owned(),
    }
}

fn in_redirected_home(names: &[&str]) -> Option<PathBuf> {
    let mut folder = redirected_home()?;
    folder.extend(names);
    Some(folder)
}

/// A home folder that replaces the one that `dirs` reports.
fn redirected_home() -> Option<PathBuf> {
    if runs_in_test_program() {
        let name = format!("ctxview-test-{}", std::process::id());
        return Some(std::env::temp_dir().join(name));
    }
    // On Windows `dirs` asks the system and ignores `USERPROFILE`, which the harnesses follow.
    let is_profile = |home: &Path| {
        dirs::home_dir().is_some_and(|profile| profile.as_os_str().eq_ignore_ascii_case(home))
    };
    std::env::home_dir().filter(|home| cfg!(windows) && !is_profile(home))
}

/// `cfg!(test)` would miss the tests of other crates, and those under `tests`.
fn runs_in_test_program() -> bool {
    std::env::current_exe().is_ok_and(|program| is_test_program(&program))
}

/// Cargo runs a test as `deps/NAME-HASH`.
fn is_test_program(program: &Path) -> bool {
    let name = program.file_stem().unwrap_or_default().to_string_lossy();
    let has_hash = name.rsplit_once('-').is_some_and(|(_, hash)| {
        hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())
    });
    has_hash && program.parent().is_some_and(|up| up.ends_with("deps"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_never_gets_the_real_folders() {
        let scratch = home().unwrap();
        assert!(scratch.starts_with(std::env::temp_dir()));
        assert_ne!(Some(&scratch), dirs::home_dir().as_ref());
        for folder in [config(), data(), documents()] {
            assert!(folder.unwrap().starts_with(&scratch));
        }
        assert_eq!(from_variable("PATH"), None);
        assert_eq!(crate::WslSearch::run(), Default::default());
    }

    #[test]
    fn an_installed_program_is_not_taken_for_a_test() {
        for program in [
            "target/debug/ctxview-app",
            "deps/ctxview-app.exe",
            "bin/ctxview-0123456789abcdef",
        ] {
            assert!(!is_test_program(Path::new(program)), "{program}");
        }
    }

    #[test]
    fn only_a_leading_tilde_is_expanded() {
        let home = home().unwrap();
        assert_eq!(expand(Path::new("~")).as_os_str(), home);
        assert_eq!(
            expand(Path::new("~/logs/a.jsonl")).as_os_str(),
            home.join("logs").join("a.jsonl")
        );
        for path in ["~draft.json", "logs/~/a.jsonl", "./~", ""] {
            assert_eq!(expand(Path::new(path)), Path::new(path));
        }
    }
}
