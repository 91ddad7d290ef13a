//! Tells the providers' shapes apart, and hands each to its parser.

use std::collections::{HashSet, VecDeque};

use ctxview_core::model::{Block, Category, Role, Tokens};
use serde_json::{Value, json};

use super::socket::SOCKET_REQUEST;
use crate::json::{Fields, one_or_many};
use crate::wire::openai_responses::{self, ReasoningSizes};
use crate::wire::{anthropic, edits, gemini, known_role, openai_chat, tokens_in, unknown_block};

pub const RESPONSE_SCHEMA: &str = "Response schema";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Anthropic Messages, OpenAI Chat or Ollama's chat, which gateways mix.
    Messages,
    Responses,
    Gemini,
    /// One text to continue: Ollama's `generate`, and OpenAI's older completions.
    Prompt,
}

impl Shape {
    pub fn of(body: &Value) -> Option<Self> {
        let first = |key| body.list(key).first().unwrap_or(&Value::Null);
        if first("messages").text("role").is_some() {
            Some(Self::Messages)
        } else if one_or_many(&body["contents"])
            .iter()
            .any(|content| content.get("parts").is_some())
        {
            Some(Self::Gemini)
        } else if is_responses_request(body) {
            Some(Self::Responses)
        } else {
            is_prompt_request(body).then_some(Self::Prompt)
        }
    }

    /// Gives a prompt the form of a message.
    pub fn normalise(self, body: &mut Value) {
        if self == Self::Prompt {
            let texts = [body.text("prompt"), body.text("suffix")]
                .into_iter()
                .flatten();
            let content: Vec<_> = texts.filter(|text| !text.is_empty()).collect();
            body["messages"] =
                json!([{"role": "user", "content": content, "images": body["images"]}]);
        }
    }

    /// The blocks of the request, and those of the reply.
    pub fn blocks(
        self,
        body: Value,
        response: &Value,
        sizes: &ReasoningSizes,
    ) -> (Vec<Block>, Vec<Block>) {
        let schema = response_schema(&body);
        let reply = || reply_blocks(response, sizes);
        let (mut request, mut reply) = match self {
            Self::Messages | Self::Prompt => (messages_blocks(&body), reply()),
            Self::Responses => (openai_responses::request_blocks(&body, sizes), reply()),
            Self::Gemini => {
                let (request, numbered) = gemini_blocks(body, response);
                (request, numbered.unwrap_or_else(reply))
            }
        };
        pair_by_name(&mut reply);
        let head = head_length(&request);
        request.splice(head..head, schema);
        (request, reply)
    }
}

/// How many blocks stand before the first message.
pub fn head_length(blocks: &[Block]) -> usize {
    let is_head = |block: &&Block| matches!(block.role, Role::System | Role::Developer);
    blocks.iter().take_while(is_head).count()
}

/// Providers show the model the schema that its reply must follow. Ollama only enforces its `format`.
fn response_schema(body: &Value) -> Option<Block> {
    let formats = [
        &body["response_format"]["json_schema"],
        &body["text"]["format"],
        &body["output_config"]["format"],
        &body["output_format"],
    ];
    let in_gemini = || {
        let options = body.first_of(&["generationConfig", "generation_config"])?;
        options.first_of(&[
            "responseSchema",
            "responseJsonSchema",
            "response_schema",
            "response_json_schema",
        ])
    };
    let format = formats.into_iter().find(|it| it["schema"].is_object());
    let text = format.or_else(in_gemini)?.to_string();
    Some(Block::new(Role::System, Category::System, text).named(RESPONSE_SCHEMA))
}

/// Tool calls without ids are numbered through the request, so the reply is read as its last content.
fn gemini_blocks(mut body: Value, response: &Value) -> (Vec<Block>, Option<Vec<Block>>) {
    forget_unpaired_ids(&mut body);
    let request = gemini::request_blocks(&body);
    let parts = response["candidates"][0]["content"].list("parts");
    let contents = body.get_mut("contents").and_then(Value::as_array_mut);
    let Some(contents) = contents.filter(|_| !parts.is_empty()) else {
        return (request, None);
    };
    contents.push(json!({"role": "model", "parts": parts}));
    let reply = gemini::request_blocks(&body)
        .into_iter()
        .skip(request.len());
    (request, Some(reply.collect()))
}

/// Some clients give an id to a tool's response but none to its call. Both then pair by name.
fn forget_unpaired_ids(body: &mut Value) {
    fn list_in<'a>(
        value: &'a mut Value,
        key: &str,
    ) -> impl Iterator<Item = &'a mut Value> + use<'a> {
        value
            .get_mut(key)
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
    }
    let mut last_call_has_id = true;
    for part in list_in(body, "contents").flat_map(|content| list_in(content, "parts")) {
        if let Some(call) = part.get("functionCall") {
            last_call_has_id = call.text("id").is_some();
        } else if let Some(response) = part
            .get_mut("functionResponse")
            .filter(|_| !last_call_has_id)
        {
            response.take_field("id");
        }
    }
}

