//! Chooses a thread's title.

use ctxview_core::model::Role;

use super::record::Record;
use super::rows::{RowContent, UserRow};
use super::user_rows;
use crate::outline::title_from;

/// The candidates for a thread's title.
#[derive(Default)]
pub struct Titles {
    custom: Option<String>,
    generated: Option<String>,
    prompt: Option<String>,
    command: Option<String>,
}

impl Titles {
    pub fn read(&mut self, record: &Record) {
        match (record.kind.get(), &record.message) {
            (Some("custom-title"), _) => {
                self.custom = record.custom_title.get().and_then(title_from)
            }
            (Some("ai-title"), _) => self.generated = record.ai_title.get().and_then(title_from),
            (Some("user"), Some(message)) if !self.has_prompt() => {
                let user = UserRow {
                    content: RowContent::new(Role::User, &message.content, None),
                    is_meta: record.is_meta.is_true(),
                    ..UserRow::default()
                };
                for block in user_rows::prompt_blocks(&user) {
                    let (slot, text) = match &block.name {
                        Some(command) => (&mut self.command, command.as_str()),
                        None => (&mut self.prompt, &*block.text),
                    };
                    *slot = slot.take().or_else(|| title_from(text));
                }
            }
            _ => {}
        }
    }

    pub fn has_prompt(&self) -> bool {
        self.prompt.is_some()
    }

    pub fn best(&self) -> Option<String> {
        [&self.custom, &self.generated, &self.prompt, &self.command]
            .into_iter()
            .find_map(Option::clone)
    }
}
