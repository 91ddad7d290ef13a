//! Builds the calls of a task. The history keeps every message, also those that later calls left out.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use ctxview_core::model::{Block, Call, Category, Missing, Role};
use serde_json::Value;

use super::screen::{Request, Screen, usage_in};
use crate::builder::Key;
use crate::database::ThreadReading;
use crate::dialogue::{Dialogue, HARNESS_PARTS};
use crate::json::Fields;
use crate::markers::cline::{message_blocks, project_in};
use crate::markers::marked_as;
use crate::wire::{text_block, time_of};

const LACKS_HISTORY: &str = "this is only what the screen showed, without the model's tool calls; \
    open api_conversation_history.json in the task's folder";

/// What is left out of a request.
#[derive(Default, PartialEq)]
struct Hidden<'a> {
    range: Option<RangeInclusive<usize>>,
    /// The ids of Roo's summaries and cuts that are in force.
    cuts: HashSet<&'a str>,
    /// Older versions of Roo send nothing from before their last summary.
    before: usize,
}

fn is_added_by_harness(message: &Value) -> bool {
    message.flag("isSummary") || message.flag("isTruncationMarker")
}

fn is_reply(message: &Value) -> bool {
    message["role"] == "assistant" && !is_added_by_harness(message)
}

fn cut_id(message: &Value) -> Option<&str> {
    message.id("condenseId").or(message.id("truncationId"))
}

pub fn build(
    mut messages: Vec<(Value, Option<u32>)>,
    system: Option<&str>,
    screen: &Screen,
) -> ThreadReading {
    let mut dialogue = Dialogue::default();
    let mut missing = Vec::from(HARNESS_PARTS);
    let is_from_screen = messages.is_empty() && !screen.requests.is_empty();
    if is_from_screen {
        messages = screen.messages().into_iter().map(|it| (it, None)).collect();
        missing.push(Missing::UnreadParts);
        dialogue.builder.report(LACKS_HISTORY);
    }
    let (messages, lines): (Vec<_>, Vec<_>) = messages.into_iter().unzip();
    let project = messages
        .first()
        .and_then(|it| project_in(&message_blocks(it, None)));
    dialogue.builder.thread.project = project.clone();
    dialogue.builder.line = lines.first().copied().flatten();
    let head = dialogue.add(Vec::from_iter(
        system.map(|it| text_block(Role::System, it)),
    ));

    let requests = match is_from_screen {
        true => (1..).step_by(2).zip(screen.answered()).collect(),
        false => requests_by_reply(&messages, screen),
    };
    let mut keys: Vec<Vec<Key>> = Vec::new();
    let mut hidden = Hidden::default();
    let mut markers = Vec::new();
    let mut uncounted = 0;
    for (at, message) in messages.iter().enumerate() {
        dialogue.builder.line = lines[at];
        let blocks = message_blocks(message, project.as_deref());
        if is_added_by_harness(message) {
            markers.push(at);
            keys.push(dialogue.draft(as_added(message, blocks)));
            continue;
        }
        if !is_reply(message) {
            keys.push(dialogue.add(blocks));
            continue;
        }
        let request = requests.get(&at).copied();
        let now = Hidden::at_call(message, &messages, &markers, request, screen);
        if now != hidden {
            let shown = (0..at).filter(|at| !now.hides(*at, &messages[*at]));
            let shown = shown.flat_map(|at| &keys[at]);
            dialogue.compact(head.iter().chain(shown).copied().collect());
            hidden = now;
        }
        let mut call = call_of(message, request);
        // Newer Cline gives only the last reply of a run its counts, and they may be those of the whole run.
        match &mut call.usage {
            Some(usage) => usage.is_sum = request.is_none() && std::mem::take(&mut uncounted) > 0,
            None => uncounted += 1,
        }
        keys.push(dialogue.add_call(call, &missing, blocks));
    }
    dialogue.finish()
}

fn as_added(message: &Value, blocks: Vec<Block>) -> Vec<Block> {
    let (category, name) = match message.flag("isSummary") {
        true => (Category::Summary, "Summary of earlier turns"),
        false => (Category::Reminders, "Note on hidden messages"),
    };
    let labelled = |block: Block| match block.category {
        Category::User | Category::Assistant => marked_as(block, category, name),
        _ => block,
    };
    blocks.into_iter().map(labelled).collect()
}

fn call_of(reply: &Value, request: Option<&Request>) -> Call {
    const KEYS: [&str; 4] = [
        "inputTokens",
        "cacheReadTokens",
        "cacheWriteTokens",
        "outputTokens",
    ];
    let model = reply["modelInfo"]
        .id("id")
        .or(reply["modelInfo"].id("modelId"));
    let started = request
        .and_then(|it| it.milliseconds)
        .map(|it| (it / 1000) as i64);
    Call {
        model: request
            .and_then(|it| it.model.clone())
            .or(model.map(str::to_owned)),
        time: started.or(time_of(reply)),
        usage: request
            .and_then(|it| it.usage)
            .or(usage_in(&reply["metrics"], KEYS, true)),
        ..Call::default()
    }
}

/// Cline names each request's place. For Roo, a reply answers the last request that started before it.
fn requests_by_reply<'a>(messages: &[Value], screen: &'a Screen) -> HashMap<usize, &'a Request> {
    let requests = &screen.requests;
    let placed = requests.iter().filter_map(|it| Some((it.reply?, it)));
    let mut by_reply: HashMap<_, _> = placed.collect();
    if !by_reply.is_empty() {
        return by_reply;
    }
    let replies: Vec<_> = (0..messages.len())
        .filter(|at| is_reply(&messages[*at]))
        .collect();
    let mut used = 0;
    for at in &replies {
        let time = messages[*at]["ts"].as_u64();
        let started = requests.partition_point(|it| it.milliseconds <= time);
        if started > std::mem::replace(&mut used, started) {
            by_reply.insert(*at, &requests[started - 1]);
        }
    }
    // Without times, only an equal number of both tells which belong together.
    if by_reply.is_empty() && screen.answered().count() == replies.len() {
        by_reply.extend(replies.into_iter().zip(screen.answered()));
    }
    by_reply
}

impl<'a> Hidden<'a> {
    /// Roo puts a marker before the messages that it keeps, so only the screen tells when it took effect.
    fn at_call(
        reply: &Value,
        messages: &'a [Value],
        markers: &[usize],
        request: Option<&Request>,
        screen: &Screen,
    ) -> Self {
        let mut hidden = Self {
            range: request.and_then(|it| it.hidden.clone()),
            ..Self::default()
        };
        for at in markers {
            match cut_id(&messages[*at]) {
                None => hidden.before = *at,
                Some(id) => {
                    let made = screen.cuts.get(id).zip(reply["ts"].as_u64());
                    if made.is_none_or(|(made, answered)| *made <= answered) {
                        hidden.cuts.insert(id);
                    }
                }
            }
        }
        hidden
    }

    fn hides(&self, at: usize, message: &Value) -> bool {
        let mut parents = ["condenseParent", "truncationParent"]
            .into_iter()
            .filter_map(|it| message.id(it));
        let is_not_yet_made = cut_id(message).is_some_and(|id| !self.cuts.contains(id));
        is_not_yet_made
            || at < self.before
            || self.range.as_ref().is_some_and(|range| range.contains(&at))
            || parents.any(|id| self.cuts.contains(id))
    }
}
