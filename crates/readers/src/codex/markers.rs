//! The wrappers by which Codex's own text is told from the person's.

use ctxview_core::model::{Block, Category, Content, Evidence, Origin, Role};

use crate::markers::{cut, tagged};

pub const TURN_ABORTED: &str = "<turn_aborted>";
pub const BASE_INSTRUCTIONS: &str = "You are Codex";
pub const SUMMARY: &str = "Another language model started to solve";
const PROJECT_DOC: &str = "--- project-doc ---";
const EDITOR_CONTEXT: &str = "# Context from my IDE setup:";
const REQUEST: &str = "## My request for Codex:\n";

/// How a text starts, its category, and its name.
const WRAPPERS: [(&str, Category, &str); 23] = [
    (
        "# AGENTS.md instructions",
        Category::Instructions,
        "AGENTS.md",
    ),
    ("<user_instructions>", Category::Instructions, "AGENTS.md"),
    (
        "<environment_context>",
        Category::Environment,
        "Environment",
    ),
    (
        "<permissions instructions>",
        Category::Environment,
        "Permissions",
    ),
    (
        "<user_shell_command>",
        Category::Environment,
        "Shell command",
    ),
    ("<skills_instructions>", Category::Skills, "Skill list"),
    ("<skill>", Category::Skills, "Skill"),
    ("<plugins_instructions>", Category::Skills, "Plugin list"),
    ("<apps_instructions>", Category::System, "Apps"),
    ("<tools>", Category::System, "Deferred tools"),
    (
        "<collaboration_mode>",
        Category::System,
        "Collaboration mode",
    ),
    ("<personality_spec>", Category::System, "Personality"),
    ("<multi_agent_role>", Category::System, "Agent's role"),
    ("<multi_agent_mode>", Category::System, "Use of sub-agents"),
    ("<model_switch>", Category::System, "Change of model"),
    (TURN_ABORTED, Category::Reminders, "Interruption"),
    (
        "<command_sessions>",
        Category::Reminders,
        "Running commands",
    ),
    (
        "<subagent_notification>",
        Category::Reminders,
        "Sub-agent's report",
    ),
    ("<hook_prompt", Category::Reminders, "Hook"),
    ("<user_action>", Category::Reminders, "Review"),
    (
        "You are performing a CONTEXT CHECKPOINT",
        Category::Reminders,
        "Request for a summary",
    ),
    (SUMMARY, Category::Summary, "Summary"),
    (
        "You were originally given instructions from a user",
        Category::Summary,
        "Summary",
    ),
];

/// Labels a text block by its wrapper, and splits it where it holds several things.
pub fn split_text(block: Block) -> Vec<Block> {
    let is_plain = matches!(block.category, Category::User | Category::System);
    if !is_plain || block.content != Content::Text {
        return vec![block];
    }
    let text = block.text.clone();
    let start = text.trim_start();
    if block.role == Role::Developer && start.starts_with("## Memory\n") {
        return vec![labelled(block, Category::Memory, "Memory")];
    }
    let Some((_, category, name)) = WRAPPERS
        .iter()
        .find(|(opening, ..)| start.starts_with(opening))
    else {
        return split_prompt(block);
    };
    let is_skill = start.starts_with("<skill>");
    let skill = tagged(start, "name").filter(|_| is_skill);
    let block = Block {
        is_skill_list: *category == Category::Skills && !is_skill,
        ..labelled(block, *category, skill.unwrap_or(name))
    };
    match text.find(PROJECT_DOC) {
        // The project's files have nothing between them, so they stay together.
        Some(at) if *category == Category::Instructions => {
            let global = block.clone().named("Global AGENTS.md");
            cut(&text, vec![(0, global), (at, block)])
        }
        _ => vec![block],
    }
}

/// An editor puts what is open in it before the person's words.
pub(super) fn split_prompt(block: Block) -> Vec<Block> {
    let request = block.text.find(REQUEST);
    match request.filter(|_| block.text.trim_start().starts_with(EDITOR_CONTEXT)) {
        Some(at) => {
            let context = labelled(block.clone(), Category::Environment, "Editor");
            let text = block.text.clone();
            cut(&text, vec![(0, context), (at + REQUEST.len(), block)])
        }
        None => vec![block],
    }
}

pub(super) fn labelled(block: Block, category: Category, name: &str) -> Block {
    let origin = Origin::usual_for(category);
    Block {
        category,
        origin,
        evidence: Evidence::Marker,
        cause: (origin == Origin::Injected).then(|| cause(category).to_owned()),
        ..block.named(name)
    }
}

fn cause(category: Category) -> &'static str {
    match category {
        Category::Instructions => "the instructions changed",
        Category::Skills => "a skill was named or changed",
        Category::Environment => "the environment changed",
        _ => "a notice from Codex",
    }
}
