//! Each harness's loading rules. `docs/budget.md` lists them, with what they were checked against.

use ctxview_core::model::Family;

use super::rules::Reach::{Folder, Home, Own, Repository, RepositoryEnds, RepositoryOrRoot, Root};
use super::rules::Take::{Every, First, FirstWithText, Nearest};
use super::rules::{
    Imports, Instructions, Manual, Memory, OwnFolder, Reach, Rules, SizeLimit, Skills, Source, Take,
};
use super::settings;

pub static ALL: [Rules; 7] = [
    CLAUDE_CODE,
    CODEX,
    GEMINI_CLI,
    COPILOT,
    OPENCODE,
    PI,
    HERMES,
];

const fn source(reach: Reach, take: Take, names: &'static [&'static str]) -> Source {
    Source {
        reach,
        names,
        take,
        takes_more_names: false,
    }
}

const fn with_more_names(source: Source) -> Source {
    Source {
        takes_more_names: true,
        ..source
    }
}

const USUAL_WINDOW: usize = 200_000;

const USUAL_INSTRUCTIONS: Instructions = Instructions {
    at_start: &[],
    nested: &[],
    loads_nested: true,
    falls_back_once: false,
    scope_field: None,
    every_path: &["**"],
    strips_front_matter: &[],
    strips_comments: false,
    skips_copies: false,
    needs_utf8: false,
    imports: None,
    size: SizeLimit::None,
};

const USUAL_IMPORTS: Imports = Imports {
    most_hops: 5,
    stays_in_repository: true,
    keeps_punctuation: false,
    repeats: false,
    not_from: &[],
    not_of: &[],
};

const USUAL_SKILLS: Skills = Skills {
    places: &[],
    nested: None,
    needs: &[],
    named_by_path: false,
    lists_duplicates: false,
    waits_for_paths: false,
    needs_utf8: false,
    needs_valid_yaml: false,
    described_by: &["description"],
    describes_by_body: false,
    most_description_chars: usize::MAX,
    list_share: None,
    manual: Manual::Cannot,
};

const CLAUDE_FILES: &[Source] = &[
    source(
        Root,
        Every,
        &[
            "CLAUDE.md",
            ".claude/CLAUDE.md",
            ".claude/rules/**/*.md",
            "CLAUDE.local.md",
        ],
    ),
    source(Root, Every, &["AGENTS.md", ".claude/AGENTS.md"]),
];

const CLAUDE_CODE: Rules = Rules {
    harness: "claude-code",
    signs: &["CLAUDE.md", "CLAUDE.local.md", ".claude"],
    family: Family::ClaudeFrom47,
    usual_window: USUAL_WINDOW,
    own_folder: OwnFolder {
        in_home: ".claude",
        variable: ("CLAUDE_CONFIG_DIR", ""),
    },
    settings: &[
        (Own, "settings.json"),
        (Folder, ".claude/settings.json"),
        (RepositoryEnds, ".claude/settings.local.json"),
    ],
    options: settings::claude_code,
    ignores_case: false,
    trips_on_byte_order_mark: false,
    instructions: Instructions {
        at_start: &[
            &[source(Own, Every, &["CLAUDE.md", "rules/**/*.md"])],
            CLAUDE_FILES,
        ],
        nested: CLAUDE_FILES,
        falls_back_once: true,
        scope_field: Some("paths"),
        strips_front_matter: &[".md"],
        strips_comments: true,
        imports: Some(Imports {
            most_hops: 4,
            stays_in_repository: false,
            not_of: &[".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf", ".zip"],
            ..USUAL_IMPORTS
        }),
        size: SizeLimit::SkipsOver(4 * 1024 * 1024),
        ..USUAL_INSTRUCTIONS
    },
    memory: Memory::ByPath {
        lines: 200,
        bytes: 25_000,
    },
    skills: Skills {
        places: &[
            (Own, "skills/*/SKILL.md"),
            (RepositoryOrRoot, ".claude/skills/*/SKILL.md"),
            (Own, "commands/**/*.md"),
            (RepositoryOrRoot, ".claude/commands/**/*.md"),
        ],
        nested: Some(".claude/skills/*/SKILL.md"),
        named_by_path: true,
        waits_for_paths: true,
        described_by: &["description", "when_to_use"],
        describes_by_body: true,
        most_description_chars: 1536,
        list_share: Some(0.01),
        manual: Manual::Field,
        ..USUAL_SKILLS
    },
};

