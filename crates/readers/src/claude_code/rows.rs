//! The tree of one agent's rows.

use std::collections::HashMap;

use ctxview_core::model::Role;
use serde_json::Value;

use super::user_rows::UserContent;
use crate::json::Fields;

/// A row's place in file order. A parent's is always lower, so the tree has no cycles.
pub type RowId = usize;
pub type ReplyId = usize;

pub struct Row {
    pub parent: Option<RowId>,
    pub line: u32,
    pub phase: Phase,
    /// The tool call that the row answers or accompanies.
    pub tool_call: Option<String>,
    pub kind: Kind,
}

/// Where on its branch a row stands, which tells why an attachment is there.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Opening,
    Running,
    /// After a compaction, before the next prompt.
    Compacted,
    /// After a compaction and the next prompt, before its reply.
    CompactedAndPrompted,
}

pub enum Kind {
    Reply {
        reply: ReplyId,
        content: Value,
    },
    User(UserRow),
    Attachment(Attachment),
    Boundary(Boundary),
    /// Not sent, but part of the chain.
    NotSent,
}

#[derive(Default)]
pub struct UserRow {
    pub content: UserContent,
    /// Written by the harness, not by the person.
    pub is_meta: bool,
    pub is_summary: bool,
    pub is_result: bool,
}

pub struct Attachment {
    pub fields: Value,
    pub rendered: Value,
    pub rendered_role: Option<Role>,
    pub version: String,
}

pub struct Boundary {
    pub automatic: bool,
    /// The last row before the compaction.
    pub before: Option<RowId>,
    /// Earlier rows that survive, and the uuid of the row after which they stand.
    pub preserved: Vec<RowId>,
    pub anchor: Option<String>,
}

/// The lines of one `message.id`.
#[derive(Default)]
pub struct Reply {
    pub rows: Vec<RowId>,
    /// The results of the reply's tool calls, with their attachments.
    /// Parallel calls fork the chain, so some are on no chain.
    pub side_rows: Vec<RowId>,
    pub call: Option<usize>,
}

#[derive(Default)]
pub struct Rows {
    pub all: Vec<Row>,
    pub replies: Vec<Reply>,
    by_uuid: HashMap<String, RowId>,
    by_message: HashMap<String, ReplyId>,
    by_tool_call: HashMap<String, ReplyId>,
    reply_by_side_row: HashMap<RowId, ReplyId>,
}

impl Rows {
    pub fn find(&self, uuid: &str) -> Option<RowId> {
        self.by_uuid.get(uuid).copied()
    }

    pub fn last(&self) -> Option<RowId> {
        self.all.len().checked_sub(1)
    }

    /// Adds a row, taking its content out of `record`.
    pub fn add(&mut self, record: &mut Value, line: u32) -> RowId {
        let id = self.all.len();
        let parent = match (record.get("parentUuid"), record.text("type")) {
            // A progress row names a stale parent.
            (None, _) | (_, Some("progress")) => self.last(),
            // The row before stands in for a parent that was lost with a damaged line.
            (Some(Value::String(uuid)), _) => self.find(uuid).or(self.last()),
            _ => None,
        };
        let result_of = record["message"]
            .list("content")
            .iter()
            .find_map(|part| part.text("tool_use_id"));
        let hook_of = record["attachment"]
            .text("toolUseID")
            .map(|id| id.trim_end_matches("-context"));
        let tool_call = result_of
            .or(record.text("sourceToolUseID"))
            .or(hook_of)
            .map(str::to_owned);
        let kind = self.kind_of(record, id);

        let owner = tool_call
            .as_ref()
            .and_then(|call| self.by_tool_call.get(call));
        let beside = parent
            .filter(|_| matches!(kind, Kind::Attachment(_)))
            .and_then(|parent| self.reply_by_side_row.get(&parent));
        if let Some(&reply) = owner
            .or(beside)
            .filter(|_| !matches!(kind, Kind::Reply { .. }))
        {
            self.replies[reply].side_rows.push(id);
            self.reply_by_side_row.insert(id, reply);
        }
        let phase = match (
            &kind,
            parent.map_or(Phase::Opening, |parent| self.all[parent].phase),
        ) {
            (Kind::Reply { .. }, _) => Phase::Running,
            (Kind::Boundary(_), _) => Phase::Compacted,
            (Kind::User(user), Phase::Compacted) if super::user_rows::is_prompt(user) => {
                Phase::CompactedAndPrompted
            }
            (_, phase) => phase,
        };
        if let Some(uuid) = record.text("uuid") {
            self.by_uuid.insert(uuid.to_owned(), id);
        }
        self.all.push(Row {
            parent,
            line,
            phase,
            tool_call: tool_call.filter(|_| owner.is_some() || matches!(&kind, Kind::User(_))),
            kind,
        });
        id
    }

