//! The requests that a harness makes beside the conversation, and the words by which they are known.

use ctxview_core::model::{Block, CallKind, Content, Origin};

/// The id of the thread that holds them.
pub const SIDE_THREAD: &str = "side";

/// How harnesses open the system prompt or the last message of a request for a summary.
const COMPACTION_OPENINGS: [&str; 8] = [
    "CRITICAL: Respond with TEXT ONLY",
    "Your task is to create a detailed summary of",
    "You are performing a CONTEXT CHECKPOINT",
    "Please create a detailed summary of the conversation so far. The history",
    "You MUST summarize the conversation above",
    "You are a summarization agent",
    "You are a context summarization",
    "You are a specialized system component responsible for distilling",
];
/// How harnesses open other side requests, which may come before the conversation's first call.
const SIDE_OPENINGS: [&str; 11] = [
    "You are now acting as the managed memory",
    "You are performing a managed memory",
    "You are selecting memories",
    "You generate session recaps",
    "Generate a concise, sentence-case title",
    "Write a short summary label",
    "You are a title generator",
    "You name conversations",
    "You are a specialized Task Routing",
    "You are an expert at analyzing git history",
    "Analyze if this message indicates a new conversation topic",
];
/// How harnesses open a question that they ask in the person's name, after a copy of the conversation.
const SIDE_QUESTIONS: [&str; 2] = [
    "[SUGGESTION MODE",
    "Analyze *only* the content and structure of your immediately preceding",
];
/// Claude Code's whole prompt when it only fills the cache.
const WARM_UP: &str = "Warmup";
/// pi asks for the summary of an abandoned branch as it does for a compaction, but for these words.
const BRANCH_SUMMARY: &str = "summary of this conversation branch";

/// None unless the system prompt or the last prompt opens as a harness's own request does.
pub fn kind_by_opening(system: &str, prompt: &str) -> Option<CallKind> {
    let prompt = prompt.trim();
    let opens =
        |text: &str, openings: &[&str]| openings.iter().any(|start| text.starts_with(start));
    if opens(system, &COMPACTION_OPENINGS) || opens(prompt, &COMPACTION_OPENINGS) {
        let after_quote = prompt.rsplit_once("</conversation>");
        return match after_quote {
            Some((_, instruction)) if instruction.contains(BRANCH_SUMMARY) => Some(CallKind::Side),
            _ => Some(CallKind::Compaction),
        };
    }
    let is_errand = opens(system, &SIDE_OPENINGS) || opens(prompt, &SIDE_QUESTIONS);
    (prompt == WARM_UP || is_errand).then_some(CallKind::Side)
}

/// The prompt travels in the person's name, but the harness sent it.
pub fn mark_as_side_prompt(block: &mut Block, kind: CallKind) {
    block.origin = Origin::Injected;
    if kind == CallKind::Compaction && block.content == Content::Text {
        block.name = Some("Request for a summary".into());
    }
}
