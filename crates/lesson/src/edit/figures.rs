//! The placeholders that the editor offers for a step.

use ctxview_core::model::Category;
use ctxview_evict::StrategyName;
use serde::Serialize;
use ts_rs::TS;

use crate::captions::Figures;
use crate::step::{StepView, ViewState};

const OF_CALL: [(&str, &str); 13] = [
    ("tokens", "Tokens in this call"),
    ("new", "New in this call"),
    ("sent_again", "Sent again"),
    ("removed", "Really removed since the call before"),
    ("free", "Room left in the window"),
    ("cached", "Cached"),
    ("missed", "Tokens of the cache miss"),
    ("cost", "Cost of this call"),
    ("typed", "Typed by the person"),
    ("typed_share", "Share that the person typed"),
    ("messages", "Messages"),
    ("labels", "Tokens in role labels"),
    ("sent_so_far", "Sent so far"),
];
const OF_SESSION: [(&str, &str); 5] = [
    ("calls", "Calls"),
    ("peak", "Tokens in the largest call"),
    ("largest_call", "Number of the largest call"),
    ("sent_so_far@last", "Sent in all"),
    ("bill", "Cost of the session"),
];
const OF_BLOCK: [(&str, &str); 7] = [
    ("size", "The marked block: tokens"),
    ("share", "The marked block: share"),
    ("position", "The marked block: tokens before it"),
    ("to_frontier", "The marked block: tokens after it"),
    ("paid", "The marked block: tokens over the session"),
    (
        "always_on",
        "The marked block: the same, were it in every call",
    ),
    (
        "leaves",
        "The marked block: number of the call that drops it",
    ),
];

#[derive(Debug, Serialize, TS)]
pub struct FigureChoice {
    pub name: String,
    pub placeholder: String,
    pub value: String,
}

impl FigureChoice {
    /// Those that have a value at this step.
    pub fn all(state: &ViewState, figures: &Figures) -> Vec<Self> {
        let mut all = Vec::new();
        let mut offer = |inside: &str, name: &str| {
            let placeholder = format!("{{{inside}}}");
            if let Ok(value) = figures.fill(&placeholder, state) {
                let name = name.to_owned();
                all.push(Self {
                    name,
                    placeholder,
                    value,
                });
            }
        };
        let session = state.session.as_deref();
        let pointed = state.select.or(state.highlight.first().copied());
        if let Some(block) = pointed.and_then(|id| figures.names().in_session(session).name(id)) {
            for (quantity, name) in OF_BLOCK {
                offer(&format!("{quantity} {block}"), name);
            }
        }
        if state.view == StepView::Eviction {
            let is_shown =
                |it: &StrategyName| state.strategies.is_empty() || state.strategies.contains(it);
            for strategy in StrategyName::ALL
                .into_iter()
                .filter(is_shown)
                .map(StrategyName::key)
            {
                offer(
                    &format!("misses {strategy}"),
                    &format!("Misses of {strategy}"),
                );
                offer(
                    &format!("lost {strategy}"),
                    &format!("Tokens that {strategy} has dropped"),
                );
                let name =
                    format!("Call at which {strategy} drops the phrase or the selected block");
                offer(&format!("goes {strategy}"), &name);
            }
            offer("overflow", "First call over the budget");
        }
        OF_CALL
            .iter()
            .for_each(|(inside, name)| offer(inside, name));
        OF_SESSION
            .iter()
            .for_each(|(inside, name)| offer(inside, name));
        if let Ok((analysis, index)) = figures.call(session, state.call as usize) {
            let thread = analysis.thread();
            let sequence = thread.sequences().at(index);
            let is_carried = |category: &Category| {
                sequence
                    .iter()
                    .any(|id| thread.block(*id).category == *category)
            };
            for category in Category::ALL.into_iter().filter(is_carried) {
                let (key, noun) = (category.key(), category.noun());
                offer(&format!("size {key}"), &format!("{noun}: tokens"));
                offer(&format!("share {key}"), &format!("{noun}: share"));
            }
        }
        all
    }
}
