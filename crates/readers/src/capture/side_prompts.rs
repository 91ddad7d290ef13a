//! Tells the harness's own words in a side request from its copies of what the person typed.

use ctxview_core::model::{CallKind, Category};

use super::Exchange;
use super::compaction::is_servers_summary;
use super::conversation::Conversation;
use super::profile::Profile;
use crate::side_requests::{kind_by_opening, mark_as_side_prompt};

/// `nearest` is the conversation that the request has most to do with.
pub fn mark(exchange: &mut Exchange, request: &Profile, nearest: Option<&Conversation>) {
    // A server that compacts gets no instruction, only the conversation.
    if exchange.reply.iter().any(is_servers_summary) {
        return;
    }
    let kind = exchange.call.kind;
    let is_summary_apart = kind == CallKind::Compaction && !request.has_history;
    let is_quoting = !request.has_history && nearest.is_some_and(|it| it.is_quoted_in(request));
    // New words prove nothing: a request for a title or a count may carry a prompt before the main call does.
    let instruction = request.prompt.as_ref().filter(|prompt| {
        kind == CallKind::Compaction || is_quoting || kind_by_opening("", prompt).is_some()
    });
    let blocks = exchange.request.iter_mut();
    for block in blocks.filter(|block| block.category == Category::User) {
        let is_copy = nearest.is_some_and(|conversation| conversation.has_had(block));
        if !is_copy && (is_summary_apart || instruction == Some(&block.text)) {
            mark_as_side_prompt(block, kind);
        }
    }
}
