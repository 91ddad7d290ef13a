//! OpenTelemetry's spans for generative AI, as OTLP JSON. Each span of inference is one request.

use std::collections::HashSet;

use ctxview_core::model::{Block, Call, Category, Missing, Role, Usage};
use serde_json::{Value, json};

use crate::capture::{Capture, Exchange, Hints};
use crate::json::{Fields, as_text, one_or_many};
use crate::wire::{
    file_block, image_block, openai_chat, role_named, text_block, tokens_in, tools, usage,
};
use crate::{Format, parse_record};

pub const FORMAT: Format = Format {
    name: "opentelemetry",
    description: "OpenTelemetry's GenAI spans in OTLP JSON",
    recognises: |record| record["resourceSpans"].is_array(),
    reader: |log| Capture::reader(log, reader()),
    skimmer: Some(|log| Capture::reader(log, reader())),
    ..Format::OF_OWN_PROGRAM
};

const INFERENCE: [&str; 3] = ["chat", "generate_content", "text_completion"];
const LACKS_SPANS: &str = "no span here is a request to a model by the GenAI conventions; instrument the model's client, or use `ctxview record`";
const LACKS_MESSAGES: &str = "this span has no `gen_ai.input.messages`, so what was sent is not shown; have the \
    instrumentation put message content on its spans, by the current conventions, or use `ctxview record`";

fn reader() -> impl FnMut(&mut Capture, Value, u32) -> Result<(), String> {
    // A framework and its client may each have a span for one request. The inner one ends first.
    let mut done = HashSet::new();
    let mut has_warned = false;
    move |capture, record, line| {
        capture.if_empty = Some(LACKS_SPANS);
        let scopes = (record.list("resourceSpans").iter()).flat_map(|it| it.list("scopeSpans"));
        let spans = scopes.flat_map(|scope| scope.list("spans"));
        let mut spans: Vec<_> = spans.map(Span::new).filter(Span::is_inference).collect();
        let with_messages = spans.iter().filter(|span| span.has_messages());
        done.extend(with_messages.filter_map(|span| span.key("parentSpanId")));
        spans.sort_by_key(Span::nanoseconds);
        for span in spans {
            let is_repeated = span.key("spanId").is_some_and(|key| !done.insert(key));
            if is_repeated || span.has_failed() {
                continue;
            }
            if !span.has_messages() && !std::mem::replace(&mut has_warned, true) {
                capture.report(line, LACKS_MESSAGES.into());
            }
            capture.add(span.exchange(line));
        }
        Ok(())
    }
}

struct Span<'a> {
    fields: &'a Value,
    /// Without their prefix `gen_ai.`. Those of the span's events are among them.
    attributes: Value,
}

/// OTLP's `AnyValue` as plain JSON.
fn plain(value: &Value) -> Value {
    if let Some(list) = value.get("arrayValue") {
        return list.list("values").iter().map(plain).collect();
    }
    if let Some(fields) = value.get("kvlistValue") {
        return fields.list("values").iter().filter_map(pair).collect();
    }
    let whole = value.text("intValue").and_then(|it| it.parse::<i64>().ok());
    let only = || value.as_object()?.values().next().cloned();
    whole.map(Value::from).or_else(only).unwrap_or_default()
}

fn pair(attribute: &Value) -> Option<(&str, Value)> {
    Some((attribute.text("key")?, plain(&attribute["value"])))
}

impl<'a> Span<'a> {
    fn new(fields: &'a Value) -> Self {
        let holders = fields.list("events").iter().chain([fields]);
        let pairs = holders
            .flat_map(|it| it.list("attributes"))
            .filter_map(pair);
        let pairs = pairs.map(|(key, value)| (key.trim_start_matches("gen_ai."), value));
        Self {
            fields,
            attributes: pairs.collect(),
        }
    }

    fn is_inference(&self) -> bool {
        match self.attributes.text("operation.name") {
            Some(operation) => INFERENCE.contains(&operation),
            None => self.has_messages() && self.attributes.get("request.model").is_some(),
        }
    }

    fn has_messages(&self) -> bool {
        self.list("input.messages").is_some()
    }

    fn has_failed(&self) -> bool {
        let code = &self.fields["status"]["code"];
        let is_error = *code == 2 || *code == "STATUS_CODE_ERROR";
        (is_error || self.attributes.get("error.type").is_some()) && self.usage().is_none()
    }

    fn key(&self, field: &str) -> Option<[String; 2]> {
        Some([
            as_text(&self.fields["traceId"]),
            self.fields.id(field)?.into(),
        ])
    }

