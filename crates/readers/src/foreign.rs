//! Files of programs that have no reader. Many resemble a format that has one, and would be misread.
//!
//! A sign must be one that neither a known harness nor a student's own message list would write.

use std::path::Path;

use serde_json::Value;

use crate::database::Database;
use crate::error::Error;
use crate::json::Fields;

const RECORD_REQUESTS: &str = "Try `ctxview record -- COMMAND`, which records a program that takes its model's address from the usual variables";
const NOT_RECORDABLE: &str = "Its requests cannot be recorded, so give the same task to an agent that `ctxview record` can run";
const CHAT_SITE: &str = "A chat website builds its requests on its own servers, so no file shows what the model received. To count the messages alone, save them as a JSON list of objects with `role` and `content`";
const RECORD_AIDER: &str = "Start your next session with `ctxview record -- aider`";
const RECORD_GOOSE: &str = "Set OPENAI_HOST or ANTHROPIC_HOST to your provider's address, and start your next session with `ctxview record -- goose session`";
const CONTINUE_PROXY: &str = "Set the model's `apiBase` in Continue's config.yaml to a proxy that saves a HAR file, such as mitmproxy, and open that file";
const OPEN_SAVED_CHAT: &str =
    "Open the saved chat, which `ctxview list` shows, or what the chat debug view exports";
const OPEN_OWN_LOG: &str =
    "Open the log that the harness saved of the same session; `ctxview list` shows it";

#[derive(Clone, Copy)]
pub struct ForeignFormat {
    description: &'static str,
    remedy: &'static str,
    sign: Sign,
}

#[derive(Clone, Copy)]
enum Sign {
    Record(fn(&Value) -> bool),
    /// A query that only this program's database can answer.
    Query(&'static str),
    /// A text's name, and how it starts.
    Text(&'static str, &'static str),
}

const fn by_record(
    description: &'static str,
    remedy: &'static str,
    recognises: fn(&Value) -> bool,
) -> ForeignFormat {
    by_sign(description, remedy, Sign::Record(recognises))
}

const fn by_sign(description: &'static str, remedy: &'static str, sign: Sign) -> ForeignFormat {
    ForeignFormat {
        description,
        remedy,
        sign,
    }
}

static FOREIGN_FORMATS: &[ForeignFormat] = &[
    by_record(
        "a chat of an early Qwen Code",
        "Update it, or start your next session with `ctxview record -- qwen`",
        is_early_qwen,
    ),
    by_sign(
        "Aider's log of requests",
        RECORD_AIDER,
        Sign::Text(".aider.llm.history", "TO LLM 20"),
    ),
    by_sign(
        "Aider's chat history",
        RECORD_AIDER,
        Sign::Text(".aider.chat.history.md", "# aider chat started at "),
    ),
    by_record("an iFlow session", RECORD_REQUESTS, is_iflow),
    by_record("a CodeBuddy session", RECORD_REQUESTS, |record| {
        let is_message = has_all(record, &["id", "type", "role", "sessionId", "cwd"]);
        is_message && record["content"][0]["type"] == "input_text"
    }),
    by_record("an Oh My Pi session", RECORD_REQUESTS, |record| {
        record["type"] == "title" && has_all(record, &["title", "pad"])
    }),
    by_record("a Factory Droid session", RECORD_REQUESTS, |record| {
        record["type"] == "session_start" && has_all(record, &["id", "title", "owner"])
    }),
    by_record("a Kimi Code session", RECORD_REQUESTS, |record| {
        let is_header = record["type"] == "metadata" && has_all(record, &["protocol_version"]);
        is_header || matches!(record.text("role"), Some("_checkpoint" | "_system_prompt"))
    }),
    by_sign(
        "Cursor's database",
        "Open the chat's transcript under ~/.cursor/projects, which `ctxview list` shows",
        Sign::Query("select 1 from cursorDiskKV limit 0"),
    ),
    by_record("an Antigravity transcript", NOT_RECORDABLE, |record| {
        has_all(record, &["step_index", "source", "type", "created_at"])
    }),
    by_record(
        "a debug log of VS Code's Copilot",
        OPEN_SAVED_CHAT,
        |record| has_all(record, &["sid", "spanId", "attrs"]),
    ),
    by_record("an Amp thread", NOT_RECORDABLE, |record| {
        let has_thread_id = record.text("id").is_some_and(|id| id.starts_with("T-"));
        has_thread_id && has_all(record, &["v", "messages"])
    }),
    by_record("a Continue session", CONTINUE_PROXY, |record| {
        let is_logged_event = has_all(record, &["eventName", "schema", "userAgent"]);
        is_logged_event
            || has_all(record, &["sessionId", "workspaceDirectory", "title"])
            || has_all(record, &["sessionId", "workspaceDirectory", "history"])
    }),
    by_record("a Goose session", RECORD_GOOSE, |record| {
        let is_export = has_all(record, &["working_dir", "conversation"]);
        is_export || has_all(record, &["working_dir", "message_count"])
    }),
    by_record("Goose's log of requests", RECORD_GOOSE, |record| {
        has_all(record, &["model_config", "input"])
    }),
    by_sign(
        "Goose's database",
        RECORD_GOOSE,
        Sign::Query("select working_dir, content_json from sessions, messages limit 0"),
    ),
    by_record("a ChatGPT export", CHAT_SITE, |record| {
        record["mapping"].is_object() && has_all(record, &["title", "create_time"])
    }),
    by_record("a DeepSeek export", CHAT_SITE, |record| {
        record["mapping"].is_object() && has_all(record, &["inserted_at"])
    }),
    by_record("a Claude.ai export", CHAT_SITE, |record| {
        has_all(record, &["uuid", "chat_messages"])
    }),
    by_record("an export of Gemini's website", CHAT_SITE, |record| {
        record["header"] == "Gemini Apps" && has_all(record, &["products"])
    }),
    by_record("a chat of Google AI Studio", CHAT_SITE, |record| {
        has_all(record, &["runSettings", "chunkedPrompt"])
    }),
    by_record("a Grok export", CHAT_SITE, |record| {
        has_all(&record["conversations"][0], &["conversation", "responses"])
    }),
    by_record("an Open WebUI export", CHAT_SITE, |record| {
        has_all(&record["chat"], &["models", "history"])
    }),
    by_sign(
        "an OpenTelemetry database",
        "Export its spans as OTLP JSON, and open that",
        Sign::Query("select 1 from span_attributes limit 0"),
    ),
    by_record(
        "an OpenTelemetry span in the console's own form",
        "Export the spans as OTLP JSON, and open that",
        |record| {
            has_all(&record["context"], &["trace_id", "span_id"])
                && has_all(record, &["attributes", "resource"])
        },
    ),
    by_record(
        "the output of `codex exec --json`",
        OPEN_OWN_LOG,
        |record| record["type"] == "thread.started" && has_all(record, &["thread_id"]),
    ),
    by_record(
        "Gemini CLI's `stream-json` output",
        OPEN_OWN_LOG,
        |record| record["type"] == "init" && has_all(record, &["timestamp", "session_id", "model"]),
    ),
    by_record("the output of `opencode run`", OPEN_OWN_LOG, |record| {
        record["type"] == "step_start" && has_all(record, &["sessionID", "part"])
    }),
];

impl ForeignFormat {
    pub fn of_record(record: &Value) -> Option<Self> {
        let fits = |format: &&Self| matches!(format.sign, Sign::Record(fits) if fits(record));
        FOREIGN_FORMATS.iter().find(fits).copied()
    }

