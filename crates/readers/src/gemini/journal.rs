//! Replays the journal. A call is read off as soon as its reply appears, since later lines rewrite
//! and delete what it carried.

use std::collections::{HashMap, HashSet};

use ctxview_core::model::{Call, Missing, Problem, Thread};
use serde_json::{Map, Value};

use super::chat::{Chat, MessageId};
use super::{markers, message};
use crate::json::{Fields, seconds_in};
use crate::{LogLocation, Reader, gaps};

/// The fields of a message that a patch can leave in force.
const KEPT_FIELDS: [&str; 3] = ["type", "content", "toolCalls"];

#[derive(Default)]
pub struct Journal {
    chat: Chat,
    ids: HashMap<String, MessageId>,
    listed: HashSet<MessageId>,
    /// The latest form of each message.
    messages: HashMap<MessageId, Value>,
    /// The call that wrote each reply.
    calls: HashMap<MessageId, usize>,
    /// Set by the first record. A damaged header is reported as such.
    lacks_header: Option<bool>,
    /// Older versions keep one document, which shows no compaction.
    is_document: bool,
    /// Older versions send the opening context without logging it.
    logs_opening: bool,
}

impl Reader for Journal {
    fn read(&mut self, mut record: Value, line: u32) -> Result<(), String> {
        self.chat.builder.line = Some(line);
        let is_header = record.get("sessionId").is_some();
        self.lacks_header.get_or_insert(line == 1 && !is_header);
        if let Some(id) = record.text("$rewindTo") {
            self.rewind(id);
        } else if let Some(patch) = record.get("$patch") {
            self.patch(patch);
        } else if let Some(fields) = record.get_mut("$set") {
            self.read_metadata(fields);
        } else if record.first_of(&["id", "type"]).is_some() {
            self.put(record);
        } else {
            self.is_document |= !record.list("messages").is_empty();
            self.read_metadata(&mut record);
        }
        Ok(())
    }

    fn pause(&mut self) {
        self.chat.pause();
    }

    fn problems(&self) -> Vec<Problem> {
        let thread = &self.chat.builder.thread;
        let mut problems = gaps::problems(thread);
        problems.extend(unlogged_compaction(thread).filter(|_| self.is_document));
        problems
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        vec![(None, &self.chat.builder.thread)]
    }
}

impl Journal {
    pub fn new(log: &LogLocation) -> Self {
        let chats = log
            .path
            .ancestors()
            .find(|folder| folder.ends_with("chats"));
        let project_file = chats.map(|chats| chats.with_file_name(".project_root"));
        let root = project_file.and_then(|file| log.files.lines(&file).next());
        let mut journal = Self::default();
        journal.chat.builder.thread.project =
            root.map(|root| String::from_utf8_lossy(&root).trim().to_owned());
        journal
    }

    fn find_project(&mut self, record: &Value) {
        let project = message::project(record);
        self.logs_opening |= project.is_some();
        self.chat.builder.thread.project = self.chat.builder.thread.project.take().or(project);
    }

    /// Reads a header, a change to the header, or the whole chat of an older version.
    fn read_metadata(&mut self, fields: &mut Value) {
        self.find_project(fields);
        self.chat.builder.thread.is_sub_agent |= message::is_sub_agent(fields);
        if let Value::Array(messages) = fields.take_field("messages") {
            let mut old = std::mem::take(&mut self.chat.order);
            self.listed.clear();
            messages.into_iter().for_each(|message| self.put(message));
            old.retain(|message_id| !self.listed.contains(message_id));
            if !old.is_empty() {
                self.chat.replace_with_copies(&old);
            }
        }
    }

    /// Adds a message, or replaces the one that has its id.
    fn put(&mut self, mut record: Value) {
        if !record.is_object() {
            return;
        }
        let message_id = match record.id("id") {
            Some(id) => *self
                .ids
                .entry(id.to_owned())
                .or_insert_with(|| self.chat.new_message()),
            None => self.chat.new_message(),
        };
        let previous = self.chat.order.last().copied();
        let is_new = self.listed.insert(message_id);
        if is_new {
            self.chat.order.push(message_id);
        }
        self.find_project(&record);
        let title = &mut self.chat.builder.thread.title;
        *title = title.take().or_else(|| message::title(&record));

        let is_reply = self.is_reply(&record, message_id, previous);
        if is_reply {
            self.note_call(&record, message_id);
        }
        let content = &record["content"];
        let text = content.as_str().or(content[0].text("text"));
        match (record.text("type"), text, previous) {
            (Some("gemini"), Some(markers::ACKNOWLEDGEMENT), Some(summary))
                if is_new && !is_reply =>
            {
                self.chat.mark_as_summary(summary)
            }
            // `/compress` leaves an empty notice, and an automatic compaction one with words.
            (Some("info"), Some(""), _) => self.chat.compaction_was_asked_for = true,
            _ => {}
        }

        let kept: Map<_, _> = KEPT_FIELDS
            .iter()
            .map(|field| ((*field).to_owned(), record.take_field(field)))
            .collect();
        self.messages.insert(message_id, kept.into());
        self.refresh(message_id);
        if is_reply {
            self.chat.update_reply(message_id);
        }
    }

