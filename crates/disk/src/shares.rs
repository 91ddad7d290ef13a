//! Windows paths that lead to another machine, or into WSL.

use std::path::Path;

/// The `\\server\share` that a path lies on, in lower case. None for a local path.
pub fn share_of(path: &Path) -> Option<String> {
    let path = path.to_string_lossy().to_lowercase();
    let below = path.strip_prefix(r"\\")?;
    match below.split(['\\', '/']).collect::<Vec<_>>()[..] {
        ["?" | ".", "unc", server, share, ..] => Some(format!(r"\\{server}\{share}")),
        ["?" | ".", ..] => None,
        [server, share, ..] => Some(format!(r"\\{server}\{share}")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_told_from_a_local_disk() {
        for (path, share) in [
            (r"\\wsl$\Ubuntu\home\a.db", Some(r"\\wsl$\ubuntu")),
            (r"\\wsl.localhost\Debian", Some(r"\\wsl.localhost\debian")),
            (r"\\files\class/a.db", Some(r"\\files\class")),
            (r"\\?\UNC\files\class\a.db", Some(r"\\files\class")),
            (r"\\?\C:\logs\a.db", None),
            (r"\\.\C:\logs\a.db", None),
            (r"C:\logs\a.db", None),
            ("//srv/logs/a.db", None),
        ] {
            assert_eq!(share_of(Path::new(path)).as_deref(), share, "{path}");
        }
    }
}
