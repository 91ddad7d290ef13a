//! What a rollout's `session_meta` says: the parent thread, and which records were copied from the parent.

use ctxview_core::model::{Block, Role};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use crate::json::Fields;
use crate::wire::text_block;

/// Newer versions log the line that starts like this, but leave it out of the request.
const CHECKLIST_LINE: &str = "- If you create a checklist";
/// A copy is written in one burst, so a longer pause ends it.
const LONGEST_PAUSE_IN_A_COPY: SignedDuration = SignedDuration::from_secs(1);

pub fn base_instructions(header: &Value) -> Option<Block> {
    let instructions = &header["base_instructions"];
    let text = instructions.text("text").or(instructions.as_str())?;
    if instructions["provenance"].is_null() {
        return Some(text_block(Role::System, text));
    }
    let lines = text.split_inclusive('\n');
    let sent: String = lines
        .filter(|line| !line.starts_with(CHECKLIST_LINE))
        .collect();
    Some(text_block(Role::Developer, &sent))
}

pub fn parent(header: &Value) -> Option<&str> {
    let spawn = &header["source"]["subagent"]["thread_spawn"];
    header
        .text("parent_thread_id")
        .or(spawn.text("parent_thread_id"))
}

/// A sub-agent's task is often encrypted, so its path is the best title.
pub fn agent_title(header: &Value) -> Option<String> {
    let name = header.text("agent_path")?.rsplit('/').next()?;
    crate::outline::title_from(name).filter(|_| parent(header).is_some())
}

/// Tells a fork's copied records from its own.
#[derive(Default)]
pub enum Copied {
    #[default]
    Nothing,
    BeforeOrdinal(u64),
    /// Older forks do not say where the copy ends.
    Unmarked {
        thread_id: String,
        /// The last record's time, which is not needed once turns have ids that sort by time.
        time: Option<Timestamp>,
        has_turn_ids: bool,
    },
}

impl Copied {
    pub fn of(header: &Value) -> Self {
        if let Some(ordinal) = header["subagent_history_start_ordinal"].as_u64() {
            return Self::BeforeOrdinal(ordinal);
        }
        if header["forked_from_id"].is_null() || !header["history_base"].is_null() {
            return Self::Nothing;
        }
        Self::Unmarked {
            thread_id: header.text("id").unwrap_or_default().to_owned(),
            time: None,
            has_turn_ids: false,
        }
    }

    /// Takes each record after the header, in order.
    pub fn holds(&mut self, record: &Value) -> bool {
        let holds = match self {
            Self::Nothing => false,
            Self::BeforeOrdinal(end) => record["ordinal"]
                .as_u64()
                .is_none_or(|ordinal| ordinal < *end),
            Self::Unmarked {
                thread_id,
                time,
                has_turn_ids,
            } => {
                let turn = record["payload"]
                    .text("turn_id")
                    .filter(|id| sorts_by_time(id) && sorts_by_time(thread_id));
                *has_turn_ids |= turn.is_some();
                let now = record
                    .text("timestamp")
                    .and_then(|time| time.parse::<Timestamp>().ok());
                let pause = now.zip(*time).map(|(now, then)| now.duration_since(then));
                *time = now.or(*time);
                if *has_turn_ids {
                    turn.is_none_or(|turn| turn < thread_id.as_str())
                } else {
                    pause.is_none_or(|pause| pause <= LONGEST_PAUSE_IN_A_COPY)
                }
            }
        };
        if !holds {
            *self = Self::Nothing;
        }
        holds
    }
}

/// Whether an id is a UUID of version 7.
fn sorts_by_time(id: &str) -> bool {
    id.get(13..15) == Some("-7")
}
