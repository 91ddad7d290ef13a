//! Which files each harness loads, and when. `docs/labs.md` lists them.

use ctxview_core::model::Family;

pub struct Rules {
    pub harness: &'static str,
    /// What in a folder tells that this harness is used there. The first harness to match is taken.
    pub signs: &'static [&'static str],
    /// The family of the harness's usual models.
    pub family: Family,
    /// Under the home folder. In this field and the next, only the first file of each list that exists is loaded.
    pub personal: &'static [&'static [&'static str]],
    pub in_each_folder: &'static [&'static [&'static str]],
    pub reach: Reach,
    /// Whether a subfolder's file is added when the agent reads there.
    pub loads_nested: bool,
    /// Whether `@path` pulls a file in.
    pub imports: bool,
    /// A folder of rules, in the home folder and in each one reached. A rule that names `paths` loads only when one is read.
    pub rule_folder: Option<&'static str>,
    /// Where the project's instruction files are cut, together.
    pub most_bytes: usize,
    pub memory: Memory,
    /// In the project, and under the home folder.
    pub skills: (&'static [&'static str], &'static [&'static str]),
}

/// How far up from the working folder instruction files are looked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Folder,
    Repository,
    Root,
}

pub enum Memory {
    /// Under the home folder, each loaded whole.
    Files(&'static [&'static str]),
    /// An index under `.claude/projects`, of which the start is loaded, and topic files beside it.
    ByProject,
}

const CODEX: Rules = Rules {
    harness: "codex",
    signs: &["AGENTS.md", "AGENTS.override.md", ".codex"],
    family: Family::Gpt,
    personal: &[&[".codex/AGENTS.override.md", ".codex/AGENTS.md"]],
    in_each_folder: &[&["AGENTS.override.md", "AGENTS.md"]],
    reach: Reach::Repository,
    loads_nested: false,
    imports: false,
    rule_folder: None,
    most_bytes: 32 * 1024,
    memory: Memory::Files(&[]),
    skills: (
        &[".agents/skills", ".codex/skills"],
        &[".agents/skills", ".codex/skills"],
    ),
};

const USUAL: Rules = Rules {
    family: Family::Unknown,
    loads_nested: true,
    most_bytes: usize::MAX,
    ..CODEX
};

pub const ALL: [Rules; 7] = [
    Rules {
        harness: "claude-code",
        signs: &["CLAUDE.md", ".claude"],
        family: Family::ClaudeFrom47,
        personal: &[&[".claude/CLAUDE.md"]],
        in_each_folder: &[
            &["CLAUDE.md", "AGENTS.md"],
            &[".claude/CLAUDE.md"],
            &["CLAUDE.local.md"],
        ],
        reach: Reach::Root,
        imports: true,
        rule_folder: Some(".claude/rules"),
        memory: Memory::ByProject,
        skills: (&[".claude/skills"], &[".claude/skills"]),
        ..USUAL
    },
    CODEX,
    Rules {
        harness: "gemini-cli",
        signs: &["GEMINI.md", ".gemini"],
        family: Family::Gemini,
        personal: &[&[".gemini/GEMINI.md"]],
        in_each_folder: &[&["GEMINI.md"]],
        imports: true,
        skills: (
            &[".gemini/skills", ".agents/skills"],
            &[".gemini/skills", ".agents/skills"],
        ),
        ..USUAL
    },
    Rules {
        harness: "copilot",
        signs: &[".github/copilot-instructions.md"],
        personal: &[&[".copilot/copilot-instructions.md"]],
        in_each_folder: &[&[".github/copilot-instructions.md"], &["AGENTS.md"]],
        skills: (&[".github/skills"], &[".copilot/skills"]),
        ..USUAL
    },
    Rules {
        harness: "opencode",
        signs: &[".opencode"],
        personal: &[&[".config/opencode/AGENTS.md"]],
        in_each_folder: &[&["AGENTS.md", "CLAUDE.md", "CONTEXT.md"]],
        skills: (
            &[".opencode/skills", ".claude/skills", ".agents/skills"],
            &[
                ".config/opencode/skills",
                ".claude/skills",
                ".agents/skills",
            ],
        ),
        ..USUAL
    },
    Rules {
        harness: "pi",
        signs: &[".pi"],
        personal: &[&[".pi/agent/AGENTS.md"]],
        in_each_folder: &[&["AGENTS.md", "CLAUDE.md"]],
        reach: Reach::Root,
        loads_nested: false,
        skills: (
            &[".pi/skills", ".agents/skills"],
            &[".pi/agent/skills", ".agents/skills"],
        ),
        ..USUAL
    },
    Rules {
        harness: "hermes",
        signs: &[".hermes.md"],
        personal: &[],
        in_each_folder: &[&[".hermes.md", "AGENTS.md", "CLAUDE.md", ".cursorrules"]],
        reach: Reach::Folder,
        memory: Memory::Files(&[".hermes/memories/MEMORY.md", ".hermes/memories/USER.md"]),
        skills: (&[], &[".hermes/skills"]),
        ..USUAL
    },
];
