//! What VS Code's chat debug view exports: whole requests, in a shape of its own.

use std::collections::HashSet;

use ctxview_core::model::{Block, Call, CallKind, Fidelity, Role, Tokens};
use serde_json::Value;

use super::parts::{content_blocks, tool_call};
use crate::capture::{Capture, Exchange, Hints};
use crate::json::{Fields, seconds_in};
use crate::wire::{role_named, tokens_in, tools, usage, whole_in};

const ROLES: [Role; 4] = [Role::System, Role::User, Role::Assistant, Role::Tool];

/// All prompts can be exported, or one.
pub fn recognises(record: &Value) -> bool {
    let is_prompt = record["logs"].is_array() && record.get("logCount").is_some();
    is_prompt || (record["prompts"].is_array() && record.get("exportedAt").is_some())
}

pub fn read(capture: &mut Capture, record: Value, line: u32) -> Result<(), String> {
    let prompts = record.list("prompts").iter().chain([&record]);
    let entries = prompts.flat_map(|prompt| prompt.list("logs"));
    let mut requests: Vec<_> = entries.filter(|entry| is_answered(entry)).collect();
    requests.sort_by_key(|request| request["metadata"].text("startTime"));
    if requests.is_empty() {
        return Err("this export holds no request that was answered".into());
    }
    // A response lacks its tool calls, so a reply is better taken from the request that carries it.
    let carried: HashSet<_> = requests
        .iter()
        .filter_map(|it| before_last_reply(it))
        .collect();
    for request in requests {
        let mut exchange = exchange(request, line);
        if end_of(messages(request)).is_some_and(|end| carried.contains(&end)) {
            exchange.reply.clear();
        }
        capture.add(exchange);
    }
    Ok(())
}

fn is_answered(entry: &Value) -> bool {
    let kind = entry.text("type").unwrap_or_default();
    let has_failed = kind.ends_with("Failure") || kind.ends_with("Cancelation");
    entry["kind"] == "request" && !has_failed && !messages(entry).is_empty()
}

fn messages(request: &Value) -> &[Value] {
    request["requestMessages"].list("messages")
}

fn role_of(message: &Value) -> Role {
    let numbered = whole_in(&message["role"]).and_then(|it| ROLES.get(it as usize));
    numbered
        .copied()
        .unwrap_or(role_named(message.text("role").unwrap_or_default()))
}

/// Tells lists of messages apart by their length and their last text.
fn end_of(messages: &[Value]) -> Option<(usize, Option<&str>)> {
    let parts = messages.last()?.list("content");
    Some((
        messages.len(),
        parts.iter().find_map(|part| part.text("text")),
    ))
}

fn before_last_reply(request: &Value) -> Option<(usize, Option<&str>)> {
    let messages = messages(request);
    let reply = messages
        .iter()
        .rposition(|it| role_of(it) == Role::Assistant)?;
    end_of(&messages[..reply])
}

fn message_blocks(message: &Value) -> Vec<Block> {
    let role = role_of(message);
    let mut blocks = content_blocks(role, &message["content"]);
    if role == Role::Tool {
        blocks = tools::result(message.id("toolCallId"), role, blocks);
    }
    let calls = message.list("toolCalls").iter();
    blocks.extend(calls.map(|call| tool_call(call.id("id"), &call["function"], None)));
    if let Some(first) = blocks.first_mut() {
        first.opens_message = true;
    }
    blocks
}

fn exchange(request: &Value, line: u32) -> Exchange {
    let about = &request["metadata"];
    let mut blocks: Vec<_> = messages(request).iter().flat_map(message_blocks).collect();
    let head = blocks
        .iter()
        .take_while(|it| it.role == Role::System)
        .count();
    blocks.splice(
        head..head,
        about.list("tools").iter().map(tools::definition),
    );
    let window = tokens_in(&about["maxPromptTokens"]).filter(|it| it.0 > 0);
    Exchange {
        call: Call {
            model: about.id("model").map(str::to_owned),
            line: Some(line),
            time: seconds_in(&about["startTime"]),
            usage: usage::of(about),
            // The recorded limit is that of the input alone.
            reply_reserve: window.and(Some(Tokens::ZERO)),
            fidelity: Fidelity::Exact,
            ..Call::default()
        },
        request: blocks,
        reply: content_blocks(Role::Assistant, &request["response"]["message"]),
        hints: Hints {
            kind: request.text("name").and_then(kind_named),
            window,
            ..Hints::default()
        },
    }
}

/// The requests of a chat are named after its place, as `panel/editAgent` is, or after a sub-agent's tool.
fn kind_named(name: &str) -> Option<CallKind> {
    if name.starts_with("summarizeConversationHistory") {
        return Some(CallKind::Compaction);
    }
    let is_chat = name.contains('/') || name.to_lowercase().contains("agent");
    (!is_chat).then_some(CallKind::Side)
}
