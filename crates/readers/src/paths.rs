//! File paths as they appear in logs, which may come from any operating system.

use ctxview_core::model::Category;
use ctxview_evict::access::{from_home, inside_project};

const INSTRUCTION_FILES: [&str; 6] = [
    "CLAUDE.md",
    "CLAUDE.local.md",
    "AGENTS.md",
    "AGENTS.override.md",
    "GEMINI.md",
    "copilot-instructions.md",
];

/// A path made short: relative to the project, or else to the home folder.
pub fn shorten(path: &str, project: Option<&str>) -> String {
    let path = path.replace('\\', "/");
    let in_project = project.and_then(|project| inside_project(&path, project));
    let in_memory = path
        .rfind("/memory/")
        .filter(|_| path.contains("/.claude/projects/"));
    if let Some(relative) = in_project.or(in_memory.map(|at| &path[at + 1..])) {
        return relative.to_owned();
    }
    from_home(&path)
}

/// Whether a path is that of an instruction, memory or skill file.
pub fn guidance_kind(path: &str) -> Option<Category> {
    let path = format!("/{}", path.replace('\\', "/"));
    let name = path.rsplit('/').next().unwrap_or_default();
    if INSTRUCTION_FILES.contains(&name) || path.contains("/.claude/rules/") {
        Some(Category::Instructions)
    } else if name == "MEMORY.md"
        || (path.contains("/.claude/projects/") && path.contains("/memory/"))
    {
        Some(Category::Memory)
    } else if name == "SKILL.md"
        || path.contains("/.claude/skills/")
        || path.contains("/.claude/commands/")
    {
        Some(Category::Skills)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_shortened_on_every_system() {
        assert_eq!(
            shorten("/home/me/lab/a/b.py", Some("/home/me/lab")),
            "a/b.py"
        );
        assert_eq!(
            shorten("/home/me/lab2/b.py", Some("/home/me/lab")),
            "~/lab2/b.py"
        );
        assert_eq!(
            shorten(r"C:\Users\me\lab\b.py", Some(r"C:\Users\me\lab")),
            "b.py"
        );
        assert_eq!(
            shorten(r"C:\Users\me\.claude\CLAUDE.md", None),
            "~/.claude/CLAUDE.md"
        );
        assert_eq!(
            shorten("/home/me/.claude/projects/-lab/memory/MEMORY.md", None),
            "memory/MEMORY.md"
        );
        assert_eq!(shorten(r"C:\lab\b.py", Some("c:/Lab/")), "b.py");
        assert_eq!(shorten("/lab/b.py", Some("/Lab")), "/lab/b.py");
        assert_eq!(shorten("/etc/hosts", None), "/etc/hosts");
    }
}
