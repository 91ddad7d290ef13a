//! Builds the calls of a saved chat. Each request is one prompt, and each of its rounds one call.

use std::collections::HashMap;

use ctxview_core::model::{Block, Call, Category, Missing, Origin, Role, Tokens, Usage};
use serde_json::{Value, json};

use super::parts::{content_blocks, result_blocks, thinking_block, tool_call};
use crate::Outline;
use crate::builder::Key;
use crate::database::ThreadReading;
use crate::dialogue::{Dialogue, HARNESS_PARTS};
use crate::json::{Fields, one_or_many};
use crate::markers::marked;
use crate::markers::vscode::split_prompt;
use crate::wire::{text_block, time_of, tokens_in, usage};

struct Chat<'a> {
    dialogue: Dialogue,
    /// The opening message, which every call carries.
    opening: Vec<Key>,
    /// A result may be stored with the request after that of its call.
    results: HashMap<&'a str, &'a Value>,
    /// For each round, the first key that was drafted after it.
    round_ends: HashMap<String, Key>,
    /// What the requests so far lack.
    missing: Vec<Missing>,
}

fn metadata(request: &Value) -> &Value {
    &request["result"]["metadata"]
}

pub fn build(chat: &Value, outline: Outline, lines: &[u32]) -> ThreadReading {
    let requests = chat.list("requests");
    let stored = requests
        .iter()
        .filter_map(|it| metadata(it)["toolCallResults"].as_object());
    let mut built = Chat {
        dialogue: Dialogue::of_session(outline, None),
        opening: Vec::new(),
        results: stored.flatten().map(|(id, it)| (id.as_str(), it)).collect(),
        round_ends: HashMap::new(),
        missing: HARNESS_PARTS.into(),
    };
    let selected = &chat["inputState"]["selectedModel"];
    let window = tokens_in(&selected["metadata"]["maxInputTokens"]).filter(|it| it.0 > 0);
    let model = selected.id("identifier").map(model_named);
    (built.dialogue.builder.thread.recorded_windows).extend(model.zip(window));
    for (index, request) in requests.iter().enumerate() {
        built.dialogue.builder.line = lines.get(index).copied();
        built.add_request(request, index + 1 == requests.len());
    }
    built.dialogue.finish()
}

fn model_named(id: &str) -> String {
    id.trim_start_matches("copilot/").to_owned()
}

/// A chat without tools may record no round, and then its reply is what was displayed.
fn rounds_of(request: &Value) -> Vec<Value> {
    let rounds = metadata(request).list("toolCallRounds");
    let result = &request["result"];
    if !rounds.is_empty() || result.is_null() || result.get("errorDetails").is_some() {
        return rounds.to_vec();
    }
    let displayed = request.list("response").iter();
    let texts = displayed.filter(|part| part.get("kind").is_none());
    let text: String = texts.filter_map(|part| part.text("value")).collect();
    Vec::from_iter((!text.is_empty()).then(|| json!({"response": text})))
}

/// The one figure of a request is that of its last round.
fn usage_of(request: &Value) -> Option<Usage> {
    let holders = [&request["result"]["usage"], metadata(request), request];
    let holder = holders
        .into_iter()
        .find(|it| !it["promptTokens"].is_null())?;
    let usage = Usage {
        input: tokens_in(&holder["promptTokens"])?,
        output: holder
            .first_of(&["completionTokens", "outputTokens"])
            .and_then(tokens_in),
        ..Usage::default()
    };
    Some(usage).filter(usage::is_counted)
}

fn rendered(parts: &Value) -> Vec<Block> {
    let blocks = content_blocks(Role::User, parts).into_iter();
    blocks.flat_map(split_prompt).collect()
}