    fn kind_of(&mut self, record: &mut Value, id: RowId) -> Kind {
        let kind = record.text("type").unwrap_or_default().to_owned();
        let mut content = || {
            record
                .get_mut("message")
                .map(|message| message.take_field("content"))
                .unwrap_or_default()
        };
        match kind.as_str() {
            "assistant" => {
                let content = content();
                if record.flag("isApiErrorMessage") {
                    Kind::NotSent
                } else {
                    self.add_to_reply(record, content, id)
                }
            }
            "user" => {
                let content = content();
                let is_result = content
                    .as_array()
                    .into_iter()
                    .flatten()
                    .any(|part| part.text("type") == Some("tool_result"));
                Kind::User(UserRow {
                    content: UserContent::new(content),
                    is_result,
                    is_meta: record.flag("isMeta"),
                    is_summary: record.flag("isCompactSummary"),
                })
            }
            "attachment" => Kind::Attachment(Attachment {
                rendered_role: record.text("renderedRole").map(crate::wire::role_named),
                version: record.text("version").unwrap_or_default().to_owned(),
                fields: record.take_field("attachment"),
                rendered: record.take_field("rendered"),
            }),
            "system" => match record.text("subtype") {
                Some("compact_boundary") => Kind::Boundary(self.boundary(record)),
                Some("local_command") if !record.flag("isDisplayOnly") => Kind::User(UserRow {
                    content: UserContent::new(record.take_field("content")),
                    ..UserRow::default()
                }),
                _ => Kind::NotSent,
            },
            _ => Kind::NotSent,
        }
    }

    fn add_to_reply(&mut self, record: &Value, content: Value, id: RowId) -> Kind {
        let key = record["message"]
            .text("id")
            .or(record.text("requestId"))
            .or(record.text("uuid"));
        let key = key.map_or_else(|| id.to_string(), str::to_owned);
        let reply = *self.by_message.entry(key).or_insert(self.replies.len());
        if reply == self.replies.len() {
            self.replies.push(Reply::default());
        }
        self.replies[reply].rows.push(id);
        for call in content
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|part| part.text("id"))
        {
            self.by_tool_call.insert(call.to_owned(), reply);
        }
        Kind::Reply { reply, content }
    }

    fn boundary(&self, record: &Value) -> Boundary {
        let metadata = &record["compactMetadata"];
        let row_in = |value: &Value| self.find(value.as_str()?);
        let (listed, segment) = (
            &metadata["preservedMessages"],
            &metadata["preservedSegment"],
        );
        let mut preserved: Vec<_> = listed.list("uuids").iter().filter_map(row_in).collect();
        if let (true, Some(head)) = (listed.is_null(), row_in(&segment["headUuid"])) {
            let chain =
                std::iter::successors(row_in(&segment["tailUuid"]), |row| self.all[*row].parent);
            preserved = chain.take_while(|row| *row >= head).collect();
            preserved.reverse();
        }
        let anchor = listed.text("anchorUuid").or(segment.text("anchorUuid"));
        // "Summarize from here" points back at where the summary starts, not at where the history ended.
        let is_partial = anchor.is_some() && anchor == record.text("uuid");
        let before = row_in(&record["logicalParentUuid"])
            .filter(|_| !is_partial)
            .or(self.last());
        Boundary {
            automatic: metadata.text("trigger") == Some("auto"),
            before,
            preserved,
            anchor: anchor.map(str::to_owned),
        }
    }
}
