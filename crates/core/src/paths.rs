//! File paths as they appear in logs, which may come from any operating system.

/// The one spelling of a file: from the project if the file lies there, or else from the home folder.
pub fn short_path(path: &str, project: Option<&str>) -> String {
    let path = with_slashes(path);
    // Memory lies in a folder of the harness's, whose name spells out the project's whole path.
    if let Some((folder, file)) = path.rsplit_once("/memory/")
        && folder.contains(".claude/projects/")
    {
        return format!("memory/{file}");
    }
    let project = project.map(|project| match path.starts_with("~/") {
        true => from_home(project),
        false => with_slashes(project),
    });
    match project.and_then(|project| inside(&path, &project)) {
        Some(relative) => relative.trim_start_matches("./").to_owned(),
        None => from_home(path.trim_start_matches("./")),
    }
}

/// The path with `~` for a home folder.
pub fn from_home(path: &str) -> String {
    let path = with_slashes(path);
    let folders: Vec<_> = path.splitn(4, '/').collect();
    match folders[..] {
        [root, "home" | "Users", _, ref rest @ ..] if root.is_empty() || root.ends_with(':') => {
            [&["~"], rest].concat().join("/")
        }
        _ => path,
    }
}

/// A path inside a script has each backslash twice. At the start, two backslashes name a server.
fn with_slashes(path: &str) -> String {
    match path.strip_prefix(r"\\") {
        Some(on_server) => format!("//{}", with_slashes(on_server.trim_start_matches('\\'))),
        None if !path.contains('\\') => path.to_owned(),
        None => path.replace(r"\\", "/").replace('\\', "/"),
    }
}

/// The rest of `path` below `folder`. After a drive letter, case is ignored.
fn inside<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let folder = folder.trim_end_matches('/');
    let (start, rest) = path.split_at_checked(folder.len())?;
    let has_drive = folder.get(1..2) == Some(":");
    let is_same = start == folder || (has_drive && start.eq_ignore_ascii_case(folder));
    rest.strip_prefix('/').filter(|_| is_same)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_one_spelling_on_every_system() {
        let (unix, windows) = (Some("/home/me/lab"), Some(r"C:\Users\me\lab"));
        for (path, project, short) in [
            ("/home/me/lab/a/b.py", unix, "a/b.py"),
            ("~/lab/a/b.py", unix, "a/b.py"),
            ("./a/b.py", unix, "a/b.py"),
            ("/home/me/lab2/b.py", unix, "~/lab2/b.py"),
            ("/home/you/lab/b.py", unix, "~/lab/b.py"),
            (r"C:\Users\me\lab\b.py", windows, "b.py"),
            (r"C:\\Users\\me\\lab\\b.py", windows, "b.py"),
            (r"C:\Users\me\.claude\A.md", None, "~/.claude/A.md"),
            ("/x/.claude/projects/-lab/memory/a.md", None, "memory/a.md"),
            (r"C:\lab\b.py", Some("c:/Lab/"), "b.py"),
            (r"\\server\lab\b.py", Some(r"\\server\lab"), "b.py"),
            (r"\\server\b.py", None, "//server/b.py"),
            ("/lab/b.py", Some("/Lab"), "/lab/b.py"),
            ("/etc/hosts", None, "/etc/hosts"),
        ] {
            assert_eq!(short_path(path, project), short, "{path}");
        }
    }
}
