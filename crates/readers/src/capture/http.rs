//! A request and its response as they went over the wire.
//!
//! Headers never get this far, and of a URL only the path is looked at, so no credential can
//! reach a thread.

use ctxview_core::model::{Call, CallKind, Fidelity, Missing, Usage};
use serde_json::Value;

use super::held::{Held, conversation_of, id_in};
use super::shape::{self, Shape};
use super::{Exchange, Hints, compaction, stream};
use crate::json::Fields;
use crate::parse_record;
use crate::wire::{edits, form, hosted, interactions, time_of, tokens_in, usage};

const TOKEN_COUNT_PATHS: [&str; 3] = ["/count_tokens", ":countTokens", "/input_tokens"];

/// How the paths end to which requests for a reply are sent.
const MODEL_PATHS: [&str; 8] = [
    "/interactions",
    "/v1/messages",
    "/chat/completions",
    "/responses",
    "/api/chat",
    "/api/generate",
    ":generateContent",
    ":streamGenerateContent",
];

pub struct Traffic<'a> {
    request: Value,
    response: Value,
    pub line: u32,
    pub url: Option<&'a str>,
    /// A cost that is recorded beside the bodies.
    pub cost: Option<f64>,
    /// Facts that are recorded beside the bodies, used where the bodies lack them or say less.
    pub call: Call,
    pub hints: Hints,
}

impl Traffic<'_> {
    pub fn new(request: Value, response: Value, line: u32) -> Self {
        Self {
            request,
            response: stream::whole_response(response),
            line,
            url: None,
            cost: None,
            call: Call::default(),
            hints: Hints::default(),
        }
    }

    /// The passes that the model made, and any problem with their history. Nothing if the request failed.
    pub(super) fn into_exchanges(
        mut self,
        held: &mut Held,
    ) -> Option<(Vec<Exchange>, Option<&'static str>)> {
        let is_interaction = interactions::is_request(&self.request, self.url.map(path_of));
        let shape = Shape::of(unwrapped(&self.request));
        let shape = is_interaction.then_some(Shape::Responses).or(shape);
        let shape = shape.filter(|_| !has_error(&self.response))?;
        self.call.form = Some(form::measure(unwrapped(&self.request)));
        if is_interaction || (shape == Shape::Responses && self.response["steps"].is_array()) {
            self.request = interactions::request(self.request);
            self.response = interactions::response(self.response);
        }
        self.describe_call();
        self.note_hints();
        let (mut call, response) = (self.call, self.response);
        let mut body = unwrapped(&self.request).clone();
        forget_logins(&mut body);
        shape.normalise(&mut body);

        edits::drop_named_thinking(&mut body, &response);
        let problem = held.complete(shape, &mut body, &response, &mut call);
        // A warm-up only gives the server what later requests continue.
        if body["generate"] == false {
            return Some((Vec::new(), problem));
        }
        if let Some(reasoning) = call.usage.and_then(|usage| usage.reasoning) {
            held.reasoning.note(response.list("output"), reasoning);
        }
        // OpenAI can hold a prompt's template, which the request only names.
        let has_template = body["prompt"]["id"].is_string();
        call.missing
            .extend(has_template.then_some(Missing::SystemPrompt));
        call.missing
            .extend(hosted::is_used_by(&body).then_some(Missing::HostedTools));

        let asked = body["context_management"].clone();
        let answered = &response["context_management"];
        if let Some(Value::Array(messages)) = body.get_mut("messages") {
            edits::clear_thinking(messages, &asked, answered);
        }
        let (mut request, reply) = shape.blocks(body, &response, &held.reasoning);
        compaction::cut_before_summary(&mut request, &asked);
        edits::clear_tool_uses(&mut request, &asked, answered);
        let exchange = Exchange {
            call,
            request,
            reply,
            hints: self.hints,
        };
        Some((compaction::passes(exchange, &response), problem))
    }

    fn describe_call(&mut self) {
        let (call, response) = (&mut self.call, &self.response);
        let body = unwrapped(&self.request);
        let model = (body.text("model").or(self.request.text("model")))
            .or(self.url.map(path_of).and_then(model_in))
            .or(response.text("model").or(response.text("modelVersion")));
        let model = model.or(call.model.as_deref());
        call.model = model.map(|name| name.trim_start_matches("models/").to_owned());
        let id = id_in(&response["id"]).or_else(|| id_in(&response["responseId"]));
        call.response_id = id.or(call.response_id.take());
        let counted = shape::counted_tokens(response).map(Usage::of_input);
        let in_response = usage::of(response).or(counted.filter(usage::is_counted));
        call.usage = usage::fuller(call.usage, in_response);
        if let Some(usage) = &mut call.usage {
            usage.cost = usage.cost.or(self.cost);
        }
        call.time = call.time.or_else(|| time_of(response));
        call.reply_reserve = shape::reply_reserve(body);
        call.line = Some(self.line);
        call.fidelity = Fidelity::Exact;
    }

    fn note_hints(&mut self) {
        let (hints, body) = (&mut self.hints, unwrapped(&self.request));
        let path = self.url.map(path_of).unwrap_or_default();
        let codex = &body["client_metadata"];
        hints.session = hints.session.take().or_else(|| claude_session(body));
        hints.thread = id_in(&codex["thread_id"]).or_else(|| conversation_of(body));
        hints.parent = id_in(&codex["x-codex-parent-thread-id"]);
        hints.window = tokens_in(&body["options"]["num_ctx"]).filter(|window| window.0 > 0);
        hints.keeps_thinking = shape::keeps_thinking(body, &self.response);
        hints.kind = recorded_kind(path, body, &self.response).or(hints.kind);
    }
}

