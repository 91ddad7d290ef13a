//! What one entry adds to the requests below it in the tree.

use ctxview_core::model::{Block, Category};
use serde_json::Value;

use super::messages;
use super::pieces::{PieceId, Pieces};
use super::route::Route;
use super::system::Patch;
use super::tree::Tree;
use crate::json::Fields;

pub enum Entry {
    Bookkeeping,
    System(Patch),
    Prompt(Vec<PieceId>),
    /// Text from an extension, with its kind.
    Custom(Option<String>, Vec<PieceId>),
    /// Any other message that travels as the user's.
    Note(Vec<PieceId>),
    Reply(Reply),
    Result(Option<String>, Vec<PieceId>),
    Compaction {
        system: Option<Patch>,
        summary: Vec<PieceId>,
        first_kept: Option<usize>,
    },
    Edit {
        target: usize,
        replacement: Box<Entry>,
    },
}

pub struct Reply {
    pub pieces: Vec<PieceId>,
    /// The only route on which its thinking is sent back.
    pub thinks_for: Option<Route>,
    /// It failed or was interrupted, so it is never sent back.
    pub is_broken: bool,
    /// For each tool call, the result that is sent if it gets none.
    pub stand_ins: Vec<(String, Vec<PieceId>)>,
}

impl Entry {
    pub fn pieces(&self) -> &[PieceId] {
        match self {
            Self::Prompt(pieces)
            | Self::Custom(_, pieces)
            | Self::Note(pieces)
            | Self::Result(_, pieces)
            | Self::Reply(Reply { pieces, .. }) => pieces,
            _ => &[],
        }
    }
}

pub struct EntryReader<'a> {
    pub pieces: &'a mut Pieces,
    pub tree: &'a Tree,
    pub project: Option<&'a str>,
    pub line: u32,
}

impl EntryReader<'_> {
    pub fn entry(&mut self, record: &Value) -> Entry {
        let summary = record.text("summary").unwrap_or_default();
        match record.text("type") {
            Some("message") => self.message(&record["message"]),
            Some("custom_message") => self.custom(record.text("customType"), &record["content"]),
            Some("branch_summary") if !summary.is_empty() => {
                Entry::Note(self.add(vec![messages::branch_summary(summary)]))
            }
            Some("compaction") => Entry::Compaction {
                system: record
                    .first_of(&["systemMessage"])
                    .map(|message| self.patch(message)),
                summary: self.add(vec![messages::compaction_summary(summary)]),
                first_kept: match record.text("firstKeptEntryId") {
                    Some(id) => self.tree.find(id),
                    None => record["firstKeptEntryIndex"]
                        .as_u64()
                        .and_then(|index| index.try_into().ok()),
                },
            },
            Some("context_edit") => self.edit(record).unwrap_or(Entry::Bookkeeping),
            _ => Entry::Bookkeeping,
        }
    }

    pub fn message(&mut self, message: &Value) -> Entry {
        let content = &message["content"];
        match message.text("role") {
            Some("system") => Entry::System(self.patch(message)),
            Some("user") => Entry::Prompt(self.add(messages::user(content))),
            Some("assistant") => {
                let route = Route::of(message);
                // Chat Completions takes reasoning back only in the field that the signature names.
                let is_sent_back =
                    !route.is_chat() || message.list("content").iter().any(messages::is_signed);
                let blocks = messages::reply(message, content, self.project);
                let is_broken = matches!(message.text("stopReason"), Some("error" | "aborted"));
                self.reply(blocks, is_sent_back.then_some(route), is_broken)
            }
            Some("toolResult") => self.result(message.text("toolCallId"), content),
            Some("custom" | "hookMessage") => self.custom(message.text("customType"), content),
            Some("bashExecution") if message.flag("excludeFromContext") => Entry::Bookkeeping,
            Some("bashExecution") => Entry::Note(self.add(vec![messages::shell_command(message)])),
            _ => Entry::Bookkeeping,
        }
    }

    fn add(&mut self, blocks: Vec<Block>) -> Vec<PieceId> {
        self.pieces.add_message(blocks, self.line)
    }

    fn patch(&mut self, message: &Value) -> Patch {
        Patch::read(message, self.project, self.pieces, self.line)
    }

    fn custom(&mut self, kind: Option<&str>, content: &Value) -> Entry {
        let pieces = self.add(messages::custom(kind, content));
        Entry::Custom(kind.map(str::to_owned), pieces)
    }

    fn result(&mut self, id: Option<&str>, content: &Value) -> Entry {
        let pieces = self.add(messages::result(id, content));
        Entry::Result(id.map(str::to_owned), pieces)
    }

    fn reply(
        &mut self,
        mut blocks: Vec<Block>,
        thinks_for: Option<Route>,
        is_broken: bool,
    ) -> Entry {
        // The tool calls of a broken reply are never run.
        blocks.retain(|block| !is_broken || block.category != Category::ToolCalls);
        let ids = blocks.iter().filter_map(|block| block.tool_call_id.clone());
        let stand_ins = ids
            .map(|id| (id.clone(), self.add(messages::no_result(&id))))
            .collect();
        Entry::Reply(Reply {
            pieces: self.add(blocks),
            thinks_for,
            is_broken,
            stand_ins,
        })
    }

    fn edit(&mut self, record: &Value) -> Option<Entry> {
        let tree = self.tree;
        let target = tree.find(record.text("targetId")?)?;
        let original = tree.entry(target);
        let content = &record["replacement"]["content"];
        let replacement = match original {
            _ if record.get("replacement")?.is_null() => Entry::Bookkeeping,
            Entry::Prompt(_) => Entry::Prompt(self.add(messages::user(content))),
            Entry::Custom(kind, _) => self.custom(kind.as_deref(), content),
            Entry::Result(id, _) => self.result(id.as_deref(), content),
            Entry::Reply(reply) => {
                let blocks = messages::reply(&Value::Null, content, self.project);
                self.reply(blocks, reply.thinks_for.clone(), reply.is_broken)
            }
            _ => return None,
        };
        for (new, old) in replacement.pieces().iter().zip(original.pieces()) {
            let [new_block, old_block] = [new, old].map(|piece| self.pieces.block(*piece));
            if new_block.tool_call_id == old_block.tool_call_id {
                self.pieces.set_replaces(*new, *old);
            }
        }
        Some(Entry::Edit {
            target,
            replacement: Box::new(replacement),
        })
    }
}
