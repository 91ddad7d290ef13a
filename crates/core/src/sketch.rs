//! A text notation for miniature threads, so that a test's input can be read at a glance.
//!
//! `kind:tokens` is a block and `|` is a call. The assistant's blocks after a `|` are that call's
//! reply. `COMPACT` keeps only the system prompt, and `REWIND:n` goes back to the reply of call n.
//! `CLEAR` turns the first result into a placeholder. `read:5=a` and `edit:5=a` are tool calls on the
//! file a, and `run:5` runs the tests. Two results of one size have the same text.
//! A role label costs 4 tokens.

use std::collections::HashMap;

use serde_json::json;

use crate::Analysis;
use crate::count::Counts;
use crate::model::{
    Block, BlockId, Call, Category, Compaction, Family, FileAccess, Origin, Role, Thread, Tokens,
};
use crate::model_table::ModelTable;

#[derive(Default)]
pub struct Sketch {
    pub thread: Thread,
    sequence: Vec<BlockId>,
    next: Call,
    unanswered: Vec<String>,
    words: HashMap<BlockId, String>,
}

impl Sketch {
    pub fn of(notation: &str) -> Self {
        let mut sketch = Self::default();
        for word in notation.split_whitespace() {
            match word.split_once(':') {
                None if word == "|" => sketch.call(),
                None if word == "COMPACT" => sketch.compact(),
                None if word == "CLEAR" => sketch.clear(),
                Some(("REWIND", call)) => sketch.rewind(call.parse::<usize>().unwrap() - 1),
                Some((kind, rest)) => {
                    let (tokens, file) = rest.split_once('=').unwrap_or((rest, ""));
                    sketch.add(kind, Tokens(tokens.parse().unwrap()), file);
                }
                None => panic!("{word} is not in the notation"),
            }
        }
        sketch
    }

    pub fn counts(&self) -> Counts {
        Counts::of(&self.thread)
    }

    pub fn analysis(&self) -> Analysis {
        Analysis::of(&self.thread, &ModelTable::bundled().into())
    }

    /// Blocks in the notation that made them.
    pub fn write(&self, blocks: impl IntoIterator<Item = BlockId>) -> String {
        let words: Vec<_> = blocks
            .into_iter()
            .map(|id| self.words[&id].as_str())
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

    fn clear(&mut self) {
        let is_result =
            |id: &&mut BlockId| self.thread.block(**id).category == Category::ToolResults;
        let id = self.sequence.iter_mut().find(is_result).unwrap();
        let placeholder = Block {
            replaces: Some(*id),
            stored_tokens: Some(Tokens(1)),
            ..self.thread.block(*id).clone()
        };
        *id = self.thread.add_block(placeholder, Family::Unknown);
    }

    fn rewind(&mut self, call: usize) {
        self.sequence = self.thread.sequences().at(call);
        self.sequence.extend(&self.thread.calls()[call].reply);
        self.next.follows = Some(call);
    }

    fn add(&mut self, kind: &str, tokens: Tokens, file: &str) {
        let (role, category) = match kind {
            "system" => (Role::System, Category::System),
            "rules" | "reloaded" => (Role::User, Category::Instructions),
            "prompt" => (Role::User, Category::User),
            "reply" => (Role::Assistant, Category::Assistant),
            "call" | "read" | "edit" | "run" => (Role::Assistant, Category::ToolCalls),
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
            _ if category == Category::ToolCalls => {
                let id = format!("t{}", self.thread.blocks().len());
                self.unanswered.push(id.clone());
                block.subject = Some(format!("{id}.py"));
                block.name = Some("Read".into());
                if kind != "call" {
                    let arguments = if kind == "run" {
                        json!({"command": "pytest"})
                    } else {
                        json!({"path": file})
                    };
                    (block.name, block.subject) = (Some(kind.into()), Some(file.into()));
                    block.file_access = FileAccess::of(kind, &arguments, None);
                    block.text = arguments.to_string().into();
                }
                block.tool_call_id = Some(id);
            }
            "result" => block.tool_call_id = self.unanswered.pop(),
            _ => {}
        }
        let id = self.thread.add_block(block, Family::Unknown);
        self.sequence.push(id);
        self.words.insert(id, format!("{kind}:{}", tokens.0));
        if let (Role::Assistant, Some(call)) = (role, self.next.follows) {
            self.thread.call_mut(call).reply.push(id);
        }
    }
}