/// A body that is JSON, a stream of events, or a stream with one object on each line.
pub fn parse_body(bytes: &[u8]) -> Option<Value> {
    parse_record(bytes).ok().or_else(|| {
        let text = String::from_utf8_lossy(bytes);
        if stream::is_stream(&text) {
            return Some(stream::assemble(&text));
        }
        stream::assemble_lines(&text)
    })
}

pub fn is_model_request(request: &Value, url: Option<&str>) -> bool {
    if interactions::is_request(request, url.map(path_of)) {
        return true;
    }
    match Shape::of(unwrapped(request)) {
        // Embeddings, speech and moderation take a `model` and an `input` too.
        Some(Shape::Responses) => url.is_none_or(|url| path_of(url).contains("/responses")),
        // So do requests for an image.
        Some(Shape::Prompt) => url
            .map(path_of)
            .is_none_or(|path| path.ends_with("/api/generate") || path.ends_with("/completions")),
        shape => shape.is_some(),
    }
}

pub fn is_model_path(url: &str) -> bool {
    MODEL_PATHS.iter().any(|end| path_of(url).ends_with(end))
}

pub fn has_error(value: &Value) -> bool {
    let error = &value["error"];
    !(error.is_null() || *error == false || *error == "")
}

/// Google's gateway and its token counter put the request proper inside another object.
fn unwrapped(request: &Value) -> &Value {
    let inner = request.first_of(&["request", "generateContentRequest"]);
    inner
        .filter(|inner| inner["contents"].is_array())
        .unwrap_or(request)
}

pub fn path_of(url: &str) -> &str {
    url.split(['?', '#', '&', ';']).next().unwrap_or_default()
}

/// The model in a path such as `/v1beta/models/gemini-2.5-pro:generateContent`.
fn model_in(path: &str) -> Option<&str> {
    let (_, rest) = path.rsplit_once("/models/")?;
    Some(rest.split_once(':')?.0)
}

fn recorded_kind(path: &str, body: &Value, response: &Value) -> Option<CallKind> {
    let last_item = body.list("input").last().and_then(|item| item.text("type"));
    if path.ends_with("/responses/compact") || last_item == Some("compaction_trigger") {
        return Some(CallKind::Compaction);
    }
    let only_counts = TOKEN_COUNT_PATHS.iter().any(|end| path.ends_with(end))
        || shape::counted_tokens(response).is_some();
    only_counts.then_some(CallKind::Side)
}

/// Claude Code names its session in `user_id`: as JSON, or at the end of a longer id.
pub fn claude_session(body: &Value) -> Option<String> {
    let user = body["metadata"].text("user_id")?;
    match serde_json::from_str::<Value>(user) {
        Ok(user) => user.text("session_id").map(str::to_owned),
        Err(_) => Some(user.rsplit_once("_session_")?.1.to_owned()),
    }
}

/// Takes out the logins that a body can carry: a remote tool's, and one that a gateway is to pass on.
/// The model sees none of them.
pub fn forget_logins(body: &mut Value) {
    const LOGINS: [&str; 7] = [
        "headers",
        "extra_headers",
        "authorization",
        "authorization_token",
        "api_key",
        "server_url",
        "url",
    ];
    let Some(fields) = body.as_object_mut() else {
        return;
    };
    fields.retain(|key, _| !LOGINS.contains(&key.as_str()));
    for key in ["tools", "mcp_servers"] {
        let servers = fields.get_mut(key).and_then(Value::as_array_mut);
        servers.into_iter().flatten().for_each(forget_logins);
    }
}

/// Whether a request to this address may store something that later requests only name.
pub fn may_store(url: &str) -> bool {
    let ends = ["/cachedContents", "/conversations", "/items"];
    ends.iter().any(|end| path_of(url).ends_with(end))
}
