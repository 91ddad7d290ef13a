//! The history that Codex sends, through compactions and rollbacks, and the calls that carried it.

mod rewrite;

use std::collections::HashMap;
use std::sync::Arc;

use ctxview_core::count::Family;
use ctxview_core::model::{
    Block, BlockId, Call, Category, Compaction, Content, Missing, Origin, Role, Thread,
};

use super::items::BASE_NAME;
use crate::wire::{text_block, tools};

type Likeness = (Role, Content, Option<String>, Arc<str>);

fn likeness(block: &Block) -> Likeness {
    (
        block.role,
        block.content,
        block.tool_call_id.clone(),
        block.text.clone(),
    )
}

/// What the next call continues.
#[derive(Clone, Default)]
struct Position {
    follows: Option<usize>,
    /// How much of the history that call carried.
    sent: usize,
    compaction: Option<Compaction>,
}

/// The state just before a prompt, to which a rollback returns.
struct Checkpoint {
    compactions: usize,
    length: usize,
    position: Position,
}

#[derive(Default)]
pub struct History {
    pub thread: Thread,
    pub model: Option<String>,
    /// From the header. They are sent first, unless the history has its own.
    pub base_instructions: Option<Block>,
    base_id: Option<BlockId>,
    ids: Vec<BlockId>,
    /// What follows `ids`. It is stored once the model that meets it is known.
    arrivals: Vec<Block>,
    unanswered: Vec<BlockId>,
    position: Position,
    before_last_call: Position,
    checkpoints: Vec<Checkpoint>,
    /// The history that each compaction replaced.
    replaced: Vec<Vec<BlockId>>,
    /// What the last compaction took out, until the next call: copies may still arrive.
    removed: HashMap<Likeness, Vec<BlockId>>,
    prompts: u32,
}

impl History {
    pub fn unsent(&self) -> &[Block] {
        &self.arrivals
    }

    /// A compaction that no call has followed yet.
    pub fn compaction(&mut self) -> Option<&mut Compaction> {
        self.position.compaction.as_mut()
    }

    pub fn arrive(&mut self, blocks: Vec<Block>) {
        if blocks.iter().any(|block| block.category == Category::User) {
            self.start_turn();
        }
        for mut block in blocks {
            let is_opening = self.prompts == 0 || self.position.compaction.is_some();
            if self.prompts == 0 && block.origin == Origin::Injected {
                (block.origin, block.cause) = (Origin::Start, None);
            } else if !is_opening && block.category.is_fixed() {
                block.origin = Origin::Injected;
                block.cause = Some("the settings changed".to_owned());
            }
            self.arrivals.push(block);
        }
    }

    fn start_turn(&mut self) {
        if self.prompts > 0 {
            self.settle();
        }
        self.prompts += 1;
        self.checkpoints.push(Checkpoint {
            compactions: self.replaced.len(),
            length: self.ids.len() + self.arrivals.len(),
            position: self.position.clone(),
        });
    }

    /// Adds a call that carries everything so far.
    pub fn add_call(&mut self, call: Call) {
        self.settle();
        self.removed.clear();
        let head = || {
            let blocks = self.ids.iter().map(|id| self.thread.block(*id));
            blocks.take_while(|block| matches!(block.role, Role::System | Role::Developer))
        };
        let has_base = head().any(|block| block.name.as_deref() == Some(BASE_NAME));
        let has_tools = head().any(|block| block.category == Category::ToolDefinitions);
        if let Some(block) = self.base_instructions.take_if(|_| !has_base) {
            self.base_id = Some(self.add(block));
        }
        let base = self.base_id.filter(|_| !has_base);
        let mut missing = Vec::new();
        missing.extend((!has_base && base.is_none()).then_some(Missing::SystemPrompt));
        missing.extend((!has_tools).then_some(Missing::ToolDefinitions));

        let call = Call {
            prompt: self.prompts.max(1),
            model: self.model.clone(),
            follows: self.position.follows,
            compaction: self.position.compaction.clone(),
            missing,
            ..call
        };
        let sequence = [base.as_slice(), &self.ids].concat();
        let position = Position {
            follows: Some(self.thread.add_call(call, &sequence)),
            sent: self.ids.len(),
            compaction: None,
        };
        self.before_last_call = std::mem::replace(&mut self.position, position);
    }

    pub fn add_to_reply(&mut self, block: Block) {
        self.store_arrivals();
        let id = self.store(block);
        if let Some(index) = self.position.follows {
            self.thread.call_mut(index).reply.push(id);
        }
    }

    /// Stores what has arrived, and answers the tool calls that got no output, as Codex does.
    fn settle(&mut self) {
        self.store_arrivals();
        for call in std::mem::take(&mut self.unanswered) {
            let Some(at) = self.ids.iter().rposition(|id| *id == call) else {
                continue;
            };
            let call_id = self.thread.block(call).tool_call_id.clone();
            let output = vec![text_block(Role::Tool, "aborted")];
            for block in tools::result(call_id.as_deref(), Role::Tool, output) {
                let id = self.add(block);
                self.ids.insert(at + 1, id);
            }
        }
    }

    fn store_arrivals(&mut self) {
        for mut block in std::mem::take(&mut self.arrivals) {
            let original = (block.role == Role::Developer).then(|| self.original_of(&block));
            if let Some(id) = original.flatten() {
                self.ids.push(id);
                continue;
            }
            if block.origin == Origin::Injected && self.removed.contains_key(&likeness(&block)) {
                (block.origin, block.cause) = (Origin::Reloaded, None);
            }
            self.store(block);
        }
    }

    fn store(&mut self, block: Block) -> BlockId {
        if block.category == Category::ToolResults {
            self.unanswered
                .retain(|call| self.thread.block(*call).tool_call_id != block.tool_call_id);
        }
        let awaits_output = block.category == Category::ToolCalls && !is_never_aborted(&block);
        let id = self.add(block);
        self.unanswered.extend(awaits_output.then_some(id));
        self.ids.push(id);
        id
    }

    fn add(&mut self, block: Block) -> BlockId {
        self.thread
            .add_block(block, Family::of(self.model.as_deref()))
    }
}

/// The provider runs these tools, or may, and their calls need no output.
fn is_never_aborted(call: &Block) -> bool {
    matches!(
        call.name.as_deref(),
        Some("web_search" | "image_generation" | "tool_search")
    )
}
