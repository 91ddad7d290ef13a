//! The messages of LangChain and LangGraph. They are put into OpenAI's shape, and read as any message list is.

use ctxview_core::model::{Problem, Thread};
use serde_json::{Value, json};

use crate::json::{Fields, one_or_many};
use crate::{Format, LogLocation, Outline, Reader, Skimmer, capture, parse_records, workshop};

pub const FORMAT: Format = Format {
    name: "langchain",
    description: "a dump of LangChain messages",
    recognises: |record| is_message(record) || list_in(record).first().is_some_and(is_message),
    reader: |log| Box::new(Dump::<dyn Reader>::new(log)),
    skimmer: Some(|log| Box::new(Dump::<dyn Skimmer>::new(log))),
    ..Format::OF_OWN_PROGRAM
};

/// Parts of a reply's content that `tool_calls` repeats.
const CALL_PARTS: [&str; 4] = [
    "tool_use",
    "tool_call",
    "function_call",
    "invalid_tool_call",
];

pub fn is_message(value: &Value) -> bool {
    let fields = fields_of(value);
    let is_dumped = fields.get("additional_kwargs").is_some() || value.get("lc").is_some();
    let has_role = role_of(value).is_some();
    has_role && fields.get("content").is_some() && (is_dumped || value["data"].is_object())
}

/// `messages_to_dict` puts the fields in `data`, and `dumps` in `kwargs`.
fn fields_of(message: &Value) -> &Value {
    message.first_of(&["kwargs", "data"]).unwrap_or(message)
}

fn role_of(message: &Value) -> Option<&str> {
    let class = message.list("id").last().and_then(Value::as_str);
    let kind = class.or(message.text("type"))?.to_ascii_lowercase();
    match kind.trim_end_matches("chunk").trim_end_matches("message") {
        "system" => Some("system"),
        "human" => Some("user"),
        "ai" => Some("assistant"),
        "tool" | "function" => Some("tool"),
        "chat" => fields_of(message).text("role"),
        _ => None,
    }
}

/// A graph's state holds the list in `messages`, and a snapshot holds the state in `values`.
fn list_in(record: &Value) -> &[Value] {
    let state = record.first_of(&["values", "channel_values"]);
    let state = state.unwrap_or(record);
    record
        .as_array()
        .map_or(state.list("messages"), Vec::as_slice)
}

fn translated(record: &Value) -> Value {
    let messages = list_in(record).iter().map(translated_message);
    match record {
        _ if list_in(record).is_empty() => translated_message(record),
        Value::Array(_) => messages.collect(),
        _ => json!({"messages": messages.collect::<Value>(), "tools": record["tools"]}),
    }
}

fn translated_message(message: &Value) -> Value {
    let Some(role) = role_of(message) else {
        return message.clone();
    };
    let fields = fields_of(message);
    let (extra, about) = (&fields["additional_kwargs"], &fields["response_metadata"]);
    let mut calls = [fields.list("tool_calls"), fields.list("invalid_tool_calls")].concat();
    if calls.is_empty() {
        calls = extra.list("tool_calls").to_vec();
    }
    let parts = one_or_many(&fields["content"]).iter().filter(|part| {
        let is_call = part.text("type").is_some_and(|it| CALL_PARTS.contains(&it));
        **part != "" && (calls.is_empty() || !is_call)
    });
    let usage = fields.first_of(&["usage_metadata"]).map(translated_usage);
    json!({
        "role": role,
        "content": parts.map(translated_part).collect::<Value>(),
        "reasoning_content": extra["reasoning_content"],
        "tool_calls": calls,
        "function_call": extra.get("function_call").filter(|_| calls.is_empty()),
        "tool_call_id": fields["tool_call_id"],
        "model": about.first_of(&["model_name", "model"]),
        "usage": usage.as_ref().or(about.first_of(&["token_usage", "usage"])),
    })
}

/// LangChain's own parts. A provider's are left as they are.
fn translated_part(part: &Value) -> Value {
    match part.text("type") {
        None if part.is_string() => json!({"type": "text", "text": part}),
        Some("reasoning") => json!({"type": "thinking", "thinking": part["reasoning"]}),
        Some("image") if part.get("source").is_none() => {
            json!({"type": "image", "source": {"data": part.first_of(&["base64", "data"])}})
        }
        Some("file") if part.get("file").is_none() => {
            json!({"type": "file", "data": part.first_of(&["base64", "data"])})
        }
        _ => part.clone(),
    }
}

/// The input includes cached tokens, whichever provider counted it.
fn translated_usage(usage: &Value) -> Value {
    let cache = &usage["input_token_details"];
    json!({
        "prompt_tokens": usage["input_tokens"],
        "prompt_tokens_details": {
            "cached_tokens": cache["cache_read"], "cache_write_tokens": cache["cache_creation"],
        },
        "completion_tokens": usage["output_tokens"],
        "completion_tokens_details": {"reasoning_tokens": usage["output_token_details"]["reasoning"]},
    })
}

/// The first record tells whether the file holds messages or whole lists, and so who reads it.
struct Dump<T: ?Sized> {
    log: LogLocation,
    inner: Option<Box<T>>,
}

impl<T: ?Sized> Dump<T> {
    fn new(log: &LogLocation) -> Self {
        Self {
            log: log.clone(),
            inner: None,
        }
    }
}

fn format_for(record: &Value) -> Format {
    match list_in(record) {
        [] => workshop::FORMAT,
        _ => capture::FORMAT,
    }
}

impl Reader for Dump<dyn Reader> {
    fn read(&mut self, record: Value, line: u32) -> Result<(), String> {
        let start = || (format_for(&record).reader)(&self.log);
        let reader = self.inner.get_or_insert_with(start);
        reader.read(translated(&record), line)
    }

    fn pause(&mut self) {
        self.inner.iter_mut().for_each(|reader| reader.pause());
    }

    fn can_read_on(&self) -> bool {
        self.inner.as_ref().is_some_and(|it| it.can_read_on())
    }

    fn problems(&self) -> Vec<Problem> {
        self.inner.iter().flat_map(|it| it.problems()).collect()
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        self.inner.iter().flat_map(|it| it.threads()).collect()
    }
}

impl Skimmer for Dump<dyn Skimmer> {
    fn skim(&mut self, record: &[u8], line: u32) {
        for record in parse_records(record) {
            let start = || format_for(&record).skimmer(&self.log);
            let skimmer = self.inner.get_or_insert_with(start);
            skimmer.skim(translated(&record).to_string().as_bytes(), line);
        }
    }

    fn outlines(&self) -> Vec<Outline> {
        self.inner.iter().flat_map(|it| it.outlines()).collect()
    }
}
