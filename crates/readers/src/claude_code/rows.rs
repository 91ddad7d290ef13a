//! The tree of one agent's rows.

use ctxview_core::model::{Block, Role};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::Value;

use super::clearing::Clearing;
use super::message_hash::HashedParts;
use super::record::Record;
use super::record_fields::Text;
use super::reply::{LastUsage, Reply, ReplyLine};
use crate::json::{Fields, one_or_many};
use crate::wire::anthropic;

/// A row's place in file order. A parent's is always lower, so the tree has no cycles.
pub type RowId = usize;
pub type ReplyId = usize;
/// It keeps its hashes, and so grows without reading every id again.
type ById<T> = IndexMap<String, T, FxBuildHasher>;

pub struct Row {
    pub parent: Option<RowId>,
    pub line: u32,
    pub phase: Phase,
    /// The tool call that the row answers or accompanies.
    pub tool_call: Option<String>,
    /// The newest clearing on the row's branch.
    pub clearing: Option<RowId>,
    /// The row's chain goes on before the log starts.
    pub lacks_start: bool,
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
        content: RowContent,
    },
    User(UserRow),
    Attachment(Box<Attachment>),
    Boundary(Boundary),
    Clearing(Clearing),
    /// Not sent, but part of the chain.
    NotSent,
}

/// What a row of the dialogue says. Parsed JSON would take several times the memory.
#[derive(Default)]
pub struct RowContent {
    pub blocks: Box<[Block]>,
    pub hashed: HashedParts,
}

impl RowContent {
    pub fn new(role: Role, content: &Value, project: Option<&str>) -> Self {
        let blocks = anthropic::content_blocks(role, content, project);
        Self {
            hashed: HashedParts::new(content, &blocks),
            blocks: blocks.into(),
        }
    }
}

#[derive(Default)]
pub struct UserRow {
    pub content: RowContent,
    /// Written by the harness, not by the person.
    pub is_meta: bool,
    pub is_summary: bool,
    pub is_result: bool,
    pub is_of_side_request: bool,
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

#[derive(Default)]
pub struct Rows {
    pub all: Vec<Row>,
    pub replies: Vec<Reply>,
    by_uuid: ById<RowId>,
    by_message: ById<ReplyId>,
    by_tool_call: ById<ReplyId>,
    reply_by_side_row: FxHashMap<RowId, ReplyId>,
    /// The newest reply, if it has no id.
    nameless_reply: Option<ReplyId>,
    last_usage: LastUsage,
    has_dialogue: bool,
}

impl Rows {
    pub fn find(&self, uuid: &str) -> Option<RowId> {
        // The newest row is nearly always the parent that is looked for.
        match self.by_uuid.last() {
            Some((newest, row)) if newest == uuid => Some(*row),
            _ => self.by_uuid.get(uuid).copied(),
        }
    }

    pub fn last(&self) -> Option<RowId> {
        self.all.len().checked_sub(1)
    }

    pub fn has_dialogue(&self) -> bool {
        self.has_dialogue
    }

    /// Adds a row, taking any attachment out of `record`. Paths are shown relative to `project`.
    pub fn add(&mut self, record: &mut Record, line: u32, project: Option<&str>) -> RowId {
        let id = self.all.len();
        let parent = match (&record.parent_uuid, record.kind.get()) {
            // A progress row names a stale parent.
            (Text::Absent, _) | (_, Some("progress")) => self.last(),
            // The row before stands in for a parent that was lost with a damaged line.
            (Text::Present(uuid), _) => self.find(uuid).or(self.last()),
            // Rows with blank uuids have blank parents, and only their order.
            (Text::Empty, _) if record.uuid.get().is_none() => self.last(),
            (Text::Empty, _) => None,
        };
        let mut parts = one_or_many(record.message_content()).iter();
        let result_of = parts.find_map(|part| part.text("tool_use_id"));
        let hook_of = record
            .attachment
            .text("toolUseID")
            .map(|id| id.trim_end_matches("-context"));
        let tool_call = result_of
            .or(record.source_tool_use_id.get())
            .or(hook_of)
            .map(str::to_owned);
        let kind = self.kind_of(record, parent, project);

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
        let clearing = match &kind {
            Kind::Clearing(_) => Some(id),
            // Preserved rows stay cleared.
            Kind::Boundary(boundary) if !boundary.preserved.is_empty() => {
                self.clearing_at(boundary.before)
            }
            _ => self.clearing_at(parent),
        };
        let lacks_start = self.lacks_start(record, &kind, parent);
        self.has_dialogue |= record.is_dialogue();
        if let Some(uuid) = record.uuid.owned() {
            self.by_uuid.insert(uuid, id);
        }
        self.all.push(Row {
            parent,
            line,
            phase,
            tool_call: tool_call.filter(|_| owner.is_some() || matches!(&kind, Kind::User(_))),
            clearing,
            lacks_start,
            kind,
        });
        id
    }