const CODEX_NAMES: &[&str] = &["AGENTS.override.md", "AGENTS.md"];
const CODEX_FILES: &[Source] = &[with_more_names(source(Repository, First, CODEX_NAMES))];

const CODEX: Rules = Rules {
    harness: "codex",
    signs: &["AGENTS.md", "AGENTS.override.md", ".codex"],
    family: Family::Gpt,
    usual_window: 272_000,
    own_folder: OwnFolder {
        in_home: ".codex",
        variable: ("CODEX_HOME", ""),
    },
    settings: &[(Own, "config.toml"), (Repository, ".codex/config.toml")],
    options: settings::codex,
    ignores_case: false,
    trips_on_byte_order_mark: true,
    instructions: Instructions {
        at_start: &[&[source(Own, FirstWithText, CODEX_NAMES)], CODEX_FILES],
        nested: CODEX_FILES,
        loads_nested: false,
        size: SizeLimit::BytesInAll(32 * 1024),
        ..USUAL_INSTRUCTIONS
    },
    memory: Memory::Files(&[]),
    skills: Skills {
        places: &[
            (Repository, ".agents/skills/**/SKILL.md"),
            (Repository, ".codex/skills/**/SKILL.md"),
            (Home, ".agents/skills/**/SKILL.md"),
            (Own, "skills/**/SKILL.md"),
            (Own, "skills/.system/**/SKILL.md"),
        ],
        needs: &["description"],
        lists_duplicates: true,
        needs_utf8: true,
        most_description_chars: 1024,
        list_share: Some(0.02),
        manual: Manual::PolicyFile,
        ..USUAL_SKILLS
    },
};

const GEMINI_FILES: &[Source] = &[with_more_names(source(Repository, Every, &["GEMINI.md"]))];

const GEMINI_CLI: Rules = Rules {
    harness: "gemini-cli",
    signs: &["GEMINI.md", ".gemini"],
    family: Family::Gemini,
    usual_window: USUAL_WINDOW,
    own_folder: OwnFolder {
        in_home: ".gemini",
        variable: ("GEMINI_CLI_HOME", ".gemini"),
    },
    settings: &[(Own, "settings.json"), (Folder, ".gemini/settings.json")],
    options: settings::gemini_cli,
    ignores_case: false,
    trips_on_byte_order_mark: true,
    instructions: Instructions {
        at_start: &[
            &[with_more_names(source(Own, Every, &["GEMINI.md"]))],
            GEMINI_FILES,
        ],
        nested: GEMINI_FILES,
        imports: Some(Imports {
            keeps_punctuation: true,
            repeats: true,
            ..USUAL_IMPORTS
        }),
        ..USUAL_INSTRUCTIONS
    },
    memory: Memory::ByRegistry,
    skills: Skills {
        places: &[
            (Folder, ".agents/skills/{SKILL.md,*/SKILL.md}"),
            (Folder, ".gemini/skills/{SKILL.md,*/SKILL.md}"),
            (Home, ".agents/skills/{SKILL.md,*/SKILL.md}"),
            (Own, "skills/{SKILL.md,*/SKILL.md}"),
        ],
        needs: &["name", "description"],
        ..USUAL_SKILLS
    },
};

const COPILOT_FILES: &[Source] = &[source(
    Repository,
    Every,
    &[
        ".github/copilot-instructions.md",
        "AGENTS.md",
        "CLAUDE.md",
        ".claude/CLAUDE.md",
        "GEMINI.md",
    ],
)];

