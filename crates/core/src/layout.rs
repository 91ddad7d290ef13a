//! A call laid out from its first token to its last: what the log lacks, and then each message's
//! role label and blocks.

use serde::Serialize;
use ts_rs::TS;

use crate::Analysis;
use crate::account::label_tokens;
use crate::model::{BlockId, Thread, Tokens};

#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub spans: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Span {
    pub kind: SpanKind,
    /// For a label, the first block of its message. None for the unlogged part.
    pub block: Option<BlockId>,
    pub start: Tokens,
    pub tokens: Tokens,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SpanKind {
    /// What the provider counted and the log lacks. That is mostly the head of a request, so it comes first.
    Unlogged,
    Label,
    Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Position {
    /// From 1.
    pub block: usize,
    pub blocks: usize,
    /// With what the log lacks taken to come first.
    pub tokens_before: Tokens,
    pub tokens_to_frontier: Tokens,
}

impl Layout {
    /// None if there is no call at `index`.
    pub fn of(analysis: &Analysis, index: usize) -> Option<Self> {
        let thread = analysis.thread();
        let label = label_tokens(thread.calls().get(index)?);
        let mut layout = Self { spans: Vec::new() };
        let unlogged = analysis.accounts()[index].remainder.unlogged;
        if unlogged > Tokens::ZERO {
            layout.push(SpanKind::Unlogged, None, unlogged);
        }
        for message in messages(thread, &thread.sequences().at(index)) {
            if label > Tokens::ZERO {
                layout.push(SpanKind::Label, Some(message[0]), label);
            }
            for &id in message {
                layout.push(SpanKind::Block, Some(id), analysis.tokens(id));
            }
        }
        Some(layout)
    }

    /// The sum of the spans. It differs from a reported total by the counting difference.
    pub fn length(&self) -> Tokens {
        self.spans.last().map_or(Tokens::ZERO, Span::end)
    }

    pub fn of_kind(&self, kind: SpanKind) -> impl Iterator<Item = &Span> {
        self.spans.iter().filter(move |span| span.kind == kind)
    }

    /// None if the call does not carry the block.
    pub fn position(&self, id: BlockId) -> Option<Position> {
        let mut blocks = (1..).zip(self.of_kind(SpanKind::Block));
        let (number, span) = blocks.find(|(_, span)| span.block == Some(id))?;
        Some(Position {
            block: number,
            blocks: number + blocks.count(),
            tokens_before: span.start,
            tokens_to_frontier: self.length() - span.end(),
        })
    }

    fn push(&mut self, kind: SpanKind, block: Option<BlockId>, tokens: Tokens) {
        self.spans.push(Span {
            kind,
            block,
            start: self.length(),
            tokens,
        });
    }
}

impl Span {
    fn end(&self) -> Tokens {
        self.start + self.tokens
    }
}

/// The runs of `blocks` that each travel under one role label.
pub fn messages<'a>(thread: &Thread, blocks: &'a [BlockId]) -> impl Iterator<Item = &'a [BlockId]> {
    blocks.chunk_by(|earlier, later| {
        let earlier = Some(thread.block(*earlier));
        !thread.block(*later).starts_message_after(earlier)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Missing, Usage};
    use crate::sketch::Sketch;

    #[test]
    fn what_the_log_lacks_comes_first_and_each_message_has_a_label() {
        let mut sketch = Sketch::of("rules:50 prompt:10 | call:20 result:300 |");
        let call = sketch.thread.call_mut(1);
        call.missing = vec![Missing::SystemPrompt];
        call.usage = Some(Usage::of_input(Tokens(1392)));
        let layout = Layout::of(&sketch.analysis(), 1).unwrap();

        let sizes: Vec<_> = layout.spans.iter().map(|span| span.tokens.0).collect();
        assert_eq!(sizes, [1000, 4, 50, 10, 4, 20, 4, 300]);
        let position = Position {
            block: 2,
            blocks: 4,
            tokens_before: Tokens(1054),
            tokens_to_frontier: Tokens(328),
        };
        assert_eq!(layout.position(BlockId(1)), Some(position));
    }

    #[test]
    fn a_layout_agrees_with_the_account_as_blocks_come_and_go() {
        let notation = "system:100 prompt:10 | call:20 result:300 | reply:5 CLEAR prompt:7 | \
            reply:2 COMPACT summary:9 | REWIND:1 result:8 |";
        let analysis = Sketch::of(notation).analysis();
        for (index, account) in analysis.accounts().iter().enumerate() {
            let layout = Layout::of(&analysis, index).unwrap();
            assert_eq!(layout.length(), account.tokens);
        }
    }
}
