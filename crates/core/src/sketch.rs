//! A text notation for miniature threads, so that a test's input can be read at a glance.
//!
//! `kind:tokens` is a block and `|` is a call. The assistant's blocks after a `|` are that call's
//! reply. `COMPACT` keeps only the system prompt, and `REWIND:n` goes back to the reply of call n.
//! A role label costs 4 tokens.

use crate::count::{Counts, Family};
use crate::model::{Block, BlockId, Call, Category, Compaction, Origin, Role, Thread, Tokens};

#[derive(Default)]
pub struct Sketch {
    pub thread: Thread,
    sequence: Vec<BlockId>,
    next: Call,
    unanswered: Vec<String>,
}

impl Sketch {
    pub fn of(notation: &str) -> Self {
        let mut sketch = Self::default();
        for word in notation.split_whitespace() {
            match word.split_once(':') {
                None if word == "|" => sketch.call(),
                None if word == "COMPACT" => sketch.compact(),
                Some(("REWIND", call)) => sketch.rewind(call.parse::<usize>().unwrap() - 1),
                Some((kind, tokens)) => sketch.add(kind, Tokens(tokens.parse().unwrap())),
                None => panic!("{word} is not in the notation"),
            }
        }
        sketch
    }

    pub fn counts(&self) -> Counts {
        Counts::of(&self.thread)
    }

    /// Blocks in the notation that made them.
    pub fn write(&self, blocks: impl IntoIterator<Item = BlockId>) -> String {
        let words: Vec<_> = blocks
            .into_iter()
            .map(|id| &*self.thread.block(id).text)
            .collect();
        words.join(" ")
    }

    fn call(&mut self) {
        let next = Call {
            prompt: self.next.prompt,
            follows: Some(self.thread.calls().len()),
            ..Call::default()
        };
        self.thread
            .add_call(std::mem::replace(&mut self.next, next), &self.sequence);
    }

    fn compact(&mut self) {
        let last = self.thread.calls().last().unwrap();
        let sent = self.thread.sequences().last().len() + last.reply.len();
        self.next.compaction = Some(Compaction {
            automatic: true,
            swept: self.sequence[sent..].to_vec(),
        });
        self.sequence
            .retain(|id| self.thread.block(*id).category.is_fixed());
    }

    fn rewind(&mut self, call: usize) {
        self.sequence = self.thread.sequences().at(call);
        self.sequence.extend(&self.thread.calls()[call].reply);
        self.next.follows = Some(call);
    }

    fn add(&mut self, kind: &str, tokens: Tokens) {
        let (role, category) = match kind {
            "system" => (Role::System, Category::System),
            "rules" | "reloaded" => (Role::User, Category::Instructions),
            "prompt" => (Role::User, Category::User),
            "reply" => (Role::Assistant, Category::Assistant),
            "call" => (Role::Assistant, Category::ToolCalls),
            "result" => (Role::User, Category::ToolResults),
            "summary" => (Role::User, Category::Summary),
            _ => panic!("{kind} is not in the notation"),
        };
        let mut block = Block::new(
            role,
            category,
            format!("{kind}:{tokens}", tokens = tokens.0),
        );
        block.stored_tokens = Some(tokens);
        match kind {
            "rules" if self.thread.calls().is_empty() => block.origin = Origin::Start,
            "reloaded" => block.origin = Origin::Reloaded,
            "prompt" => self.next.prompt += 1,
            "call" => {
                let id = format!("t{}", self.thread.blocks().len());
                self.unanswered.push(id.clone());
                block.subject = Some(format!("{id}.py"));
                block.name = Some("Read".into());
                block.tool_call_id = Some(id);
            }
            "result" => block.tool_call_id = self.unanswered.pop(),
            _ => {}
        }
        let id = self.thread.add_block(block, Family::Unknown);
        self.sequence.push(id);
        if let (Role::Assistant, Some(call)) = (role, self.next.follows) {
            self.thread.call_mut(call).reply.push(id);
        }
    }
}