const COPILOT: Rules = Rules {
    harness: "copilot",
    signs: &[
        ".github/copilot-instructions.md",
        ".github/instructions",
        ".github/skills",
    ],
    family: Family::Unknown,
    usual_window: USUAL_WINDOW,
    own_folder: OwnFolder {
        in_home: ".copilot",
        variable: ("COPILOT_HOME", ""),
    },
    settings: &[
        (Own, "settings.json"),
        (RepositoryEnds, ".github/copilot/settings.json"),
    ],
    options: settings::copilot,
    ignores_case: true,
    trips_on_byte_order_mark: false,
    instructions: Instructions {
        at_start: &[
            &[source(
                Own,
                Every,
                &[
                    "copilot-instructions.md",
                    "instructions/**/*.instructions.md",
                ],
            )],
            COPILOT_FILES,
            &[source(
                RepositoryEnds,
                Every,
                &[".github/instructions/**/*.instructions.md"],
            )],
        ],
        nested: COPILOT_FILES,
        scope_field: Some("applyTo"),
        every_path: &["**", "**/*", "*"],
        strips_front_matter: &[".instructions.md"],
        skips_copies: true,
        imports: Some(Imports {
            not_from: &["GEMINI.md", ".instructions.md"],
            ..USUAL_IMPORTS
        }),
        ..USUAL_INSTRUCTIONS
    },
    memory: Memory::Files(&[]),
    skills: Skills {
        places: &[
            (Repository, ".github/skills/**/SKILL.md"),
            (Repository, ".agents/skills/**/SKILL.md"),
            (Repository, ".claude/skills/**/SKILL.md"),
            (Own, "skills/**/SKILL.md"),
            (Home, ".agents/skills/**/SKILL.md"),
            (Repository, ".claude/commands/*.md"),
        ],
        describes_by_body: true,
        manual: Manual::Field,
        ..USUAL_SKILLS
    },
};

const OPENCODE_FILES: &[Source] = &[
    source(RepositoryOrRoot, Every, &["AGENTS.md"]),
    source(RepositoryOrRoot, Every, &["CLAUDE.md"]),
    source(RepositoryOrRoot, Every, &["CONTEXT.md"]),
];

const OPENCODE: Rules = Rules {
    harness: "opencode",
    signs: &[".opencode", "opencode.json", "opencode.jsonc"],
    family: Family::Unknown,
    usual_window: USUAL_WINDOW,
    own_folder: OwnFolder {
        in_home: ".config/opencode",
        variable: ("XDG_CONFIG_HOME", "opencode"),
    },
    settings: &[
        (Own, "config.json"),
        (Own, "opencode.json"),
        (Own, "opencode.jsonc"),
        (RepositoryOrRoot, "opencode.json"),
        (RepositoryOrRoot, "opencode.jsonc"),
        (RepositoryOrRoot, ".opencode/opencode.json"),
        (RepositoryOrRoot, ".opencode/opencode.jsonc"),
    ],
    options: settings::opencode,
    ignores_case: false,
    trips_on_byte_order_mark: false,
    instructions: Instructions {
        at_start: &[
            &[
                source(Own, Every, &["AGENTS.md"]),
                source(Home, Every, &[".claude/CLAUDE.md"]),
            ],
            OPENCODE_FILES,
        ],
        nested: OPENCODE_FILES,
        ..USUAL_INSTRUCTIONS
    },
    memory: Memory::Files(&[]),
    skills: Skills {
        places: &[
            (RepositoryOrRoot, ".opencode/skills/**/SKILL.md"),
            (RepositoryOrRoot, ".opencode/skill/**/SKILL.md"),
            (Own, "skills/**/SKILL.md"),
            (Own, "skill/**/SKILL.md"),
            (RepositoryOrRoot, ".agents/skills/**/SKILL.md"),
            (RepositoryOrRoot, ".claude/skills/**/SKILL.md"),
            (Home, ".agents/skills/**/SKILL.md"),
            (Home, ".claude/skills/**/SKILL.md"),
        ],
        needs: &["name", "description"],
        ..USUAL_SKILLS
    },
};

