//! Tells main calls from compactions and side requests, where the capture does not say.

use ctxview_core::model::{CallKind, Tokens};

use super::Exchange;
use super::conversation::Conversation;
use super::profile::{Profile, opening};
use crate::side_requests::kind_by_opening;

const WORDS_FOR_CONVERSATION: [&str; 5] =
    ["conversation", "chat", "session", "transcript", "history"];

/// `nearest` is the conversation that the request has most to do with.
pub fn kind_of(exchange: &Exchange, request: &Profile, nearest: Option<&Conversation>) -> CallKind {
    let recorded = exchange.hints.kind;
    recorded
        .or_else(|| by_marker(exchange, request))
        .or_else(|| by_form(exchange, request, nearest))
        .unwrap_or(CallKind::Main)
}

fn by_marker(exchange: &Exchange, request: &Profile) -> Option<CallKind> {
    let prompt = request.prompt.as_deref().unwrap_or_default();
    let is_probe = exchange.call.reply_reserve == Some(Tokens(1));
    kind_by_opening(&request.system, prompt).or(is_probe.then_some(CallKind::Side))
}

/// Side requests come without tools, and under other instructions than the conversation's.
fn by_form(
    exchange: &Exchange,
    request: &Profile,
    nearest: Option<&Conversation>,
) -> Option<CallKind> {
    if request.tools.is_some() {
        return None;
    }
    let Some(conversation) = nearest else {
        let is_title = !request.has_history && asks_for(&request.system, &["title"]);
        return is_title.then_some(CallKind::Side);
    };
    let has_own_system = request.system != conversation.last.system;
    let is_about_conversation =
        conversation.shared_with(request) > 0 || conversation.is_quoted_in(request);
    let prompt = request.prompt.as_deref().unwrap_or_default();
    // The person may ask for a summary too, but does so within the conversation.
    let stands_alone = !request.has_history && conversation.shared_with(request) == 0;
    let wants = |words: &[&str]| {
        (has_own_system && asks_for(&request.system, words))
            || (stands_alone && is_about_conversation && asks_for(prompt, words))
    };
    if wants(&["title"]) {
        return Some(CallKind::Side);
    }
    if wants(&["summariz", "summaris"]) {
        return Some(CallKind::Compaction);
    }
    let session = &exchange.hints.session;
    let is_same_session = session.is_some() && *session == conversation.session;
    let serves_an_agent =
        conversation.last.tools.is_some() && (is_about_conversation || is_same_session);
    (has_own_system && serves_an_agent).then_some(CallKind::Side)
}

/// Whether a text opens by speaking of one of `words` and of a conversation.
fn asks_for(text: &str, words: &[&str]) -> bool {
    let text = opening(text.trim_start()).to_lowercase();
    let has_any = |words: &[&str]| words.iter().any(|word| text.contains(word));
    has_any(words) && has_any(&WORDS_FOR_CONVERSATION)
}
