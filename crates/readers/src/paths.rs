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
    // Most paths have neither, and this is asked of every tool call.
    if !path.ends_with(".md") && !path.contains(".claude") {
        return None;
    }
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
