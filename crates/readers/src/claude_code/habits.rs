//! What the rows have told so far about how the harness sends them, and what it leaves out.

use std::collections::HashSet;

use ctxview_core::model::Missing;
use serde_json::Value;

use super::assemble::Setting;
use super::head::Head;
use super::rows::{Attachment, Rows};
use crate::json::Fields;

#[derive(Default)]
pub struct Habits {
    pub project: Option<String>,
    pub system_messages: bool,
    rendering_versions: HashSet<String>,
    instruction_files: HashSet<String>,
}

impl Habits {
    pub fn setting<'a>(&'a self, rows: &'a Rows) -> Setting<'a> {
        Setting {
            rows,
            project: self.project.as_deref(),
            rendering_versions: &self.rendering_versions,
            instruction_files: &self.instruction_files,
            system_messages: self.system_messages,
        }
    }

    pub fn learn_from(&mut self, attachment: &Attachment) {
        if !attachment.rendered.is_null() {
            self.rendering_versions.insert(attachment.version.clone());
        }
        if attachment.fields.text("type") == Some("instructions") {
            let files = attachment.fields.list("files").iter();
            let paths = files
                .filter(|file| file.text("type") != Some("AutoMem"))
                .filter_map(|file| file.text("path"));
            self.instruction_files.extend(paths.map(str::to_owned));
        }
    }

    /// What the log lacks of the request for `reply`, which was rebuilt from the rows.
    pub fn missing(&self, reply: &Value, head: &Head, has_skill_list: bool) -> Vec<Missing> {
        let version = reply.text("version").unwrap_or_default();
        let renders = self.rendering_versions.contains(version);
        let parts = [
            (Missing::SystemPrompt, head.has_system()),
            (Missing::ToolDefinitions, head.has_tools()),
            (Missing::InstructionFiles, renders),
            (Missing::Memory, renders),
            (Missing::SkillList, renders || has_skill_list),
            (Missing::Environment, renders),
            (Missing::Reminders, renders),
        ];
        parts
            .into_iter()
            .filter(|(_, is_logged)| !is_logged)
            .map(|(part, _)| part)
            .collect()
    }
}