const PI_NAMES: &[&str] = &[
    "AGENTS.override.md",
    "AGENTS.md",
    "AGENTS.MD",
    "CLAUDE.md",
    "CLAUDE.MD",
];
const PI_FILES: &[Source] = &[source(Root, First, PI_NAMES)];

const PI: Rules = Rules {
    harness: "pi",
    signs: &[".pi"],
    family: Family::Unknown,
    usual_window: USUAL_WINDOW,
    own_folder: OwnFolder {
        in_home: ".pi/agent",
        variable: ("PI_CODING_AGENT_DIR", ""),
    },
    settings: &[(Own, "settings.json"), (Folder, ".pi/settings.json")],
    options: settings::pi,
    ignores_case: false,
    trips_on_byte_order_mark: false,
    instructions: Instructions {
        at_start: &[
            &[
                source(Folder, Every, &[".pi/SYSTEM.md"]),
                source(Own, Every, &["SYSTEM.md"]),
            ],
            &[
                source(Folder, Every, &[".pi/APPEND_SYSTEM.md"]),
                source(Own, Every, &["APPEND_SYSTEM.md"]),
            ],
            &[source(Own, First, PI_NAMES)],
            PI_FILES,
        ],
        nested: PI_FILES,
        loads_nested: false,
        ..USUAL_INSTRUCTIONS
    },
    memory: Memory::Files(&[]),
    skills: Skills {
        places: &[
            (Folder, ".pi/skills/**/SKILL.md"),
            (Folder, ".pi/skills/*.md"),
            (RepositoryOrRoot, ".agents/skills/**/SKILL.md"),
            (Own, "skills/**/SKILL.md"),
            (Own, "skills/*.md"),
            (Home, ".agents/skills/**/SKILL.md"),
        ],
        needs: &["description"],
        needs_valid_yaml: true,
        manual: Manual::Field,
        ..USUAL_SKILLS
    },
};

const HERMES: Rules = Rules {
    harness: "hermes",
    signs: &[".hermes.md", "HERMES.md"],
    family: Family::Unknown,
    usual_window: USUAL_WINDOW,
    own_folder: OwnFolder {
        in_home: ".hermes",
        variable: ("HERMES_HOME", ""),
    },
    settings: &[(Own, "config.yaml")],
    options: settings::hermes,
    ignores_case: false,
    trips_on_byte_order_mark: false,
    instructions: Instructions {
        at_start: &[
            &[source(Own, Every, &["SOUL.md"])],
            &[
                source(Repository, Nearest, &[".hermes.md", "HERMES.md"]),
                source(
                    Repository,
                    FirstWithText,
                    &["AGENTS.override.md", "AGENTS.md", "agents.md"],
                ),
                source(Folder, FirstWithText, &["CLAUDE.md", "claude.md"]),
                source(Folder, Every, &[".cursorrules", ".cursor/rules/*.mdc"]),
            ],
        ],
        nested: &[source(
            Folder,
            FirstWithText,
            &[
                "AGENTS.md",
                "agents.md",
                "CLAUDE.md",
                "claude.md",
                ".cursorrules",
            ],
        )],
        strips_front_matter: &[".hermes.md", "HERMES.md"],
        skips_copies: true,
        needs_utf8: true,
        size: SizeLimit::EachFile {
            percent: 6,
            chars: (20_000, 500_000),
            nested_chars: 8000,
        },
        ..USUAL_INSTRUCTIONS
    },
    memory: Memory::Files(&["memories/MEMORY.md", "memories/USER.md"]),
    skills: Skills {
        places: &[(Own, "skills/**/SKILL.md")],
        needs_utf8: true,
        most_description_chars: 60,
        ..USUAL_SKILLS
    },
};