    fn nanoseconds(&self) -> Option<u64> {
        as_text(&self.fields["startTimeUnixNano"]).parse().ok()
    }

    /// A list may be structured, or be JSON in a string. A string that was cut short is no list.
    fn list(&self, key: &str) -> Option<Vec<Value>> {
        let parsed = |value: &Value| match value.as_str() {
            Some(json) => parse_record(json.as_bytes()).ok(),
            None => Some(value.clone()),
        };
        let list = parsed(self.attributes.first_of(&[key])?)?;
        one_or_many(&list).iter().map(parsed).collect()
    }

    /// The input includes cached tokens.
    fn usage(&self) -> Option<Usage> {
        let count = |keys: &[&str]| tokens_in(self.attributes.first_of(keys)?);
        let usage = Usage {
            input: count(&["usage.input_tokens", "usage.prompt_tokens"])?,
            cache_read: count(&["usage.cache_read.input_tokens"]),
            cache_write: count(&[
                "usage.cache_creation.input_tokens",
                "usage.cache_write.input_tokens",
            ]),
            output: count(&["usage.output_tokens", "usage.completion_tokens"]),
            reasoning: count(&["usage.reasoning.output_tokens"]),
            ..Usage::default()
        };
        Some(usage).filter(usage::is_counted)
    }

    fn exchange(&self, line: u32) -> Exchange {
        let text = |key: &str| self.attributes.id(key).map(str::to_owned);
        let in_words = || Some(vec![text("system_instructions")?.into()]);
        let system = self.list("system_instructions").or_else(in_words);
        let system = json!({"role": "system", "parts": system});
        let (definitions, messages) = (self.list("tool.definitions"), self.list("input.messages"));
        let all = [&system].into_iter().chain(messages.iter().flatten());
        let mut request: Vec<_> = all.flat_map(message_blocks).collect();
        let head = (request.iter()).take_while(|it| it.category == Category::System);
        let head = head.count();
        request.splice(
            head..head,
            definitions.iter().flatten().map(tools::definition),
        );

        // Each of these is recorded only on request, so its absence proves nothing.
        let missing = [
            (head == 0).then_some(Missing::SystemPrompt),
            definitions.is_none().then_some(Missing::ToolDefinitions),
            messages.is_none().then_some(Missing::EarlierMessages),
        ];
        let choices = self.list("output.messages").unwrap_or_default();
        Exchange {
            call: Call {
                model: text("response.model").or(text("request.model")),
                response_id: text("response.id"),
                line: Some(line),
                time: self.nanoseconds().map(|it| (it / 1_000_000_000) as i64),
                usage: self.usage(),
                reply_reserve: tokens_in(&self.attributes["request.max_tokens"]),
                missing: missing.into_iter().flatten().collect(),
                ..Call::default()
            },
            request,
            reply: choices.first().map(message_blocks).unwrap_or_default(),
            hints: Hints {
                session: text("conversation.id"),
                ..Hints::default()
            },
        }
    }
}

fn message_blocks(message: &Value) -> Vec<Block> {
    if message.get("parts").is_none() {
        return openai_chat::message_blocks(message);
    }
    let role = role_named(message.text("role").unwrap_or_default());
    let parts = one_or_many(&message["parts"]).iter();
    let mut blocks: Vec<_> = parts.flat_map(|part| part_blocks(role, part)).collect();
    if let Some(first) = blocks.first_mut() {
        first.opens_message = true;
    }
    blocks
}

fn part_blocks(role: Role, part: &Value) -> Vec<Block> {
    let field = |keys: &[&str]| part.first_of(keys).unwrap_or(&Value::Null);
    let block = match part.text("type").unwrap_or_default() {
        "text" => text_block(role, &as_text(field(&["content", "text"]))),
        "reasoning" => Block::new(role, Category::Thinking, as_text(&part["content"])),
        "tool_call" | "server_tool_call" => {
            let arguments = field(&["arguments", "server_tool_call"]);
            tools::call(part.id("id"), part.text("name"), arguments, None)
        }
        "tool_call_response" | "server_tool_call_response" => {
            let output = field(&["response", "result", "server_tool_call_response"]);
            return tools::result(
                part.id("id"),
                role,
                vec![text_block(role, &as_text(output))],
            );
        }
        "blob" | "uri" | "file" if part["modality"] == "image" => {
            image_block(role, part.text("content"))
        }
        "blob" | "uri" | "file" => {
            let name = part.text("mime_type").unwrap_or("File");
            file_block(role, Category::Retrieval, name, part.text("content"))
        }
        _ => return openai_chat::content_blocks(role, part),
    };
    vec![block]
}
