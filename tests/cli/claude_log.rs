//! Writes miniature Claude Code logs. Each row follows the one before it, unless told otherwise.

use std::fmt;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// Takes system messages among the others.
pub const RECENT_MODEL: &str = "claude-opus-5";
pub const OLDER_MODEL: &str = "claude-sonnet-4-5";

#[derive(Clone)]
pub struct Log {
    pub model: &'static str,
    session: &'static str,
    rows: Vec<Value>,
    parent: Option<String>,
}

impl Log {
    pub fn new() -> Self {
        Self {
            model: RECENT_MODEL,
            session: "main",
            rows: Vec::new(),
            parent: None,
        }
    }

    /// A copy of every row under another session's id.
    pub fn fork(&self, session: &'static str) -> Self {
        let mut fork = Self {
            session,
            ..self.clone()
        };
        fork.set_on_all(json!({"sessionId": session}));
        fork
    }

    /// The uuid of the row that the next one will follow.
    pub fn here(&self) -> String {
        self.parent.clone().unwrap()
    }

    pub fn go_to(&mut self, uuid: &str) -> &mut Self {
        self.parent = Some(uuid.to_owned());
        self
    }

    pub fn start_chain(&mut self) -> &mut Self {
        self.parent = None;
        self
    }

    /// A record that is on no chain.
    pub fn record(&mut self, record: Value) -> &mut Self {
        self.rows.push(record);
        self
    }

    pub fn row(&mut self, fields: Value) -> &mut Self {
        let number = self.rows.len() + 1;
        let uuid = format!("{}-row-{number}", self.session);
        let parent = self.parent.replace(uuid.clone());
        self.record(json!({
            "parentUuid": parent, "isSidechain": false, "uuid": uuid, "sessionId": self.session,
            "cwd": "/lab", "version": "2.1.0", "timestamp": format!("2020-01-01T10:{number:02}:00Z"),
        }));
        self.set(fields)
    }

    /// Lays `fields` over the last row, at any depth.
    pub fn set(&mut self, fields: Value) -> &mut Self {
        merge(self.rows.last_mut().unwrap(), &fields);
        self
    }

    pub fn set_on_all(&mut self, fields: Value) -> &mut Self {
        self.rows.iter_mut().for_each(|row| merge(row, &fields));
        self
    }

    pub fn user(&mut self, content: impl Into<Value>) -> &mut Self {
        self.row(json!({"type": "user", "message": {"role": "user", "content": content.into()}}))
    }

    pub fn result(&mut self, call: &str, output: &str) -> &mut Self {
        self.user(json!([tool_result(call, output)]))
    }

    /// One line of the reply `id`, to a request of `tokens`.
    pub fn reply_line(&mut self, id: &str, tokens: u64, part: Value) -> &mut Self {
        self.row(json!({"type": "assistant", "message": {
            "id": id, "role": "assistant", "model": self.model, "content": [part],
            "usage": {"input_tokens": tokens, "output_tokens": 1},
        }}))
    }

    pub fn reply(&mut self, tokens: u64, words: &str) -> &mut Self {
        let id = format!("msg-{}-{}", self.session, self.rows.len());
        self.reply_line(&id, tokens, text(words))
    }

    /// A reply that reads a file.
    pub fn read(&mut self, tokens: u64, call: &str, path: &str) -> &mut Self {
        self.reply_line(&format!("msg-{call}"), tokens, read_call(call, path))
    }

    pub fn attach(&mut self, attachment: Value) -> &mut Self {
        self.row(json!({"type": "attachment", "attachment": attachment}))
    }

    /// An attachment together with the text that was sent for it.
    pub fn render(&mut self, attachment: Value, words: &str) -> &mut Self {
        self.attach(attachment)
            .set(json!({"rendered": [{"content": reminder(words)}]}))
    }

    /// A compaction and its summary, after which the `preserved` rows stand.
    pub fn compact(&mut self, summary: &str, preserved: &[&str]) -> &mut Self {
        let before = self.here();
        let anchor = format!("{}-row-{}", self.session, self.rows.len() + 2);
        self.start_chain().row(json!({
            "type": "system", "subtype": "compact_boundary", "logicalParentUuid": before,
            "compactMetadata": {"preservedMessages": {"anchorUuid": anchor, "uuids": preserved}},
        }));
        self.user(summary).set(json!({"isCompactSummary": true}))
    }

    /// The journal's record of a system prompt and tools.
    pub fn shape(&mut self, system: &str, tools: &[&str]) -> &mut Self {
        let tools: Vec<_> = tools.iter().map(|name| tool(name)).collect();
        let shape = json!({"system": [text(system)], "tools": tools});
        self.record(json!({"type": "api-request-shape", "shapeHash": "shape", "shape": shape}))
    }

    pub fn blob(&mut self, message: &Value) -> &mut Self {
        self.record(json!({"type": "api-request-blob", "hash": hash(message), "message": message}))
    }

    /// The journal's record of a request that ends in the messages of `tail`.
    pub fn request(&mut self, id: &str, tail: &[&Value]) -> &mut Self {
        let tail: Vec<_> = tail.iter().map(|message| hash(message)).collect();
        self.record(json!({"type": "api-request", "id": id, "shapeHash": "shape", "tail": tail}))
    }

    /// Makes the last reply the answer to a request of the journal.
    pub fn answers(&mut self, request: &str) -> &mut Self {
        self.set(json!({"requestRef": request}))
    }
}

impl fmt::Display for Log {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.rows.iter().try_for_each(|row| writeln!(out, "{row}"))
    }
}

pub fn text(words: &str) -> Value {
    json!({"type": "text", "text": words})
}

pub fn reminder(words: &str) -> String {
    format!("<system-reminder>\n{words}\n</system-reminder>")
}

pub fn tool(name: &str) -> Value {
    json!({"name": name, "description": "A tool.", "input_schema": {"type": "object"}})
}

pub fn read_call(id: &str, path: &str) -> Value {
    json!({"type": "tool_use", "id": id, "name": "Read", "input": {"file_path": path}})
}

pub fn tool_result(call: &str, output: &str) -> Value {
    json!({"type": "tool_result", "tool_use_id": call, "content": output})
}

pub fn message(role: &str, parts: &[Value]) -> Value {
    json!({"role": role, "content": parts})
}

fn hash(message: &Value) -> String {
    let mut sorted = message.clone();
    sorted.sort_all_objects();
    let digest = Sha256::digest(sorted.to_string());
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn merge(target: &mut Value, fields: &Value) {
    match fields.as_object().filter(|_| target.is_object()) {
        Some(fields) => fields
            .iter()
            .for_each(|(key, value)| merge(&mut target[key], value)),
        None => *target = fields.clone(),
    }
}
