//! Plain captures: request bodies, bare or as `{"request": …}` with a response or usage.

use std::collections::HashSet;

use ctxview_core::count::Family;
use ctxview_core::model::{
    Block, BlockId, Call, Category, Compaction, Fidelity, Origin, Role, Thread, Tokens,
};
use serde_json::Value;

use crate::align::Aligner;
use crate::claude_code::markers;
use crate::json::Fields;
use crate::outline::title_by_first_prompt;
use crate::wire::{anthropic, openai_chat, tokens_in};
use crate::{Format, Reader};

pub const FORMAT: Format = Format {
    name: "capture",
    description: "a capture of Anthropic or OpenAI Chat request bodies",
    recognises: |record| request_in(record).is_some(),
    reader: |_| Box::<Capture>::default(),
    skimmer: None,
    tables: None,
    usual_places: |_| Vec::new(),
};

/// Proxies often wrap a request or a response as `{"body": …}`.
fn body_of(value: &Value) -> &Value {
    value
        .get("body")
        .filter(|body| body.is_object())
        .unwrap_or(value)
}

fn request_in(record: &Value) -> Option<&Value> {
    let request = body_of(record.get("request").unwrap_or(record));
    request
        .list("messages")
        .first()?
        .text("role")
        .map(|_| request)
}

fn failed(record: &Value) -> bool {
    let response = &record["response"];
    let status = response
        .first_of(&["status", "status_code"])
        .or(record.first_of(&["status", "status_code"]));
    let has_error = |value: &Value| {
        let error = &value["error"];
        !(error.is_null() || *error == false || *error == "")
    };
    has_error(record) || has_error(body_of(response)) || status.and_then(Value::as_u64) >= Some(400)
}

/// No request is empty: a zero comes from an endpoint that does not count.
fn reported_tokens(usage: &Value) -> Option<Tokens> {
    let counts = [
        openai_chat::input_tokens(usage),
        anthropic::input_tokens(usage),
    ];
    counts
        .into_iter()
        .flatten()
        .find(|tokens| *tokens > Tokens::ZERO)
}

#[derive(Default)]
struct Capture {
    thread: Thread,
    aligner: Aligner,
}

impl Reader for Capture {
    fn read(&mut self, record: Value, line: u32) -> Result<(), String> {
        let request = request_in(&record)
            .ok_or("no request body with `messages` here, so this record was skipped")?;
        if failed(&record) {
            return Ok(());
        }
        let response = body_of(&record["response"]);
        let usage = record.first_of(&["usage"]).unwrap_or(&response["usage"]);
        let model = request.text("model").or(response.text("model"));
        let reserve = request.first_of(&["max_tokens", "max_completion_tokens"]);
        let call = Call {
            model: model.map(str::to_owned),
            response_id: response.text("id").map(str::to_owned),
            line: Some(line),
            reported_tokens: reported_tokens(usage),
            reply_reserve: reserve.and_then(tokens_in),
            fidelity: Fidelity::Exact,
            ..Call::default()
        };
        self.add_call(call, request_blocks(request), reply_blocks(response));
        title_by_first_prompt(&mut self.thread);
        Ok(())
    }

    fn threads(&self) -> Vec<(Option<&str>, &Thread)> {
        vec![(None, &self.thread)]
    }
}

impl Capture {
    fn add_call(&mut self, mut call: Call, mut request: Vec<Block>, mut reply: Vec<Block>) {
        let Self { thread, aligner } = self;
        let family = Family::of(call.model.as_deref());
        request
            .iter_mut()
            .chain(&mut reply)
            .for_each(|block| block.line = call.line);
        let last = thread.calls().last();
        let (prompt, last_reply) = last
            .map(|last| (last.prompt, last.reply.clone()))
            .unwrap_or_default();
        let previous = [thread.sequences().last(), &last_reply].concat();

        let first_new = thread.blocks().len();
        let sequence = aligner.align(thread, &previous, request, family);
        let is_new = |id: &BlockId| id.index() >= first_new;
        let brings = |category| {
            thread.blocks()[first_new..]
                .iter()
                .any(|block| block.category == category)
        };
        call.prompt = (prompt + u32::from(brings(Category::User))).max(1);
        call.follows = thread.calls().len().checked_sub(1);
        call.compaction = call
            .follows
            .filter(|_| brings(Category::Summary))
            .map(|_| Compaction::default());

        // Without a response, the next request shows what the model answered.
        if let Some(last) = call.follows.filter(|_| last_reply.is_empty()) {
            let by_model = |id: &BlockId| thread.block(*id).role == Role::Assistant;
            let kept = sequence.iter().rposition(|id| Some(id) == previous.last());
            let after = kept
                .map_or(&[][..], |at| &sequence[at + 1..])
                .iter()
                .copied();
            thread.call_mut(last).reply =
                after.take_while(|id| is_new(id) && by_model(id)).collect();
        }
        let add = |block| aligner.add(thread, block, family);
        call.reply = reply.into_iter().map(add).collect();
        thread.add_call(call, &sequence);
    }
}

fn request_blocks(request: &Value) -> Vec<Block> {
    let messages = request.list("messages");
    let loaded = messages
        .iter()
        .flat_map(|message| anthropic::loaded_tools(&message["content"]));
    let loaded: HashSet<String> = loaded.map(str::to_owned).collect();
    let tools = [request.list("tools"), request.list("functions")].concat();

    let mut body: Vec<Block> = Vec::new();
    for message in messages {
        let mut blocks = openai_chat::message_blocks(message);
        if let (Some(first), Some(before)) = (blocks.first_mut(), body.last()) {
            first.opens_message = first.role == before.role;
        }
        body.extend(blocks.into_iter().flat_map(markers::split_user_text));
    }
    let leading = body
        .iter()
        .take_while(|block| block.category == Category::System)
        .count();
    let first_reply = body
        .iter()
        .position(|block| block.role == Role::Assistant)
        .unwrap_or(body.len());
    for (position, block) in body.iter_mut().enumerate().skip(leading) {
        if block.category == Category::System {
            (block.category, block.name) = (Category::Reminders, Some("System message".into()));
            block.origin = Origin::Injected;
        }
        if position < first_reply && block.origin == Origin::Injected {
            block.origin = Origin::Start;
        }
    }
    body.splice(
        leading..leading,
        anthropic::head_blocks(&request["system"], &tools, &loaded),
    );
    body
}

fn reply_blocks(response: &Value) -> Vec<Block> {
    match response.list("choices").first() {
        Some(choice) => openai_chat::message_blocks(&choice["message"]),
        None if response.is_string() => anthropic::content_blocks(Role::Assistant, response, None),
        None => anthropic::content_blocks(Role::Assistant, &response["content"], None),
    }
}
