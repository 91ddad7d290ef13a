//! Expands `*` and `?` in a path, which `cmd` and PowerShell leave to the program.

use std::path::{Component, Path, PathBuf};

use glob::MatchOptions;

/// The paths that match. As in a shell, a pattern without a match stands for itself.
pub fn expand(path: &Path) -> Vec<PathBuf> {
    // The `?` of a prefix such as `\\?\` is no wildcard.
    let has_wildcard = path.components().any(|part| {
        matches!(part, Component::Normal(name) if name.to_string_lossy().contains(['*', '?']))
    });
    let options = MatchOptions {
        case_sensitive: !cfg!(windows),
        ..MatchOptions::new()
    };
    // Windows has no wildcard in brackets, and folders do have them in their names.
    let pattern = path.to_string_lossy().replace('[', "[[]");
    let found = (has_wildcard && !path.exists()).then(|| glob::glob_with(&pattern, options).ok());
    let matches: Vec<_> = found.flatten().into_iter().flatten().flatten().collect();
    match matches.is_empty() {
        true => vec![path.to_owned()],
        false => matches,
    }
}