    pub fn of_database(database: &Database) -> Option<Self> {
        let fits = |format: &&Self| matches!(format.sign, Sign::Query(query) if database.rows(query, []).is_ok());
        FOREIGN_FORMATS.iter().find(fits).copied()
    }

    pub fn refusal(self, path: &Path) -> Error {
        Error::ForeignFormat {
            path: path.to_owned(),
            description: self.description,
            remedy: self.remedy,
        }
    }
}

fn has_all(record: &Value, keys: &[&str]) -> bool {
    keys.iter().all(|key| record.get(key).is_some())
}

/// The error for a text that is another program's log, known by its name or its start.
pub fn refusal_of_text(path: &Path, start: &[u8]) -> Option<Error> {
    let fits = |format: &&ForeignFormat| match format.sign {
        Sign::Text(name, opening) => {
            path.ends_with(name) || start.trim_ascii_start().starts_with(opening.as_bytes())
        }
        _ => false,
    };
    Some(FOREIGN_FORMATS.iter().find(fits)?.refusal(path))
}

/// It wrote Gemini CLI's document.
fn is_early_qwen(record: &Value) -> bool {
    let mut messages = record.list("messages").iter();
    has_all(record, &["projectHash"]) && messages.any(|it| it["type"] == "qwen")
}

/// The rows are Claude Code's, but a session's UUID has a prefix.
fn is_iflow(record: &Value) -> bool {
    const UUID_LENGTH: usize = 36;
    let id = record.text("sessionId").unwrap_or_default();
    let uuid = id.strip_prefix("session-").unwrap_or_default();
    uuid.len() == UUID_LENGTH && has_all(record, &["parentUuid"])
}
