//! What a file is to a harness, judged by its path.

use ctxview_core::model::Category;

const INSTRUCTION_FILES: [&str; 7] = [
    "CLAUDE.md",
    "CLAUDE.local.md",
    "AGENTS.md",
    "AGENTS.override.md",
    "GEMINI.md",
    "QWEN.md",
    "copilot-instructions.md",
];

/// Whether a path is that of an instruction, memory or skill file.
pub fn guidance_kind(path: &str) -> Option<Category> {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    // This is asked of every tool call, and few paths lead through that folder.
    let claude_path = match path.contains(".claude") {
        true => format!("/{}", path.replace('\\', "/")),
        false => String::new(),
    };
    if INSTRUCTION_FILES.contains(&name) || claude_path.contains("/.claude/rules/") {
        Some(Category::Instructions)
    } else if name == "MEMORY.md"
        || (claude_path.contains("/.claude/projects/") && claude_path.contains("/memory/"))
    {
        Some(Category::Memory)
    } else if name == "SKILL.md"
        || claude_path.contains("/.claude/skills/")
        || claude_path.contains("/.claude/commands/")
    {
        Some(Category::Skills)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::Category::{Instructions, Memory, Skills};
    use super::*;

    #[test]
    fn a_file_of_guidance_is_known_by_its_name_or_its_folder() {
        for (path, kind) in [
            ("AGENTS.md", Some(Instructions)),
            (r"C:\lab\CLAUDE.md", Some(Instructions)),
            (".claude/rules/style.txt", Some(Instructions)),
            (r"C:\me\.claude\projects\lab\memory\a.txt", Some(Memory)),
            ("/lab/.claude/skills/plot/run.py", Some(Skills)),
            ("/lab/my.claude/rules/a.md", None),
            ("/lab/memory/a.md", None),
        ] {
            assert_eq!(guidance_kind(path), kind, "{path}");
        }
    }
}
