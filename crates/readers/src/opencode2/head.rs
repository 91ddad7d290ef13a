//! The stored sources of the system prompt. The wording around them is not stored.

use ctxview_core::model::{Block, Category, Missing, Origin, Problem, Role};
use ctxview_core::paths::short_path;
use serde_json::Value;

use crate::database::Database;
use crate::json::{Fields, as_text};
use crate::opencode::common::INSTRUCTIONS_FROM;
use crate::parse_record;

pub const INSTRUCTIONS: &str = "core/instructions";
pub const SKILLS: &str = "core/skill-guidance";
pub const DATE: &str = "core/date";
pub const ENVIRONMENT: &str = "core/environment";
const CODE_MODE: &str = "core/codemode";

pub struct HeadPart {
    pub name: String,
    value: Value,
}

/// The sources as they stood at the session's start or, after a compaction, at the last one.
pub fn sources(database: &Database, session: &str, problems: &mut Vec<Problem>) -> Vec<HeadPart> {
    let json_in = |query: &str, key: &str| {
        let row = database.rows(query, [key]).ok()?.pop()?;
        parse_record(row.text("json")?.as_bytes()).ok()
    };
    let state = "select initial_values as json from instruction_state where session_id = ?1";
    let Some(Value::Object(hashes)) = json_in(state, session) else {
        return Vec::new();
    };
    let mut sources = Vec::new();
    for (name, hash) in hashes {
        match json_in(
            "select value as json from instruction_blob where hash = ?1",
            &as_text(&hash),
        ) {
            Some(value) => sources.push(HeadPart { name, value }),
            None => problems.push(Problem {
                line: None,
                message: format!("the text of {name} is lost or damaged, and is left out"),
            }),
        }
    }
    sources
}

/// What a call lacks while this source is not known.
pub fn missing_without(source: &str) -> Option<Missing> {
    match source {
        INSTRUCTIONS => Some(Missing::InstructionFiles),
        SKILLS => Some(Missing::SkillList),
        DATE | ENVIRONMENT => Some(Missing::Environment),
        _ => None,
    }
}

impl HeadPart {
    pub fn blocks(&self, project: Option<&str>) -> Vec<Block> {
        let block = |category, text: String, name: &str| Block {
            origin: Origin::Start,
            is_skill_list: category == Category::Skills,
            ..Block::new(Role::System, category, text).named(name)
        };
        let file = |file: &Value| {
            let path = file.text("path")?;
            let text = format!("{INSTRUCTIONS_FROM}{path}\n{}", file.text("content")?);
            Some(block(
                Category::Instructions,
                text,
                &short_path(path, project),
            ))
        };
        let only = match (self.name.as_str(), &self.value) {
            (INSTRUCTIONS, Value::Array(files)) => return files.iter().filter_map(file).collect(),
            (SKILLS, Value::Array(skills)) if !skills.is_empty() => {
                block(Category::Skills, skill_list(skills), "Skill list")
            }
            (CODE_MODE, catalogue) => block(
                Category::ToolDefinitions,
                tool_list(catalogue),
                "Code Mode tools",
            ),
            (DATE, Value::String(date)) => block(
                Category::Environment,
                format!("Today's date: {date}"),
                "Date",
            ),
            (ENVIRONMENT, Value::String(text)) => {
                block(Category::Environment, text.clone(), "Environment")
            }
            (name, Value::String(text)) => block(Category::Other, text.clone(), name),
            // How any other value is worded is not known.
            _ => return Vec::new(),
        };
        Vec::from_iter(Some(only).filter(|block| !block.text.is_empty()))
    }
}

fn skill_list(skills: &[Value]) -> String {
    let mut text = String::from("<available_skills>\n");
    for skill in skills {
        text += "  <skill>\n";
        for field in ["id", "name", "description"] {
            if let Some(value) = skill.text(field) {
                text += &format!("    <{field}>{value}</{field}>\n");
            }
        }
        text += "  </skill>\n";
    }
    text + "</available_skills>"
}

fn tool_list(catalogue: &Value) -> String {
    let mut lines = Vec::new();
    for namespace in catalogue.list("namespaces") {
        lines.extend(namespace.text("description"));
        lines.extend(
            namespace
                .list("entries")
                .iter()
                .filter_map(|entry| entry.text("line")),
        );
    }
    lines.join("\n")
}