impl Chat<'_> {
    fn add_request(&mut self, request: &Value, is_last: bool) {
        let rounds = rounds_of(request);
        let is_under_way = is_last && request["result"].is_null();
        if rounds.is_empty() && !is_under_way {
            return;
        }
        let about = metadata(request);
        self.set_opening(rendered(&about["renderedGlobalContext"]));
        self.dialogue.forget_thinking();
        let mut prompt = rendered(&about["renderedUserMessage"]);
        if prompt.is_empty() {
            prompt.extend(
                request["message"]
                    .text("text")
                    .map(|it| text_block(Role::User, it)),
            );
            self.missing = [
                &HARNESS_PARTS[..],
                &[Missing::Environment, Missing::Reminders],
            ]
            .concat();
        }
        self.dialogue.add(prompt);

        let summaries = about.first_of(&["summaries", "summary"]);
        let mut summaries = one_or_many(summaries.unwrap_or(&Value::Null)).to_vec();
        let model = about.id("resolvedModel").or(request.id("modelId"));
        let model = model.map(model_named);
        // The recorded limit is that of the input alone.
        let limits = &self.dialogue.thread().recorded_windows;
        let limit = model.as_ref().and_then(|model| limits.get(model));
        let reply_reserve = limit.and(Some(Tokens::ZERO));
        for (index, round) in rounds.iter().enumerate() {
            let is_last_round = index + 1 == rounds.len();
            // The round that passed the limit is not summarised, so a summary acts one call after its own round.
            let newest = index.checked_sub(1).filter(|_| !is_last_round);
            let newest = newest.map(|at| &rounds[at]["id"]);
            summaries.retain(|it| Some(&it["toolCallRoundId"]) == newest || !self.compact(it));
            let call = Call {
                model: model.clone(),
                reply_reserve,
                time: time_of(round).or(time_of(request)),
                usage: usage_of(request).filter(|_| is_last_round),
                ..Call::default()
            };
            self.add_round(call, round);
        }
    }

    fn set_opening(&mut self, blocks: Vec<Block>) {
        if blocks.is_empty() {
            return;
        }
        let from_start = |block| Block {
            origin: Origin::Start,
            ..block
        };
        let builder = &mut self.dialogue.builder;
        let opening = builder.intern(blocks.into_iter().map(from_start).collect());
        let rest = &builder.history()[self.opening.len()..];
        builder.set_history(&[&opening, rest].concat());
        self.opening = opening;
    }

    fn add_round(&mut self, call: Call, round: &Value) {
        let project = self.dialogue.thread().project.as_deref();
        let calls = round.list("toolCalls");
        let mut reply = Vec::from_iter(thinking_block(&round["thinking"]));
        reply.extend(
            round
                .id("response")
                .map(|text| text_block(Role::Assistant, text)),
        );
        reply.extend(
            calls
                .iter()
                .map(|call| tool_call(call.id("id"), call, project)),
        );
        self.dialogue.add_call(call, &self.missing, reply);
        for id in calls.iter().filter_map(|call| call.id("id")) {
            if let Some(result) = self.results.get(id) {
                self.dialogue.add(result_blocks(id, result));
            }
        }
        let end = self.dialogue.builder.next_key();
        self.round_ends
            .extend(round.id("id").map(|id| (id.to_owned(), end)));
    }

    /// Puts a summary in the place of all up to its round, if that round has been.
    fn compact(&mut self, summary: &Value) -> bool {
        let round = summary.id("toolCallRoundId");
        let Some(end) = round.and_then(|id| self.round_ends.remove(id)) else {
            return false;
        };
        let text = summary.text("text").unwrap_or_default();
        let summary = marked(
            Role::User,
            Category::Summary,
            text,
            "Summary of earlier turns",
        );
        let builder = &self.dialogue.builder;
        let mut later = builder.history()[self.opening.len()..].to_vec();
        later.retain(|key| *key >= end && builder.block(*key).category != Category::Summary);
        let summary = self.dialogue.draft(vec![summary]);
        self.dialogue
            .compact([self.opening.clone(), summary, later].concat());
        true
    }
}