    /// Copies and made-up messages have neither tokens nor a model. Older versions can log a reply's
    /// tool calls as a second message.
    fn is_reply(&self, record: &Value, id: MessageId, previous: Option<MessageId>) -> bool {
        if record.text("type") != Some("gemini") {
            return false;
        }
        let before = previous.and_then(|previous| self.messages.get(&previous));
        let continues = before
            .is_some_and(|before| before["type"] == "gemini" && before["toolCalls"].is_null());
        let is_uncounted = record.id("model").is_some() && !continues;
        record["tokens"].is_object() || self.calls.contains_key(&id) || is_uncounted
    }

    /// A reply is logged several times, and the first copy may lack its tokens.
    fn note_call(&mut self, reply: &Value, id: MessageId) {
        let usage = message::usage_in(&reply["tokens"]);
        if let Some(index) = self.calls.get(&id) {
            let call = self.chat.builder.thread.call_mut(*index);
            call.usage = call.usage.or(usage);
            return;
        }
        // The global GEMINI.md is always in the system prompt.
        let mut missing = vec![
            Missing::SystemPrompt,
            Missing::ToolDefinitions,
            Missing::InstructionFiles,
        ];
        missing.extend((!self.logs_opening).then_some(Missing::Environment));
        missing.extend([Missing::Memory, Missing::SkillList]);
        let call = Call {
            model: reply.text("model").map(str::to_owned),
            time: seconds_in(&reply["timestamp"]),
            usage,
            missing,
            ..Call::default()
        };
        let index = self
            .chat
            .add_call(id, call, self.lacks_header == Some(true));
        self.calls.insert(id, index);
    }

    fn refresh(&mut self, message_id: MessageId) {
        let Some(logged) = self.messages.get(&message_id) else {
            return;
        };
        let project = self.chat.builder.thread.project.as_deref();
        let own = message::blocks(logged, project);
        let results = message::results(logged, project);
        self.chat.set(message_id, own, results);
    }

    fn rewind(&mut self, id: &str) {
        let message_id = self.ids.get(id);
        let mut order = self.chat.order.iter();
        let at = order.rposition(|other| Some(other) == message_id);
        for message_id in self.chat.order.drain(at.unwrap_or(0)..) {
            self.listed.remove(&message_id);
        }
    }

    fn patch(&mut self, patch: &Value) {
        for update in patch.list("updates").iter().chain([patch]) {
            self.update(update);
        }
        let removed: HashSet<MessageId> = self.listed_ids(patch.list("removeIds")).collect();
        let removed: Vec<MessageId> = self
            .chat
            .order
            .extract_if(.., |message_id| removed.contains(message_id))
            .collect();
        if !removed.is_empty() {
            removed
                .iter()
                .for_each(|message_id| _ = self.listed.remove(message_id));
            self.chat.replace_with_copies(&removed);
        }

        let mut moved = HashSet::new();
        let last: Vec<MessageId> = self
            .listed_ids(patch.list("orderIds"))
            .filter(|message_id| moved.insert(*message_id))
            .collect();
        self.chat
            .order
            .retain(|message_id| !moved.contains(message_id));
        self.chat.order.extend(last);
    }

    fn listed_ids(&self, ids: &[Value]) -> impl Iterator<Item = MessageId> {
        let ids = ids.iter().filter_map(|id| self.ids.get(id.as_str()?));
        ids.copied()
            .filter(|message_id| self.listed.contains(message_id))
    }

    fn update(&mut self, update: &Value) {
        let Some(message_id) = update.text("id").and_then(|id| self.ids.get(id)).copied() else {
            return;
        };
        let Some(Value::Object(logged)) = self.messages.get_mut(&message_id) else {
            return;
        };
        if let Some(content) = update.get("content") {
            logged.insert("content".to_owned(), content.clone());
        }
        let calls = logged.get_mut("toolCalls").and_then(Value::as_array_mut);
        for call in calls.into_iter().flatten().filter_map(Value::as_object_mut) {
            let change = update
                .list("toolCalls")
                .iter()
                .find(|change| change.get("id") == call.get("id"));
            if let Some(result) = change.and_then(|change| change.get("result")) {
                call.insert("result".to_owned(), result.clone());
            }
        }
        self.refresh(message_id);
    }
}

/// A compaction keeps about a third of the history, so only the provider's count betrays it.
fn unlogged_compaction(thread: &Thread) -> Option<Problem> {
    let counted = thread.calls().iter().enumerate();
    let totals: Vec<_> = counted
        .filter_map(|(index, call)| {
            Some((index, call.reported_tokens()?, call.compaction.is_some()))
        })
        .collect();
    let index = totals.windows(2).find_map(|pair| {
        let ((_, before, _), (index, after, is_logged)) = (pair[0], pair[1]);
        (!is_logged && after.0 < before.0 / 2).then_some(index)
    })?;
    Some(Problem {
        line: None,
        message: format!(
            "the input falls by more than half at call {}, as after a compaction, which this version does not log; from there on, calls may show messages that the model no longer got",
            index + 1
        ),
    })
}