fn is_responses_request(body: &Value) -> bool {
    if body["type"] == SOCKET_REQUEST {
        return true;
    }
    let continues = body.text("previous_response_id").is_some() || body["prompt"]["id"].is_string();
    let generates = body
        .text("model")
        .is_some_and(|model| !model.contains("embed"));
    match &body["input"] {
        // A log's own records may have a `model` and an `input`, but they say what `type` they are.
        Value::String(_) => continues || (generates && body.get("type").is_none()),
        Value::Array(items) => {
            let has = |key| items.iter().any(|item| item.text(key).is_some());
            continues || has("role") || (generates && (has("type") || has("id")))
        }
        Value::Null => continues && body.get("object").is_none() && body.get("type").is_none(),
        _ => false,
    }
}

/// A log's own records may have a `model` and a `prompt`, but they say what they are.
fn is_prompt_request(body: &Value) -> bool {
    let has = |key| body.text(key).is_some_and(|text| !text.is_empty());
    has("model") && has("prompt") && body.first_of(&["type", "role", "event", "kind"]).is_none()
}

/// One entry of a list of messages, in any provider's shape.
pub fn message_blocks(message: &Value) -> Vec<Block> {
    match message.text("role").map(known_role) {
        Some(None) => vec![unknown_block(Role::User, message)],
        _ if message.get("parts").is_some() && message["content"].is_null() => {
            gemini::content_blocks(message, None)
        }
        Some(_) => openai_chat::message_blocks(message),
        None => openai_responses::item_blocks(message, None),
    }
}

/// Ollama gives tool calls no ids. Each takes its tool's name, and results answer them in order.
pub fn pair_by_name(blocks: &mut [Block]) {
    let mut unanswered = VecDeque::new();
    for block in blocks {
        match (block.category, &block.tool_call_id) {
            (Category::ToolCalls, id) if id.is_none() || *id == block.name => {
                block.tool_call_id = block.name.clone();
                unanswered.extend(block.name.clone());
            }
            (Category::ToolResults, None) => block.tool_call_id = unanswered.pop_front(),
            (Category::ToolResults | Category::User, _) => unanswered.clear(),
            _ => {}
        }
    }
}

pub fn messages_blocks(request: &Value) -> Vec<Block> {
    let messages = request.list("messages");
    let loaded = messages
        .iter()
        .flat_map(|message| anthropic::loaded_tools(&message["content"]));
    let loaded: HashSet<String> = loaded.map(str::to_owned).collect();
    let tools = [request.list("tools"), request.list("functions")].concat();

    let mut body: Vec<Block> = Vec::new();
    for message in messages {
        let mut blocks = message_blocks(message);
        if let (Some(first), Some(before)) = (blocks.first_mut(), body.last()) {
            first.opens_message = first.role == before.role;
        }
        body.extend(blocks);
    }
    pair_by_name(&mut body);
    let leading = body
        .iter()
        .take_while(|block| block.category == Category::System)
        .count();
    body.splice(
        leading..leading,
        anthropic::head_blocks(&request["system"], &tools, &loaded),
    );
    body
}

fn reply_blocks(response: &Value, sizes: &ReasoningSizes) -> Vec<Block> {
    let said = |content: &Value| {
        let message =
            json!({"role": "assistant", "content": content, "thinking": response["thinking"]});
        openai_chat::message_blocks(&message)
    };
    let choice = response.list("choices").first().unwrap_or(response);
    let is_message = response["role"].is_string();
    let message = choice["message"]
        .as_object()
        .or(response.as_object().filter(|_| is_message));
    if let Some(mut message) = message.cloned() {
        message.insert("role".into(), "assistant".into());
        openai_chat::message_blocks(&message.into())
    } else if let Some(candidate) = response.list("candidates").first() {
        gemini::content_blocks(&candidate["content"], None)
    } else if let Some(items) = response["output"].as_array() {
        openai_responses::items_blocks(items, sizes)
    } else {
        let texts = [response, &choice["text"], &response["response"]];
        let text = texts.into_iter().find(|text| text.is_string());
        said(text.unwrap_or(&response["content"]))
    }
}

/// The answer to a request that only asks for a count.
pub fn counted_tokens(response: &Value) -> Option<Tokens> {
    let reply = response.first_of(&["id", "content", "choices", "output", "candidates"]);
    let count = response.first_of(&["input_tokens", "totalTokens"]);
    count.filter(|_| reply.is_none()).and_then(tokens_in)
}

pub fn reply_reserve(body: &Value) -> Option<Tokens> {
    let reserve = body.first_of(&["max_tokens", "max_completion_tokens", "max_output_tokens"]);
    let reserve = reserve.or(body["options"].get("num_predict"));
    tokens_in(reserve.unwrap_or(&body["generationConfig"]["maxOutputTokens"]))
}

/// With Anthropic's edit, all is kept that [`edits::clear_thinking`] leaves.
pub fn keeps_thinking(body: &Value, response: &Value) -> Option<bool> {
    let is_preserved = [body, &body["chat_template_kwargs"]]
        .iter()
        .any(|options| options.flag("preserve_thinking"));
    let context = response["reasoning"].text("context");
    match context.or(body["reasoning"].text("context")) {
        Some("all_turns") => Some(true),
        Some("current_turn") => Some(false),
        _ => (is_preserved || edits::chooses_thinking(&body["context_management"])).then_some(true),
    }
}
