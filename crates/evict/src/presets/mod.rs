//! Strategies after real systems. The budget is their context window, and each fires when its source does.

pub mod anthropic;
pub mod claude_code;
pub mod codex;
pub mod gemini;
pub mod hermes;
pub mod langchain;
pub mod opencode;
pub mod pi;

use super::Strategy;
use super::entry::Unit;
use super::window::ToolResult;
use ctxview_core::model::Tokens;

/// The window that the sources' fixed sizes are taken to be meant for.
const USUAL_WINDOW: f64 = 200_000.0;

pub(super) trait Preset: Strategy {
    /// The rule, with its sizes.
    fn details(&self) -> String;
    /// What it is modelled on, and how sure that is.
    fn source(&self) -> &'static str;
}

#[derive(Clone, Copy)]
pub struct Sizes {
    window: Tokens,
    scale: f64,
}

impl Sizes {
    pub fn new(window: Tokens, scales: bool) -> Self {
        Self {
            window,
            scale: if scales {
                (window.0 as f64 / USUAL_WINDOW).min(1.0)
            } else {
                1.0
            },
        }
    }

    /// One of a source's fixed sizes.
    fn of(self, tokens: u64) -> Tokens {
        Tokens(tokens).scaled(self.scale)
    }
}

/// How many of `sizes`, from the first, come before the newest ones that fit in `room`.
fn before_tail(
    sizes: impl DoubleEndedIterator<Item = Tokens> + ExactSizeIterator,
    room: Tokens,
) -> usize {
    let (length, mut used) = (sizes.len(), Tokens::ZERO);
    let fits = |size: &Tokens| {
        used += *size;
        used <= room
    };
    length - sizes.rev().take_while(fits).count()
}

/// The units before a tail of at most `room`, other than those that the harness loaded at the start.
fn history_before_tail(units: &[Unit], room: Tokens) -> Vec<Unit> {
    let older = &units[..before_tail(units.iter().map(|unit| unit.tokens), room)];
    older
        .iter()
        .filter(|unit| !unit.is_opening)
        .copied()
        .collect()
}

/// The results before the newest `protected` tokens of them, and their size.
fn unprotected(results: &[ToolResult], protected: Tokens) -> (&[ToolResult], Tokens) {
    let older = &results[..before_tail(results.iter().map(|result| result.tokens), protected)];
    (older, older.iter().map(|result| result.tokens).sum())
}