    pub fn clearing_at(&self, row: Option<RowId>) -> Option<RowId> {
        self.all[row?].clearing
    }

    /// A log's start is lost if its first row has a parent, or if its dialogue opens with an answer.
    /// A summary stands for all before it, but for the rows that its compaction preserved.
    fn lacks_start(&self, record: &Record, kind: &Kind, parent: Option<RowId>) -> bool {
        let continues = match parent {
            Some(parent) => self.all[parent].lacks_start,
            None => record.parent_uuid.get().is_some(),
        };
        match kind {
            Kind::Boundary(boundary) => !self.has_dialogue && boundary.anchor.is_some(),
            Kind::User(user) if user.is_summary && parent.is_none() => false,
            Kind::User(user) if user.is_result && !self.has_dialogue => true,
            Kind::Reply { .. } if !self.has_dialogue => true,
            _ => continues,
        }
    }

    fn kind_of(
        &mut self,
        record: &mut Record,
        parent: Option<RowId>,
        project: Option<&str>,
    ) -> Kind {
        let content = record.message_content();
        match (record.kind.get().unwrap_or_default(), record.subtype.get()) {
            ("assistant", _)
                if !record.is_api_error_message.is_true() && record.message.is_some() =>
            {
                let reply = self.add_to_reply(record, parent);
                let parts = one_or_many(content).iter();
                for call in parts.filter_map(|part| part.text("id")) {
                    self.by_tool_call.insert(call.to_owned(), reply);
                }
                Kind::Reply {
                    reply,
                    content: RowContent::new(Role::Assistant, content, project),
                }
            }
            ("user", _) => {
                let mut parts = one_or_many(content).iter();
                Kind::User(UserRow {
                    is_result: parts.any(|part| part.text("type") == Some("tool_result")),
                    content: RowContent::new(Role::User, content, None),
                    is_meta: record.is_meta.is_true(),
                    is_summary: record.is_compact_summary.is_true(),
                    is_of_side_request: record.is_of_side_request(),
                })
            }
            ("attachment", _) => Kind::Attachment(Box::new(Attachment {
                rendered_role: record.rendered_role.get().map(crate::wire::role_named),
                version: record.version.owned().unwrap_or_default(),
                fields: record.attachment.take(),
                rendered: record.rendered.take(),
            })),
            ("system", Some("compact_boundary")) => Kind::Boundary(self.boundary(record)),
            ("system", Some("microcompact_boundary")) => {
                Kind::Clearing(self.clearing(record, parent))
            }
            ("system", Some("local_command")) if !record.is_display_only.is_true() => {
                Kind::User(UserRow {
                    content: RowContent::new(Role::User, &record.content, None),
                    ..UserRow::default()
                })
            }
            _ => Kind::NotSent,
        }
    }

    /// Makes the next row a line of its reply, which may be a new one.
    fn add_to_reply(&mut self, record: &Record, parent: Option<RowId>) -> ReplyId {
        let line = ReplyLine::of(record, &mut self.last_usage);
        let key = record.message_id().or(record.request_id.get());
        let known = match key {
            Some(key) => (self.by_message.get(key).copied())
                .filter(|reply| self.replies[*reply].takes_line_with_its_id(&line, parent)),
            None => (self.nameless_reply)
                .filter(|reply| self.replies[*reply].takes_line_without_id(&line, parent)),
        };
        let reply = known.unwrap_or(self.replies.len());
        if known.is_none() {
            self.replies.push(Reply::default());
            self.by_message
                .extend(key.map(|key| (key.to_owned(), reply)));
            self.nameless_reply = key.is_none().then_some(reply);
        }
        self.replies[reply].add(self.all.len(), &line);
        reply
    }

    fn clearing(&self, record: &Record, parent: Option<RowId>) -> Clearing {
        let ids = |key| {
            let listed = record.microcompact_metadata.list(key);
            listed.iter().filter_map(Value::as_str)
        };
        let attachments = ids("clearedAttachmentUUIDs").filter_map(|uuid| self.find(uuid));
        Clearing {
            tool_calls: ids("compactedToolIds").map(str::to_owned).collect(),
            attachments: attachments.collect(),
            previous: self.clearing_at(parent),
        }
    }

    fn boundary(&self, record: &Record) -> Boundary {
        let metadata = &record.compact_metadata;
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
        let is_partial = anchor.is_some() && anchor == record.uuid.get();
        let before = (record.logical_parent_uuid.get())
            .and_then(|uuid| self.find(uuid))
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
